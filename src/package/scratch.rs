//! Temporary files that problems need: unpacked archives, and files that a format only implies.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::wording;
use crate::archive::{self, Allowance, Refusal};
use crate::model::text::visible_lines;
use crate::model::{Error, Result};
use crate::store::TemporaryFolder;

/// Its files are removed with it.
#[derive(Debug, Default)]
pub struct Scratch {
    root: Option<TemporaryFolder>,
    folders_made: usize,
    /// Each folder that holds an archive's files, and that archive.
    origins: Vec<(PathBuf, PathBuf)>,
    allowance: Allowance,
    empty_file: Option<PathBuf>,
}

impl Scratch {
    /// A new, empty folder that no other user can enter.
    pub fn folder(&mut self) -> Result<PathBuf> {
        let root = self.root.take().map_or_else(TemporaryFolder::new, Ok)?;
        self.folders_made += 1;
        let folder = self.root.insert(root).path().join(self.folders_made.to_string());
        fs::create_dir(&folder).map_err(|cause| Error::cannot("make a temporary folder", cause))?;
        Ok(folder)
    }

    /// An empty file, for a test whose input or answer is left out.
    pub fn empty_file(&mut self) -> Result<PathBuf> {
        if let Some(file) = &self.empty_file {
            return Ok(file.clone());
        }
        let file = self.folder()?.join("empty");
        fs::write(&file, "").map_err(|cause| Error::cannot("make a temporary file", cause))?;
        Ok(self.empty_file.insert(file).clone())
    }

    /// The files of an archive, in a folder of its name.
    pub fn unpack(&mut self, packed: &Path) -> Result<Folder> {
        let name = packed.file_name().and_then(|name| archive::stem(&name.to_string_lossy()));
        let folder = self.folder()?.join(name.as_deref().unwrap_or("archive"));
        archive::unpack(packed, &folder, &mut self.allowance)?.map_err(Refusal::into_error)?;
        self.origins.push((folder.clone(), packed.to_owned()));
        Folder::read(&folder)
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.root.as_ref().is_some_and(|root| path.starts_with(root.path()))
    }

    /// A message as it is to be printed: it names archives, and not where they were unpacked.
    pub fn shown(&self, message: &str) -> String {
        let renamed =
            self.origins.iter().rev().fold(message.to_owned(), |text, (folder, packed)| {
                text.replace(&wording::path(folder), &wording::path(packed))
            });
        let lines: Vec<_> = renamed.split('\n').map(wording::abridged).collect();
        visible_lines(lines.join("\n"))
    }

    pub fn reword(&self, error: Error) -> Error {
        let message = self.shown(&error.to_string());
        error.changed(|it| (it.message, it.file, it.lead, it.help) = (message, None, None, None))
    }
}
