//! From the results of tests to a mark, and which tests need not be run for it.

mod skip;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::model::{Group, GroupMark, Mark, Points, Result, Scoring, Task, TestResult, Verdict};
pub use skip::Skipper;
use tally::Tally;

/// The problem's grader: from its arguments and the outcomes of a group's members, to the group's.
pub type Grader<'a> =
    &'a mut dyn FnMut(&[String], &[(Verdict, Points)]) -> Result<(Verdict, Points)>;

/// The mark for one result per test. A skipped test earns nothing. Only the grader can fail.
pub fn mark(problem: &Task, results: &[TestResult], grader: Grader) -> Result<Mark> {
    let scoring = scoring(problem);
    let maxima = tally::maxima(&scoring);
    let tallies = tally::tallies(&scoring, &maxima, results, grader)?;
    // A grader may reject although every test passed.
    let of_grader = tallies.last().map(|whole| whole.verdict).filter(|it| it.is_failure());
    let verdict = verdict_of(results.iter().map(|result| result.verdict).chain(of_grader));
    let score =
        |verdict, tally: &Tally| (verdict != Verdict::JudgeError).then(|| tally.score.clone());
    Ok(Mark {
        verdict,
        score: tallies.last().and_then(|whole| score(verdict, whole)),
        max_score: maxima.last().cloned().flatten(),
        groups: group_marks(&scoring, &maxima, |at| {
            (tallies[at].verdict, score(tallies[at].verdict, &tallies[at]))
        }),
    })
}

/// The mark of a submission that was not run: 0, or no score under a judge error.
pub fn unjudged(problem: &Task, verdict: Verdict) -> Mark {
    let scoring = scoring(problem);
    let maxima = tally::maxima(&scoring);
    let score = (verdict != Verdict::JudgeError).then(Points::default);
    Mark {
        verdict,
        max_score: maxima.last().cloned().flatten(),
        groups: group_marks(&scoring, &maxima, |_| (verdict, score.clone())),
        score,
    }
}

/// The most that can be earned; `None` where there is no bound.
pub fn highest(scoring: &Scoring) -> Option<Points> {
    tally::maxima(scoring).pop().flatten()
}

fn scoring(problem: &Task) -> Cow<'_, Scoring> {
    if problem.scoring.groups.is_empty() {
        Cow::Owned(Scoring::of(vec![Group::sum(0..problem.tests.len(), &Points::from(100))]))
    } else {
        Cow::Borrowed(&problem.scoring)
    }
}

fn group_marks(
    scoring: &Scoring,
    maxima: &[Option<Points>],
    outcome: impl Fn(usize) -> (Verdict, Option<Points>),
) -> Vec<GroupMark> {
    let marks = scoring.groups.iter().enumerate().filter_map(|(at, group)| {
        let (verdict, score) = outcome(at);
        Some(GroupMark { name: group.name.clone()?, verdict, score, max_score: maxima[at].clone() })
    });
    marks.collect()
}

/// JE if any is, else the first failure; AC only if nothing was skipped.
fn verdict_of(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let urgency = |verdict: &Verdict| match verdict {
        Verdict::JudgeError => 0,
        Verdict::Skipped => 2,
        Verdict::Accepted => 3,
        _ => 1,
    };
    verdicts.min_by_key(urgency).unwrap_or(Verdict::Accepted)
}
