//! The cache: folders that are named by a key, appear whole or not at all, and are checked before
//! they are used.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{env, io};

use tempfile::TempDir;

use super::journal::{Journal, Machine};
use super::lock::{Hold, Lock, locked};
use super::{Key, TemporaryFolder, file};
use crate::model::units::{GIB, parse_size};
use crate::model::{Error, Result};
use crate::os;

/// The user may point juror at a folder that holds other things, so it keeps to this one inside.
const ENTRIES: &str = "builds-1";
const DRAFT_PREFIX: &str = "draft-";
/// Every juror shares it while it runs. Entries are removed only by one that holds it alone.
const LOCK_FILE: &str = "lock";
/// Whoever replaces a damaged entry holds this, so that nobody replaces the sound one in lock.
const REPAIR_LOCK_FILE: &str = "repair-lock";
/// Each entry holds this hash of all else that is in it.
const CHECKSUM_FILE: &str = ".juror-checksum";
/// This exists if an entry was added since the size was last checked.
const GROWN_FILE: &str = "grown";
const SIZE_VARIABLE: &str = "JUROR_CACHE_SIZE";
const DEFAULT_SIZE: u64 = 2 * GIB;

pub struct Cache {
    entries: PathBuf,
    /// The last juror to leave the cache brings it within this many bytes.
    pub bound: u64,
    lock: Option<Lock>,
    temporary: Option<TemporaryFolder>,
    /// Entries that were found intact. A large one, such as a precompiled header, is hashed once.
    checked: Mutex<HashSet<Key>>,
}

