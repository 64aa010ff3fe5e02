//! What `juror run` judges on a problem.

use std::sync::Arc;

use crate::build::Builder;
use crate::builtin;
use crate::language::Language;
use crate::model::text::visible;
use crate::model::{Error, Package, Result, Solution, Source, Submission, Task};
use crate::submission::Bundle;

/// The one that was `given`, or else the problem's reference or the built-in solver.
pub fn for_problem(
    problem: &Package,
    given: Option<&Submission>,
    builder: &Builder,
) -> Result<(Submission, Arc<Bundle>)> {
    let submission = match given.or(problem.authoring.reference.as_ref()) {
        Some(given) => as_the_problem_has_it(given, problem).unwrap_or_else(|| given.clone()),
        None => built_in_solver(&problem.task)?,
    };
    builder.resolve(&submission, &problem.task).map(|bundle| (submission, bundle))
}

/// A package may set the language, entry point and constants of its own solutions.
fn as_the_problem_has_it(submission: &Submission, problem: &Package) -> Option<Submission> {
    let Submission::Source(Source { path, language: None, .. }) = submission else { return None };
    let path = path.canonicalize().ok()?;
    let is_it = |solution: &&Solution| {
        path.ends_with(&solution.name)
            && problem.task.folders.iter().any(|folder| path.starts_with(folder))
    };
    Some(Submission::Source(problem.authoring.solutions.iter().find(is_it)?.source.clone()))
}

fn built_in_solver(task: &Task) -> Result<Submission> {
    let built_in = builtin::DEFAULT;
    for test in &task.tests {
        if let Some(why) = built_in.objection(task, test)? {
            let (problem, test, name) = (visible(&task.name), visible(&test.name), built_in.name);
            return Err(Error::unusable(format!(
                "name a submission to judge: juror run TESTS SUBMISSION\n\
                 {problem} has no reference solution, and test {test} is not for the built-in \
                 {name} solver: {why}"
            )));
        }
    }
    Ok(built_in.solver())
}

/// Has the program built with its language's warnings and checks.
pub fn build_for_debugging(task: &mut Task, bundle: &Bundle) {
    let Some(language) = bundle.language() else { return };
    task.tests.iter_mut().for_each(|test| test.checks_memory = true);
    let flags = task.building.flags.entry(language.id.clone()).or_default();
    // More warnings would be errors there.
    if !language.is_strict() && !Language::are_strict(flags) {
        flags.extend(language.debug_flags.iter().cloned());
    }
    task.building.flags.retain(|_, flags| !flags.is_empty());
}
