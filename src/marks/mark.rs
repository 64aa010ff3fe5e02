//! One student's mark in one column, and how it came about.

use std::fmt;

use super::step::{MarkStep, one_line};
use crate::model::{Attempt, Points, Ruling, Verdict};

/// A score, and then the steps that change or withhold it.
#[derive(Clone, Debug, Default)]
pub struct Mark<'a> {
    /// What was judged, and counts. Reports take [`Self::shown_attempt`].
    pub attempt: Option<&'a Attempt>,
    /// What the tests gave. It is 0 in a manual column.
    pub score: Option<Points>,
    pub steps: Vec<MarkStep>,
    /// The teacher's, for the student. Each may have several lines.
    pub comments: Vec<String>,
}

/// What a report shows beside the points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Missing,
    Unsettled,
    /// The teacher gave the mark, where the tests gave none that stands.
    Marked,
    Judged(Verdict),
}

impl<'a> Mark<'a> {
    /// The final mark, or `None` while it is withheld.
    pub fn points(&self) -> Option<Points> {
        self.steps.iter().fold(self.score.clone(), |points, step| step.apply(points))
    }

    pub fn standing(&self) -> Standing {
        let is_held =
            |step: &MarkStep| matches!(step, MarkStep::Held(_) | MarkStep::HeldForTime(_));
        match self.attempt {
            _ if self.steps.iter().any(is_held) => Standing::Unsettled,
            Some(attempt) => Standing::Judged(attempt.result.score.verdict),
            None if self.steps.iter().any(MarkStep::is_adjustment) => Standing::Marked,
            None => Standing::Missing,
        }
    }

    /// The results of a held attempt are not shown, since they may not be the student's doing.
    pub fn shown_attempt(&self) -> Option<&'a Attempt> {
        self.attempt.filter(|_| !matches!(self.steps.first(), Some(MarkStep::Held(_))))
    }

    /// Whether the mark is 0 because nothing was handed in.
    pub fn is_missing(&self) -> bool {
        self.steps.last() == Some(&MarkStep::Missing)
    }

    /// Whether it is a manual column's, and the teacher has given nothing there. It counts as 0.
    pub fn is_blank(&self) -> bool {
        self.attempt.is_none() && self.steps.is_empty()
    }

    pub fn is_judge_error(&self) -> bool {
        matches!(self.steps.first(), Some(MarkStep::JudgeError(_)))
    }

    pub fn is_late(&self) -> bool {
        self.shown_attempt().is_some_and(|attempt| attempt.timing.is_late())
    }

    /// Why there is no mark or no test was run: the reason for a hold, or the compiler's output.
    pub fn message(&self) -> &str {
        let held = self.steps.iter().find_map(|step| match step {
            MarkStep::Held(reason) => Some(&reason[..]),
            MarkStep::HeldForTime(reason) => Some(*reason),
            _ => None,
        });
        held.or(self.attempt.map(|attempt| &attempt.result.message[..])).unwrap_or_default()
    }

    /// How the mark came about and the comments, a line each. It is empty if the tests say it all.
    pub fn for_teacher(&self) -> Vec<String> {
        let score = self.adjusted_score().map(|score| format!("the tests gave {score}"));
        let steps = self.steps.iter().filter_map(MarkStep::for_teacher);
        let comments = self.comments.iter().map(|text| format!("comment: {}", one_line(text)));
        score.into_iter().chain(steps).chain(comments).collect()
    }

    /// How the mark came about, in sentences. It is empty if the tests say it all.
    pub fn for_student(&self) -> Vec<String> {
        let score = self.adjusted_score().map(|score| format!("The tests gave {score}."));
        score.into_iter().chain(self.steps.iter().map(MarkStep::for_student)).collect()
    }

    fn adjusted_score(&self) -> Option<&Points> {
        self.shown_attempt()?;
        self.score.as_ref().filter(|_| self.steps.iter().any(MarkStep::is_adjustment))
    }

    /// Applies the teacher's lines from top to bottom.
    pub(super) fn rule(&mut self, rulings: &[Ruling]) {
        for ruling in rulings.iter().cloned() {
            match ruling {
                Ruling::Comment(text) => self.comments.push(text),
                Ruling::Add(points, reason) => self.steps.push(MarkStep::Added { points, reason }),
                Ruling::Mark(points, reason) => {
                    // Results that were not the student's doing stay out of sight.
                    self.attempt = self.shown_attempt().filter(|_| !self.is_judge_error());
                    self.steps
                        .retain(|it| matches!(it, MarkStep::BestOf(_) | MarkStep::LastOnTime));
                    self.steps.push(MarkStep::Set { points, reason });
                }
            }
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.pad("MISSING"),
            Self::Unsettled => f.pad("UNSETTLED"),
            Self::Marked => f.pad("MARKED"),
            Self::Judged(verdict) => verdict.fmt(f),
        }
    }
}
