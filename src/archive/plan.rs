//! Decides, before anything is written, which entries to unpack and whether they are allowed.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::failure::Failure;
use super::reader::{EntryKind, Listed};
use super::{Allowance, is_litter};
use crate::os::OsStrExt;

/// The most bytes in one part of a path.
const LONGEST_NAME: usize = 255;
/// The most bytes in a whole path or a link's target.
pub const LONGEST_PATH: usize = 4096;

/// A folder, a file or a symbolic link that is to be made.
#[derive(Clone)]
pub struct Wanted {
    /// The place in the list of the entry that has its bytes.
    pub index: usize,
    pub kind: EntryKind,
    pub size: u64,
    pub time: Option<Timestamp>,
}

#[derive(Default)]
pub struct UnpackPlan {
    allowance: Allowance,
    pub wanted: BTreeMap<PathBuf, Wanted>,
    pub bytes: u64,
    pub entries: usize,
    pub has_guessed_names: bool,
    listed: usize,
    previous: PathBuf,
}

impl UnpackPlan {
    pub fn new(allowance: Allowance) -> Self {
        Self { allowance, ..Self::default() }
    }

    /// Takes the archive's next entry.
    pub fn admit(&mut self, entry: Listed) -> Result<(), Failure> {
        let Listed { kind, size, time, .. } = entry;
        let index = self.listed;
        self.listed += 1;
        self.has_guessed_names |= entry.has_guessed_name;
        // What is skipped counts too, since it may have to be decoded to get at what follows.
        self.charge(size, 0)?;
        let name = path(&entry.name)?;
        if name.as_os_str().is_empty() || name.iter().any(is_litter) {
            return Ok(());
        }
        let depth = self.allowance.depth;
        if name.iter().count() > depth {
            return Err(unreadable(&name, &format!("folders are nested more than {depth} deep")));
        }
        let wanted = match kind {
            EntryKind::Special => return Ok(()),
            EntryKind::Unreadable(cause) => return Err(unreadable(&name, cause)),
            EntryKind::HardLink(target) => {
                let original = path(&target).ok().and_then(|target| self.wanted.get(&target));
                let missing =
                    || Failure::of(&name, "it links to a file that is not in the archive");
                let original = original.cloned().ok_or_else(missing)?;
                self.charge(original.size, 0)?;
                original
            }
            _ if matches!(entry.name.last(), Some(b'/' | b'\\')) => {
                Wanted { index, kind: EntryKind::Folder, size, time }
            }
            kind => Wanted { index, kind, size, time },
        };
        // Folders that a path only implies are made too, so they count.
        let shared = name.iter().zip(&self.previous).take_while(|(a, b)| a == b).count();
        self.charge(0, (name.iter().count() - shared).max(1))?;
        self.previous.clone_from(&name);
        let is_folder = wanted.kind == EntryKind::Folder;
        match self.wanted.insert(name, wanted) {
            Some(earlier)
                if !(entry.replaces || is_folder && earlier.kind == EntryKind::Folder) =>
            {
                Err(Failure::of(&self.previous, "two entries have this name"))
            }
            _ => Ok(()),
        }
    }

    fn charge(&mut self, bytes: u64, entries: usize) -> Result<(), Failure> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += entries;
        match self.bytes > self.allowance.bytes || self.entries > self.allowance.entries {
            true => Err(Failure::too_large(&self.allowance)),
            false => Ok(()),
        }
    }
}

fn unreadable(name: &Path, cause: &str) -> Failure {
    Failure::of(name, format!("{cause}; unpack the archive yourself"))
}

/// Where an entry goes, below the folder.
fn path(name: &[u8]) -> Result<PathBuf, Failure> {
    if name.len() > LONGEST_PATH {
        return Err(Failure::unsupported(format!("a path is longer than {LONGEST_PATH} bytes")));
    }
    // Windows may put backslashes between folders. In GBK, that byte can be half of a letter.
    let is_text = str::from_utf8(name).is_ok();
    let parts = name.split(|&byte| byte == b'/' || (byte == b'\\' && is_text));
    let path: PathBuf = parts.filter(|part| !matches!(*part, b"" | b".")).map(shortened).collect();
    match path.iter().any(|part| part == "..") {
        true => Err(Failure::of(&path, "this path leads out of the archive")),
        false => Ok(path),
    }
}

/// Platforms put a student's name before a file's, which may then be too long for Linux.
fn shortened(name: &[u8]) -> PathBuf {
    if name.len() <= LONGEST_NAME {
        return OsStr::from_bytes(name).into();
    }
    let name = String::from_utf8_lossy(name);
    let half = (LONGEST_NAME - '…'.len_utf8()) / 2;
    let (end, start) = (name.floor_char_boundary(half), name.ceil_char_boundary(name.len() - half));
    format!("{}…{}", &name[..end], &name[start..]).into()
}
