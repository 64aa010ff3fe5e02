//! One test of a task.

use std::path::PathBuf;

use serde::Serialize;

use super::comparison::{Comparison, Rule};
use super::limits::Limits;
use super::points::Points;
use super::program::Attachment;

/// One input, and what decides whether an output for it is right.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// The path below the test folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    /// In a problem that is ready to be judged, absent only where a checker or an interactor judges.
    pub answer: Option<PathBuf>,
    pub limits: Limits,
    pub comparison: Comparison,
    pub ignore_case: bool,
    /// The full points, as a checker knows them; `None` where its score has no upper bound.
    /// What the test adds to the problem's score is a matter of [`super::Scoring`].
    pub points: Option<Points>,
    /// Its share beside the other tests of a sum; `None` is 1.
    pub weight: Option<Points>,
    /// Whether a checker must not score it; see [`super::ScoreFiles::Optional`].
    pub pass_fail: bool,
    /// Whether an ICPC validator's score files go unread for it, as for a sample.
    pub unscored: bool,
    /// For each of the problem's `validators`, its arguments; empty if none has any.
    pub validator_args: Vec<Vec<String>>,
    /// Passed to each checker and the interactor, after the arguments of their style.
    pub checker_args: Vec<String>,
    /// Passed to the submission.
    pub args: Vec<String>,
    /// Put into the submission's working folder.
    pub files: Vec<Attachment>,
    /// Whether feedback may show this test's data.
    pub visible: bool,
}

impl Test {
    pub fn rule(&self) -> Rule {
        Rule { comparison: self.comparison, ignore_case: self.ignore_case }
    }

    /// Whether a new test of this name would lie in the test folder, and be found there.
    pub fn is_usable_name(name: &str) -> bool {
        !name.contains('\0')
            && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
    }
}

/// How test files reach the program and the comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum LineEnds {
    /// As text: a byte order mark is honoured, and CRLF becomes LF.
    #[default]
    Normalised,
    /// Byte for byte.
    Untouched,
    /// As DMOJ has them: CRLF and a lone CR become LF, and the last line gets its LF.
    Universal,
}
