//! A problem's own solutions, and the time limit that can follow from them.

use std::time::Duration;

use super::{Points, Source, Verdict};

/// A solution that comes with a problem, and what is to become of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Such as `accepted/greedy.cpp`.
    pub name: String,
    /// Without the problem's `additions`, which it needs like any submission.
    pub source: Source,
    /// The package's own word, such as `wrong_answer`.
    pub label: String,
    /// All must hold, when every test is run.
    pub expectations: Vec<Expectation>,
    /// Whether its slowest test counts towards a [`DerivedTimeLimit`].
    pub sets_time_limit: bool,
}

impl Solution {
    /// Whether its time on this test counts, if it `sets_time_limit`.
    pub fn is_timed_on(&self, test: &str) -> bool {
        let mut limiting = self.expectations.iter().filter(|it| it.limits_timing).peekable();
        limiting.peek().is_none() || limiting.any(|it| it.concerns(test))
    }

    pub fn is_right(&self) -> bool {
        self.expectations.iter().any(Expectation::forbids_failure)
    }
}

/// What a solution's results must look like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    /// The names of the tests concerned; `None` is all.
    pub tests: Option<Vec<String>>,
    /// Each of these tests has one of these verdicts; empty allows any.
    pub permitted: Vec<Verdict>,
    /// One of these tests has one of these verdicts; empty demands nothing.
    pub required: Vec<Verdict>,
    /// The lowest and highest score, of `group` or else of the problem.
    pub score: Option<(Points, Points)>,
    pub group: Option<String>,
    /// Whether only the tests of such expectations count towards a [`DerivedTimeLimit`].
    pub limits_timing: bool,
    /// The groups that it passes. It passes no other group that has points.
    pub passed_groups: Option<Vec<String>>,
    /// Text that the checker's message holds on one of these tests.
    pub message: Option<String>,
}

impl Expectation {
    /// Whether the test of this name is among those concerned.
    pub fn concerns(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|names| names.iter().any(|name| name == test))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }

    /// Whether no test at all may fail the solution.
    pub fn forbids_failure(&self) -> bool {
        let is_fine = |it: &Verdict| matches!(it, Verdict::Accepted | Verdict::PartlyCorrect);
        self.tests.is_none() && !self.permitted.is_empty() && self.permitted.iter().all(is_fine)
    }
}

/// The rule for a time limit that a package does not store.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct DerivedTimeLimit {
    pub multiplier: f64,
    /// The limit is a multiple of this, which is never zero.
    pub resolution: Duration,
}

impl DerivedTimeLimit {
    /// The limit, given the most CPU time that a solution with `sets_time_limit` took on a test.
    pub fn limit(&self, slowest: Duration) -> Duration {
        let needed = (slowest.as_nanos() as f64 * self.multiplier).round();
        let steps = (needed / self.resolution.as_nanos() as f64).ceil().max(1.0);
        self.resolution.saturating_mul(steps as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_the_next_multiple_of_the_resolution() {
        let rule = DerivedTimeLimit { multiplier: 2.0, resolution: Duration::from_millis(100) };
        let limits = [0, 150, 151].map(|ms| rule.limit(Duration::from_millis(ms)).as_millis());
        assert_eq!(limits, [100, 300, 400]);
    }
}
