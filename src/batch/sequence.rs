//! One entry's results in the order of its tests, and what they make needless.

use super::Options;
use crate::model::{Task, TestResult, Verdict};
use crate::score::Skipper;

pub struct Sequence<'a> {
    /// Results with no gap before them. Only these decide what is skipped, so that the order in
    /// which workers finish changes nothing.
    pub settled: Vec<TestResult>,
    options: &'a Options,
    skipper: Skipper<'a>,
    skips_the_rest: Option<&'static str>,
}

impl<'a> Sequence<'a> {
    pub fn new(problem: &'a Task, options: &'a Options) -> Self {
        let settled = Vec::with_capacity(problem.tests.len());
        Self { settled, options, skipper: Skipper::new(problem), skips_the_rest: None }
    }

    /// Its result, if the test need not be run.
    pub fn skipped(&self, test: usize) -> Option<TestResult> {
        let is_needless = || if self.options.runs_all { None } else { self.skipper.reason(test) };
        let reason = self.skips_the_rest.map(String::from).or_else(is_needless)?;
        Some(TestResult::new(Verdict::Skipped, reason))
    }

    /// Takes the result of the next test, and returns the one that counts.
    pub fn push(&mut self, result: TestResult) -> &TestResult {
        let test = self.settled.len();
        let result = self.skipped(test).unwrap_or(result);
        self.skipper.record(test, &result);
        if result.verdict == Verdict::JudgeError && !self.options.runs_all {
            self.skips_the_rest = Some("not run after a judge error");
        } else if result.verdict.is_failure() && self.options.fails_fast {
            self.skips_the_rest = Some("not run after the first failure");
        }
        self.settled.push(result);
        &self.settled[test]
    }
}
