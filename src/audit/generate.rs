//! Writes the inputs that a problem lists by name, seed and size.

use super::crew::Crew;
use super::programs::{Generator, Validators};
use super::{Chore, Fate, Rewriter, Workshop, tidy};
use crate::judge::Bench;
use crate::model::{Error, Problem, Recipe, Result};

/// One chore for each recipe. `on_step` is called as each is done.
pub fn write_inputs(
    shop: Workshop,
    problem: &Problem,
    rewriter: &Rewriter,
    on_step: &(dyn Fn() + Sync),
) -> Result<Vec<Chore>> {
    let Some(source) = &problem.generator else { return Ok(Vec::new()) };
    let generator = Generator::build(shop.builder, source)?;
    let validators = Validators::build(shop.builder, problem)?;
    if let Some(path) = validators.unusable.first() {
        return Err(Error::Unusable(format!(
            "juror cannot run the validator {}; add its language with --languages",
            shop.found.shown(path)
        )));
    }
    Crew::new(shop).map(&problem.recipes, |bench, recipe| {
        let chore = |fate, note: &str| Ok(Chore::new(&recipe.input, fate, note));
        let test = problem.tests.iter().find(|test| test.input == recipe.input);
        let test = test.unwrap_or(&problem.blank_test);
        let made = repeatable(bench, &generator, recipe)?;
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
    &Recipe { seed, size, .. }: &Recipe,
) -> Result<Result<Vec<u8>, String>> {
    let first = generator.make(bench, seed, size)?;
    if first.is_ok() && first != generator.make(bench, seed, size)? {
        return Ok(Err(format!(
            "`{} {seed} {size}` prints something else each time; take all randomness from the seed",
            generator.name
        )));
    }
    Ok(first)
}
