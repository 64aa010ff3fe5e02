//! Verdicts and scores as a page puts them.

use crate::marks::Standing;
use crate::model::{Points, Side, Verdict};

pub const VERDICTS: [Verdict; 10] = [
    Verdict::Accepted,
    Verdict::PartlyCorrect,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
    Verdict::CompileError,
    Verdict::Skipped,
    Verdict::JudgeError,
];

pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "Accepted",
        Verdict::PartlyCorrect => "Partly correct",
        Verdict::WrongAnswer => "Wrong answer",
        Verdict::TimeLimit => "Time limit exceeded",
        Verdict::MemoryLimit => "Memory limit exceeded",
        Verdict::OutputLimit => "Output limit exceeded",
        Verdict::RuntimeError => "Runtime error",
        Verdict::CompileError => "Compile error",
        Verdict::Skipped => "Skipped",
        Verdict::JudgeError => "Judge error",
    }
}

pub fn standing(standing: Standing) -> &'static str {
    match standing {
        Standing::Missing => "Not handed in",
        Standing::Unsettled => "Needs attention",
        Standing::Marked => "Marked by hand",
        Standing::Judged(verdict) => meaning(verdict),
    }
}

/// `40 / 100`, `40` where there is no upper bound, or `no mark`.
pub fn out_of(score: &Option<Points>, max: &Option<Points>) -> String {
    match (score, max) {
        (Some(score), Some(max)) => format!("{score} / {max}"),
        (Some(score), None) => score.to_string(),
        (None, _) => "no mark".into(),
    }
}

/// The share is rounded down, and up from 0, so that 0 means none and 100 means all.
pub fn percent(part: usize, whole: usize) -> usize {
    (part * 100).checked_div(whole).map_or(0, |percent| percent.max(usize::from(part > 0)))
}

/// What stands before a line of a diff.
pub fn side(side: Side) -> &'static str {
    match side {
        Side::Both => "",
        Side::Expected => "expected",
        Side::Got => "got",
    }
}
