//! One entry's results in the order of its tests, and what they make needless.

use crate::model::{Task, TestResult, Verdict};
use crate::score::Skipper;

/// Which tests are left out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Skipping {
    Nothing,
    /// Those that cannot change the score.
    #[default]
    Needless,
    AfterFirstFailure,
    /// The needless ones, and all after a TLE on a hidden test. A sample may be worth nothing.
    AfterTimeLimit,
}

pub struct Sequence<'a> {
    /// Results with no gap before them. Only these decide what is skipped, so that the order in
    /// which workers finish changes nothing.
    pub settled: Vec<TestResult>,
    task: &'a Task,
    skipping: Skipping,
    skipper: Skipper<'a>,
    skips_the_rest: Option<&'static str>,
}

impl<'a> Sequence<'a> {
    pub fn new(task: &'a Task, skipping: Skipping) -> Self {
        let settled = Vec::with_capacity(task.tests.len());
        Self { settled, task, skipping, skipper: Skipper::new(task), skips_the_rest: None }
    }

    /// Its result, if the test need not be run.
    pub fn skipped(&self, test: usize) -> Option<TestResult> {
        let is_needless =
            || if self.skipping == Skipping::Nothing { None } else { self.skipper.reason(test) };
        let reason = self.skips_the_rest.map(String::from).or_else(is_needless)?;
        Some(TestResult::new(Verdict::Skipped, reason))
    }

    /// Takes the result of the next test, and returns the one that counts.
    pub fn push(&mut self, result: TestResult) -> &TestResult {
        let test = self.settled.len();
        let result = self.skipped(test).unwrap_or(result);
        self.skipper.record(test, &result);
        if result.verdict == Verdict::JudgeError && self.skipping != Skipping::Nothing {
            self.skips_the_rest = Some("not run after a judge error");
        } else if result.verdict.is_failure() && self.skipping == Skipping::AfterFirstFailure {
            self.skips_the_rest = Some("not run after the first failure");
        } else if result.verdict == Verdict::TimeLimit
            && self.skipping == Skipping::AfterTimeLimit
            && !self.task.tests[test].visible
        {
            self.skips_the_rest = Some("not run after the first TLE");
        }
        self.settled.push(result);
        &self.settled[test]
    }
}
