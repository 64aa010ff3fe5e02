//! What may change or withhold a score, in words for the teacher and for the student.

use crate::model::{Delay, Penalty, Points};

/// The reason of a hold or a judge error is for the teacher alone.
#[derive(Clone, Debug, PartialEq)]
pub enum MarkStep {
    /// Nothing was handed in.
    Missing,
    /// The teacher has to decide.
    Held(String),
    JudgeError(String),
    /// The tests' results stand, but the teacher has to say what lateness costs.
    HeldForTime(&'static str),
    /// The teacher accepted what [`Self::HeldForTime`] would have held.
    TimeWaived(&'static str),
    /// It is the best of this many attempts.
    BestOf(usize),
    /// A later attempt came after the deadline.
    LastOnTime,
    Late {
        lost: Points,
        delay: Option<Delay>,
        penalty: Penalty,
    },
    /// The teacher's mark. The student reads the reason, which may be empty or have several lines.
    Set {
        points: Points,
        reason: String,
    },
    Added {
        points: Points,
        reason: String,
    },
    /// More was taken away than there was.
    RaisedToZero,
}

impl MarkStep {
    /// The mark after this step, given the one before.
    pub(super) fn apply(&self, before: Option<Points>) -> Option<Points> {
        match self {
            Self::Missing | Self::RaisedToZero => Some(Points::default()),
            Self::Held(_) | Self::JudgeError(_) | Self::HeldForTime(_) => None,
            Self::TimeWaived(_) | Self::BestOf(_) | Self::LastOnTime => before,
            Self::Late { lost, .. } => Some(&before? - lost),
            Self::Set { points, .. } => Some(points.clone()),
            Self::Added { points, .. } => Some(&before? + points),
        }
    }

    /// Whether it gives or takes points.
    pub(super) fn is_adjustment(&self) -> bool {
        matches!(self, Self::Late { .. } | Self::Set { .. } | Self::Added { .. })
    }

    /// One line, unless the standing says it all.
    pub fn for_teacher(&self) -> Option<String> {
        let because = |reason: &str| {
            if reason.is_empty() { String::new() } else { format!(" ({})", one_line(reason)) }
        };
        Some(match self {
            Self::Missing => return None,
            Self::Held(reason) => reason.clone(),
            Self::JudgeError(cause) => format!("judge error: {cause}"),
            Self::HeldForTime(reason) => (*reason).into(),
            Self::TimeWaived(reason) => format!("accepted without a penalty, although {reason}"),
            Self::BestOf(attempts) => format!("the best of {attempts} attempts"),
            Self::LastOnTime => "the last attempt on time".into(),
            Self::Late { lost, delay, .. } => format!("{}, less {lost}", lateness(*delay)),
            Self::Set { points, reason } => format!("marked {points}{}", because(reason)),
            Self::Added { points, reason } => {
                format!("adjusted by {}{}", signed(points), because(reason))
            }
            Self::RaisedToZero => "raised to 0".into(),
        })
    }

    /// The reasons for holds stay out: they may name other students' files or quote a checker.
    pub(super) fn for_student(&self) -> String {
        let ending =
            |reason: &str| if reason.is_empty() { ".".into() } else { format!(": {reason}") };
        match self {
            Self::Missing => "No file was found for this problem.".into(),
            Self::Held(_) => {
                "Your teacher has to look at your files before they can be marked.".into()
            }
            Self::JudgeError(_) => "The judge failed here, so there is no mark yet. That says \
                nothing about your program."
                .into(),
            Self::HeldForTime(_) => {
                "Your teacher has to check when this was handed in before it can be marked.".into()
            }
            Self::TimeWaived(_) => "No late penalty was taken.".into(),
            Self::BestOf(attempts) => format!("This is the best of your {attempts} attempts."),
            Self::LastOnTime => "This is your last attempt before the deadline.".into(),
            Self::Late { lost, delay, penalty } => {
                format!("It was {}, which costs {penalty}: {lost} off.", lateness(*delay))
            }
            Self::Set { points, reason } => format!("Your teacher gave {points}{}", ending(reason)),
            Self::Added { points, reason } if points.is_negative() => {
                format!("Your teacher took {} off{}", &Points::default() - points, ending(reason))
            }
            Self::Added { points, reason } => {
                format!("Your teacher added {points}{}", ending(reason))
            }
            Self::RaisedToZero => "A mark does not go below 0.".into(),
        }
    }
}

/// The teacher's text for a table's cell or a terminal.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn lateness(delay: Option<Delay>) -> String {
    delay.map_or("late".into(), |delay| format!("{delay} late"))
}

fn signed(points: &Points) -> String {
    format!("{}{points}", if points.is_negative() { "" } else { "+" })
}
