//! What judging found.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::nanoseconds;
use super::{Doubt, Hindrance, Mismatch, Points, Verdict, exact};

/// One program on one test. All text here is bounded and safe to print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub verdict: Verdict,
    /// What a checker gave, where that is more than the verdict says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    pub usage: Usage,
    /// One line that explains the verdict.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// Present on a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    /// Stands for a wrong output that is not blank, so that equal ones can be found.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output_digest: String,
    /// Why the test was run a second time, alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retried: Option<String>,
    /// Whether this result was stored by an earlier run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cached: bool,
}

/// A checker's mark for one test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// A share of the test's points, from 0 to 1.
    Fraction(#[serde(with = "exact")] Points),
    /// The test's score itself.
    Absolute(#[serde(with = "exact")] Points),
}

/// What a run used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    #[serde(rename = "cpu_ns", with = "nanoseconds")]
    pub cpu: Duration,
    #[serde(rename = "wall_ns", with = "nanoseconds")]
    pub wall: Duration,
    /// Peak resident size in bytes.
    pub memory: u64,
}

/// What helps to understand a failure. Any of it may repeat what the program printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub mismatch: Option<Mismatch>,
    /// The beginning of an output that was rejected, where no diff or dialogue shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The end of the program's standard error.
    pub stderr: String,
    /// The end of the dialogue with an interactor.
    pub transcript: String,
    /// Likely causes, such as an action that the sandbox denied.
    pub hints: Vec<String>,
    /// The compiler's warnings that could explain it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hindrances: Vec<Hindrance>,
}

impl Detail {
    /// What the sandbox saw or else what the comparison makes of the output, then the warnings.
    pub fn all_hints(&self) -> impl Iterator<Item = &str> {
        let of_output = self.mismatch.iter().filter_map(|mismatch| mismatch.hint.as_deref());
        let hints = self.hints.iter().map(String::as_str);
        hints
            .chain(of_output.filter(|_| self.hints.is_empty()))
            .chain(self.warnings.iter().map(String::as_str))
    }
}

impl TestResult {
    /// A result with no run behind it.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            credit: None,
            usage: Usage::default(),
            message: message.into(),
            detail: None,
            output_digest: String::new(),
            retried: None,
            is_cached: false,
        }
    }
}

/// A submission's verdict and points on one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub verdict: Verdict,
    /// `None` under a judge error.
    #[serde(rename = "score", with = "exact::option")]
    pub points: Option<Points>,
    /// `None` where the problem sets no upper bound.
    #[serde(rename = "max_score", with = "exact::option")]
    pub max_points: Option<Points>,
    /// The groups that the problem names, in order.
    pub groups: Vec<GroupScore>,
}

/// A submission's verdict and points on one group of tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub verdict: Verdict,
    #[serde(rename = "score", with = "exact::option")]
    pub points: Option<Points>,
    #[serde(rename = "max_score", with = "exact::option")]
    pub max_points: Option<Points>,
    /// The places of the groups that it depends on, and that did not pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmet: Vec<usize>,
}

/// One submission on one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    #[serde(rename = "mark")]
    pub score: Score,
    /// Why no test was run: the compiler's output, or the judge's error.
    pub message: String,
    /// One for each of the problem's tests, or none if nothing could be run.
    pub tests: Vec<TestResult>,
    /// Why what it lost may not be its own fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// What the compiler warned of in the author's own files, one line each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}
