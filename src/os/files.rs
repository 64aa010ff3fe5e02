//! Files' modes, owners and identities.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// A value that changes whenever a file is written or replaced.
pub type Stamp = (u64, u64, i64, i64, i64);

pub fn stamp(file: &Metadata) -> Stamp {
    (file.ino(), file.size(), file.mtime(), file.ctime(), file.ctime_nsec())
}

/// A value that is the same for all of a file's names, and for no other file.
pub fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

pub fn has_one_name(file: &Metadata) -> bool {
    file.nlink() == 1
}

pub fn size_on_disk(file: &Metadata) -> u64 {
    file.blocks() * 512
}

pub fn owner(file: &Metadata) -> u32 {
    file.uid()
}

pub fn mode(file: &Metadata) -> u32 {
    file.mode()
}

pub fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, permissions(mode))
}

/// Has reads and writes of a pipe fail where they would wait.
pub fn stop_blocking(pipe: &File) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// Fails if the name is taken.
pub fn create_file(path: &Path, mode: u32) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(mode).open(path)
}

/// Makes the folder and those above it, closed to other users.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
