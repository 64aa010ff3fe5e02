//! From an author's files to a [`Bundle`]: the one place that decides what a program is.
//!
//! `files` lists them, `codebase` reads the code, `link` and `driver` find what each program needs,
//! `choice` picks the one for a problem, and `arrange` lays it out.

mod arrange;
pub mod attempts;
mod bundle;
mod choice;
mod codebase;
mod data;
mod driver;
mod edits;
pub mod files;
mod link;
pub mod listing;
mod named;
pub mod names;
mod notebook;
pub mod scratch;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use bundle::{Bundle, Content, EXECUTABLE, Form, file_name};
pub use choice::Reason;
pub use codebase::{Codebase, MOST_CODE};
use driver::Added;
pub use edits::with_exit_status;
pub use link::Selection;
pub use named::{hello, resolve, resolve_tool};
use names::ProblemNames;
pub use unit::Unit;

use crate::language::{Language, Languages};
use crate::model::{Addition, Attachment, Error, Result, Task};

/// The problems and languages, as every author's files are read against them.
pub struct Context<'a> {
    pub problems: &'a [Task],
    pub languages: &'a Languages,
    pub names: ProblemNames,
    /// The code that each problem adds, once for each language that it is meant for.
    added: Vec<Vec<Arc<Unit>>>,
    folders_with_tests: OnceLock<BTreeSet<PathBuf>>,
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
        Ok(Self { problems, languages, names, added, folders_with_tests: OnceLock::new() })
    }

    fn added<'s>(&'s self, problem: usize, language: &'s Arc<Language>) -> Added<'s> {
        let units = self.added[problem].iter().filter(|unit| unit.language.id == language.id);
        Added { language, units: units.collect(), problem_name: &self.problems[problem].name }
    }

    /// The languages in which a problem adds sources.
    fn added_languages(&self) -> impl Iterator<Item = &Arc<Language>> {
        let sources = self.added.iter().flatten().filter(|unit| !unit.is_header);
        sources.filter_map(|unit| self.languages.by_extension(&unit.path))
    }

    fn added_data(&self, problem: usize, language: &Language) -> Vec<&Attachment> {
        meant_for(&self.problems[problem], language)
            .filter(|it| !language.is_code(&it.name))
            .collect()
    }

    /// The tests may lie inside the folder that is judged, and must not become its data.
    fn is_problems_file(&self, path: &Path) -> bool {
        let folders = self.folders_with_tests.get_or_init(|| {
            let tests = self.problems.iter().flat_map(|problem| &problem.tests);
            let files = tests.flat_map(|test| [&test.input].into_iter().chain(&test.answer));
            let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
            folders
                .into_iter()
                .filter_map(|it| Path::new(".").join(it).canonicalize().ok())
                .collect()
        });
        let real = path.canonicalize().ok();
        real.as_deref().and_then(Path::parent).is_some_and(|folder| folders.contains(folder))
    }

    fn is_problems_folder(&self, path: &Path) -> bool {
        let mut folders = self.problems.iter().flat_map(|problem| &problem.folders);
        path.is_dir() && folders.any(|folder| folder.canonicalize().is_ok_and(|real| real == path))
    }
}

fn meant_for<'p>(problem: &'p Task, language: &Language) -> impl Iterator<Item = &'p Attachment> {
    let is_meant = |it: &&Addition| it.language.as_ref().is_none_or(|id| *id == language.id);
    problem.building.additions.iter().filter(is_meant).map(|addition| &addition.file)
}
