//! Verdicts and scores as a page puts them.

use crate::marks::{Mark, MarkStep, Standing};
use crate::model::disclosure::hidden_test_name;
use crate::model::{GradedProblem, Points, Side, Verdict};

/// The status of a manual column that has no mark yet.
pub const BLANK: &str = "BLANK";
pub const NOT_MARKED: &str = "Not marked yet";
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
        Standing::Unsettled => "Unsettled",
        Standing::Marked => "Marked by the teacher",
        Standing::Judged(verdict) => meaning(verdict),
    }
}

/// The class that colours a cell.
pub fn status(mark: &Mark) -> String {
    if mark.is_blank() { BLANK.into() } else { mark.standing().to_string() }
}

/// Whether the teacher has given a mark, points or a comment here.
pub fn is_teachers(mark: &Mark) -> bool {
    let is_own = |step: &MarkStep| matches!(step, MarkStep::Set { .. } | MarkStep::Added { .. });
    !mark.comments.is_empty() || mark.steps.iter().any(is_own)
}

/// What feedback calls each test that is hidden. They are listed together, so they are counted alone.
pub fn hidden_names(problem: &GradedProblem) -> impl Iterator<Item = Option<String>> {
    let mut names = (0..).map(hidden_test_name);
    problem.tests.iter().map(move |test| if test.visible { None } else { names.next() })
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
