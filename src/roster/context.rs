//! What every step of reading a class may consult.

use std::path::{Path, PathBuf};

use super::overrides::{OverridesFile, Terms};
use crate::language::Languages;
use crate::model::Result;
use crate::submission;

pub struct ClassContext<'a> {
    pub code: submission::Context<'a>,
    pub overrides: OverridesFile,
    /// The problems, the lists and the overrides file, which may lie among the submissions.
    teachers: Vec<PathBuf>,
}

impl<'a> ClassContext<'a> {
    pub fn new(
        terms: Terms<'a>,
        languages: &'a Languages,
        overrides: Option<&'a Path>,
        lists: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        let problems = terms.problems;
        let code = submission::Context::new(problems, languages)?;
        let folders = problems.iter().flat_map(|problem| &problem.folders).map(PathBuf::as_path);
        let teachers = lists.chain(overrides).chain(folders);
        let teachers = teachers.filter_map(|path| path.canonicalize().ok()).collect();
        let overrides =
            overrides.map(|path| OverridesFile::read(path, terms, &code.names)).transpose()?;
        Ok(Self { code, overrides: overrides.unwrap_or_default(), teachers })
    }

    pub fn is_teachers(&self, path: &Path) -> bool {
        let mut namesakes = self.teachers.iter().filter(|own| own.file_name() == path.file_name());
        !path.is_symlink()
            && namesakes.any(|own| path.canonicalize().is_ok_and(|path| path == *own))
    }
}
