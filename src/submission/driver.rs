//! Joins an author's code to what the problem adds: headers, libraries, and a driver with `main`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::file_name;
use super::codebase::Codebase;
use super::context::Context;
use super::link::{Linker, is_system_header};
use super::names::{extension, file_stem, folded};
use super::paths::without_dots;
use super::selection::Selection;
use super::unit::Unit;
use crate::language::{Language, Linking};
use crate::syntax::{Import, Outline};

/// The code that a problem adds to programs of one language.
pub struct Added<'a> {
    language: &'a Arc<Language>,
    units: Vec<&'a Arc<Unit>>,
    problem_name: &'a str,
}

/// How surely a file is what a driver asks for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Definition,
    Name,
}

impl<'a> Added<'a> {
    pub fn of(context: &'a Context, problem: usize, language: &'a Arc<Language>) -> Self {
        let units = context.added_code(problem, language);
        Self { language, units, problem_name: &context.problems[problem].name }
    }

    /// The added file that starts the program, unless the author's code does.
    pub fn driver(&self, code: &Codebase) -> Option<&Arc<Unit>> {
        let own = || code.units.values().filter(|unit| unit.fits(self.language));
        let calls_own = |unit: &Unit| own().any(|other| self.evidence(unit, other).is_some());
        let drivers = self.units.iter().copied().filter(|unit| {
            // Without a way to find `main`, only a name tells a driver from a library.
            let can_tell = unit.language.grammar().is_some() || unit.language.entry_sign.is_some();
            let may_start = can_tell && unit.has_main()
                || (unit.is_script() || !can_tell)
                    && !unit.is_header
                    && unit.has_usual_start_name()
                || unit.is_script() && calls_own(unit);
            // A library may have a `main` that tests it.
            let is_library = || own().any(|other| uses(other, unit)) && !calls_own(unit);
            may_start && (unit.has_own_start() || !is_library())
        });
        drivers.max_by_key(|unit| (unit.has_usual_start_name(), calls_own(unit)))
    }

    /// The files among `eligible` that give the added code what it lacks. Where it lacks several
    /// things, they are those that give one, so that the rest are their parts and not their rivals.
    pub fn providers<'u>(&self, eligible: &[&'u Arc<Unit>]) -> Vec<&'u Arc<Unit>> {
        let rated = eligible.iter().filter_map(|&unit| {
            let found = self.units.iter().filter_map(|user| self.evidence(user, unit));
            let (evidence, name) = found.max_by_key(|(it, name)| (*it, Reverse(name.clone())))?;
            Some(((!unit.is_aside, evidence, !unit.has_own_start(), Reverse(name)), unit))
        });
        let rated: Vec<_> = rated.collect();
        let best = rated.iter().map(|(rank, _)| rank).max();
        rated.iter().filter(|(rank, _)| Some(rank) == best).map(|(_, unit)| *unit).collect()
    }

    /// What shows that the added file `user` asks for the author's `unit`.
    fn evidence(&self, user: &Unit, unit: &Unit) -> Option<(Evidence, String)> {
        let is_added = |name: &str| self.units.iter().any(|added| added.is_called(name));
        let outline = user.outline();
        let included = outline.includes.iter().filter(|it| !it.is_system).filter_map(|include| {
            let path = Path::new(&include.path);
            (extension(path) == extension(&unit.path)).then(|| file_stem(&file_name(path)))
        });
        let imported = self.modules(outline).filter_map(|import| import.path.last().cloned());
        if let Some(name) = included.chain(imported).find(|it| unit.is_called(it) && !is_added(it))
        {
            return Some((Evidence::Name, name));
        }
        let is_defined = |name: &String| {
            self.units.iter().any(|added| added.outline().definitions.contains(name))
        };
        let members = outline.members.iter().map(|(_, member)| member);
        let mut needed = outline.uses.iter().chain(members);
        let name = needed.find(|it| unit.outline().definitions.contains(*it) && !is_defined(it));
        name.map(|name| (Evidence::Definition, name.clone()))
    }

    fn modules<'o>(&self, outline: &'o Outline) -> impl Iterator<Item = &'o Import> + use<'o> {
        let has_modules =
            matches!(self.language.structure.linking, Linking::Modules | Linking::Scripts);
        outline.imports.iter().filter(move |import| has_modules && !import.path.is_empty())
    }

    /// The program of `entry`, with the added code and with `more` of the author's files.
    pub fn link(&self, code: &Codebase, entry: &Arc<Unit>, more: &[usize]) -> Selection {
        let mut linker = Linker::new(code, entry, self.language);
        let driver = self.driver(code);
        let mut home = linker.selection.parts[0].place.parent().map(Path::to_owned);
        if let Some(import) = driver.and_then(|_| self.import_of(entry, &mut linker.selection)) {
            home = Some(place_as(&mut linker.selection, import));
        }
        self.drop_copies(&mut linker, driver);
        for &unit in &self.units {
            let place = home.clone().unwrap_or_default().join(&unit.path);
            let at = linker.put(unit, place);
            linker.pool.insert(0, Arc::clone(unit));
            if driver.is_some_and(|driver| Arc::ptr_eq(driver, unit)) {
                linker.selection.driver = Some(at);
            }
        }
        for file in more {
            match code.units.get(file).filter(|unit| unit.fits(self.language)) {
                Some(unit) => drop(linker.take(unit)),
                None => drop(linker.selection.extras.insert(*file)),
            }
        }
        linker.follow();
        if driver.is_some() {
            offer_unmet_includes(&mut linker);
            if entry.outline().acts_on_import && !entry.outline().definitions.is_empty() {
                let guess = "it reads or prints by itself when the problem's driver imports it";
                linker.selection.guess.get_or_insert(guess.into());
            }
        }
        linker.finish_with_spares()
    }

    /// The problem's files replace the author's copies. A namesake of the driver may hold more.
    fn drop_copies(&self, linker: &mut Linker, driver: Option<&Arc<Unit>>) {
        let Linker { pool, selection, .. } = linker;
        for added in self.units.iter().filter(|it| driver.is_none_or(|d| !Arc::ptr_eq(d, it))) {
            let is_copy = |own: &Arc<Unit>| {
                own.is_called(&added.stem) && extension(&own.path) == extension(&added.path)
            };
            let changed = |own: &Arc<Unit>| own.is_header && signs(own).ne(signs(added));
            if pool.iter().any(|own| is_copy(own) && changed(own)) {
                let name = file_name(&added.path);
                selection.guess = Some(format!("its changed {name} gave way to the problem's"));
            }
            pool.retain(|own| Arc::ptr_eq(own, &selection.entry) || !is_copy(own));
        }
    }

    /// The import of the added code that means `entry`.
    fn import_of(&self, entry: &Unit, selection: &mut Selection) -> Option<&Import> {
        let outlines = self.units.iter().map(|unit| unit.outline());
        let imports =
            outlines.flat_map(|outline| self.modules(outline).map(move |it| (it, outline)));
        let rated = imports.filter_map(|(import, outline)| {
            let name = import.path.last()?;
            let members = || outline.members.iter().filter(|(owner, _)| owner == name);
            let definitions = &entry.outline().definitions;
            let is_sure = [
                entry.is_called(name),
                members().any(|(_, member)| definitions.contains(member))
                    || definitions.contains(name),
                import.is_relative,
                folded(&entry.stem).contains(&folded(name))
                    || folded(self.problem_name) == folded(name),
            ];
            let is_added = self.units.iter().any(|added| added.is_called(name));
            (!is_added).then_some(((is_sure, members().any(|(_, member)| member == "*")), import))
        });
        let ((is_sure, _), import) = rated.max_by_key(|(rank, _)| *rank)?;
        if !is_sure.contains(&true) {
            let (file, name) = (file_name(&entry.path), import.path.join("."));
            selection.guess = Some(format!("{file} was taken for the module `{name}`"));
        }
        Some(import)
    }
}

