//! The work on programs that an export needs, which a package cannot do by itself.

use std::path::PathBuf;

use crate::model::{Result, Score, Source, Task, Test, Verdict};

pub trait Host {
    /// What a solution earns, or `None` if it cannot be run.
    fn score(&self, task: &Task, solution: &Source) -> Result<Option<Score>>;

    /// Builds the task's checker or interactor. A checker is then given the test's answer and an
    /// empty output, and its verdicts are returned.
    fn try_judge(&self, task: &Task, test: &Test) -> Result<Vec<Verdict>>;

    /// An executable of one of a problem's own programs, for use on another machine.
    fn executable(&self, source: &Source, what: &str) -> Result<PathBuf>;
}
