//! Runs a program by its quick start for as long as that passes each test with ease.

use std::time::Duration;

use super::case::Case;
use super::kind;
use super::outcome::Outcome;
use super::runners::Runners;
use crate::build::Program;
use crate::model::{Kind, Result, Verdict};

/// A quick run must stay within the limits divided by this, so that a plain one would be within them.
const MARGIN: u32 = 3;
/// Solutions get more than this while they are timed to derive a time limit.
const LONGEST_TIME_LIMIT: Duration = Duration::from_secs(30);

/// Runs the program on one test. An error is the judge's own failure.
pub fn run(runners: &mut Runners, case: &Case) -> Result<Outcome> {
    if let Some(program) = case.program.quick().filter(|_| allows_quick_start(case)) {
        match pass_with_ease(runners, case, program) {
            Some(outcome) => return Ok(outcome),
            None => case.program.give_up_quick(),
        }
    }
    kind::run(runners, case)
}

/// A run that makes an answer or sets a time limit must be like the plain runs that these will judge.
fn allows_quick_start(Case { task, test, is_retry, .. }: &Case) -> bool {
    matches!(task.kind, Kind::Batch(_))
        && !is_retry
        && test.answer.is_some()
        && test.shell().is_none()
        && test.limits.time <= LONGEST_TIME_LIMIT
}

fn pass_with_ease(runners: &mut Runners, case: &Case, program: &Program) -> Option<Outcome> {
    let allowed = case.limits().ok()?;
    let outcome = kind::run(runners, &Case { program, ..*case }).ok()?;
    let used = &outcome.result.usage;
    let has_room =
        used.cpu <= allowed.time / MARGIN && used.memory <= allowed.memory / u64::from(MARGIN);
    (outcome.result.verdict == Verdict::Accepted && has_room).then_some(outcome)
}
