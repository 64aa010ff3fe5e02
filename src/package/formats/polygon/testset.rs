//! A package's tests, of which a standard package holds only the inputs that were typed in.

use std::path::{Path, PathBuf};

use super::assets::XmlReader;
use super::xml;
use crate::model::{Comparison, Error, Origin, Package, Recipe, Result, Test};
use crate::package::parts::listed;
use crate::package::settings::parse_limits;

impl XmlReader<'_> {
    pub fn add_tests(&self, testset: &xml::Testset, problem: &mut Package) -> Result<()> {
        let (time, memory) = (testset.time_limit.trim(), testset.memory_limit.trim());
        let limits = parse_limits(&format!("{time}ms"), &format!("{memory}B"));
        let limits = limits.map_err(|cause| Error::at(self.file, cause))?;
        for number in 1..=testset.test_count.unwrap_or(testset.tests.all.len()) {
            let listed = testset.tests.all.get(number - 1);
            let input_name = self.numbered(&testset.input_path_pattern, number)?;
            let answer_name = self.numbered(&testset.answer_path_pattern, number)?;
            let input = match self.folder.file(&input_name) {
                Some(input) => input,
                None => {
                    let input = self.place(&input_name)?;
                    problem.authoring.recipes.push(self.recipe(listed, &input)?);
                    input
                }
            };
            let answer = match self.folder.file(&answer_name) {
                None if self.xml.assets.interactor.is_none() => Some(self.place(&answer_name)?),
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
        filled.ok_or_else(|| {
            Error::at(self.file, format!("`{pattern}` is no pattern like tests/%02d"))
        })
    }

    /// Says where a file of this name is to be written. Even its folder may be missing.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let place = self.folder.path.join(name);
        if !Test::is_usable_name(name) || place.symlink_metadata().is_ok() {
            return Err(Error::at(self.file, format!("`{name}` cannot be a file of the package")));
        }
        Ok(place)
    }

    fn recipe(&self, test: Option<&xml::Test>, input: &Path) -> Result<Recipe> {
        let help = "download the full package";
        let missing = |why| Error::at(input, format!("missing, and {why}")).help(help);
        if test.is_some_and(|test| test.from_file.is_some()) {
            return Err(missing("juror does not run generators that write several tests"));
        }
        let words = test.and_then(|test| shlex::split(test.command.as_ref()?)).unwrap_or_default();
        let (name, arguments) =
            words.split_first().ok_or_else(|| missing("nothing generates it"))?;
        let stem = Path::new(name.strip_suffix(".exe").unwrap_or(name)).as_os_str();
        let mut programs = self.xml.files.executables.all.iter();
        let generator = programs.find(|it| Path::new(&it.source.path).file_stem() == Some(stem));
        let generator = self.source(generator.ok_or_else(|| missing("so is its generator"))?)?;
        Ok(Recipe::new(input, Origin::printed_by(generator, arguments.into())))
    }
}
