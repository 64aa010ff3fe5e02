//! Refuses a problem on which marks would not be what its author meant.

use std::fs::File;

use crate::model::units::count;
use crate::model::{Diagnostic, Error, Package, Result, Task, Test};
use crate::package::options::Options;

pub fn check(problem: &Package, options: &Options) -> Result<()> {
    let Package { task, authoring, flaws, .. } = problem;
    let folder = task.folders.first().map_or(task.name.as_ref(), |folder| &**folder);
    if task.tests.is_empty() {
        let strays = flaws.stray_answers.iter().map(|it| Diagnostic::saying(it, "has no input"));
        let help = "a test is a pair of files such as 1.in and 1.ans";
        return Err(Diagnostic::at(folder, "no tests found")
            .help(help)
            .details(strays)
            .into_error());
    }
    if let Some(Test { input, .. }) = task.tests.iter().find(|test| !test.input.exists())
        && authoring.recipes.iter().any(|recipe| recipe.file == *input)
    {
        return Err(Error::at(input, "not generated yet").help("run `juror generate`"));
    }
    if let Some(answer) = flaws.missing_answers.values().next() {
        let help = "add it, or run `juror answers`";
        return Err(Error::at(answer, "is listed, but missing").help(help));
    }
    for file in task.tests.iter().flat_map(|test| test.paths()) {
        File::open(file).map_err(|cause| Error::at(file, cause))?;
    }
    check_commands(task)?;
    let unanswered = task.tests.iter().filter(|test| !test.has_expectation());
    let unanswered: Vec<_> = unanswered.map(|test| Diagnostic::saying(&test.input, "")).collect();
    if !unanswered.is_empty() && !task.has_judge() && !options.may_lack_answers {
        let error = Diagnostic::new(format!("no answer for {}", count(unanswered.len(), "input")));
        let help = "add what is missing, or remove the input:";
        return Err(error.help(help).details(unanswered).into_error());
    }
    let can_be_timed = authoring.solutions.iter().any(|solution| solution.sets_time_limit);
    if problem.derived_time_limit.is_some() && !can_be_timed {
        let message = "no time limit is stored, and juror has no accepted solution to time";
        return Err(Error::at(folder, message).help("give one with --time-limit"));
    }
    Ok(())
}

fn check_commands(task: &Task) -> Result<()> {
    for test in &task.tests {
        let Some(command) = &test.command else { continue };
        if !test.has_expectation() && !task.has_judge() {
            let help = "add a .ans, a .rc or a .expected/ of its name, or run `juror answers`";
            return Err(Error::at(&test.input, "this test has nothing to check").help(help));
        }
        if !task.has_plain_answers() && (command.shell.is_some() || command.checks_more()) {
            let message = "with an interactor or several passes, a test can have only arguments, files and a status";
            return Err(Error::at(&test.input, message).help("remove the rest"));
        }
    }
    Ok(())
}
