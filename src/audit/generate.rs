//! Writes the inputs that a problem has recipes for.

use super::crew::Crew;
use super::programs::{Generator, Validators};
use super::{Chore, Fate, Rewriter, Workshop, tidy};
use crate::judge::Bench;
use crate::model::{Error, Package, Result};

/// One chore for each recipe. `on_step` is called as each is done.
pub fn write_inputs(
    shop: Workshop,
    problem: &Package,
    rewriter: &Rewriter,
    on_step: &(dyn Fn() + Sync),
) -> Result<Vec<Chore>> {
    if problem.authoring.recipes.is_empty() {
        return Ok(Vec::new());
    }
    let validators = Validators::build(shop.builder, problem)?;
    if let Some(path) = validators.unusable.first() {
        return Err(Error::unusable(format!(
            "juror cannot run the validator {}; add its language with --languages",
            shop.found.shown(path)
        )));
    }
    Crew::new(shop).map(&problem.authoring.recipes, |bench, recipe| {
        let chore = |fate, note: &str| Ok(Chore::new(&recipe.input, fate, note));
        let test = problem.task.tests.iter().find(|test| test.input == recipe.input);
        let test = test.unwrap_or(&problem.authoring.blank_test);
        let generator = Generator::build(shop.builder, &recipe.generator)?;
        let made = repeatable(bench, &generator, &recipe.arguments)?;
        on_step();
        let input = match made {
            Ok(input) => input,
            Err(why) => return chore(Fate::Failed, &why),
        };
        if let Some(why) = validators.objection(bench, test, &input)? {
            return chore(Fate::Failed, &why);
        }
        if !recipe.input.exists() {
            rewriter.create(&recipe.input, &input)?;
            return chore(Fate::Written, "");
        }
        if tidy::holds(&recipe.input, &input)? {
            return chore(Fate::Unchanged, "");
        }
        // Left in place, the old answer would fail every right program.
        test.answer.iter().try_for_each(|answer| rewriter.retire(answer))?;
        rewriter.replace(&recipe.input, &input)?;
        chore(
            Fate::Replaced,
            if test.answer.is_some() { "its old answer is set aside" } else { "" },
        )
    })
}

fn repeatable(
    bench: &mut Bench,
    generator: &Generator,
    arguments: &[String],
) -> Result<Result<Vec<u8>, String>> {
    let first = generator.call(bench, arguments)?;
    if first.is_ok() && first != generator.call(bench, arguments)? {
        return Ok(Err(format!(
            "{} prints something else each time; take all randomness from the seed",
            generator.shown(arguments)
        )));
    }
    Ok(first)
}
