//! Outputs for CI services. Each command's results become suites of cases, which all of them read.

pub mod github;
pub mod gradescope;
pub mod junit;
pub mod suites;

use std::path::{Path, PathBuf};
use std::time::Duration;

/// All text here is safe to print, and not yet escaped for any format.
pub struct Suite {
    pub name: String,
    /// The summary is one line.
    pub summary: String,
    pub cases: Vec<SuiteCase>,
}

pub struct SuiteCase {
    /// The name is unique in its suite.
    pub name: String,
    pub time: Duration,
    pub status: CaseStatus,
    /// The message is one line.
    pub message: String,
    /// What a reader needs to mend it.
    pub body: String,
    pub annotations: Vec<Annotation>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseStatus {
    Passed,
    Failed,
    /// The judge failed.
    Broken,
    Skipped,
}

/// Something to point out at a file.
pub struct Annotation {
    pub severity: Severity,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Notice,
    Warning,
    Error,
}

impl SuiteCase {
    /// Points the body out as an error.
    fn annotate(&mut self, file: Option<&Path>) {
        let (file, text) = (file.map(Into::into), self.body.clone());
        self.annotations.push(Annotation { severity: Severity::Error, file, line: None, text });
    }
}

impl Suite {
    fn count(&self, status: CaseStatus) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }
}

/// Lines that were made for a terminal, without their colours.
fn plain(lines: impl IntoIterator<Item = String>) -> String {
    anstream::adapter::strip_str(&lines.into_iter().collect::<Vec<_>>().join("\n")).to_string()
}
