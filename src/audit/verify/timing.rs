//! Whether the time limit lies well between the right solutions and those that are too slow.

use std::time::Duration;

use super::author_solution::AuthorSolution;
use super::findings::Peak;
use super::labels::SolutionRuns;
use super::{Check, Level, Subject, Topic};
use crate::model::text::visible;
use crate::model::units::show_time;

/// The limit should be this many times what right solutions take. Both margins are ICPC's.
pub const ABOVE_RIGHT: f64 = 2.0;
/// Solutions that are to be too slow should take this many times the limit.
pub const BELOW_SLOW: f64 = 1.5;
/// A suggestion keeps this far inside the margins where it can, so that it holds on the next run.
const SLACK: f64 = 1.2;

pub fn check(subject: &Subject, runs: &SolutionRuns) -> Check {
    let peaks = |keep: fn(&AuthorSolution) -> bool| {
        runs.iter().filter(move |(it, _)| keep(it)).filter_map(|&(it, run)| Some((it, run.peak?)))
    };
    let right = peaks(AuthorSolution::is_right).max_by(|a, b| a.1.share.total_cmp(&b.1.share));
    let slow = peaks(AuthorSolution::is_slow).min_by(|a, b| a.1.share.total_cmp(&b.1.share));
    if let Some(Err(why)) = &subject.derivation {
        let fix = "add an accepted solution that juror can run, or state a time limit";
        let finding = subject.finding(Level::Error, subject.settings(), why, fix);
        return Check::new(Topic::TimeLimit, "none could be derived", vec![finding]);
    }
    let Some(right) = right else {
        return Check::skipped(Topic::TimeLimit, "no right solution to time");
    };
    let tests = &subject.ready.task.tests;
    let limit = tests.iter().map(|test| test.limits.time).max().unwrap_or_default();
    let takes = |(solution, peak): (&AuthorSolution, Peak)| {
        let over = if peak.is_cut_short { "over " } else { "" };
        let (percent, test) = (peak.share * 100.0, visible(&tests[peak.test].name));
        let percent = if percent < 1.0 { "under 1".into() } else { format!("{over}{percent:.0}") };
        format!("{} takes {percent}% of it on {test}", solution.name)
    };
    let fix = advice(limit, right, slow);
    let warn = |message: String| subject.finding(Level::Warning, subject.settings(), message, &fix);
    let mut findings = Vec::new();
    // A derived limit has the margin that its package asks for.
    if right.1.share * ABOVE_RIGHT > 1.0 && subject.derivation.is_none() {
        findings.push(warn(format!(
            "the time limit is tight: {}, and should stay under 50%",
            takes(right)
        )));
    }
    if let Some(slow) = slow.filter(|(_, peak)| peak.share < BELOW_SLOW) {
        findings.push(warn(format!(
            "the time limit is loose: {}, and should take over 150%",
            takes(slow)
        )));
    }
    let derived = if subject.derivation.is_some() { ", derived" } else { "" };
    let facts: Vec<_> = [right].into_iter().chain(slow).map(takes).collect();
    Check::new(
        Topic::TimeLimit,
        format!("{}{derived}; {}", show_time(limit), facts.join("; ")),
        findings,
    )
}

fn advice(
    limit: Duration,
    right: (&AuthorSolution, Peak),
    slow: Option<(&AuthorSolution, Peak)>,
) -> String {
    if right.1.is_cut_short {
        return format!("speed up {}, or time it under a far higher --time-limit", right.0.name);
    }
    let most = slow.filter(|(_, peak)| !peak.is_cut_short).map(|(_, peak)| peak.share / BELOW_SLOW);
    match (suggestion(limit, right.1.share * ABOVE_RIGHT, most.unwrap_or(f64::INFINITY)), slow) {
        (Some(better), _) => format!("set the time limit to {}", show_time(better)),
        (None, Some((slow, _))) => {
            format!("no limit parts {} from {} safely; add a harder test", right.0.name, slow.name)
        }
        (None, None) => format!("speed up {}", right.0.name),
    }
}

/// The round time nearest to `limit` that lies between these multiples of it.
fn suggestion(limit: Duration, least: f64, most: f64) -> Option<Duration> {
    let tens = [1, 10, 100, 1_000, 10_000].into_iter();
    let round = tens.flat_map(|ten| [10, 15, 20, 25, 30, 40, 50, 60, 80].map(|it| it * ten));
    let round = round.map(Duration::from_millis).map(|time| (time, time.div_duration_f64(limit)));
    [SLACK, 1.0].into_iter().find_map(|slack| {
        let fitting =
            round.clone().filter(|(_, share)| (least * slack..=most / slack).contains(share));
        fitting.min_by(|a, b| a.1.ln().abs().total_cmp(&b.1.ln().abs())).map(|(time, _)| time)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_is_round_and_moves_no_further_than_it_must() {
        let millis =
            |least, most| suggestion(Duration::from_secs(1), least, most).map(|it| it.as_millis());
        assert_eq!(millis(1.6, f64::INFINITY), Some(2000));
        assert_eq!(millis(0.002, 0.7), Some(500));
        assert_eq!(millis(1.45, 1.55), Some(1500));
        assert_eq!(millis(1.2, 0.9), None);
    }
}
