//! From the results of tests to a score, and which tests need not be run for it.

mod roles;
mod skip;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::model::{Group, GroupScore, Points, Result, Score, Scoring, Task, TestResult, Verdict};
pub use roles::TestRole;
pub use skip::Skipper;
use tally::{Grader, Tally, verdict_of};

/// The score for one result per test. A skipped test earns nothing. Only the grader can fail.
pub fn of_tests(problem: &Task, results: &[TestResult], grader: Grader) -> Result<Score> {
    let scoring = scoring(problem);
    let maxima = tally::maxima(&scoring);
    let tallies = tally::tallies(&scoring, &maxima, results, grader)?;
    // A grader may reject although every test passed.
    let of_grader = tallies.last().map(|whole| whole.verdict).filter(|it| it.is_failure());
    let verdict = verdict_of(results.iter().map(|result| result.verdict).chain(of_grader));
    let points =
        |verdict, tally: &Tally| (verdict != Verdict::JudgeError).then(|| tally.score.clone());
    Ok(Score {
        verdict,
        points: tallies.last().and_then(|whole| points(verdict, whole)),
        max_points: maxima.last().cloned().flatten(),
        groups: group_scores(&scoring, &maxima, |at| {
            let Tally { verdict, passed, .. } = tallies[at];
            (verdict, points(verdict, &tallies[at]), !passed)
        }),
    })
}

/// The score of a submission that was not run: 0, or no points under a judge error.
pub fn unjudged(problem: &Task, verdict: Verdict) -> Score {
    let scoring = scoring(problem);
    let maxima = tally::maxima(&scoring);
    let points = (verdict != Verdict::JudgeError).then(Points::default);
    Score {
        verdict,
        max_points: maxima.last().cloned().flatten(),
        groups: group_scores(&scoring, &maxima, |_| (verdict, points.clone(), false)),
        points,
    }
}

/// The most that can be earned; `None` where there is no bound.
pub fn highest(scoring: &Scoring) -> Option<Points> {
    tally::maxima(scoring).pop().flatten()
}

/// One for each test.
pub fn roles(problem: &Task) -> Vec<TestRole> {
    roles::of(&scoring(problem), problem.tests.len())
}

fn scoring(problem: &Task) -> Cow<'_, Scoring> {
    if problem.scoring.groups.is_empty() {
        Cow::Owned(Scoring::of(vec![Group::sum(0..problem.tests.len(), &Points::from(100))]))
    } else {
        Cow::Borrowed(&problem.scoring)
    }
}

/// `outcome` gives a group's verdict and points, and whether it was judged and did not pass.
fn group_scores(
    scoring: &Scoring,
    maxima: &[Option<Points>],
    outcome: impl Fn(usize) -> (Verdict, Option<Points>, bool),
) -> Vec<GroupScore> {
    let places = roles::places(scoring);
    let scores = scoring.groups.iter().enumerate().filter_map(|(at, group)| {
        let (verdict, points, _) = outcome(at);
        let unmet = group.needs.iter().chain(&group.capped_by).filter(|&&it| outcome(it).2);
        let unmet = unmet.filter_map(|&it| places[it]).collect();
        let max_points = maxima[at].clone();
        Some(GroupScore { name: group.name.clone()?, verdict, points, max_points, unmet })
    });
    scores.collect()
}
