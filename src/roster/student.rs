//! Students, and what they handed in.

use std::sync::Arc;

use super::overrides::line;
use crate::model::{Account, Attention, Cause, Doubt, Team};
use crate::submission::Bundle;

/// One row of the grade table. All text here is safe to print.
#[derive(Clone, Debug)]
pub struct Student {
    /// Two students may share one.
    pub name: String,
    /// Unique in the class, and the same from run to run. It may hold any printable character.
    pub id: String,
    pub account: Option<Account>,
    /// Whether a gradebook's row gave the account. A number from a download may be a team's.
    pub is_in_gradebook: bool,
    pub team: Option<Team>,
    /// One for each problem, in their order.
    pub work: Vec<Work>,
}

/// What a student handed in for one problem.
#[derive(Clone, Debug)]
pub enum Work {
    /// Nothing. It is `MISSING`, and scores 0.
    Missing,
    /// Something that the teacher has to look at, and why. The mark and the total stay empty.
    Unsettled(String),
    HandedIn(HandIn),
}

/// A program that is ready to be built.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub bundle: Arc<Bundle>,
    /// The path of its first file among the student's own.
    pub name: String,
    /// The same below the submissions, through any archives.
    pub shown: String,
    pub late: bool,
    /// Whether the teacher lets its result stand, whatever may have caused it.
    pub is_accepted: bool,
}

impl Work {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}

impl HandIn {
    /// The entry that holds its mark, with the lines that would settle it.
    pub fn held(&self, student: &str, problem: &str, doubt: &Doubt) -> Attention {
        let using = |files: Vec<&str>| line(&[vec!["use", student, problem], files].concat());
        let mut choices = match &doubt.cause {
            Cause::LeftOut(files) => {
                vec![using([&self.name].into_iter().chain(files).map(String::as_str).collect())]
            }
            Cause::Rivals(files) => files.iter().map(|file| using(vec![file])).collect(),
            Cause::Environment | Cause::Driver => Vec::new(),
        };
        choices.push(line(&["accept", student, problem]));
        Attention::hold(student, format!("{}: {}", self.name, doubt.reason)).offering(choices)
    }
}
