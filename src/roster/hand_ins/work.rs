//! What students handed in.

use std::sync::Arc;

use crate::model::Timing;
use crate::submission::Bundle;
use crate::submission::files::File;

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
    pub timing: Timing,
    /// Whether a later attempt was passed over, since it came after the deadline.
    pub has_later: bool,
    /// The other attempts that are judged, the latest first, where the best counts.
    pub earlier: Vec<HandIn>,
    /// Whether the teacher lets its result stand, whatever may have caused it.
    pub is_accepted: bool,
}

impl HandIn {
    pub fn new(bundle: Bundle, file: &File, timing: Timing, is_accepted: bool) -> Self {
        Self {
            bundle: Arc::new(bundle),
            name: file.name(),
            shown: file.shown.clone(),
            timing,
            has_later: false,
            earlier: Vec::new(),
            is_accepted,
        }
    }

    /// Whether judging both would give the same mark twice.
    pub fn repeats(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|it| it.bundle.files.iter().map(|(path, content)| (path, content.read().ok())));
        self.timing == other.timing && self.bundle.entry == other.bundle.entry && own.eq(others)
    }
}

impl Work {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}
