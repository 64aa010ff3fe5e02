//! What students handed in.

use std::sync::Arc;

use crate::submission::Bundle;

/// What a student handed in for one problem.
#[derive(Clone, Debug)]
pub enum Work {
    /// Nothing was handed in.
    Missing,
    /// Something that the teacher has to look at, and why. The mark and the total stay empty.
    Unsettled(String),
    HandedIn(HandIn),
}

/// A program that is ready to be built.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub bundle: Arc<Bundle>,
    /// The path of its first file among the student's own.
    pub name: String,
    /// The path of that file below the submissions, through any archives.
    pub shown: String,
    pub late: bool,
    /// Whether the teacher lets its result stand, whatever may have caused it.
    pub is_accepted: bool,
}

impl Work {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}
