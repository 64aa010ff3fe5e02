//! The mark that a cell gets before the teacher's own lines: from the tests, holds and lateness.

use super::holds;
use super::mark::Mark;
use super::step::MarkStep;
use crate::model::text::visible;
use crate::model::{
    Attempt, AttemptRule, Attention, Cell, GradedClass, GradedStudent, LateRule, Points, Timing,
    override_line,
};

const TIME_UNKNOWN: &str = "it is not known whether the work is late";
const DELAY_UNKNOWN: &str = "it is not known how late the work is";
const NONE_ON_TIME: &str = "no attempt came on time";

/// A mark, and the entry that says how to settle it if it is held here.
pub type Judged<'a> = (Mark<'a>, Option<Attention>);

pub fn mark<'a>(class: &GradedClass, student: &'a GradedStudent, problem: usize) -> Judged<'a> {
    let after = |step| (Mark { steps: vec![step], ..Mark::default() }, None);
    let latest = match &student.cells[problem] {
        Cell::Missing => return after(MarkStep::Missing),
        Cell::Unsettled(reason) => return after(MarkStep::Held(reason.clone())),
        Cell::Judged(attempt) => &**attempt,
    };
    let of = |attempt| of_attempt(class, &student.id, problem, attempt);
    // A withheld mark is the best, unless another has all that it could turn out to be.
    let rank = |(mark, _): &Judged| {
        let score = mark.shown_attempt().and(mark.score.clone());
        let most = mark.points().or(score).or(class.problems[problem].max_score.clone());
        (most.is_none(), most, mark.points().is_some())
    };
    let (mut mark, entry) = latest
        .earlier
        .iter()
        .map(of)
        .fold(of(latest), |best, other| if rank(&other) > rank(&best) { other } else { best });
    if mark.points().is_some() {
        let best_of =
            (!latest.earlier.is_empty()).then(|| MarkStep::BestOf(latest.earlier.len() + 1));
        mark.steps.splice(..0, best_of.or(latest.has_later.then_some(MarkStep::LastOnTime)));
    }
    (mark, entry.map(|entry| entry.about([problem])))
}

fn of_attempt<'a>(
    class: &GradedClass,
    student: &str,
    problem: usize,
    attempt: &'a Attempt,
) -> Judged<'a> {
    let (name, score) = (&class.problems[problem].name, &attempt.result.score.points);
    let hold = |reason: &str| Attention::hold(student, format!("{name}: {reason}"));
    let (step, entry) = match (score, holds::doubt(class, problem, attempt)) {
        (None, _) => {
            let cause = attempt.judge_error().1.lines().next().unwrap_or_default();
            (Some(MarkStep::JudgeError(visible(cause))), None)
        }
        (_, Some(doubt)) => {
            let reason = format!("{}: {}", attempt.name, doubt.reason);
            let reason = holds::with_first_error(&reason, attempt);
            let entry = hold(&reason).offering(holds::choices(student, name, attempt, &doubt));
            (Some(MarkStep::Held(reason)), Some(entry))
        }
        (Some(score), None) => match lateness(&class.marking.late_rule, attempt.timing, score) {
            Ok(step) => (step, None),
            Err(reason) if attempt.is_accepted => (Some(MarkStep::TimeWaived(reason)), None),
            Err(reason) => {
                let choices = match reason {
                    NONE_ON_TIME => [["accept", student, name], ["missing", student, name]]
                        .map(|it| override_line(&it)),
                    _ => [
                        override_line(&["on-time", student]),
                        override_line(&["late", student, "1d"]),
                    ],
                };
                (Some(MarkStep::HeldForTime(reason)), Some(hold(reason).offering(choices)))
            }
        },
    };
    let steps = step.into_iter().collect();
    (Mark { attempt: Some(attempt), score: score.clone(), steps, comments: Vec::new() }, entry)
}

/// The penalty if there is one, or why the teacher has to decide.
fn lateness(
    rule: &LateRule,
    timing: Timing,
    earned: &Points,
) -> Result<Option<MarkStep>, &'static str> {
    match (timing, &rule.penalty) {
        (Timing::Unknown, _) if rule.needs_times() => Err(TIME_UNKNOWN),
        (Timing::Late(delay), Some(penalty)) => {
            let lost = penalty.of(earned, delay).ok_or(DELAY_UNKNOWN)?;
            Ok(Some(MarkStep::Late { lost, delay, penalty: penalty.clone() }))
        }
        (Timing::Late(_), None) if rule.attempt == AttemptRule::OnTime => Err(NONE_ON_TIME),
        _ => Ok(None),
    }
}
