//! One student's mark on one problem, and how it came about.

use std::fmt;

use crate::model::{Attempt, Points, Verdict};

/// A score, and then the steps that change or withhold it.
#[derive(Clone, Debug, Default)]
pub struct Mark<'a> {
    /// What was judged. Reports take [`Self::shown_attempt`].
    pub attempt: Option<&'a Attempt>,
    /// What the tests gave.
    pub score: Option<Points>,
    pub steps: Vec<MarkStep>,
}

/// Something that changes or withholds a score. Any text is the reason, as the teacher reads it.
#[derive(Clone, Debug, PartialEq)]
pub enum MarkStep {
    /// Nothing was handed in.
    Missing,
    /// The teacher has to decide.
    Held(String),
    JudgeError(String),
}

/// What a report shows beside the points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Missing,
    Unsettled,
    Judged(Verdict),
}

impl<'a> Mark<'a> {
    /// The final mark, or `None` while it is withheld.
    pub fn points(&self) -> Option<Points> {
        self.steps.last().map_or_else(|| self.score.clone(), MarkStep::points)
    }

    pub fn standing(&self) -> Standing {
        match (self.steps.last(), self.attempt) {
            (Some(MarkStep::Held(_)), _) => Standing::Unsettled,
            (_, Some(attempt)) => Standing::Judged(attempt.result.score.verdict),
            (_, None) => Standing::Missing,
        }
    }

    /// The results of a held attempt are not shown, since they may not be the student's doing.
    pub fn shown_attempt(&self) -> Option<&'a Attempt> {
        self.attempt.filter(|_| self.standing() != Standing::Unsettled)
    }

    /// Whether the mark is 0 because nothing was handed in.
    pub fn is_missing(&self) -> bool {
        self.steps.last() == Some(&MarkStep::Missing)
    }

    pub fn is_judge_error(&self) -> bool {
        matches!(self.steps.last(), Some(MarkStep::JudgeError(_)))
    }

    pub fn is_late(&self) -> bool {
        self.shown_attempt().is_some_and(|attempt| attempt.late)
    }

    /// Why there are no results of tests: the reason for a hold, or the compiler's output.
    pub fn message(&self) -> &str {
        match self.steps.last() {
            Some(MarkStep::Held(reason)) => reason,
            _ => self.attempt.map_or("", |attempt| &attempt.result.message),
        }
    }
}

impl MarkStep {
    /// The mark after this step.
    fn points(&self) -> Option<Points> {
        match self {
            Self::Missing => Some(Points::default()),
            Self::Held(_) | Self::JudgeError(_) => None,
        }
    }

    /// One line, unless the standing says it all.
    pub fn for_teacher(&self) -> Option<String> {
        match self {
            Self::Missing => None,
            Self::Held(reason) => Some(reason.clone()),
            Self::JudgeError(cause) => Some(format!("judge error: {cause}")),
        }
    }

    /// The teacher's reasons stay out: they may name other students' files or quote a checker.
    pub fn for_student(&self) -> &str {
        match self {
            Self::Missing => "No file was found for this problem.",
            Self::Held(_) => "Your teacher has to look at your files before they can be marked.",
            Self::JudgeError(_) => {
                "The judge failed here, so there is no mark yet. That says nothing about your program."
            }
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.pad("MISSING"),
            Self::Unsettled => f.pad("UNSETTLED"),
            Self::Judged(verdict) => verdict.fmt(f),
        }
    }
}
