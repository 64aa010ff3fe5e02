//! What each group earns, and the most that it could.

use crate::model::{
    Combine, Credit, Group, Member, Passes, Points, Result, Scoring, TestResult, Verdict,
};

/// The problem's grader: from its arguments and the outcomes of a group's members, to the group's.
pub type Grader<'a> =
    &'a mut dyn FnMut(&[String], &[(Verdict, Points)]) -> Result<(Verdict, Points)>;

/// The outcome of a test or a group.
#[derive(Clone)]
pub struct Tally {
    pub verdict: Verdict,
    pub score: Points,
    pub passed: bool,
}

/// Each group's highest score; `None` where there is no bound.
pub fn maxima(scoring: &Scoring) -> Vec<Option<Points>> {
    let mut maxima: Vec<Option<Points>> = Vec::with_capacity(scoring.groups.len());
    for group in &scoring.groups {
        let bounds = group.members.iter().filter_map(|member| match member {
            Member::Test { worth, .. } => worth.as_ref(),
            Member::Group(inner) => maxima[*inner].as_ref(),
        });
        let bounds: Vec<_> = bounds.collect();
        let is_bounded = group.grader_args.is_none()
            && (bounds.len() == group.members.len()
                || (group.combine == Combine::Min && !bounds.is_empty()));
        let max = group.stated_max.clone().or_else(|| is_bounded.then(|| combine(group, &bounds)));
        maxima.push(max);
    }
    maxima
}

/// Each group's outcome.
pub fn tallies(
    scoring: &Scoring,
    maxima: &[Option<Points>],
    results: &[TestResult],
    grader: Grader,
) -> Result<Vec<Tally>> {
    let mut tallies: Vec<Tally> = Vec::with_capacity(scoring.groups.len());
    for group in &scoring.groups {
        let mut members = Vec::with_capacity(group.members.len());
        for member in &group.members {
            let tally = match member {
                Member::Test { index, worth } => {
                    of_test(scoring, group, worth.as_ref(), &results[*index])
                }
                Member::Group(inner) => tallies[*inner].clone(),
            };
            let stops = group.stops_at_failure && !tally.passed;
            members.push(tally);
            if stops {
                break;
            }
        }
        let mut tally = of_members(group, &members);
        if let Some(args) = &group.grader_args {
            tally = graded(tally.verdict, args, &members, grader)?;
        }
        for &cap in &group.capped_by {
            let earned = maxima[cap].as_ref().and_then(|max| tallies[cap].score.over(max));
            let earned = earned.unwrap_or(Points::from(i64::from(tallies[cap].passed)));
            if let Some(max) = &maxima[tallies.len()] {
                tally.score = tally.score.min(part(scoring, max, &earned));
            }
        }
        if group.needs.iter().any(|&needed| !tallies[needed].passed) {
            let verdict = verdict_of([tally.verdict, Verdict::Skipped].into_iter());
            tally = Tally { verdict, score: Points::default(), passed: false };
        }
        tallies.push(tally);
    }
    Ok(tallies)
}

/// The grader's word on a group whose members together have this verdict.
fn graded(verdict: Verdict, args: &[String], members: &[Tally], grader: Grader) -> Result<Tally> {
    if verdict == Verdict::JudgeError || members.iter().all(|it| it.verdict == Verdict::Skipped) {
        return Ok(Tally { verdict, score: Points::default(), passed: false });
    }
    let outcomes = members.iter().map(|member| {
        (if member.passed { Verdict::Accepted } else { member.verdict }, member.score.clone())
    });
    let (own, score) = grader(args, &outcomes.collect::<Vec<_>>())?;
    Ok(Tally { verdict: verdict_of([verdict, own].into_iter()), score, passed: !own.is_failure() })
}

/// What a test earns in one of its groups.
pub fn of_test(
    scoring: &Scoring,
    group: &Group,
    worth: Option<&Points>,
    result: &TestResult,
) -> Tally {
    let verdict = result.verdict;
    let score = match (verdict, &result.credit, worth) {
        (Verdict::Accepted | Verdict::PartlyCorrect, Some(Credit::Absolute(score)), _) => {
            score.clone()
        }
        (Verdict::PartlyCorrect, Some(Credit::Fraction(fraction)), Some(worth)) => {
            part(scoring, worth, fraction)
        }
        (Verdict::Accepted, _, Some(worth)) => worth.clone(),
        (Verdict::Skipped, ..) => Points::default(),
        _ => group.failure_score.clone(),
    };
    let passed = verdict == Verdict::Accepted
        || (verdict == Verdict::PartlyCorrect && group.passes != Passes::IfAll);
    Tally { verdict, score, passed }
}

fn of_members(group: &Group, members: &[Tally]) -> Tally {
    let passed = match group.passes {
        Passes::IfAll | Passes::IfNoneRejected => members.iter().all(|member| member.passed),
        Passes::IfAny => members.iter().any(|member| member.passed),
        Passes::Always => true,
    };
    let score = if group.all_or_nothing && !passed {
        Points::default()
    } else {
        combine(group, &members.iter().map(|member| &member.score).collect::<Vec<_>>())
    };
    Tally { verdict: verdict_of(members.iter().map(|member| member.verdict)), score, passed }
}

fn combine(group: &Group, scores: &[&Points]) -> Points {
    let each = scores.iter().copied();
    let combined = match group.combine {
        Combine::Sum => sum(scores),
        Combine::Average => sum(scores).shared_by(scores.len()),
        Combine::Min => each.min().cloned().unwrap_or_default(),
        Combine::Max => each.max().cloned().unwrap_or_default(),
    };
    &combined * &group.share
}

/// Adding fractions is slow and most neighbours are equal, so each run is multiplied instead.
fn sum(scores: &[&Points]) -> Points {
    let runs = scores.chunk_by(|a, b| a == b).map(|run| run[0] * &Points::from(run.len() as i64));
    runs.fold(Points::default(), |total, run| &total + &run)
}

fn part(scoring: &Scoring, whole: &Points, fraction: &Points) -> Points {
    let part = whole * fraction;
    if scoring.whole_points && part != *whole { part.floor() } else { part }
}

/// The verdict is JE if any is, and else the first failure. It is AC only if nothing was skipped.
pub fn verdict_of(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let urgency = |verdict: &Verdict| match verdict {
        Verdict::JudgeError => 0,
        Verdict::Skipped => 2,
        Verdict::Accepted => 3,
        _ => 1,
    };
    verdicts.min_by_key(urgency).unwrap_or(Verdict::Accepted)
}
