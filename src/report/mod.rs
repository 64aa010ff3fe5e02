//! One file per output. All read the same events and results.

pub mod ci;
pub mod class;
pub mod detail;
pub mod diagnostic;
pub mod file;
pub mod html;
pub mod json;
mod json_line;
pub mod list;
pub mod progress;
pub mod similar;
pub mod stress;
pub mod style;
pub mod terminal;
pub mod unanswered;
pub mod verify;
pub mod writer;
pub mod written;

use crate::model::{SubmissionResult, Task};

/// A result, and what it is the result of.
#[derive(Clone, Copy)]
pub struct Judgement<'a> {
    pub problem: &'a Task,
    /// The submission's name.
    pub submission: &'a str,
    pub result: &'a SubmissionResult,
}
