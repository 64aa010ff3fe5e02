//! Chooses the files of a program for unit tests.

use std::cmp::Reverse;
use std::sync::Arc;

use super::matching::{Sureness, is_admitted, sureness};
use super::python::{Asked, place_modules};
use crate::model::{Suite, SuiteLanguage};
use crate::submission::bundle::file_name;
use crate::submission::codebase::Codebase;
use crate::submission::link::Linker;
use crate::submission::selection::Selection;
use crate::submission::unit::Unit;

impl Codebase {
    /// The versions of the file that the tests most surely ask for.
    pub fn entries_for_suite(
        &self,
        suite: &Suite,
        is_for: impl Fn(&Unit) -> bool,
    ) -> Vec<Arc<Unit>> {
        let mut offers = Vec::new();
        for unit in self.units.values().filter(|unit| is_admitted(suite, unit)) {
            let all = suite.wanted.iter().enumerate();
            let best =
                all.filter_map(|(at, it)| Some((sureness(suite, it, unit)?, Reverse(at)))).max();
            let Some((sureness, rank)) = best else { continue };
            // What the tests ask for tells the problem as well as a name does.
            let (wanted, is_free) = (&suite.wanted[rank.0], unit.claim.problems.is_empty());
            let is_told = match sureness {
                Sureness::Contents => {
                    is_free && wanted.members.is_subset(&unit.outline().definitions)
                }
                _ => is_free || wanted.is_sure,
            };
            if is_for(unit) || is_told {
                offers.push(((sureness, rank, is_for(unit), !unit.is_aside), unit));
            }
        }
        let Some(&(best, first)) = offers.iter().max_by_key(|(rank, _)| *rank) else {
            return Vec::new();
        };
        // The modules of one package are parts of one program, and no rivals.
        offers.retain(|(rank, unit)| {
            *rank == best && (best.0 != Sureness::Member || unit.module == first.module)
        });
        offers.into_iter().map(|(_, unit)| Arc::clone(unit)).collect()
    }

    /// `entry` with all else that the tests ask for, each part at its place beside the tests.
    pub fn select_for_suite(&self, suite: &Suite, entry: &Arc<Unit>, more: &[usize]) -> Selection {
        let mut linker = Linker::new(self, entry, &entry.language);
        linker.pool.retain(|unit| is_admitted(suite, unit));
        let mut asked = take_asked(suite, &mut linker);
        for file in more {
            match self.units.get(file).filter(|unit| unit.fits(&entry.language)) {
                Some(unit) => drop(linker.take(unit)),
                None => drop(linker.selection.extras.insert(*file)),
            }
        }
        let mut selection = Selection { is_aside: false, ..linker.finish() };
        if suite.language == SuiteLanguage::Java {
            return selection;
        }
        let unmet = suite.wanted.iter().filter(|it| asked.iter().all(|met| met.wanted != *it));
        let likeliest = unmet.rev().max_by_key(|it| sureness(suite, it, entry));
        if let Some(wanted) = likeliest.filter(|_| asked.iter().all(|it| it.part != 0)) {
            if sureness(suite, wanted, entry).is_none() {
                let (file, name) = (file_name(&entry.path), &wanted.name);
                selection.guess = Some(format!("{file} was taken for the module `{name}`"));
            }
            asked.insert(0, Asked { part: 0, wanted, member: None });
        }
        place_modules(&mut selection, &asked);
        if entry.outline().acts_on_import && !suite.starts_processes {
            let guess = "it reads or prints by itself when the tests import it";
            selection.guess.get_or_insert(guess.into());
        }
        selection
    }
}

/// Takes one version of each file that the tests ask for by its name.
fn take_asked<'a>(suite: &'a Suite, linker: &mut Linker) -> Vec<Asked<'a>> {
    let mut asked = Vec::new();
    for wanted in &suite.wanted {
        for member in [None].into_iter().chain(wanted.members.iter().map(Some)) {
            let level = if member.is_some() { Sureness::Member } else { Sureness::Name };
            let is_it = |unit: &&Arc<Unit>| {
                member.is_none_or(|name| unit.is_called(name))
                    && sureness(suite, wanted, unit) == Some(level)
            };
            let entry = Some(&linker.selection.entry).filter(is_it).cloned();
            if let Some(unit) =
                entry.or_else(|| linker.nearest(linker.pool.iter().filter(is_it), None))
            {
                asked.push(Asked { part: linker.take(&unit), wanted, member });
                // Only a package has modules among its members.
                if member.is_none() && !unit.is_index() {
                    break;
                }
            }
        }
    }
    asked
}
