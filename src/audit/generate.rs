//! Writes the inputs that a problem has recipes for.

use super::programs::{Generator, Validators};
use super::{FileStatus, Rewriter, Workspace, WrittenFile, tidy};
use crate::engine::{Worker, WorkerPool};
use crate::model::{Error, Package, Result};

/// One entry for each recipe. `on_step` is called as each is done.
pub fn write_inputs(
    workspace: Workspace,
    problem: &Package,
    rewriter: &Rewriter,
    on_step: &(dyn Fn() + Sync),
) -> Result<Vec<WrittenFile>> {
    if problem.authoring.recipes.is_empty() {
        return Ok(Vec::new());
    }
    let validators = Validators::build(&workspace.engine.builder, problem)?;
    if let Some(path) = validators.unusable.first() {
        return Err(Error::unusable(format!(
            "juror cannot run the validator {}; add its language with --languages",
            workspace.found.shown(path)
        )));
    }
    WorkerPool::new(workspace.engine).map(&problem.authoring.recipes, |worker, recipe| {
        let entry = |status, note: &str| Ok(WrittenFile::new(&recipe.input, status, note));
        let test = problem.task.tests.iter().find(|test| test.input == recipe.input);
        let test = test.unwrap_or(&problem.authoring.blank_test);
        let generator = Generator::build(&workspace.engine.builder, &recipe.generator)?;
        let made = repeatable(worker, &generator, &recipe.arguments)?;
        on_step();
        let input = match made {
            Ok(input) => input,
            Err(why) => return entry(FileStatus::Failed, &why),
        };
        if let Some(why) = validators.objection(worker, test, &input)? {
            return entry(FileStatus::Failed, &why);
        }
        if !recipe.input.exists() {
            rewriter.create(&recipe.input, &input)?;
            return entry(FileStatus::Written, "");
        }
        if tidy::holds(&recipe.input, &input)? {
            return entry(FileStatus::Unchanged, "");
        }
        // Left in place, the old answer would fail every right program.
        test.answer.iter().try_for_each(|answer| rewriter.retire(answer))?;
        rewriter.replace(&recipe.input, &input)?;
        entry(
            FileStatus::Replaced,
            if test.answer.is_some() { "its old answer is set aside" } else { "" },
        )
    })
}

fn repeatable(
    worker: &mut Worker,
    generator: &Generator,
    arguments: &[String],
) -> Result<Result<Vec<u8>, String>> {
    let first = generator.call(worker, arguments)?;
    if first.is_ok() && first != generator.call(worker, arguments)? {
        return Ok(Err(format!(
            "{} prints something else each time; take all randomness from the seed",
            generator.shown(arguments)
        )));
    }
    Ok(first)
}
