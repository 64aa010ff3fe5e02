//! The cache: folders that are named by a key, and appear whole or not at all.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use tempfile::TempDir;

use super::Key;
use crate::model::{Error, Result};

/// The user may point juror at a folder that holds other things, so it keeps to this one inside.
const ENTRIES: &str = "builds-1";

pub struct Cache {
    entries: PathBuf,
    temporary: Option<TempDir>,
}

impl Cache {
    /// The user's cache, or a temporary one if there is nowhere to keep it.
    pub fn open() -> Result<Self> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let root = set("JUROR_CACHE_DIR")
            .or_else(|| Some(set("XDG_CACHE_HOME")?.join("juror")))
            .or_else(|| Some(set("HOME")?.join(".cache/juror")));
        match root.and_then(|root| writable_entries(&root).ok()) {
            Some(entries) => Ok(Self { entries, temporary: None }),
            None => Self::temporary(),
        }
    }

    /// A cache that goes when this does.
    pub fn temporary() -> Result<Self> {
        let failed =
            |cause| Error::cannot("make a temporary folder; set TMPDIR to a writable one", cause);
        let root = tempfile::tempdir().map_err(failed)?;
        Ok(Self { entries: writable_entries(root.path()).map_err(failed)?, temporary: Some(root) })
    }

    pub fn path(&self) -> &Path {
        &self.entries
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// The entry's folder, if there is one. It then counts as used.
    pub fn get(&self, key: Key) -> Option<PathBuf> {
        let folder = self.entries.join(key.to_string());
        let _ = File::open(&folder).ok()?.set_modified(SystemTime::now());
        Some(folder)
    }

    /// Makes an entry from what `fill` writes into an empty folder.
    pub fn put(&self, key: Key, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<PathBuf> {
        let folder = self.entries.join(key.to_string());
        let make = || {
            let draft = TempDir::with_prefix_in("draft-", &self.entries)?;
            fill(draft.path())?;
            publish(draft.path())?;
            // Another juror may have made the same entry meanwhile.
            fs::rename(draft.path(), &folder)
                .or_else(|e| if folder.is_dir() { Ok(()) } else { Err(e) })
        };
        make().map_err(|cause| {
            Error::cannot(format!("write to the cache in {}", self.entries.display()), cause)
        })?;
        Ok(folder)
    }
}

fn writable_entries(root: &Path) -> io::Result<PathBuf> {
    let entries = root.join(ENTRIES);
    // It holds students' code.
    DirBuilder::new().recursive(true).mode(0o700).create(&entries)?;
    tempfile::tempfile_in(&entries)?;
    entries.canonicalize()
}

/// Lets a program that runs as another user read the files, and keeps a power cut from leaving
/// them empty.
fn publish(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        let file = File::open(entry?.path())?;
        file.set_permissions(Permissions::from_mode(0o755))?;
        if file.metadata()?.is_file() {
            file.sync_data()?;
        }
    }
    Ok(())
}
