//! Writes test files so that none is ever half written, and nothing old is lost.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use crate::format::Found;
use crate::model::{Error, Problem, Result};

/// Its dot keeps the files in it from being taken for tests.
const BACKUPS: &str = ".juror-backup";

/// Changes the files of one problem.
pub struct Rewriter<'a> {
    found: &'a Found,
    problem: &'a Problem,
    /// Made when the first file is kept.
    backup: Mutex<Option<PathBuf>>,
}

impl<'a> Rewriter<'a> {
    /// Refuses a problem in a zip, where changes would be lost.
    pub fn new(found: &'a Found, problem: &'a Problem) -> Result<Self> {
        let rewriter = Self { found, problem, backup: Mutex::default() };
        problem.folders.first().map_or(Ok(()), |home| rewriter.check_lasting(home))?;
        Ok(rewriter)
    }

    /// The folder that holds the old files, if any were replaced.
    pub fn backup(self) -> Option<PathBuf> {
        self.backup.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the file exists.
    pub fn create(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check_lasting(path)?;
        let drafted = draft(path, bytes, Permissions::from_mode(0o666));
        let done = drafted.and_then(|file| file.persist_noclobber(path).map_err(|it| it.error));
        done.map(drop).map_err(|cause| self.failure("write", path, cause))
    }

    /// A link stays one, and the file that it leads to is replaced.
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.keep(path)?;
        let replace = || {
            let target = path.canonicalize()?;
            let permissions = target.metadata()?.permissions();
            let file = draft(&target, bytes, permissions.clone())?;
            file.as_file().set_permissions(permissions)?;
            file.persist(&target).map(drop).map_err(|it| it.error)
        };
        replace().map_err(|cause| self.failure("write", path, cause))
    }

    /// Moves a file to the old ones.
    pub fn retire(&self, path: &Path) -> Result<()> {
        self.keep(path)?;
        fs::remove_file(path).map_err(|cause| self.failure("remove", path, cause))
    }

    fn keep(&self, path: &Path) -> Result<()> {
        self.check_lasting(path)?;
        let mut backup = self.backup.lock().unwrap_or_else(PoisonError::into_inner);
        let folders = &self.problem.folders;
        let top = folders.iter().find(|folder| path.starts_with(folder)).unwrap_or(&folders[0]);
        let mut copy = || {
            let folder = match &*backup {
                Some(folder) => folder,
                None => backup.insert(new_backup(&top.join(BACKUPS))?),
            };
            let below = path.strip_prefix(top).unwrap_or(path).components();
            let copy = folder.join(
                below.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>(),
            );
            // Tests may share a file, and the first copy is the old one.
            if !copy.exists() {
                fs::create_dir_all(copy.parent().unwrap_or(folder))?;
                fs::copy(path, &copy)?;
                fs::File::open(&copy)?.sync_all()?;
            }
            Ok(())
        };
        copy().map_err(|cause| self.failure("keep a copy of", path, cause))
    }

    fn check_lasting(&self, path: &Path) -> Result<()> {
        if self.found.is_temporary(path) {
            let path = self.found.shown(path);
            return Err(Error::Unusable(format!("cannot change {path}; unpack the zip first")));
        }
        Ok(())
    }

    fn failure(&self, action: &str, path: &Path, cause: io::Error) -> Error {
        Error::cannot(format!("{action} {}", self.found.shown(path)), cause)
    }
}

fn new_backup(all: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(all)?;
    fs::write(all.join(".gitignore"), "*\n")?;
    let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H%M%SZ-").to_string();
    Ok(tempfile::Builder::new().prefix(&time).rand_bytes(3).tempdir_in(all)?.keep())
}

fn draft(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
