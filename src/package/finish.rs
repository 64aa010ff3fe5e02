//! What happens to a problem of any format: the command line's settings, and the last checks.

use std::fs::File;

use super::{Overrides, fault, programs, wording};
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{
    Checker, CheckerStyle, Comparison, Error, LineEnds, Package, Points, Result, Submission, Test,
    TestlibScales,
};

pub fn apply(overrides: &Overrides, problem: &mut Package) -> Result<()> {
    for test in problem.task.tests.iter_mut().chain([&mut problem.authoring.blank_test]) {
        test.limits.time = overrides.time_limit.unwrap_or(test.limits.time);
        test.limits.memory = overrides.memory_limit.unwrap_or(test.limits.memory);
        test.limits.output = overrides.output_limit.or(test.limits.output);
        test.comparison = overrides.comparison.unwrap_or(test.comparison);
    }
    for test in &mut problem.task.tests {
        let missing = test.answer.take_if(|answer| !answer.exists());
        problem.flaws.missing_answers.extend(missing.map(|answer| (test.input.clone(), answer)));
    }
    if overrides.time_limit.is_some() {
        problem.derived_time_limit = None;
    }
    if let Some(comparison) = overrides.comparison {
        let is_exact = comparison == Comparison::Exact;
        problem.task.line_ends = if is_exact { LineEnds::Untouched } else { LineEnds::Normalised };
    }
    replace_checkers(overrides, problem)?;
    let accepted = problem.authoring.solutions.iter().filter(|it| it.label == "accepted");
    let reference = problem.authoring.reference.iter().filter_map(Submission::source);
    problem.task.building.right_solutions =
        reference.chain(accepted.map(|it| &it.source)).cloned().collect();
    if problem.task.checking.checkers.iter().any(|checker| checker.style == CheckerStyle::Lemon) {
        // Such a checker can only be told of whole points.
        let is_whole = |points: &Points| points.floor() == *points && !points.is_zero();
        for test in &mut problem.task.tests {
            test.points = test.points.take().filter(is_whole).or(Some(100.into()));
        }
    }
    for folder in &mut problem.task.folders {
        *folder = folder.canonicalize().map_err(|cause| fault(folder, cause))?;
    }
    Ok(())
}

pub fn unanswered(problem: &Package) -> Vec<&Test> {
    problem.task.tests.iter().filter(|test| test.answer.is_none()).collect()
}

fn replace_checkers(overrides: &Overrides, problem: &mut Package) -> Result<()> {
    let refuse = |flag, reason| {
        Err(Error::unusable(format!(
            "{flag} cannot judge {}, {reason}",
            visible(&problem.task.name)
        )))
    };
    if let Some(path) = &overrides.checker {
        let path = path.canonicalize().map_err(|cause| Error::unreadable(path, cause))?;
        let own = problem.task.judges().next();
        let style = own.map_or(CheckerStyle::Testlib(TestlibScales::default()), |own| own.style);
        if problem.task.kind.interactor().is_some() && !matches!(style, CheckerStyle::Testlib(_)) {
            return refuse("--checker", "whose interactor leaves nothing to check");
        }
        let folders: Vec<_> = problem.task.folders.iter().map(|folder| &**folder).collect();
        problem.task.checking.checkers =
            vec![Checker { source: programs::with_headers(path, &folders), style }];
    } else if overrides.comparison.is_some() {
        if problem.task.kind.interactor().is_some() || problem.task.checking.max_passes.is_some() {
            return refuse("--compare", "which is interactive or has several passes");
        }
        if problem.task.tests.iter().any(|test| test.points.is_none()) {
            return refuse("--compare", "whose checker gives the scores");
        }
        problem.task.checking.checkers.clear();
    }
    Ok(())
}

/// Refuses a problem on which marks would not be what its author meant.
pub fn check_ready(problem: &Package) -> Result<()> {
    let folder =
        problem.task.folders.first().map_or(problem.task.name.as_ref(), |folder| &**folder);
    if problem.task.tests.is_empty() {
        let strays = wording::list(&problem.flaws.stray_answers, |path| {
            format!("{} has no input", wording::path(path))
        });
        let advice = "a test is a pair of files such as 1.in and 1.ans";
        return Err(fault(folder, format!("no tests found; {advice}{strays}")));
    }
    if let Some(recipe) = problem.authoring.recipes.iter().find(|recipe| !recipe.input.exists()) {
        return Err(fault(&recipe.input, "not generated yet; run `juror generate`"));
    }
    if let Some(answer) = problem.flaws.missing_answers.values().next() {
        return Err(fault(answer, "is listed, but missing; add it, or run `juror answers`"));
    }
    for file in problem.task.tests.iter().flat_map(|test| test.answer.iter().chain([&test.input])) {
        File::open(file).map_err(|cause| fault(file, cause))?;
    }
    let unanswered = unanswered(problem);
    if !unanswered.is_empty() && !problem.task.has_judge() {
        let files = wording::list(&unanswered, |test| wording::path(&test.input));
        return Err(Error::unusable(format!(
            "no answer for {}; add what is missing, or remove the input:{files}",
            count(unanswered.len(), "input")
        )));
    }
    if problem.derived_time_limit.is_some()
        && !problem.authoring.solutions.iter().any(|solution| solution.sets_time_limit)
    {
        let cause = "no time limit is stored, and juror has no accepted solution to time";
        return Err(fault(folder, format!("{cause}; give one with --time-limit")));
    }
    Ok(())
}
