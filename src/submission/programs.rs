//! The programs that an author's code makes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::codebase::Codebase;
use super::context::Context;
use super::link::Linker;
use super::selection::Selection;
use super::unit::Unit;
use crate::language::{Language, Linking};

/// Pairs of a file and the entry of a program that needs it, by index.
type Needs = BTreeSet<(usize, usize)>;

impl Codebase {
    /// Every file with a `main` starts a program, and so does one that no program needs.
    pub fn programs(&self, context: &Context) -> Vec<Selection> {
        let mut all = self.linked_sources();
        // A test of the solution needs it too, which does not make the solution a part of the test.
        let users = all.iter().filter(|program| !program.is_aside);
        let pairs = users.flat_map(|user| user.files().map(|part| (part, user.file())));
        let needs: Needs = pairs.filter(|(part, user)| part != user).collect();
        all.retain(|program| self.stands_alone(program.file(), &needs, context));
        let entries: Vec<_> = all.iter().map(|program| Arc::clone(&program.entry)).collect();
        for program in &mut all {
            program.is_aside |= is_leftover(&program.entry, &entries);
        }
        all
    }

    /// C that calls C++ is built as C++.
    pub(super) fn language_for<'a>(&'a self, entry: &'a Arc<Unit>) -> &'a Arc<Language> {
        let is_wider = |it: &Unit| !it.is_header && it.language.is_foreign(&entry.path);
        let wider = self.units.values().find(|it| is_wider(it)).map(|unit| &unit.language);
        let is_needed = |language: &&Arc<Language>| {
            Linker::new(self, entry, language).finish().own().any(|part| is_wider(&part.unit))
        };
        wider.filter(is_needed).unwrap_or(&entry.language)
    }

    /// Each source with what it needs, apart from those that are plainly parts of another.
    fn linked_sources(&self) -> Vec<Selection> {
        let mut sources: Vec<_> = self.units.values().filter(|unit| !unit.is_header).collect();
        sources.sort_by_cached_key(|unit| !unit.has_sign_of_main());
        let (mut all, mut parts) = (Vec::new(), BTreeSet::new());
        for unit in sources {
            if unit.claim.by_file || !parts.contains(&unit.file) || unit.has_sign_of_main() {
                let program = Linker::new(self, unit, self.language_for(unit)).finish();
                if program.parts.len() > 1 && !unit.is_aside && unit.has_main() {
                    parts.extend(program.files().map(Some));
                }
                all.push(program);
            }
        }
        all.sort_by_key(Selection::file);
        all
    }

    fn stands_alone(&self, file: usize, needs: &Needs, context: &Context) -> bool {
        let entry = &self.units[&file];
        let users = || needs.range((file, 0)..(file + 1, 0)).map(|(_, user)| user);
        let is_part_of = |user: &usize| {
            !needs.contains(&(*user, file)) || self.units[user].has_main() && !entry.has_main()
        };
        // `max.py` is still a solution if `sum.py` imports it, or if it has a `main` of its own.
        let is_for_another = |user: &usize| {
            let problems = &self.units[user].claim.problems;
            !problems.is_empty() && *problems != entry.claim.problems
        };
        let has_problems = context.names.all().len() > 1;
        !users().any(is_part_of)
            || entry.claim.by_file && (has_problems && users().all(is_for_another) || entry.has_main())
            // The word `main` turns up in any file.
            || entry.language.structure.linking == Linking::Mentions && entry.has_usual_start_name()
    }
}

/// Whether it has no `main`, beside a program of its language that has one.
fn is_leftover(entry: &Arc<Unit>, entries: &[Arc<Unit>]) -> bool {
    let others = || entries.iter().filter(|other| !Arc::ptr_eq(other, entry));
    // The only file with a problem's name is taken at its word, which saves reading it.
    let is_plain = entry.claim.by_file
        && entry.has_sign_of_main()
        && others().all(|other| other.claim.by_file && other.claim != entry.claim);
    !entry.is_script()
        && !is_plain
        && others().any(|other| entry.fits(&other.language) && other.has_main())
        && !entry.has_main()
}
