//! A package's tests, of which a standard package holds only the inputs that were typed in.

use std::path::{Path, PathBuf};

use super::{Reader, xml};
use crate::model::units::{parse_size, parse_time};
use crate::model::{Comparison, Limits, Package, Recipe, Result, Test};
use crate::package::{fault, listed};

impl Reader<'_> {
    pub(super) fn add_tests(
        &self,
        xml: &xml::Problem,
        testset: &xml::Testset,
        problem: &mut Package,
    ) -> Result<()> {
        let limits = Limits {
            time: parse_time(&format!("{}ms", testset.time_limit.trim()))
                .map_err(|it| fault(self.file, it))?,
            memory: parse_size(&format!("{}B", testset.memory_limit.trim()))
                .map_err(|it| fault(self.file, it))?,
            output: None,
        };
        for number in 1..=testset.test_count.unwrap_or(testset.tests.test.len()) {
            let listed = testset.tests.test.get(number - 1);
            let input_name = self.numbered(&testset.input_path_pattern, number)?;
            let answer_name = self.numbered(&testset.answer_path_pattern, number)?;
            let input = match self.folder.file(&input_name) {
                Some(input) => input,
                None => {
                    let input = self.place(&input_name)?;
                    problem.authoring.recipes.push(self.recipe(xml, listed, &input)?);
                    input
                }
            };
            let answer = match self.folder.file(&answer_name) {
                None if xml.assets.interactor.is_none() => Some(self.place(&answer_name)?),
                answer => answer,
            };
            problem.task.tests.push(Test {
                name: listed::name_of(input_name.rsplit('/').next().unwrap_or(&input_name)),
                input,
                answer,
                limits,
                comparison: Comparison::Tokens,
                points: Some(100.into()),
                visible: listed.is_some_and(|test| test.sample),
                ..Test::default()
            });
        }
        Ok(())
    }

    /// Fills in a pattern such as `tests/%02d`.
    fn numbered(&self, pattern: &str, number: usize) -> Result<String> {
        let filled = pattern.split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some(format!("{before}{number:0width$}{after}"))
        });
        filled.ok_or_else(|| fault(self.file, format!("`{pattern}` is no pattern like tests/%02d")))
    }

    /// Where a file of this name is to be written. Even its folder may be missing.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let place = self.folder.path.join(name);
        if !Test::is_usable_name(name) || place.symlink_metadata().is_ok() {
            return Err(fault(self.file, format!("`{name}` cannot be a file of the package")));
        }
        Ok(place)
    }

    fn recipe(&self, xml: &xml::Problem, test: Option<&xml::Test>, input: &Path) -> Result<Recipe> {
        let missing = |why| fault(input, format!("missing, and {why}; download the full package"));
        if test.is_some_and(|test| test.from_file.is_some()) {
            return Err(missing("juror does not run generators that write several tests"));
        }
        let words = test.and_then(|test| shlex::split(test.command.as_ref()?)).unwrap_or_default();
        let (name, arguments) =
            words.split_first().ok_or_else(|| missing("nothing generates it"))?;
        let stem = Path::new(name.strip_suffix(".exe").unwrap_or(name)).as_os_str();
        let mut programs = xml.files.executables.executable.iter();
        let generator = programs.find(|it| Path::new(&it.source.path).file_stem() == Some(stem));
        Ok(Recipe {
            input: input.into(),
            generator: self.source(generator.ok_or_else(|| missing("so is its generator"))?)?,
            arguments: arguments.into(),
            size: None,
        })
    }
}
