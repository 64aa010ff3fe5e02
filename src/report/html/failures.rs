//! One problem across the class: how each test went, and who fails the same tests.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::distribution::Distribution;
use super::matrix::{StandingCount, statuses};
use super::words::percent;
use crate::marks::{MarkedClass, Standing};
use crate::model::units::{count, show_time};
use crate::model::{Attempt, GradedProblem, GradedTest, TestResult, Verdict};
use crate::report::class::attention::nobody_passes;

/// Further groups of students are counted, not drawn.
const SHOWN_GROUPS: usize = 8;
/// The time plot spans this many powers of ten below the limit.
const DECADES: f64 = 3.0;

pub struct Analysis<'a> {
    pub problem: &'a GradedProblem,
    pub scores: Distribution,
    pub statuses: Vec<StandingCount>,
    pub columns: Vec<TestColumn<'a>>,
    /// The largest group comes first, and none has fewer than two students.
    pub groups: Vec<FailureGroup<'a>>,
    /// How many students fail some test and are in none of the `groups`.
    pub ungrouped: usize,
}

/// One test, over the programs that ran it and were judged.
pub struct TestColumn<'a> {
    pub test: &'a GradedTest,
    pub ran: usize,
    pub passed: usize,
    pub timed_out: usize,
    pub is_suspect: bool,
    /// The times of the runs that passed.
    pub times: Option<Times>,
}

pub struct Times {
    pub fastest: Timing,
    pub median: Timing,
    pub slowest: Timing,
}

#[derive(Clone, Copy)]
pub struct Timing {
    cpu: Duration,
    /// Its share of the limit that held for its language.
    share: f64,
}

/// Students who fail exactly the same tests.
pub struct FailureGroup<'a> {
    /// The students' places in the class.
    pub students: Vec<usize>,
    /// The group has one verdict for each test.
    pub verdicts: Vec<GroupVerdict>,
    /// The commonest message on the first test that they fail.
    pub message: &'a str,
}

/// How a group fails a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupVerdict {
    None,
    /// More than half of them get this verdict.
    Alike(Verdict),
    Mixed,
}

impl<'a> Analysis<'a> {
    pub fn of(class: &'a MarkedClass, at: usize) -> Self {
        let problem = &class.problems[at];
        let cells = || class.students.iter().filter_map(|student| student.cells.get(at));
        let attempts =
            cells().enumerate().filter_map(|(who, mark)| Some((who, mark.shown_attempt()?)));
        let attempts: Vec<_> = attempts.collect();
        let columns = problem.tests.iter().enumerate();
        let scores = cells().filter_map(|mark| mark.points()).collect();

        let mut groups = groups(&attempts);
        let shown = groups.partition_point(|group| group.students.len() > 1).min(SHOWN_GROUPS);
        let ungrouped = groups.drain(shown..).map(|group| group.students.len()).sum();
        Self {
            problem,
            scores: Distribution::of(scores, problem.max_score.clone()),
            statuses: statuses(cells()),
            columns: columns.map(|(at, test)| TestColumn::of(test, at, &attempts)).collect(),
            groups,
            ungrouped,
        }
    }

    pub fn judge_errors(&self) -> usize {
        let failed = Standing::Judged(Verdict::JudgeError);
        self.statuses.iter().find(|it| it.standing == failed).map_or(0, |it| it.cells)
    }

    /// The tests that nobody passes, with their places.
    pub fn suspects(&self) -> Vec<(usize, &TestColumn<'a>)> {
        self.columns.iter().enumerate().filter(|(_, column)| column.is_suspect).collect()
    }
}

impl<'a> TestColumn<'a> {
    fn of(test: &'a GradedTest, at: usize, attempts: &[(usize, &Attempt)]) -> Self {
        let (mut ran, mut timed_out, mut timings) = (0, 0, Vec::new());
        for (_, attempt) in attempts {
            let Some(TestResult { verdict, usage, .. }) = attempt.result.tests.get(at) else {
                continue;
            };
            ran += usize::from(!matches!(verdict, Verdict::Skipped | Verdict::JudgeError));
            timed_out += usize::from(*verdict == Verdict::TimeLimit);
            if *verdict == Verdict::Accepted {
                let limit = test.time_limit.as_secs_f64() * attempt.time_factor;
                timings.push(Timing { cpu: usage.cpu, share: usage.cpu.as_secs_f64() / limit });
            }
        }
        timings.sort_by(|a, b| a.share.total_cmp(&b.share));
        let times = timings.first().zip(timings.last()).map(|(&fastest, &slowest)| Times {
            fastest,
            median: timings[timings.len() / 2],
            slowest,
        });
        let is_suspect = nobody_passes(attempts.iter().map(|(_, attempt)| *attempt), at);
        Self { test, ran, passed: timings.len(), timed_out, is_suspect, times }
    }

    pub fn pass_rate(&self) -> usize {
        percent(self.passed, self.ran)
    }

