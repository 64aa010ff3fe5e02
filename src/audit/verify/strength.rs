//! How firmly the tests catch the wrong solutions.

use std::collections::HashSet;

use super::labels::SolutionRuns;
use super::{Check, Level, SolutionRun, Subject, Topic};
use crate::model::Verdict;
use crate::model::text::visible;
use crate::model::units::count;

impl SolutionRun {
    /// The tests that it fails.
    pub fn caught_by(&self) -> impl Iterator<Item = usize> {
        let catches = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::JudgeError;
        let tests = self.result.tests.iter().enumerate();
        tests.filter(move |(_, test)| catches(test.verdict)).map(|(index, _)| index)
    }
}

pub fn check(subject: &Subject, runs: &SolutionRuns) -> Check {
    let is_judged = |run: &SolutionRun| {
        !run.result.tests.is_empty() && run.result.score.verdict != Verdict::JudgeError
    };
    let wrong: Vec<_> = runs.iter().filter(|(it, run)| it.is_wrong() && is_judged(run)).collect();
    if wrong.is_empty() {
        return Check::skipped(Topic::Strength, "no wrong solution to catch");
    }
    let tests = &subject.ready.task.tests;
    let (mut is_useful, mut caught) = (vec![false; tests.len()], 0);
    // A test that fails the reference too catches nothing.
    let references = runs.iter().filter(|(it, _)| it.is_reference);
    let broken: HashSet<_> = references.flat_map(|(_, run)| run.caught_by()).collect();
    let mut findings = Vec::new();
    for (solution, run) in &wrong {
        let catchers: Vec<_> = run.caught_by().filter(|test| !broken.contains(test)).collect();
        catchers.iter().for_each(|&test| is_useful[test] = true);
        let Some(&first) = catchers.first() else {
            let (file, fix) = (subject.file_of(solution), "add a test that catches it");
            findings.push(subject.finding(Level::Warning, &file, "is caught by no test", fix));
            continue;
        };
        caught += 1;
        let (first, mark) = (visible(&tests[first].name), &run.result.score);
        let (level, message, fix) = if mark.points == mark.max_points
            && mark.points.as_ref().is_some_and(|it| !it.is_zero())
        {
            let message = format!("fails {first}, but still gets all the points");
            (Level::Warning, message, "add a test that catches it to a group with points")
        } else if run.result.tests.iter().any(|test| test.verdict == Verdict::Skipped) {
            // A test that was skipped may catch it too.
            continue;
        } else if catchers.iter().all(|&test| tests[test].visible)
            && tests.iter().any(|it| !it.visible)
        {
            let message = format!("is caught only by tests that students see, such as {first}");
            (Level::Advice, message, "add a hidden test that catches it")
        } else if catchers.len() == 1 && tests.len() > 1 {
            let message = format!("is caught by only one test, {first}");
            (Level::Advice, message, "keep that test, and add another that catches it")
        } else {
            continue;
        };
        findings.push(subject.finding(level, &subject.file_of(solution), message, fix));
    }
    let useful = is_useful.iter().filter(|&&is_useful| is_useful).count();
    let summary = format!(
        "{caught} of {} caught, by {useful} of {}",
        count(wrong.len(), "wrong solution"),
        count(tests.len(), "test")
    );
    Check::new(Topic::Strength, summary, findings)
}
