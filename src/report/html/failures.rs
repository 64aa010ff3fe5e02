//! One problem across the class: how each test went, and who fails the same tests.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::distribution::Distribution;
use super::matrix::{StandingCount, statuses};
use super::words::percent;
use crate::marks::MarkedClass;
use crate::model::units::{count, show_time};
use crate::model::{Attempt, GradedProblem, GradedTest, TestResult, Verdict};
use crate::report::class::mistakes::{Mistake, Suspicion, attempts, raised};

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
    pub mistakes: Vec<Mistake>,
    pub suspicion: Option<Suspicion>,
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
    pub cpu: Duration,
    /// Its share of the limit that held for its language.
    share: f64,
}

/// Students who fail exactly the same tests, with the same verdicts and errors.
pub struct FailureGroup<'a> {
    /// The students' places in the class.
    pub students: Vec<usize>,
    /// One for each test, if they fail it.
    pub verdicts: Vec<Option<Verdict>>,
    /// The error, or else the commonest message, on the first test that they fail.
    message: &'a str,
    /// How many of the students have that message.
    sharing: usize,
}

impl<'a> Analysis<'a> {
    pub fn of(class: &'a MarkedClass, at: usize) -> Self {
        let problem = &class.problems[at];
        let cells = || class.students.iter().filter_map(|student| student.cells.get(at));
        let attempts = attempts(class, at);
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
        let (mistakes, suspicion) = (Mistake::all(attempts, at), Suspicion::of(attempts, at));
        Self { test, ran, passed: timings.len(), timed_out, mistakes, suspicion, times }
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

    /// What follows the number of tests. It gives no student a message that is another's.
    pub fn cause(&self) -> String {
        match self.sharing {
            all if all == self.students.len() => format!(": {}", self.message),
            1 => ", each in another way".into(),
            some => format!(", {some} of them with: {}", self.message),
        }
    }

    pub fn failed(&self) -> String {
        count(self.verdicts.iter().flatten().count(), "test")
    }
}

/// Leaves out those on whom the judge failed, since what they fail is not known.
fn groups<'a>(attempts: &[(usize, &'a Attempt)]) -> Vec<FailureGroup<'a>> {
    let mut by_failures: BTreeMap<Vec<_>, Vec<(usize, &TestResult)>> = BTreeMap::new();
    for &(who, Attempt { result, .. }) in attempts {
        let Some(first) = result.tests.iter().find(|run| run.verdict.is_failure()) else {
            continue;
        };
        if result.score.verdict != Verdict::JudgeError {
            let failure =
                |run: &'a TestResult| run.verdict.is_failure().then(|| (run.verdict, raised(run)));
            by_failures
                .entry(result.tests.iter().map(failure).collect())
                .or_default()
                .push((who, first));
        }
    }
    let groups = by_failures.into_iter().map(|(failures, members)| {
        let error = failures.iter().flatten().next().and_then(|&(_, error)| error);
        let shared = error.map(|error| (error, members.len()));
        let messages = members.iter().map(|(_, first)| &*first.message);
        let (message, sharing) = shared.or(commonest(messages)).unwrap_or_default();
        FailureGroup {
            students: members.iter().map(|&(who, _)| who).collect(),
            verdicts: failures.iter().map(|it| it.map(|(verdict, _)| verdict)).collect(),
            message,
            sharing,
        }
    });
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups
}

/// The item, and how often it comes.
fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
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
            "AC PC AC",
            "AC WA AC",
            "WA SKIP WA",
            "WA WA WA",
            "AC JE AC",
            "AC AC AC",
        ]);
        let class = MarkedClass::of(&class);
        let analysis = Analysis::of(&class, 0);
        let members: Vec<_> = analysis.groups.iter().map(|group| &group.students[..]).collect();
        assert_eq!(members, [&[0, 4], &[2, 5]]);
        assert_eq!(analysis.groups[0].verdicts, [None, Some(Verdict::WrongAnswer), None]);
        assert_eq!(analysis.ungrouped, 2);
    }

    #[test]
    fn a_message_stands_only_for_those_who_have_it() {
        for (messages, cause) in [
            (["a", "a", "a"], ": a"),
            (["a", "b", "a"], ", 2 of them with: a"),
            (["a", "b", "c"], ", each in another way"),
        ] {
            let mut class = class(&["WA", "WA", "WA"]);
            for (who, message) in messages.into_iter().enumerate() {
                attempt_of(&mut class, who).result.tests[0].message = message.into();
            }
            assert_eq!(Analysis::of(&MarkedClass::of(&class), 0).groups[0].cause(), cause);
        }
    }

    #[test]
    fn pass_rates_count_only_the_runs_that_were_judged() {
        let class = class(&["AC WA WA", "SKIP WA WA", "JE PC SKIP", "TLE TLE SKIP", ""]);
        let class = MarkedClass::of(&class);
        let analysis = Analysis::of(&class, 0);
        let first = &analysis.columns[0];
        assert_eq!((first.ran, first.pass_rate(), first.timed_out), (2, 50, 1));
        let suspicions: Vec<_> = analysis.columns.iter().map(|it| it.suspicion).collect();
        assert_eq!(suspicions, [None, Some(Suspicion::NobodyPasses), None]);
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
