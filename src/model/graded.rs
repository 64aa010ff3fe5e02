//! A graded class: all that its marks and reports need, without the problems or submissions at hand.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use super::similarity::Background;
use super::units::nanoseconds;
use super::{
    Attention, Leniency, Marking, Points, SourceText, Student, SubmissionResult, Timing, Verdict,
    exact,
};

/// How many failed tests of a hand-in keep their [`super::Detail`]: this many visible ones, and
/// as many hidden ones. It bounds memory and the size of reports.
pub const EXPLAINED_FAILURES: usize = 5;

/// All text here is safe to print in a terminal, but not yet escaped for a page or a spreadsheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradedClass {
    pub problems: Vec<GradedProblem>,
    /// They are sorted by name, then by id.
    pub students: Vec<GradedStudent>,
    pub attention: Vec<Attention>,
    /// Where the programs ran.
    pub hosts: Vec<Host>,
    #[serde(default)]
    pub marking: Marking,
    #[serde(default)]
    pub background: Background,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradedProblem {
    pub name: String,
    pub title: Option<String>,
    /// It is `None` where there is no upper bound.
    #[serde(with = "exact::option")]
    pub max_score: Option<Points>,
    pub tests: Vec<GradedTest>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradedTest {
    pub name: String,
    /// The limit before a hand-in's `time_factor`.
    #[serde(rename = "time_limit_ns", with = "nanoseconds")]
    pub time_limit: Duration,
    /// The limit in bytes, before a hand-in's `memory_factor`.
    pub memory_limit: u64,
    /// Whether feedback may show more than the verdict, time and memory.
    pub visible: bool,
    /// The beginning of each file, ending in `…` where it goes on.
    #[serde(default)]
    pub input: String,
    #[serde(default)]
    pub answer: String,
    /// How the program is started, unless that is with no arguments on a plain test.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// The teacher's words for a student who fails it, even if it is hidden.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// The places, among a score's groups, of those that it is directly in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<usize>,
    /// Whether the score is the same whatever becomes of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unscored: bool,
}

pub type GradedStudent = Student<Cell>;

/// What became of a student's work on one problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cell {
    /// Nothing was handed in.
    #[default]
    Missing,
    /// It was not judged, for this reason.
    Unsettled(String),
    Judged(Box<Attempt>),
}

/// A hand-in, and what judging found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// The path below the submissions, through any zips.
    pub shown: String,
    /// The same path among the student's own files, as the overrides file names it.
    #[serde(default)]
    pub name: String,
    /// A hash of the author's code, which tells whether it changed from one run to the next.
    #[serde(default)]
    pub version: Option<String>,
    #[serde(alias = "late", deserialize_with = "timing_in_any_format")]
    pub timing: Timing,
    /// Whether a later attempt was passed over, since it came after the deadline.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_later: bool,
    /// The student's other attempts, the latest first, where the best counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Attempt>,
    /// Whether its score stands, whatever may have caused it.
    #[serde(default = "stands_as_stored")]
    pub is_accepted: bool,
    /// Its language's name, where that is known.
    pub language: Option<String>,
    /// Its language's key in [`Host::toolchains`].
    #[serde(default)]
    pub language_id: Option<String>,
    /// What each test's limits were multiplied by for that language.
    pub time_factor: f64,
    pub memory_factor: f64,
    pub sources: Vec<SourceText>,
    /// Where `sources` leave something out: all that is compared with other programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_sources: Option<Vec<SourceText>>,
    /// Under CE, its `message` is the compiler's output. See also [`EXPLAINED_FAILURES`].
    pub result: SubmissionResult,
    /// The settings under which it would pass every test, if it fails only for want of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub near_miss: Vec<Leniency>,
}

/// A machine that judged.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Host {
    pub name: String,
    /// The processor's model.
    pub processor: String,
    /// The version of each language's toolchain that was used, by the language's id.
    pub toolchains: BTreeMap<String, String>,
}

impl GradedClass {
    /// Whether it has as many cells and results as problems and tests, as any that juror made has.
    pub fn is_consistent(&self) -> bool {
        self.students.iter().all(|student| {
            let mut pairs = student.cells.iter().zip(&self.problems);
            student.cells.len() == self.problems.len()
                && pairs.all(|(cell, problem)| cell.attempt().is_none_or(|a| a.fits(problem)))
        })
    }
}

impl Attempt {
    /// Under JE: the index of the test that the judge failed on, if any was run, and why.
    pub fn judge_error(&self) -> (Option<usize>, &str) {
        let tests = &self.result.tests;
        let at = tests.iter().position(|test| test.verdict == Verdict::JudgeError);
        (at, at.map_or(&self.result.message, |at| &tests[at].message))
    }

    pub fn fits(&self, problem: &GradedProblem) -> bool {
        [0, problem.tests.len()].contains(&self.result.tests.len())
            && self.earlier.iter().all(|attempt| attempt.fits(problem))
    }
}

impl Cell {
    pub fn attempt(&self) -> Option<&Attempt> {
        match self {
            Self::Judged(attempt) => Some(attempt),
            Self::Missing | Self::Unsettled(_) => None,
        }
    }
}

/// Format 1 says only whether work was late.
fn timing_in_any_format<'de, D: Deserializer<'de>>(from: D) -> Result<Timing, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        IsLate(bool),
        Timing(Timing),
    }
    Ok(match Stored::deserialize(from)? {
        Stored::IsLate(true) => Timing::Late(None),
        Stored::IsLate(false) => Timing::Unknown,
        Stored::Timing(timing) => timing,
    })
}

/// An attempt that was stored without the field had been given its mark, and keeps it.
fn stands_as_stored() -> bool {
    true
}
