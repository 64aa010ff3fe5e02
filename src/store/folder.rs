//! What `grade` keeps in its output folder. `docs/internals/stored-results.md` has the format.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::journal::{self, Journal, Machine};
use super::lock::{Hold, Lock};
use super::{Key, file};
use crate::model::text::visible;
use crate::model::{Error, GradedClass, Result};

/// The folder is not hidden, since CI services leave hidden files out of artifacts.
const FOLDER: &str = "stored";
const VERSION: &str = "2";
/// What this version stored is read as it stands: the types say how its fields are taken.
const OLD_VERSION: &str = "1";
const VERSION_FILE: &str = "format";
const CLASS_FILE: &str = "class.json";
const FLAGS_FILE: &str = "flags.json";
const RESULTS: &str = "results";
const TIME_LIMITS: &str = "time-limits";
pub(super) const SHARDS: &str = "shards";
const LOCK_PAUSE: Duration = Duration::from_millis(100);

/// This is called again and again while another process holds a lock. An error ends the wait.
pub type Waiting<'a> = &'a mut dyn FnMut() -> Result<()>;

/// The flags that decided marks, by their long names, with their values as they were typed.
pub type Flags = BTreeMap<String, String>;

pub struct Store {
    pub(super) root: PathBuf,
    locks: Vec<Lock>,
}

impl Store {
    /// The store in `out`, which is made if need be.
    pub fn create(out: &Path) -> Result<Self> {
        if Self::is_in(out) {
            return Self::open(out);
        }
        let path = out.join(FOLDER).join(VERSION_FILE);
        match file::create(&path, |file| writeln!(file, "{VERSION}")) {
            // Another juror that was quicker may have cleared this one's draft away.
            Err(cause) if !Self::is_in(out) => {
                Err(Error::cannot(format!("write to {}", out.display()), cause))
            }
            _ => Self::open(out),
        }
    }

    /// Where the store of the output folder `out` lies.
    pub fn folder_in(out: &Path) -> PathBuf {
        out.join(FOLDER)
    }

    pub fn is_in(out: &Path) -> bool {
        out.join(FOLDER).join(VERSION_FILE).exists()
    }

    /// Whether this is a store's own folder.
    pub fn is_at(path: &Path) -> bool {
        path.ends_with(FOLDER) && path.parent().is_some_and(Self::is_in)
    }

    pub fn open(out: &Path) -> Result<Self> {
        let root = out.join(FOLDER);
        let path = root.join(VERSION_FILE);
        let refused = |what: &str| Error::unusable(format!("{} {what}", out.display()));
        match fs::read_to_string(&path) {
            Ok(version) if [VERSION, OLD_VERSION].contains(&version.trim()) => {
                Ok(Self { root, locks: Vec::new() })
            }
            Ok(version) => {
                let other = visible(version.trim());
                let message = format!(
                    "holds results in format {other}, and this juror reads formats {OLD_VERSION} and {VERSION}"
                );
                Err(refused(&message).help("update juror, or grade into another folder"))
            }
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => {
                Err(refused("holds no stored results")
                    .help("name a folder that was `--out` for `juror grade`"))
            }
            Err(cause) => Err(Error::unreadable(&path, cause)),
        }
    }

    /// The output folder.
    pub fn out(&self) -> &Path {
        self.root.parent().unwrap_or(&self.root)
    }

    /// Waits until no other juror uses the folder, and clears away what a killed one left.
    pub fn hold_alone(&mut self, waiting: Waiting) -> Result<()> {
        self.locks.clear();
        if self.take("all", Hold::Alone, waiting)? {
            file::remove_drafts(self.out());
            for part in ["", RESULTS, TIME_LIMITS, SHARDS] {
                file::remove_drafts(&self.root.join(part));
            }
        }
        Ok(())
    }

    /// Waits until `part` is free and nobody holds the folder alone.
    pub fn hold_part(&mut self, part: &str, waiting: Waiting) -> Result<()> {
        self.locks.clear();
        self.take(part, Hold::Alone, waiting)?;
        self.take("all", Hold::Shared, waiting).map(drop)
    }

    /// Returns whether the lock is held, which it is not on a file system without locks.
    fn take(&mut self, name: &str, hold: Hold, waiting: Waiting) -> Result<bool> {
        let folder = self.root.join("locks");
        let lock = fs::create_dir_all(&folder).and_then(|()| Lock::at(&folder.join(name)));
        let lock = lock.map_err(|cause| self.unwritable(cause))?;
        loop {
            match lock.try_take(hold) {
                Err(TryLockError::WouldBlock) => waiting().map(|()| thread::sleep(LOCK_PAUSE))?,
                attempt => {
                    self.locks.push(lock);
                    return Ok(attempt.is_ok());
                }
            }
        }
    }

