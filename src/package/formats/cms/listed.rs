//! What the lists of tests say, whichever file holds them.

use std::collections::BTreeSet;

use crate::model::{Origin, Points, Source, Validator};
use crate::package::files::Folder;
use crate::package::parts::programs;

/// A subtask as it is listed. Where there are none, one without points holds all tests.
#[derive(Default)]
pub struct Listed {
    pub name: Option<String>,
    pub points: Option<Points>,
    /// The names of the subtasks whose tests it has too; `*` is all.
    pub includes: Vec<String>,
    /// `None` for an input that nothing makes.
    pub tests: Vec<Option<Origin>>,
    pub validator: Option<(Validator, Vec<String>)>,
}

pub struct Subtask {
    pub name: String,
    pub points: Option<Points>,
    pub tests: BTreeSet<usize>,
}

/// A generator or a validator finds the task's bounds in its working folder.
pub fn with_bounds(folder: &Folder, mut source: Source) -> Source {
    let files = ["gen/limiti.yaml", "gen/constraints.yaml"].map(|name| folder.file(name));
    source.additions.extend(files.into_iter().flatten().map(programs::addition));
    source
}

/// The input that is a copy of this file. It may be missing where the input is there already.
pub fn copy_of(folder: &Folder, name: &str) -> Result<Option<Origin>, String> {
    match folder.file(name) {
        None if folder.folder("input").is_none() => Err(format!("{name} is missing")),
        file => Ok(file.map(Origin::Copied)),
    }
}
