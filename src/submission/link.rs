//! Finds the files that a program needs, by following what each one asks for.
//!
//! No `#include` or `import` is ever rewritten. A file that is not where it is looked for is moved
//! there, or a small file there passes the request on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::codebase::Codebase;
use super::names::{extension, file_stem};
use super::unit::Unit;
use crate::language::{Language, Linking};
use crate::syntax::Include;

/// The author's files lie in this folder, so that `../list.h` has a place even where a download
/// has flattened the folders.
const TOP: &str = "program/program/program";

/// The files of one program, and where each is to lie.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The author's file that starts the program, or that the problem's driver calls.
    pub entry: Arc<Unit>,
    pub language: Arc<Language>,
    pub parts: Vec<Part>,
    /// The places where a file is looked for, each with the index of the part that is meant.
    pub forwards: BTreeMap<PathBuf, usize>,
    /// The index of the problem's part that starts the program.
    pub driver: Option<usize>,
    /// The author's other files that were asked for by name, by index.
    pub extras: BTreeSet<usize>,
    /// Whether it looks like a test, a tool or a discarded version.
    pub is_aside: bool,
    /// What had to be guessed, as a sentence.
    pub guess: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub unit: Arc<Unit>,
    pub place: PathBuf,
    /// Whether another file includes it, so that it must not be compiled by itself.
    pub is_included: bool,
    /// Whether it serves only a second try at building.
    pub is_spare: bool,
}

impl Selection {
    /// The index of the entry among the author's files.
    pub fn file(&self) -> usize {
        self.entry.file.unwrap_or_default()
    }

    /// The indices of the author's files that it needs.
    pub fn files(&self) -> impl Iterator<Item = usize> + Clone {
        self.own().filter_map(|part| part.unit.file).chain(self.extras.iter().copied())
    }

    pub fn own(&self) -> impl Iterator<Item = &Part> + Clone {
        self.parts.iter().filter(|part| part.unit.file.is_some() && !part.is_spare)
    }

    pub fn is_identical_to(&self, other: &Self) -> bool {
        let texts = |it: &Self| it.own().map(|part| &*part.unit.text).map(Vec::from).collect();
        let [own, others]: [BTreeSet<_>; 2] = [self, other].map(texts);
        self.language.id == other.language.id && own == others
    }
}

pub struct Linker {
    pub selection: Selection,
    /// All files that could be parts. The problem's come before the author's.
    pub pool: Vec<Arc<Unit>>,
    followed: usize,
    is_taking_spares: bool,
}

impl Linker {
    pub fn new(code: &Codebase, entry: &Arc<Unit>) -> Self {
        Self::in_language(code, entry, &entry.language)
    }

    pub fn in_language(code: &Codebase, entry: &Arc<Unit>, language: &Arc<Language>) -> Self {
        let selection = Selection {
            entry: Arc::clone(entry),
            language: Arc::clone(language),
            parts: Vec::new(),
            forwards: BTreeMap::new(),
            driver: None,
            extras: BTreeSet::new(),
            is_aside: entry.is_aside,
            guess: None,
        };
        let pool = code.units.values().filter(|unit| unit.fits(language)).cloned().collect();
        let mut linker = Self { selection, pool, followed: 0, is_taking_spares: false };
        linker.take(entry);
        linker
    }

    /// Makes it a part, where its author has it. Returns its index.
    pub fn take(&mut self, unit: &Arc<Unit>) -> usize {
        self.index_of(unit).unwrap_or_else(|| self.put(unit, place_of(&unit.path)))
    }

    pub fn put(&mut self, unit: &Arc<Unit>, place: PathBuf) -> usize {
        let (unit, is_spare) = (Arc::clone(unit), self.is_taking_spares);
        self.selection.parts.push(Part { unit, place, is_included: false, is_spare });
        self.selection.parts.len() - 1
    }

    /// Takes all that the parts ask for.
    pub fn follow(&mut self) {
        while let Some(user) = self.selection.parts.get(self.followed).cloned() {
            self.followed += 1;
            if self.is_worth_reading(&user) {
                self.follow_part(&user);
            }
        }
    }

    pub fn finish(mut self) -> Selection {
        self.follow();
        self.selection
    }

    /// Also takes the sources that the author may have built with, though nothing names them.
    pub fn finish_with_spares(mut self) -> Selection {
        self.follow();
        self.is_taking_spares = true;
        while matches!(self.linking(), Linking::Definitions | Linking::Mentions)
            && let Some(spare) = self.nearest(self.helpers().filter(|it| self.is_spare(it)), None)
        {
            self.take(&spare);
            self.follow();
        }
        self.selection
    }

    fn is_spare(&self, unit: &Unit) -> bool {
        let has_version = self.selection.parts.iter().any(|part| {
            !part.unit.is_header && part.unit.module.eq_ignore_ascii_case(&unit.module)
        });
        let is_program = match self.is_for_another_problem(unit) {
            true => unit.has_sign_of_main(),
            false => unit.has_own_start(),
        };
        !unit.is_aside && !has_version && !is_program
    }

    fn linking(&self) -> Linking {
        self.selection.language.structure.linking
    }

