//! Temporary files that problems need: unpacked archives, and files that a format only implies.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use crate::archive::{self, Allowance};
use crate::model::{Error, Result};
use crate::store::TemporaryFolder;

/// The files are removed when this is dropped.
#[derive(Debug, Default)]
pub struct TemporaryFiles {
    root: Option<TemporaryFolder>,
    folders_made: usize,
    /// Each pair is a temporary folder or file, and the archive or file that it came from.
    origins: Vec<(PathBuf, PathBuf)>,
    allowance: Allowance,
    empty_file: Option<PathBuf>,
}

impl TemporaryFiles {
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

    /// A file with this text, which messages call `origin`.
    pub fn stand_in(&mut self, origin: &Path, text: &str) -> Result<PathBuf> {
        let file = self.folder()?.join("text");
        fs::write(&file, text).map_err(|cause| Error::cannot("make a temporary file", cause))?;
        Ok(self.calling(file, origin))
    }

    /// Has messages call a temporary file or folder `origin`.
    pub fn calling(&mut self, path: PathBuf, origin: &Path) -> PathBuf {
        self.origins.push((path.clone(), origin.into()));
        path
    }

    /// The files of an archive, in a folder of its name.
    pub fn unpack(&mut self, packed: &Path) -> Result<Folder> {
        let name = packed.file_name().and_then(|name| archive::stem(&name.to_string_lossy()));
        let folder = self.folder()?.join(name.as_deref().unwrap_or("archive"));
        let unpacked = archive::unpack(packed, &folder, &mut self.allowance)?;
        unpacked.map_err(|it| Error::unusable(it.cause).about("cannot unpack", packed))?;
        self.origins.push((folder.clone(), packed.to_owned()));
        Folder::read(&folder)
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.root.as_ref().is_some_and(|root| path.starts_with(root.path()))
    }

    /// Leads a path through the archives that hold its file, and not to where that was unpacked.
    pub fn origin(&self, path: &Path) -> PathBuf {
        self.origins.iter().rev().fold(path.into(), |path, (folder, packed)| {
            let inside = path.strip_prefix(folder).map(|it| packed.iter().chain(it).collect());
            inside.unwrap_or(path)
        })
    }
}
