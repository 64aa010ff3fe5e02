//! What became of a file that `generate` or `answers` was to write.

use std::path::PathBuf;

use crate::model::Detail;

pub struct Chore {
    pub file: PathBuf,
    pub fate: Fate,
    /// Safe to print.
    pub note: String,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Written,
    Replaced,
    Unchanged,
    /// It is not what would be written, and was left alone.
    Differs,
    /// There is nothing fit to write.
    Failed,
}

impl Chore {
    pub(super) fn new(file: impl Into<PathBuf>, fate: Fate, note: impl Into<String>) -> Self {
        Self { file: file.into(), fate, note: note.into(), detail: None }
    }
}
