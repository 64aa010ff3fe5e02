//! The `generated` inputs of `problem.toml`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::listed_tests::arguments;
use super::settings::{Settings, program};
use crate::model::{Authoring, GeneratorCall, Origin, Recipe, Result, Test};
use crate::package::files::Folder;
use crate::package::parts::{pairing, samples};
use crate::package::settings::TomlFile;

const TEST_FOLDER: &str = "tests";

/// Adds a test for each input that is yet to be written, so that groups can name it.
pub fn read(
    document: &TomlFile,
    settings: &Settings,
    (home, testdata): (&Folder, Option<&Folder>),
    tests: &mut Vec<Test>,
    Authoring { generator, recipes, checks_recipes, .. }: &mut Authoring,
) -> Result<()> {
    let mut taken = HashSet::new();
    for entry in &settings.generated {
        let name = entry.name.get_ref().strip_suffix(".in").unwrap_or(entry.name.get_ref());
        let refuse = |message, help| Err(document.error(entry.name.span(), message, help));
        let Some(generator) = program(document, &entry.generator)?.or_else(|| generator.clone())
        else {
            return refuse("nothing can generate this input", "set `generator` to a source file");
        };
        if entry.seed.is_some() != entry.size.is_some() {
            return refuse("a seed and a size go together", "give both, or write `args`");
        }
        if entry.generator.is_none() && entry.args.is_none() && entry.seed.is_none() {
            return refuse("the generator gets no arguments", "give `seed` and `size`, or `args`");
        }
        if !Test::is_usable_name(name) {
            return refuse("not a name for a test", "write one like random-1 or large/3");
        }
        let has_folder = testdata.is_none() && home.folder(TEST_FOLDER).is_some();
        let below = if has_folder && !Path::new(name).starts_with(TEST_FOLDER) {
            format!("{TEST_FOLDER}/{name}")
        } else {
            name.into()
        };
        let input = match tests.iter().find(|test| test.name == name || test.name == below) {
            Some(test) => test.input.clone(),
            None => {
                let input: PathBuf = testdata.unwrap_or(home).path.join(format!("{below}.in"));
                let visible = samples::is_sample(&below);
                tests.push(Test { name: below, input: input.clone(), visible, ..Test::default() });
                input
            }
        };
        if !taken.insert(input.clone()) {
            return refuse("two generated inputs have this name", "rename one");
        }
        let numbers = entry.seed.iter().chain(&entry.size).map(u64::to_string);
        let arguments = numbers.chain(arguments(document, &entry.args)?).collect();
        let size = entry.size.filter(|_| entry.generator.is_none());
        let call = GeneratorCall { generator, arguments, size, ..GeneratorCall::default() };
        recipes.push(Recipe::new(input, Origin::Generated(call)));
        *checks_recipes = true;
    }
    pairing::sort(tests)
}
