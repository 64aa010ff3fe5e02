//! One entry's results in the order of its tests, and what they make needless.

use crate::model::{Task, Test, TestResult, Verdict};
use crate::score::Skipper;

/// Which tests are left out.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Skipping {
    Nothing,
    /// Those that cannot change the score.
    #[default]
    Needless,
    AfterFirstFailure,
    /// All after a TLE on a hidden test that took this many times the limit, or was not for lack of
    /// CPU time. A sample may be worth nothing.
    AfterTimeLimit(f64),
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
        let is_needless = || match self.skipping {
            Skipping::Nothing | Skipping::AfterTimeLimit(_) => None,
            Skipping::Needless | Skipping::AfterFirstFailure => self.skipper.reason(test),
        };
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
            && let Skipping::AfterTimeLimit(enough) = self.skipping
            && let Test { visible: false, limits, .. } = &self.task.tests[test]
            && !(1.0..enough).contains(&result.usage.cpu.div_duration_f64(limits.time))
        {
            self.skips_the_rest = Some("not run after a TLE");
        }
        self.settled.push(result);
        &self.settled[test]
    }
}
