//! The teacher's own Moodle worksheet or Canvas export, with the marks filled in.

use std::path::Path;

use crate::model::{Attention, Error, Points, Result, Student};

/// Read it before judging, so that a bad file fails early.
#[derive(Debug)]
pub struct Gradebook {
    bytes: Vec<u8>,
}

/// A gradebook with marks in it.
#[derive(Debug)]
pub struct Filled {
    /// The whole file, in which only marks differ.
    pub bytes: Vec<u8>,
    /// How many cells got a mark.
    pub marks: usize,
    /// Who matched nobody, and rows that were left as they were.
    pub attention: Vec<Attention>,
}

impl Gradebook {
    /// `column` is `--gradebook-column`: the title or id of the assignment, where there are several.
    pub fn read(path: &Path, _column: Option<&str>) -> Result<Self> {
        Err(Error::unreadable(path, "gradebooks are not supported yet"))
    }

    /// Scales each total from `maximum` to the gradebook's own. `None` leaves the cell as it was.
    pub fn fill(&self, _totals: &[(&Student, Option<Points>)], _maximum: &Points) -> Filled {
        Filled { bytes: self.bytes.clone(), marks: 0, attention: Vec::new() }
    }
}
