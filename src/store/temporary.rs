//! Temporary folders. Each is locked while it is in use, so a later run can tell what a killed
//! one left.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Key, file};
use crate::model::{Error, Result};
use crate::os;

/// A folder that no other user can enter. It is removed with all its files when this is dropped.
#[derive(Debug)]
pub struct TemporaryFolder {
    path: PathBuf,
    _lock: File,
}

impl TemporaryFolder {
    pub fn new() -> Result<Self> {
        Self::new_in(&env::temp_dir()).map_err(|cause| {
            Error::cannot("make a temporary folder; set TMPDIR to a writable one", cause)
        })
    }

    fn new_in(parent: &Path) -> io::Result<Self> {
        let (parent, prefix) = (parent.canonicalize()?, prefix());
        let mut builder = tempfile::Builder::new();
        builder.prefix(&prefix).permissions(os::permissions(0o700));
        // Until the folder is locked, another juror may take it for abandoned and remove it.
        loop {
            let path = builder.tempdir_in(&parent)?.keep();
            let lock = match File::open(&path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                lock => lock?,
            };
            // Where there are no locks, nobody else gets one either.
            while lock.lock().is_err_and(|cause| cause.kind() == ErrorKind::Interrupted) {}
            if path.exists() {
                return Ok(Self { path, _lock: lock });
            }
        }
    }

    /// It is absolute, and leads through no link.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Removes the temporary folders of this user's jurors that were killed.
pub fn remove_abandoned() {
    remove_abandoned_in(&env::temp_dir(), os::user());
}

fn remove_abandoned_in(parent: &Path, user: u32) {
    let prefix = prefix();
    for path in file::list(parent, |name| name.starts_with(&prefix)) {
        if path.symlink_metadata().is_ok_and(|found| found.is_dir() && os::owner(&found) == user)
            && let Ok(lock) = File::open(&path)
            && lock.try_lock().is_ok()
        {
            remove(&path);
        }
    }
}

/// It differs between machines, which may share a folder without seeing each other's locks.
fn prefix() -> String {
    let host = Key::of_bytes(os::host_name().as_bytes());
    format!("juror-{}-", &host.to_string()[..8])
}

/// What cannot be removed now is tried again by the next run.
fn remove(folder: &Path) {
    let _ = empty_folder(folder).and_then(|()| fs::remove_dir(folder));
}

/// Unlike `remove_dir_all`, this copes with any depth and with folders that deny their owner:
/// inner folders are opened up and moved to the top.
pub fn empty_folder(top: &Path) -> io::Result<()> {
    let mut pending = vec![top.to_owned()];
    let mut free_names = (0u64..).map(|n| top.join(n.to_string()));
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            os::set_mode(&path, 0o700)?;
            if folder != top {
                let moved = free_names.find(|name| !name.exists()).ok_or(ErrorKind::StorageFull)?;
                fs::rename(&path, &moved)?;
                path = moved;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::symlink;

    use rustix::fs::{Mode, OFlags, mkdirat, openat};

    use super::*;

    #[test]
    fn only_this_users_abandoned_folders_are_removed() {
        let parent = tempfile::tempdir().unwrap();
        let at = |name: &str| parent.path().join(name.replace('*', &prefix()));
        let live = TemporaryFolder::new_in(parent.path()).unwrap();
        for name in ["*killed/1", "juror-notes/1", "juror-0therb0x-a/1"] {
            fs::create_dir_all(at(name)).unwrap();
        }
        symlink(at("juror-notes"), at("*link")).unwrap();
        symlink(at("juror-notes"), at("*killed/1/link")).unwrap();
        let user = os::user();

        remove_abandoned_in(parent.path(), user + 1);
        assert!(at("*killed/1").exists());
        remove_abandoned_in(parent.path(), user);
        assert!(!at("*killed").exists() && live.path().exists());
        assert!(at("juror-notes/1").exists() && at("juror-0therb0x-a/1").exists());
    }

    #[test]
    fn a_tree_deeper_than_any_path_is_removed_whatever_its_modes() {
        let top = TemporaryFolder::new().unwrap();
        let path = top.path().to_owned();
        let mut folder = OwnedFd::from(File::open(&path).unwrap());
        for _ in 0..3000 {
            mkdirat(&folder, "0", Mode::WUSR | Mode::XUSR).unwrap();
            folder = openat(&folder, "0", OFlags::PATH, Mode::empty()).unwrap();
        }
        openat(&folder, "file", OFlags::CREATE, Mode::empty()).unwrap();
        drop(top);
        assert!(!path.exists());
    }
}