    fn index_of(&self, unit: &Arc<Unit>) -> Option<usize> {
        self.selection.parts.iter().position(|part| Arc::ptr_eq(&part.unit, unit))
    }

    /// The sources that are not yet parts.
    fn helpers(&self) -> impl Iterator<Item = &Arc<Unit>> + Clone {
        self.pool.iter().filter(|unit| !unit.is_header && self.index_of(unit).is_none())
    }

    fn is_for_another_problem(&self, unit: &Unit) -> bool {
        let (own, other) = (&self.selection.entry.claim.problems, &unit.claim.problems);
        !own.is_empty() && !other.is_empty() && own != other
    }

    /// Reading syntax costs far more than reading a file, and most programs are one file.
    fn is_worth_reading(&self, user: &Part) -> bool {
        let links_unnamed = matches!(self.linking(), Linking::Definitions | Linking::Folder);
        self.pool.iter().filter(|other| !Arc::ptr_eq(other, &user.unit)).any(|other| {
            let part = self.index_of(other).map(|at| &self.selection.parts[at]);
            let beside = user.place.with_file_name(other.path.file_name().unwrap_or_default());
            if other.is_header && part.is_some_and(|part| part.place == beside) {
                return other.module != other.stem || !user.unit.mentions(&name_in_code(other));
            }
            let is_named = || match self.selection.language.headers.is_empty() || !links_unnamed {
                true => other.is_index() || user.unit.mentions_in_any_case(&other.module),
                false => [&other.module, &other.stem]
                    .iter()
                    .any(|name| user.unit.mentions_in_any_case(&format!("{name}."))),
            };
            links_unnamed && !other.is_header && !self.is_for_another_problem(other) || is_named()
        })
    }

    fn follow_part(&mut self, user: &Part) {
        user.unit.outline().includes.iter().for_each(|include| self.include(user, include));
        match self.linking() {
            Linking::Modules | Linking::Scripts => self.take_modules(user),
            Linking::Definitions => self.take_definers(user),
            Linking::Folder => self.take_each(|linker, unit| {
                unit.folder() == linker.selection.entry.folder()
                    && !unit.has_own_start()
                    && !unit.module.ends_with("_test")
                    && !linker.is_for_another_problem(unit)
                    && !linker.selection.parts.iter().any(|part| part.unit.module == unit.module)
            }),
            Linking::Mentions => self.take_each(|_, unit| user.unit.mentions(&unit.stem)),
        }
    }

    fn take_each(&mut self, is_wanted: impl Fn(&Self, &Unit) -> bool) {
        while let Some(unit) = self.nearest(self.helpers().filter(|it| is_wanted(self, it)), None) {
            self.take(&unit);
        }
    }

    /// The file that `include` means, and the place where the compiler will look for it.
    pub fn included(&self, user: &Part, include: &Include) -> Option<(Arc<Unit>, PathBuf)> {
        let wanted = PathBuf::from(include.path.replace('\\', "/"));
        let name = wanted.file_name()?.to_string_lossy();
        if include.is_system && is_system_header(&include.path) {
            return None;
        }
        let namesakes = self.pool.iter().filter(|unit| {
            let is_named = match include.is_system {
                true => unit.path.ends_with(&wanted),
                false => !unit.is_index() && unit.is_called(&file_stem(&name)),
            };
            (is_named || unit.path.ends_with(&*name))
                && extension(&unit.path) == extension(&wanted)
                && !Arc::ptr_eq(unit, &user.unit)
                && (unit.is_header || unit.file.is_none() || !unit.has_own_start() || {
                    Arc::ptr_eq(unit, &self.selection.entry) && user.unit.file.is_none()
                })
        });
        let folder = user.place.parent()?;
        let meant = without_dots(&folder.join(&wanted));
        let unit = self.nearest(namesakes, meant.as_deref().or(Some(&user.place)))?;
        Some((unit, without_dots(&folder.join(&include.path))?))
    }

    fn include(&mut self, user: &Part, include: &Include) {
        let Some((unit, place)) = self.included(user, include) else { return };
        let at = self.take(&unit);
        self.selection.parts[at].is_included |= at > 0 || self.selection.driver.is_some();
        match include.is_system {
            // The compiler looks for these in the build's top folder.
            true => drop(self.selection.forwards.insert(include.path.clone().into(), at)),
            false => self.offer_at(place, at),
        }
    }

    /// Lets a file that looks in `place` find the part `at`.
    pub fn offer_at(&mut self, place: PathBuf, at: usize) {
        let Selection { parts, forwards, language, .. } = &mut self.selection;
        if parts.iter().any(|part| part.place == place) {
            return;
        }
        match language.structure.forward {
            Some(_) => drop(forwards.insert(place, at)),
            None => parts[at].place = place,
        }
    }