/// One entry, or what a killed juror left of one.
struct CacheEntry {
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
        let Some(entries) = root.and_then(|root| writable_entries(&root).ok()) else {
            return Self::temporary();
        };
        let size = set(SIZE_VARIABLE).map(|size| parse_size(&size.to_string_lossy()));
        let bound = size.unwrap_or(Ok(DEFAULT_SIZE));
        let bound = bound.map_err(|why| Error::unusable(format!("{SIZE_VARIABLE}: {why}")))?;
        let lock = Lock::at(&entries.join(LOCK_FILE)).ok().inspect(Lock::share);
        Ok(Self { entries, bound, lock, temporary: None, checked: Mutex::default() })
    }

    /// A cache that goes when this does.
    pub fn temporary() -> Result<Self> {
        let root = TemporaryFolder::new()?;
        let entries = writable_entries(root.path())
            .map_err(|cause| Error::cannot("make a temporary cache", cause))?;
        Ok(Self {
            entries,
            bound: u64::MAX,
            lock: None,
            temporary: Some(root),
            checked: Mutex::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.entries
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// The entry's folder, if it is there and intact. It then counts as used.
    pub fn get(&self, key: Key) -> Option<PathBuf> {
        let folder = self.entries.join(key.to_string());
        let is_checked = locked(&self.checked).contains(&key);
        if !is_checked && !Self::is_intact(&folder) {
            return None;
        }
        locked(&self.checked).insert(key);
        let _ = File::open(&folder).ok()?.set_modified(SystemTime::now());
        Some(folder)
    }

    /// Makes an entry from what `fill` writes into an empty folder. It must never change later.
    pub fn put(&self, key: Key, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<PathBuf> {
        let folder = self.entries.join(key.to_string());
        let make = || {
            let draft = TempDir::with_prefix_in(DRAFT_PREFIX, &self.entries)?;
            File::create(self.entries.join(GROWN_FILE))?;
            fill(draft.path())?;
            publish(draft.path())?;
            fs::write(draft.path().join(CHECKSUM_FILE), checksum(draft.path(), &folder)?)?;
            fs::rename(draft.path(), &folder).or_else(|_| self.repair(&folder, draft.path()))
        };
        make().map_err(|cause| {
            Error::cannot(format!("write to the cache in {}", self.entries.display()), cause)
        })?;
        Ok(folder)
    }

    /// The results that are kept under `key`. Unlike an entry they grow, and each has its own check.
    pub fn journal(&self, key: Key) -> Result<Journal> {
        let folder = self.entries.join(key.to_string());
        let _ = File::create(self.entries.join(GROWN_FILE));
        let _ = File::open(&folder).and_then(|it| it.set_modified(SystemTime::now()));
        Journal::new(folder, Machine::default()).load()
    }

    /// Whether an entry's folder holds exactly what was put there.
    pub fn is_intact(folder: &Path) -> bool {
        let stated = fs::read_to_string(folder.join(CHECKSUM_FILE));
        stated.is_ok_and(|stated| checksum(folder, folder).is_ok_and(|found| found == stated))
    }

    /// Puts `draft` in the place of a damaged entry. An intact one stays, since another juror has
    /// made it meanwhile and may be running it.
    fn repair(&self, folder: &Path, draft: &Path) -> io::Result<()> {
        let lock = File::create(self.entries.join(REPAIR_LOCK_FILE))?;
        // Some clusters' file systems have no locks.
        let _ = lock.lock();
        if Self::is_intact(folder) {
            return Ok(());
        }
        let discarded = TempDir::with_prefix_in(DRAFT_PREFIX, &self.entries)?;
        fs::rename(folder, discarded.path().join("damaged"))?;
        // Another juror may take the name while it is free.
        fs::rename(draft, folder).or_else(|e| if Self::is_intact(folder) { Ok(()) } else { Err(e) })
    }

    /// The number of entries, and their bytes on disk.
    pub fn measure(&self) -> (usize, u64) {
        let entries = self.list();
        (entries.len(), entries.iter().map(|entry| entry.size).sum())
    }

    pub fn clear(self) -> Result<()> {
        if let Some(Err(TryLockError::WouldBlock)) =
            self.lock.as_ref().map(|it| it.try_take(Hold::Alone))
        {
            return Err(Error::judge("another juror is using the cache").help("try again later"));
        }
        let emptied = self.list().iter().try_for_each(|entry| self.remove(&entry.folder));
        emptied.map_err(|cause| Error::cannot(format!("clear {}", self.entries.display()), cause))
    }

    /// Removes drafts, and the entries that were used longest ago.
    fn trim(&self) -> io::Result<()> {
        let mut entries = self.list();
        entries.sort_by_key(|entry| entry.last_used);
        let mut size: u64 = entries.iter().map(|entry| entry.size).sum();
        for entry in entries {
            if size > self.bound || entry.last_used.is_none() {
                self.remove(&entry.folder)?;
                size -= entry.size;
            }
        }
        fs::remove_file(self.entries.join(GROWN_FILE))
    }

    fn list(&self) -> Vec<CacheEntry> {
        let is_draft = |name: &str| name.starts_with(DRAFT_PREFIX);
        let names = |name: &str| is_draft(name) || Key::parse(name.as_bytes()).is_some();
        let describe = |folder: PathBuf| {
            let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
            let files = files.filter_map(|file| file.path().metadata().ok());
            let size = files.map(|file| os::size_on_disk(&file)).sum();
            let is_whole = !is_draft(&folder.file_name().unwrap_or_default().to_string_lossy());
            let last_used = folder.metadata().and_then(|folder| folder.modified()).ok();
            CacheEntry { last_used: last_used.filter(|_| is_whole), folder, size }
        };
        file::list(&self.entries, names).into_iter().map(describe).collect()
    }

    /// A kill midway must not leave half an entry under its name.
    fn remove(&self, folder: &Path) -> io::Result<()> {
        let name = folder.file_name().unwrap_or_default().display();
        let renamed = self.entries.join(format!("{DRAFT_PREFIX}{name}"));
        fs::rename(folder, &renamed).and_then(|()| fs::remove_dir_all(renamed))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(lock) = &self.lock
            && self.entries.join(GROWN_FILE).exists()
            && lock.try_take(Hold::Alone).is_ok()
        {
            let _ = self.trim();
        }
    }
}

fn writable_entries(root: &Path) -> io::Result<PathBuf> {
    let entries = root.join(ENTRIES);
    // It holds students' code.
    os::create_private_folder(&entries)?;
    tempfile::tempfile_in(&entries)?;
    entries.canonicalize()
}

/// Lets a program that runs as another user read the files. They are not synced, since the checksum
/// shows what a power cut has lost.
fn publish(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        os::set_mode(entry?.path(), 0o755)?;
    }
    Ok(())
}

/// A hash of the names, modes and contents in `folder`, as the entry whose place is `entry`.
fn checksum(folder: &Path, entry: &Path) -> io::Result<String> {
    let mut parts = Vec::new();
    for part in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = part?.into_path();
        let name = path.strip_prefix(folder).unwrap_or(&path).as_os_str().to_owned();
        if name == CHECKSUM_FILE {
            continue;
        }
        let (metadata, mut content) = (path.symlink_metadata()?, blake3::Hasher::new());
        if metadata.is_file() {
            content.update_reader(File::open(&path)?)?;
        }
        parts.push((name, os::mode(&metadata), Key::from(content.finalize())));
    }
    Ok(Key::of(&(entry.file_name(), parts)).to_string())
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    /// The cache in `root` as a new juror finds it.
    fn cache_in(root: &Path) -> Cache {
        let entries = writable_entries(root).unwrap();
        Cache { entries, bound: u64::MAX, lock: None, temporary: None, checked: Mutex::default() }
    }

    fn fill(folder: &Path) -> io::Result<()> {
        fs::create_dir(folder.join("inner"))?;
        fs::write(folder.join("inner/file"), "content")
    }

    #[test]
    fn an_entry_with_any_damage_is_absent_until_it_is_put_again() {
        let damages: [fn(&Path) -> io::Result<()>; 10] = [
            |entry| fs::write(entry.join("inner/file"), "con"),
            |entry| fs::write(entry.join("inner/file"), "context"),
            |entry| fs::remove_file(entry.join("inner/file")),
            |entry| fs::rename(entry.join("inner/file"), entry.join("inner/other")),
            |entry| fs::set_permissions(entry.join("inner/file"), os::permissions(0o644)),
            |entry| fs::write(entry.join(".added"), ""),
            |entry| fs::create_dir(entry.join("added")),
            |entry| fs::write(entry.join(CHECKSUM_FILE), ""),
            |entry| fs::remove_dir_all(entry).and_then(|()| fs::create_dir(entry)),
            |entry| fs::remove_dir_all(entry).and_then(|()| fs::write(entry, "")),
        ];
        let (root, key) = (tempfile::tempdir().unwrap(), Key::of(&1));
        let entry = cache_in(root.path()).put(key, fill).unwrap();
        for (number, damage) in damages.iter().enumerate() {
            damage(&entry).unwrap();
            let cache = cache_in(root.path());
            assert_eq!(cache.get(key), None, "damage {number}");
            cache.put(key, fill).unwrap();
            assert_eq!((cache.get(key), cache.measure().0), (Some(entry.clone()), 1));
        }
        let other = Key::of(&2);
        fs::rename(&entry, entry.with_file_name(other.to_string())).unwrap();
        assert_eq!(cache_in(root.path()).get(other), None);
    }

    #[test]
    fn of_several_that_mend_one_entry_at_once_all_use_the_same_folder() {
        let (root, key) = (tempfile::tempdir().unwrap(), Key::of(&1));
        let entry = cache_in(root.path()).put(key, fill).unwrap();
        let start = Barrier::new(4);
        for _ in 0..20 {
            fs::write(entry.join("inner/file"), "").unwrap();
            let mend = || {
                let filled = |draft: &Path| fill(draft).map(|()| _ = start.wait());
                File::open(cache_in(root.path()).put(key, filled).unwrap()).unwrap()
            };
            let used = std::thread::scope(|scope| {
                [(); 4].map(|()| scope.spawn(mend)).map(|thread| thread.join().unwrap())
            });
            let kept = os::identity(&entry.metadata().unwrap());
            assert_eq!(used.map(|folder| os::identity(&folder.metadata().unwrap())), [kept; 4]);
            assert!(Cache::is_intact(&entry));
        }
    }
}
