//! A runner's scratch folder, as juror fills, reads and empties it between runs.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use crate::model::units::KIB;
use crate::os::{permissions, set_mode};
use crate::store::temporary::empty_folder;

/// The folder in which programs start, and the only one that they can change.
pub struct Scratch {
    folder: OwnedFd,
    inside: PathBuf,
    pub(super) is_dirty: bool,
    /// The room taken by what juror put there.
    pub(super) size_put: u64,
}

impl Scratch {
    pub(super) fn new(folder: OwnedFd, inside: PathBuf) -> Self {
        Self { folder, inside, is_dirty: false, size_put: 0 }
    }

    /// The folder's path as programs see it.
    pub fn path_inside(&self) -> &Path {
        &self.inside
    }

    /// A path by which juror reaches the folder, even in another mount namespace.
    pub fn path_outside(&self) -> PathBuf {
        format!("/proc/self/fd/{}/", self.folder.as_raw_fd()).into()
    }

    /// Writes a file that programs can read, change and execute.
    pub fn put(&mut self, name: impl AsRef<Path>, mut content: impl Read) -> io::Result<()> {
        let name = name.as_ref();
        self.make_folder(name.parent().unwrap_or(Path::new("")))?;
        let mut file = File::create(self.path_outside().join(name))?;
        self.size_put += io::copy(&mut content, &mut file)?.next_multiple_of(4 * KIB);
        file.set_permissions(permissions(0o777))
    }

    /// Makes a folder, and those above it, in which programs can write.
    pub fn make_folder(&mut self, name: impl AsRef<Path>) -> io::Result<()> {
        self.is_dirty = true;
        let mut path = self.path_outside();
        for part in name.as_ref() {
            path.push(part);
            match fs::create_dir(&path) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                made => made.and_then(|()| set_mode(&path, 0o777))?,
            }
        }
        Ok(())
    }

    /// The regular file of this name, if a run left one.
    pub fn open(&self, name: impl AsRef<Path>) -> io::Result<Option<File>> {
        let path = self.path_outside().join(name);
        if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Ok(None);
        }
        // The program chose the mode.
        let _ = set_mode(&path, 0o777);
        File::open(path).map(Some)
    }

    /// The names in the folder itself.
    pub fn names(&self) -> Vec<PathBuf> {
        let entries = self.is_dirty.then(|| fs::read_dir(self.path_outside()).ok()).flatten();
        entries.into_iter().flatten().flatten().map(|entry| entry.file_name().into()).collect()
    }

    /// Removes all that was put or left there.
    pub fn clear(&mut self) -> io::Result<()> {
        if self.is_dirty {
            empty_folder(&self.path_outside())?;
            (self.is_dirty, self.size_put) = (false, 0);
        }
        Ok(())
    }

    pub(super) fn is_disk_full(&self) -> bool {
        rustix::fs::fstatvfs(&self.folder)
            .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 64 * KIB)
    }
}