    pub fn journal(&self, here: Machine) -> Journal {
        Journal::new(self.root.join(RESULTS), here)
    }

    /// Removes the results of tests, and the time limits that followed from them.
    pub fn forget_results(&self) -> Result<()> {
        self.remove(self.result_files())
    }

    /// Copies the results of tests from `other`, so that a regrade here can use them.
    pub fn adopt_results(&self, other: &Self) -> Result<()> {
        let size = |path: &Path| path.metadata().ok().map(|file| file.len());
        for from in other.result_files() {
            let to = self.root.join(from.strip_prefix(&other.root).unwrap_or(&from));
            if size(&to) < size(&from) {
                let mut content = File::open(&from).map_err(|e| Error::unreadable(&from, e))?;
                file::replace(&to, |out| io::copy(&mut content, out).map(drop))
                    .map_err(|cause| self.unwritable(cause))?;
            }
        }
        Ok(())
    }

    fn result_files(&self) -> Vec<PathBuf> {
        let limits = file::list(&self.root.join(TIME_LIMITS), |name| name.ends_with(".json"));
        [journal::files_in(&self.root.join(RESULTS)), limits].concat()
    }

    /// The limit that was first proposed under `key`, so that all who share the folder agree.
    pub fn agree_on_time_limit(&self, key: Key, proposed: Duration) -> Result<Duration> {
        let path = self.root.join(TIME_LIMITS).join(format!("{key}.json"));
        if !path.exists() {
            file::create(&path, |out| writeln!(out, "{}", proposed.as_nanos()))
                .map_err(|cause| self.unwritable(cause))?;
        }
        Ok(read_json(&path)?.map_or(proposed, Duration::from_nanos))
    }

    /// What the last finished run found.
    pub fn class(&self) -> Result<Option<GradedClass>> {
        let path = self.root.join(CLASS_FILE);
        match read_json::<GradedClass>(&path)? {
            Some(class) if !class.is_consistent() => Err(damaged(&path, "its parts do not fit")),
            class => Ok(class),
        }
    }

    /// The flags of the last finished run.
    pub fn flags(&self) -> Result<Flags> {
        Ok(read_json(&self.root.join(FLAGS_FILE))?.unwrap_or_default())
    }

    pub fn save_class(&self, class: &GradedClass, flags: &Flags) -> Result<()> {
        self.upgrade()?;
        self.write_json(&self.root.join(FLAGS_FILE), flags)?;
        self.write_json(&self.root.join(CLASS_FILE), class)
    }

    /// Call it before a class is written, which a juror that knows only the old format would misread.
    pub(super) fn upgrade(&self) -> Result<()> {
        let path = self.root.join(VERSION_FILE);
        if fs::read_to_string(&path).is_ok_and(|version| version.trim() == VERSION) {
            return Ok(());
        }
        file::replace(&path, |file| writeln!(file, "{VERSION}")).map_err(|it| self.unwritable(it))
    }

    pub(super) fn write_json(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        // The second buffer spares a dynamic call for each token.
        file::replace(path, |out| {
            let mut out = io::BufWriter::new(out);
            serde_json::to_writer(&mut out, value)?;
            writeln!(out.into_inner().map_err(io::IntoInnerError::into_error)?)
        })
        .map_err(|cause| self.unwritable(cause))
    }

    pub(super) fn remove(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        paths.into_iter().try_for_each(|path| match fs::remove_file(path) {
            Err(cause) if cause.kind() != NotFound => Err(self.unwritable(cause)),
            _ => Ok(()),
        })
    }

    pub(super) fn unwritable(&self, cause: io::Error) -> Error {
        Error::cannot(format!("write to {}", self.root.display()), cause)
    }
}

/// Returns `None` if there is no such file.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match File::open(path) {
        Ok(file) => serde_json::from_reader(BufReader::with_capacity(1 << 16, file))
            .map(Some)
            .map_err(|cause| damaged(path, cause)),
        Err(cause) if cause.kind() == NotFound => Ok(None),
        Err(cause) => Err(Error::unreadable(path, cause)),
    }
}

pub(super) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    let message = format!("{} is damaged ({cause})", path.display());
    Error::unusable(message).help("remove it and run `juror grade` again")
}
