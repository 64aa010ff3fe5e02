//! The cache: folders that are named by a key, and appear whole or not at all.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use tempfile::TempDir;

use super::lock::{Attempt, Hold, Lock};
use super::{Key, file};
use crate::model::units::{GIB, parse_size};
use crate::model::{Error, Result};

/// The user may point juror at a folder that holds other things, so it keeps to this one inside.
const ENTRIES: &str = "builds-1";
const DRAFT_PREFIX: &str = "draft-";
/// Every juror shares it while it runs. Entries are removed only by one that holds it alone.
const LOCK_FILE: &str = "lock";
/// Is there if an entry was added since the size was last checked.
const GROWN_FILE: &str = "grown";
const SIZE_VARIABLE: &str = "JUROR_CACHE_SIZE";
const DEFAULT_SIZE: u64 = 2 * GIB;

pub struct Cache {
    entries: PathBuf,
    /// In bytes. The last juror to leave the cache brings it within this.
    pub bound: u64,
    lock: Option<Lock>,
    temporary: Option<TempDir>,
}

/// One entry, or what a killed juror left of one.
struct Stock {
    last_used: Option<SystemTime>,
    folder: PathBuf,
    size: u64,
}

impl Cache {
    /// The user's cache, or a temporary one if there is nowhere to keep it.
    pub fn open() -> Result<Self> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let root = set("JUROR_CACHE_DIR")
            .or_else(|| Some(set("XDG_CACHE_HOME")?.join("juror")))
            .or_else(|| Some(set("HOME")?.join(".cache/juror")));
        match root.and_then(|root| writable_entries(&root).ok()) {
            Some(entries) => {
                let size = set(SIZE_VARIABLE).map(|size| parse_size(&size.to_string_lossy()));
                let bound = size
                    .unwrap_or(Ok(DEFAULT_SIZE))
                    .map_err(|why| Error::Unusable(format!("{SIZE_VARIABLE}: {why}")))?;
                let lock = Lock::at(&entries.join(LOCK_FILE)).ok().inspect(Lock::share);
                Ok(Self { entries, bound, lock, temporary: None })
            }
            None => Self::temporary(),
        }
    }

    /// A cache that goes when this does.
    pub fn temporary() -> Result<Self> {
        let failed =
            |cause| Error::cannot("make a temporary folder; set TMPDIR to a writable one", cause);
        let root = tempfile::tempdir().map_err(failed)?;
        let entries = writable_entries(root.path()).map_err(failed)?;
        Ok(Self { entries, bound: u64::MAX, lock: None, temporary: Some(root) })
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
            let draft = TempDir::with_prefix_in(DRAFT_PREFIX, &self.entries)?;
            File::create(self.entries.join(GROWN_FILE))?;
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

    /// The number of entries, and their bytes on disk.
    pub fn measure(&self) -> (usize, u64) {
        let stock = self.stock();
        (stock.len(), stock.iter().map(|entry| entry.size).sum())
    }

    pub fn clear(self) -> Result<()> {
        if self.lock.as_ref().is_some_and(|lock| lock.try_take(Hold::Alone) == Attempt::Busy) {
            return Err(Error::Judge("another juror is using the cache; try again later".into()));
        }
        let emptied = self.stock().iter().try_for_each(|entry| self.remove(&entry.folder));
        emptied.map_err(|cause| Error::cannot(format!("clear {}", self.entries.display()), cause))
    }

    /// Removes drafts, and the entries that were used longest ago.
    fn trim(&self) -> io::Result<()> {
        let mut stock = self.stock();
        stock.sort_by_key(|entry| entry.last_used);
        let mut size: u64 = stock.iter().map(|entry| entry.size).sum();
        for entry in stock {
            if size > self.bound || entry.last_used.is_none() {
                self.remove(&entry.folder)?;
                size -= entry.size;
            }
        }
        fs::remove_file(self.entries.join(GROWN_FILE))
    }

    fn stock(&self) -> Vec<Stock> {
        let drafts = file::list(&self.entries, |name| name.starts_with(DRAFT_PREFIX));
        let whole = file::list(&self.entries, |name| Key::parse(name.as_bytes()).is_some());
        let stock = |folder: PathBuf, is_whole: bool| {
            let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
            let size =
                files.filter_map(|file| Some(file.path().metadata().ok()?.blocks() * 512)).sum();
            let last_used = folder.metadata().and_then(|folder| folder.modified()).ok();
            Stock { last_used: last_used.filter(|_| is_whole), folder, size }
        };
        let drafts = drafts.into_iter().map(|folder| stock(folder, false));
        drafts.chain(whole.into_iter().map(|folder| stock(folder, true))).collect()
    }

    /// A kill midway must not leave half an entry under its name.
    fn remove(&self, folder: &Path) -> io::Result<()> {
        let name = folder.file_name().unwrap_or_default().display();
        let doomed = self.entries.join(format!("{DRAFT_PREFIX}{name}"));
        fs::rename(folder, &doomed).and_then(|()| fs::remove_dir_all(doomed))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(lock) = &self.lock
            && self.entries.join(GROWN_FILE).exists()
            && lock.try_take(Hold::Alone) == Attempt::Taken
        {
            let _ = self.trim();
        }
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
