//! Gathers a program's parts, one after another, and chooses among files that could be meant.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::{Language, Linking};
use crate::submission::codebase::{Codebase, search_steps};
use crate::submission::paths::{place_of, shared_depth};
use crate::submission::selection::{ProgramPart, Selection};
use crate::submission::unit::Unit;

/// What it costs to work out how near a file is, against comparing two names.
const STEPS_TO_PLACE: usize = 20;

pub struct Linker<'a> {
    pub code: &'a Codebase,
    pub selection: Selection,
    /// All files that could be parts. The problem's come before the author's.
    pub pool: Vec<Arc<Unit>>,
    followed: usize,
    is_taking_spares: bool,
}

impl<'a> Linker<'a> {
    pub fn new(code: &'a Codebase, entry: &Arc<Unit>, language: &Arc<Language>) -> Self {
        let selection = Selection::of(entry, language);
        let pool = code.units.values().filter(|unit| unit.fits(language)).cloned().collect();
        let mut linker = Self { code, selection, pool, followed: 0, is_taking_spares: false };
        linker.take(entry);
        linker
    }

    /// Makes it a part, where its author has it. Returns its index.
    pub fn take(&mut self, unit: &Arc<Unit>) -> usize {
        self.selection.index_of(unit).unwrap_or_else(|| self.put(unit, place_of(&unit.path)))
    }

    pub fn put(&mut self, unit: &Arc<Unit>, place: PathBuf) -> usize {
        let (unit, is_spare) = (Arc::clone(unit), self.is_taking_spares);
        self.selection.parts.push(ProgramPart { unit, place, is_included: false, is_spare });
        self.selection.parts.len() - 1
    }

    /// Takes all that the parts ask for.
    pub fn follow(&mut self) {
        while let Some(user) = self.selection.parts.get(self.followed).cloned() {
            self.followed += 1;
            let steps = self.pool.len() * search_steps(&user.unit.text);
            if self.code.afford(steps) && self.is_worth_reading(&user) {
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
        if self.is_built_whole() {
            self.take_each(|linker, unit| {
                let has_sign = unit.language.entry_sign.is_some() && unit.has_sign_of_main();
                linker.is_spare(unit)
                    && !unit.is_aside
                    && !has_sign
                    && !linker.is_for_another_problem(unit)
            });
        }
        self.is_taking_spares = true;
        if matches!(self.linking(), Linking::Definitions | Linking::Mentions) {
            self.take_each(Self::is_spare);
            self.follow();
        }
        self.selection
    }

    /// Where juror cannot read the syntax, a compiler gets all the code around a clear start.
    fn is_built_whole(&self) -> bool {
        let Selection { entry, language, .. } = &self.selection;
        self.linking() == Linking::Mentions
            && !language.runs_from_source()
            && (entry.has_usual_start_name() || language.entry_sign.is_some())
    }

    fn is_spare(&self, unit: &Unit) -> bool {
        let has_version = self.selection.parts.iter().any(|part| {
            !part.unit.is_header && part.unit.module.eq_ignore_ascii_case(&unit.module)
        });
        let is_program = match self.is_for_another_problem(unit) {
            true => unit.has_sign_of_main(),
            false => unit.has_own_start(),
        };
        (!unit.is_aside || self.linking() == Linking::Mentions) && !has_version && !is_program
    }

    fn linking(&self) -> Linking {
        self.selection.language.structure.linking
    }

    /// The sources that are not yet parts.
    pub(super) fn helpers(&self) -> impl Iterator<Item = &Arc<Unit>> + Clone {
        self.pool.iter().filter(|unit| !unit.is_header && self.selection.index_of(unit).is_none())
    }

    pub(super) fn is_for_another_problem(&self, unit: &Unit) -> bool {
        let (own, other) = (&self.selection.entry.claim.problems, &unit.claim.problems);
        !own.is_empty() && !other.is_empty() && own != other
    }

    /// Reading syntax costs far more than reading a file, and most programs are one file.
    fn is_worth_reading(&self, user: &ProgramPart) -> bool {
        let links_unnamed = matches!(self.linking(), Linking::Definitions | Linking::Folder);
        self.pool.iter().filter(|other| !Arc::ptr_eq(other, &user.unit)).any(|other| {
            let part = self.selection.index_of(other).map(|at| &self.selection.parts[at]);
            let name = other.path.file_name().unwrap_or_default();
            if other.is_header && part.is_some_and(|it| it.place == user.place.with_file_name(name))
            {
                let quoted = format!("\"{}\"", name.display());
                return other.module != other.stem || !user.unit.mentions(&quoted);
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

    fn follow_part(&mut self, user: &ProgramPart) {
        self.take_included(user);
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

    /// The nearest comes first, and may make others unwanted.
    pub(super) fn take_each(&mut self, is_wanted: impl Fn(&Self, &Unit) -> bool) {
        let mut wanted: Vec<_> = self.helpers().filter(|it| is_wanted(self, it)).cloned().collect();
        wanted.sort_by_cached_key(|unit| self.nearness(unit, &self.selection.parts[0].place));
        for unit in wanted.iter().rev() {
            if is_wanted(self, unit) {
                self.take(unit);
            }
        }
    }

    /// The problem's own file, or else the closest to `place`. Among equals it is the one of the
    /// entry's attempt, or else the latest.
    pub fn nearest<'u>(
        &self,
        offers: impl IntoIterator<Item = &'u Arc<Unit>>,
        place: Option<&Path>,
    ) -> Option<Arc<Unit>> {
        let place = place.unwrap_or(&self.selection.parts[0].place);
        offers.into_iter().max_by_key(|unit| self.nearness(unit, place)).cloned()
    }

    fn nearness(&self, unit: &Arc<Unit>, place: &Path) -> impl Ord + use<> {
        self.code.afford(STEPS_TO_PLACE);
        let (own, entry) = (place_of(&unit.path), &self.selection.entry);
        // `part_1.h` is not an earlier attempt at `part_2.h`.
        let is_exact = own == place && unit.attempt > 0;
        let shared = shared_depth(own.parent().unwrap_or(&own), place);
        let kind = (!unit.is_aside, unit.is_header || unit.language.id == entry.language.id);
        let is_taken = self.selection.index_of(unit).is_some();
        let version = (is_taken, unit.attempt == entry.attempt, unit.upload, unit.attempt);
        let brevity = (Reverse(unit.path.iter().count()), version, Reverse(unit.stem.len()));
        (unit.file.is_none(), is_exact, shared, kind, brevity)
    }
}
