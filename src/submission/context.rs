//! What every author's files are read against: the problems and the languages.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::names::ProblemNames;
use super::unit::{self, Unit};
use crate::language::{Language, Languages};
use crate::model::{Addition, Attachment, Error, Result, Task};

pub struct Context<'a> {
    pub problems: &'a [Task],
    pub languages: &'a Languages,
    pub names: ProblemNames,
    /// The code that each problem adds, once for each language that it is meant for.
    pub(super) added: Vec<Vec<Arc<Unit>>>,
    test_files: OnceLock<TestFiles>,
}

/// How to know a test's input or answer among an author's files.
#[derive(Default)]
struct TestFiles {
    folders: BTreeSet<PathBuf>,
    /// A copy keeps both, as when the problem's archive lies in the folder that is judged.
    names_and_sizes: BTreeSet<(OsString, u64)>,
}

impl<'a> Context<'a> {
    pub fn new(problems: &'a [Task], languages: &'a Languages) -> Result<Self> {
        let added = problems.iter().map(|problem| {
            let mut units = Vec::new();
            for language in languages.all() {
                for file in meant_for(problem, language).filter(|it| language.is_code(&it.name)) {
                    let text = unit::read_text(&file.path)
                        .map_err(|cause| Error::unreadable(&file.path, cause))?;
                    units.push(Arc::new(Unit::new(file.name.clone(), text, language)));
                }
            }
            Ok(units)
        });
        let (added, names) = (added.collect::<Result<_>>()?, ProblemNames::new(problems));
        Ok(Self { problems, languages, names, added, test_files: OnceLock::new() })
    }

    pub(super) fn added_code(&self, problem: usize, language: &Language) -> Vec<&Arc<Unit>> {
        self.added[problem].iter().filter(|unit| unit.language.id == language.id).collect()
    }

    /// The languages in which a problem adds sources.
    pub(super) fn added_languages(&self) -> impl Iterator<Item = &Arc<Language>> {
        let sources = self.added.iter().flatten().filter(|unit| !unit.is_header);
        sources.filter_map(|unit| self.languages.by_extension(&unit.path))
    }

    pub(super) fn added_data(&self, problem: usize, language: &Language) -> Vec<&Attachment> {
        meant_for(&self.problems[problem], language)
            .filter(|it| !language.is_code(&it.name))
            .collect()
    }

    /// The tests may lie inside the folder that is judged, and must not become its data.
    pub(super) fn is_test_file(&self, path: &Path) -> bool {
        let known = self.test_files.get_or_init(|| {
            // Unit tests lie beside the code that they test, and beside its data.
            let plain = self.problems.iter().filter(|problem| problem.kind.suite().is_none());
            let tests = plain.flat_map(|problem| &problem.tests);
            let mut known = TestFiles::default();
            let mut folders = BTreeSet::new();
            for file in tests.flat_map(|test| [&test.input].into_iter().chain(&test.answer)) {
                let target = file.read_link().and_then(|_| file.canonicalize());
                known.names_and_sizes.extend(target.iter().chain([file]).flat_map(name_and_size));
                folders.extend(file.parent());
            }
            let real = |folder| Path::new(".").join(folder).canonicalize();
            known.folders.extend(folders.into_iter().flat_map(real));
            known
        });
        let real = path.canonicalize().ok();
        real.as_deref().and_then(Path::parent).is_some_and(|it| known.folders.contains(it))
            || name_and_size(path).is_some_and(|it| known.names_and_sizes.contains(&it))
    }

    pub(super) fn is_problems_folder(&self, path: &Path) -> bool {
        let mut folders = self.problems.iter().flat_map(|problem| &problem.folders);
        path.is_dir() && folders.any(|folder| folder.canonicalize().is_ok_and(|real| real == path))
    }
}

fn name_and_size(file: impl AsRef<Path>) -> Option<(OsString, u64)> {
    Some((file.as_ref().file_name()?.into(), file.as_ref().metadata().ok()?.len()))
}

fn meant_for<'p>(problem: &'p Task, language: &Language) -> impl Iterator<Item = &'p Attachment> {
    let is_meant = |it: &&Addition| it.language.as_ref().is_none_or(|id| *id == language.id);
    problem.building.additions.iter().filter(is_meant).map(|addition| &addition.file)
}
