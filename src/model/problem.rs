//! A problem, whichever format it came from.

use std::path::PathBuf;

use super::{Addition, Comparison, Limits, Scoring, Submission};

/// Tests, and all that is needed to judge a program on them.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    /// The format's name, for showing only.
    pub format: &'static str,
    /// Where its files lie. Submissions must not see into these.
    pub folders: Vec<PathBuf>,
    /// In the order in which they are judged and reported.
    pub tests: Vec<Test>,
    pub scoring: Scoring,
    pub line_ends: LineEnds,
    /// The file from which a submission reads, instead of standard input.
    pub input_file: Option<String>,
    /// The file to which a submission writes, instead of standard output.
    pub output_file: Option<String>,
    /// Files added to the build of every submission.
    pub additions: Vec<Addition>,
    pub reference: Option<Submission>,
    /// Things that the user should know, which stop nothing.
    pub warnings: Vec<String>,
}

/// One input, and what decides whether an output for it is right.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// The path below the test folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    /// Absent only where a checker or an interactor judges.
    pub answer: Option<PathBuf>,
    pub limits: Limits,
    pub comparison: Comparison,
}

/// How test files reach the program and the comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineEnds {
    /// As text: a byte order mark is honoured, and CRLF becomes LF.
    #[default]
    Normalised,
    /// Byte for byte.
    Untouched,
}
