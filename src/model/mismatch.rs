//! Why an output is not the answer. All text here is bounded and safe to print.

use serde::{Deserialize, Serialize};

/// The first difference between an output and its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// One line: where the difference is, what was expected and what came.
    pub summary: String,
    /// A few lines around the difference.
    pub diff: Vec<DiffLine>,
    /// The classic slip that would explain it.
    pub hint: Option<String>,
}

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// Counted from 1, in the answer for [`Side::Expected`] and otherwise in the output.
    pub number: u64,
    pub spans: Vec<Span>,
}

/// Which file holds a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Got,
}

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    /// Whether this is the part that differs.
    pub changed: bool,
}