    fn take_modules(&mut self, user: &Part) {
        let outline = user.unit.outline();
        let imported = || outline.imports.iter().flat_map(|import| &import.path);
        // In `from lib import io`, the member may be a module too.
        let members = outline
            .members
            .iter()
            .filter(|(owner, _)| owner.is_empty() || imported().any(|name| name == owner));
        let names: BTreeSet<_> = imported().chain(members.map(|(_, member)| member)).collect();
        let home = self.selection.entry.folder().to_owned();
        let is_within_reach = |unit: &Unit| {
            let folder = unit.folder().file_name().unwrap_or_default().to_string_lossy();
            unit.file.is_none()
                || unit.path.starts_with(&home)
                || home.starts_with(unit.folder())
                || user.unit.mentions(&folder)
        };
        for name in names {
            let offers = self.pool.iter().filter(|unit| {
                !unit.is_header
                    && !Arc::ptr_eq(unit, &user.unit)
                    && unit.is_called(name)
                    && is_within_reach(unit)
                    // `import random` in `random (1).py` does not mean an earlier attempt.
                    && (unit.module != user.unit.module || unit.folder() != user.unit.folder())
            });
            let offers: Vec<_> = offers.cloned().collect();
            // Several folders may each have a module of this name.
            for folder in offers.iter().map(|unit| unit.folder()).collect::<BTreeSet<_>>() {
                let versions = || offers.iter().filter(|unit| unit.folder() == folder);
                let taken = versions().find(|unit| self.index_of(unit).is_some()).cloned();
                let Some(unit) = taken.or_else(|| self.nearest(versions(), None)) else { continue };
                let at = self.take(&unit);
                // `from shapes import Circle` names a class, and not `circle.py`.
                let is_misnamed = unit.stem != *name && !unit.is_index();
                let is_module = imported().any(|it| it == name) || unit.module == *name;
                if is_misnamed && is_module && unit.file.is_some() {
                    let place = &mut self.selection.parts[at].place;
                    place.set_file_name(format!("{name}.{}", extension(&unit.path)));
                }
            }
        }
        // Importing a module of a package runs the package's own file first.
        self.take_each(|_, unit| {
            unit.stem == "__init__" && user.unit.path.starts_with(unit.folder())
        });
    }

    fn take_definers(&mut self, user: &Part) {
        let may_help = |linker: &Self, unit: &Unit| {
            let is_class = linker.selection.language.names_follow_classes;
            (!linker.is_for_another_problem(unit) || is_class) && !unit.has_own_start()
        };
        let has_twin = |linker: &Self| {
            let mut sources = linker.selection.parts.iter().filter(|part| !part.unit.is_header);
            sources.any(|part| part.unit.is_called(&user.unit.module))
        };
        if user.unit.is_header && !has_twin(self) {
            let twins = self.helpers().filter(|unit| unit.is_called(&user.unit.module));
            let twin = self.nearest(twins.filter(|it| !it.has_own_start()), Some(&user.place));
            twin.map(|twin| self.take(&twin));
        }
        for name in &user.unit.outline().uses {
            let defines = |unit: &Unit| unit.outline().definitions.contains(name);
            let offers = self.helpers().filter(|unit| may_help(self, unit) && defines(unit));
            if let Some(unit) = self.nearest(offers, Some(&user.place))
                && !self.selection.parts.iter().any(|part| defines(&part.unit))
            {
                self.take(&unit);
            }
        }
    }

    /// The problem's own file, or else the closest to `place`. Among equals it is the one of the
    /// entry's attempt, or else the latest.
    fn nearest<'a>(
        &self,
        offers: impl Iterator<Item = &'a Arc<Unit>>,
        place: Option<&Path>,
    ) -> Option<Arc<Unit>> {
        let place = place.unwrap_or(&self.selection.parts[0].place);
        let best = offers.max_by_key(|unit| {
            let own = place_of(&unit.path);
            let folders = own.parent().into_iter().flatten();
            let shared = folders.zip(place).take_while(|(a, b)| a == b).count();
            let is_of_attempt = unit.attempt == self.selection.entry.attempt;
            let version = (self.index_of(unit).is_some(), is_of_attempt, unit.upload, unit.attempt);
            // `part_1.h` is not an earlier attempt at `part_2.h`.
            let is_exact = own == place && unit.attempt > 0;
            let depth = Reverse(unit.path.iter().count());
            (unit.file.is_none(), is_exact, shared, !unit.is_aside, depth, version)
        });
        best.cloned()
    }
}

/// Where one of the author's files lies unless it is moved. Python cannot import from a folder
/// with a dot in its name, which an archive has.
pub fn place_of(path: &Path) -> PathBuf {
    let folders = path.parent().into_iter().flatten();
    let folders = folders.map(|name| PathBuf::from(name.to_string_lossy().replace('.', "_")));
    let name = path.file_name().unwrap_or_default().into();
    [TOP.into()].into_iter().chain(folders).chain([name]).collect()
}

pub fn is_system_header(path: &str) -> bool {
    Path::new("/usr/include").join(path).exists() || !path.contains('.')
}

fn name_in_code(unit: &Unit) -> String {
    format!("\"{}\"", unit.path.file_name().unwrap_or_default().display())
}

/// Without `.` and `..`, unless it leaves the top.
pub fn without_dots(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() && plain.iter().count() > 0 => {}
            _ => return None,
        }
    }
    Some(plain)
}
