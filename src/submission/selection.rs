//! The files of one program, and where each is to lie.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::unit::Unit;
use crate::language::Language;

#[derive(Clone, Debug)]
pub struct Selection {
    /// The author's file that starts the program, or that the problem's driver calls.
    pub entry: Arc<Unit>,
    pub language: Arc<Language>,
    pub parts: Vec<ProgramPart>,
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
    /// The files that define what another file was taken for, by index.
    pub passed_over: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
pub struct ProgramPart {
    pub unit: Arc<Unit>,
    pub place: PathBuf,
    /// Whether another file includes it, so that it must not be compiled by itself.
    pub is_included: bool,
    /// Whether it serves only a second try at building.
    pub is_spare: bool,
}

impl Selection {
    /// It has no parts yet.
    pub fn of(entry: &Arc<Unit>, language: &Arc<Language>) -> Self {
        Self {
            entry: Arc::clone(entry),
            language: Arc::clone(language),
            parts: Vec::new(),
            forwards: BTreeMap::new(),
            driver: None,
            extras: BTreeSet::new(),
            is_aside: entry.is_aside,
            guess: None,
            passed_over: BTreeSet::new(),
        }
    }

    pub fn index_of(&self, unit: &Arc<Unit>) -> Option<usize> {
        self.parts.iter().position(|part| Arc::ptr_eq(&part.unit, unit))
    }

    /// The index of the part that starts the program.
    pub fn start(&self) -> usize {
        self.driver.unwrap_or(0)
    }

    /// The index of the entry among the author's files.
    pub fn file(&self) -> usize {
        self.entry.file.unwrap_or_default()
    }

    /// The indices of the author's files that it needs.
    pub fn files(&self) -> impl Iterator<Item = usize> + Clone {
        self.own().filter_map(|part| part.unit.file).chain(self.extras.iter().copied())
    }

    pub fn own(&self) -> impl Iterator<Item = &ProgramPart> + Clone {
        self.parts.iter().filter(|part| part.unit.file.is_some() && !part.is_spare)
    }

    pub fn is_identical_to(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| {
            (&it.language.id, &it.entry.text, BTreeSet::from_iter(it.own().map(|it| &it.unit.text)))
        });
        own == others
    }
}
