//! Files that appear whole or not at all.

use std::fs::{self};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::os;

const DRAFT_PREFIX: &str = ".juror-draft-";

/// Writes a file, and its folder if need be.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    draft(path, fill)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Like [`replace`], but of several writers the first wins.
pub fn create(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    match draft(path, fill)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

fn draft(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .permissions(os::permissions(0o666))
        .tempfile_in(folder)?;
    let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
    fill(&mut out)?;
    // NFS reports a full disk only here.
    out.into_inner()?.sync_data()?;
    Ok(draft)
}

/// Removes what a killed writer left in `folder`. No other writer may be at work there.
pub fn remove_drafts(folder: &Path) {
    for path in list(folder, |name| name.starts_with(DRAFT_PREFIX)) {
        let _ = fs::remove_file(path);
    }
}

/// The entries with wanted names, in order; none if there is no such folder.
pub fn list(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted));
    let mut paths: Vec<_> = wanted.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