    pub fn time_description(&self) -> String {
        let passed = self.times.as_ref().map_or("no run passed".into(), |times| {
            let (median, slowest) = (show_time(times.median.cpu), show_time(times.slowest.cpu));
            let percent = times.slowest.share * 100.0;
            format!("median {median}, slowest {slowest} ({percent:.0}% of its limit)")
        });
        let limit = show_time(self.test.time_limit);
        format!("{passed}; {} over the limit of {limit}", self.timed_out)
    }
}

impl Timing {
    /// Its place on a logarithmic scale, in percent of the way up to the limit.
    pub fn height(&self) -> u8 {
        ((1.0 + self.share.log10() / DECADES) * 100.0).round().clamp(0.0, 100.0) as u8
    }
}

impl FailureGroup<'_> {
    pub fn size(&self) -> String {
        count(self.students.len(), "student")
    }

    pub fn failed(&self) -> String {
        count(self.verdicts.iter().filter(|it| **it != GroupVerdict::None).count(), "test")
    }
}

/// Leaves out those on whom the judge failed, since what they fail is not known.
fn groups<'a>(attempts: &[(usize, &'a Attempt)]) -> Vec<FailureGroup<'a>> {
    let mut by_failures: BTreeMap<Vec<bool>, Vec<(usize, &[TestResult])>> = BTreeMap::new();
    for &(who, Attempt { result, .. }) in attempts {
        let fails: Vec<_> = result.tests.iter().map(|test| test.verdict.is_failure()).collect();
        if result.score.verdict != Verdict::JudgeError && fails.contains(&true) {
            by_failures.entry(fails).or_default().push((who, &result.tests));
        }
    }
    let groups = by_failures.into_iter().map(|(fails, members)| {
        let on = |test: usize| members.iter().map(move |&(_, results)| &results[test]);
        let verdict = |test: usize| {
            let verdicts = on(test).map(|result| result.verdict);
            let is_most =
                |it: &Verdict| 2 * verdicts.clone().filter(|v| v == it).count() > members.len();
            match commonest(verdicts.clone()).filter(is_most) {
                _ if !fails[test] => GroupVerdict::None,
                Some(verdict) => GroupVerdict::Alike(verdict),
                None => GroupVerdict::Mixed,
            }
        };
        let first = fails.iter().position(|&fails| fails).unwrap_or_default();
        FailureGroup {
            students: members.iter().map(|&(who, _)| who).collect(),
            verdicts: (0..fails.len()).map(verdict).collect(),
            message: commonest(on(first).map(|result| &*result.message)).unwrap_or_default(),
        }
    });
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(item, _)| item)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::invented::{attempt_of, class};

    #[test]
    fn students_are_grouped_by_which_tests_they_fail() {
        let class = class(&[
            "AC WA AC",
            "AC AC AC",
            "WA AC WA",
            "AC RE AC",
            "AC WA AC",
            "TLE AC WA",
            "WA WA WA",
            "AC JE AC",
            "AC AC AC",
        ]);
        let class = MarkedClass::of(&class);
        let analysis = Analysis::of(&class, 0);
        let members: Vec<_> = analysis.groups.iter().map(|group| &group.students[..]).collect();
        assert_eq!(members, [&[0, 3, 4][..], &[2, 5]]);
        let wrong = GroupVerdict::Alike(Verdict::WrongAnswer);
        assert_eq!(analysis.groups[0].verdicts, [GroupVerdict::None, wrong, GroupVerdict::None]);
        assert_eq!(analysis.groups[1].verdicts, [GroupVerdict::Mixed, GroupVerdict::None, wrong]);
        assert_eq!(analysis.ungrouped, 1);
    }

    #[test]
    fn pass_rates_count_only_the_runs_that_were_judged() {
        let class = class(&["AC WA WA", "SKIP WA WA", "JE PC SKIP", "TLE TLE SKIP", ""]);
        let class = MarkedClass::of(&class);
        let analysis = Analysis::of(&class, 0);
        let first = &analysis.columns[0];
        assert_eq!((first.ran, first.pass_rate(), first.timed_out), (2, 50, 1));
        assert_eq!(analysis.suspects().iter().map(|&(at, _)| at).collect::<Vec<_>>(), [1]);
        assert_eq!((percent(1, 500), percent(499, 500)), (1, 99));
    }

    #[test]
    fn times_are_plotted_against_the_limit_of_each_language() {
        let mut class = class(&["AC", "AC", "AC"]);
        for (who, millis, factor) in [(0, 0, 1.0), (1, 3000, 30.0), (2, 1000, 1.0)] {
            let attempt = attempt_of(&mut class, who);
            attempt.time_factor = factor;
            attempt.result.tests[0].usage.cpu = Duration::from_millis(millis);
        }
        let times = Analysis::of(&MarkedClass::of(&class), 0).columns.remove(0).times.unwrap();
        assert_eq!(
            [times.fastest, times.median, times.slowest].map(|it| it.height()),
            [0, 67, 100]
        );
    }
}
