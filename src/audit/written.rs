//! What became of a file that `generate` or `answers` was to write.

use std::path::PathBuf;

use crate::model::Detail;

pub struct WrittenFile {
    pub file: PathBuf,
    pub status: FileStatus,
    /// Safe to print.
    pub note: String,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStatus {
    Written,
    Replaced,
    Removed,
    Unchanged,
    /// It is not what would be written, and was left alone.
    Differs,
    /// There is nothing fit to write.
    Failed,
}

impl WrittenFile {
    pub(super) fn new(
        file: impl Into<PathBuf>,
        status: FileStatus,
        note: impl Into<String>,
    ) -> Self {
        Self { file: file.into(), status, note: note.into(), detail: None }
    }
}
