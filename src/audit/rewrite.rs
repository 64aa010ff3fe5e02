//! Writes test files so that none is ever half written, and nothing old is lost.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use crate::model::{Error, Package, Result};
use crate::os;
use crate::package::Found;
use crate::store::locked;

/// Its dot keeps the files in it from being taken for tests.
const BACKUPS: &str = ".juror-backup";

/// Changes the files of one problem.
pub struct Rewriter<'a> {
    found: &'a Found,
    problem: &'a Package,
    /// For each of the problem's folders from which a file was kept.
    backups: Mutex<BTreeMap<PathBuf, PathBuf>>,
}

impl<'a> Rewriter<'a> {
    /// Refuses a problem in a zip, where changes would be lost.
    pub fn new(found: &'a Found, problem: &'a Package) -> Result<Self> {
        let rewriter = Self { found, problem, backups: Mutex::default() };
        problem.task.folders.first().map_or(Ok(()), |home| rewriter.check_lasting(home))?;
        Ok(rewriter)
    }

    /// The folders that hold the old files.
    pub fn backups(self) -> impl Iterator<Item = PathBuf> {
        self.backups.into_inner().unwrap_or_else(PoisonError::into_inner).into_values()
    }

    /// Fails if the file exists. A link that leads nowhere gives way.
    pub fn create(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check_lasting(path)?;
        if path.is_symlink() && !path.exists() {
            fs::remove_file(path).map_err(|cause| self.failure("remove", path, cause))?;
        }
        let drafted = draft(path, bytes, None);
        let done = drafted.and_then(|file| file.persist_noclobber(path).map_err(|it| it.error));
        done.map(drop).map_err(|cause| self.failure("write", path, cause))
    }

    /// A link gives way to a file, since what it leads to may serve other tests; see [`links_last`].
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check_lasting(path)?;
        let failure = |cause| self.failure("write", path, cause);
        let drafted = path.metadata().and_then(|old| draft(path, bytes, Some(old.permissions())));
        let drafted = drafted.map_err(failure)?;
        self.keep(path)?;
        drafted.persist(path).map(drop).map_err(|it| failure(it.error))
    }

    /// Moves a file to the old ones.
    pub fn retire(&self, path: &Path) -> Result<()> {
        self.keep(path)?;
        fs::remove_file(path).map_err(|cause| self.failure("remove", path, cause))
    }

    fn keep(&self, path: &Path) -> Result<()> {
        self.check_lasting(path)?;
        let mut backups = locked(&self.backups);
        let folders = &self.problem.task.folders;
        let top = folders.iter().find(|folder| path.starts_with(folder)).unwrap_or(&folders[0]);
        let mut copy = || {
            let folder = match backups.get(top) {
                Some(folder) => folder.clone(),
                None => new_backup(&top.join(BACKUPS))?,
            };
            let below = path.strip_prefix(top).unwrap_or(path).components();
            let copy = folder.join(
                below.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>(),
            );
            // Tests may share a file, and the first copy is the old one.
            if !copy.exists() {
                // Half a copy, once copied back, would ruin the file.
                let permissions = path.metadata()?.permissions();
                draft(&copy, File::open(path)?, Some(permissions))?.persist(&copy)?;
            }
            backups.insert(top.clone(), folder);
            Ok(())
        };
        copy().map_err(|cause| self.failure("keep a copy of", path, cause))
    }

    fn check_lasting(&self, path: &Path) -> Result<()> {
        if self.found.is_temporary(path) {
            let path = self.found.shown(path);
            return Err(Error::unusable(format!("cannot change {path}; unpack the zip first")));
        }
        Ok(())
    }

    fn failure(&self, action: &str, path: &Path, cause: io::Error) -> Error {
        Error::cannot(format!("{action} {}", self.found.shown(path)), cause)
    }
}

/// Two rounds of work. A link may need none, once the file that it leads to is replaced.
pub fn links_last<T>(items: impl IntoIterator<Item = T>, file: fn(&T) -> &Path) -> [Vec<T>; 2] {
    let is_direct =
        |path: &Path| !path.is_symlink() && !path.canonicalize().is_ok_and(|real| real != path);
    items.into_iter().partition(|item| is_direct(file(item))).into()
}

fn new_backup(all: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(all)?;
    fs::write(all.join(".gitignore"), "*\n")?;
    let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H%M%SZ-").to_string();
    Ok(tempfile::Builder::new().prefix(&time).rand_bytes(3).tempdir_in(all)?.keep())
}

/// Without `permissions` to keep, it gets those of any new file.
fn draft(
    path: &Path,
    mut content: impl Read,
    permissions: Option<Permissions>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mode = os::permissions(if permissions.is_some() { 0o600 } else { 0o666 });
    let file = tempfile::Builder::new().permissions(mode).tempfile_in(folder);
    // The full error names the draft, which means nothing to the user.
    let mut file = file.map_err(|cause| cause.kind())?;
    io::copy(&mut content, file.as_file_mut())?;
    permissions.map_or(Ok(()), |kept| file.as_file().set_permissions(kept))?;
    file.as_file().sync_all()?;
    Ok(file)
}