/// The text without its blanks.
fn signs(unit: &Unit) -> impl Iterator<Item = &u8> {
    unit.text.iter().filter(|byte| !byte.is_ascii_whitespace())
}

/// Puts the entry where `import` finds it, and returns the folder from which it does.
fn place_as(selection: &mut Selection, import: &Import) -> PathBuf {
    let (entry, place) = (&selection.entry, &mut selection.parts[0].place);
    let mut home = place.parent().unwrap_or(place).to_owned();
    let is_package = entry.is_index() && import.path.last().is_some_and(|it| home.ends_with(it));
    for folder in import.path.iter().rev().skip(usize::from(!is_package)) {
        if home.ends_with(folder) {
            home.pop();
        }
    }
    if !is_package {
        *place = home.join(format!("{}.{}", import.path.join("/"), extension(&entry.path)));
    }
    home
}

/// A driver that includes `Stack.h` gets the author's one header, whatever it is called.
fn offer_unmet_includes(linker: &mut Linker) {
    let parts = linker.selection.parts.clone();
    let mut met = BTreeSet::new();
    for user in parts.iter().filter(|part| part.unit.file.is_none()) {
        for include in &user.unit.outline().includes {
            let path = Path::new(&include.path);
            if include.is_system
                || is_system_header(&include.path)
                || linker.included(user, include).is_some()
            {
                continue;
            }
            let wants_header = linker.selection.language.is_header(path);
            let mut own = parts.iter().enumerate().filter(|(_, part)| part.unit.file.is_some());
            let offer =
                own.find(|(at, part)| part.unit.is_header == wants_header && met.insert(*at));
            if let Some(((at, _), place)) =
                offer.zip(without_dots(&user.place.with_file_name(path)))
            {
                linker.selection.parts[at].is_included = true;
                linker.offer_at(place, at);
            }
        }
    }
}

/// Whether the author's `user` asks for the added `unit`.
fn uses(user: &Unit, unit: &Unit) -> bool {
    let outline = user.outline();
    let mut imported = outline.imports.iter().flat_map(|import| &import.path);
    let mut needed = outline.uses.difference(&outline.definitions);
    imported.any(|name| unit.is_called(name))
        || !user.is_script() && needed.any(|name| unit.outline().definitions.contains(name))
}
