//! From the results of tests to a mark, and which tests need not be run for it.

mod skip;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::model::{Group, GroupMark, Mark, Points, Problem, Scoring, TestResult, Verdict};
pub use skip::Skipper;
use tally::Tally;

/// The mark for one result per test. A skipped test earns nothing.
pub fn mark(problem: &Problem, results: &[TestResult]) -> Mark {
    let scoring = scoring(problem);
    let maxima = tally::maxima(&scoring);
    let tallies = tally::tallies(&scoring, &maxima, results);
    let verdict = verdict_of(results.iter().map(|result| result.verdict));
    let score =
        |verdict, tally: &Tally| (verdict != Verdict::JudgeError).then(|| tally.score.clone());
    Mark {
        verdict,
        score: tallies.last().and_then(|whole| score(verdict, whole)),
        max_score: maxima.last().cloned().flatten(),
        groups: group_marks(&scoring, &maxima, |at| {
            (tallies[at].verdict, score(tallies[at].verdict, &tallies[at]))
        }),
    }
}

/// The mark of a submission that was not run: 0, or no score under a judge error.
pub fn unjudged(problem: &Problem, verdict: Verdict) -> Mark {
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

fn scoring(problem: &Problem) -> Cow<'_, Scoring> {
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
