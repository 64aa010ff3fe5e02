//! Outputs for CI services. Each command's results become suites of cases, which all of them read.

pub mod github;
pub mod gradescope;
pub mod junit;
pub mod suites;

use std::path::PathBuf;
use std::time::Duration;

/// All text here is safe to print, and not yet escaped for any format.
pub struct Suite {
    pub name: String,
    /// One line.
    pub summary: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// Unique in its suite.
    pub name: String,
    pub time: Duration,
    pub status: Status,
    /// One line.
    pub message: String,
    /// What a reader needs to mend it.
    pub body: String,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// The judge failed.
    Broken,
    Skipped,
}

/// Something to point out at a file.
pub struct Remark {
    pub weight: Weight,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    Notice,
    Warning,
    Error,
}

impl Suite {
    fn count(&self, status: Status) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }
}

/// Lines that were made for a terminal, without their colours.
fn plain(lines: impl IntoIterator<Item = String>) -> String {
    anstream::adapter::strip_str(&lines.into_iter().collect::<Vec<_>>().join("\n")).to_string()
}
