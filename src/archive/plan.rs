//! Decides, before anything is written, which entries to unpack and whether they are allowed.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{Allowance, Entry, Fault, Kind, is_litter};
use crate::os::OsStrExt;

/// In bytes, for one part of a path.
const LONGEST_NAME: usize = 255;
/// In bytes, for a whole path or a link's target.
pub const LONGEST_PATH: usize = 4096;

/// A folder, a file or a symbolic link that is to be made.
#[derive(Clone)]
pub struct Wanted {
    /// The place in the list of the entry that has its bytes.
    pub index: usize,
    pub kind: Kind,
    pub size: u64,
    pub time: Option<Timestamp>,
}

pub struct Plan {
    allowance: Allowance,
    pub wanted: BTreeMap<PathBuf, Wanted>,
    pub bytes: u64,
    pub entries: usize,
    pub has_guessed_names: bool,
    listed: usize,
    previous: PathBuf,
}

impl Plan {
    pub fn new(allowance: Allowance) -> Self {
        let (wanted, bytes, entries, has_guessed_names, listed, previous) = Default::default();
        Self { allowance, wanted, bytes, entries, has_guessed_names, listed, previous }
    }

    /// Takes the archive's next entry.
    pub fn admit(&mut self, entry: Entry) -> Result<(), Fault> {
        let Entry { kind, size, time, .. } = entry;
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
            Kind::Special => return Ok(()),
            Kind::Unreadable(cause) => return Err(unreadable(&name, cause)),
            Kind::HardLink(target) => {
                let original = path(&target).ok().and_then(|target| self.wanted.get(&target));
                let missing = || Fault::of(&name, "it links to a file that is not in the archive");
                let original = original.cloned().ok_or_else(missing)?;
                self.charge(original.size, 0)?;
                original
            }
            _ if matches!(entry.name.last(), Some(b'/' | b'\\')) => {
                Wanted { index, kind: Kind::Folder, size, time }
            }
            kind => Wanted { index, kind, size, time },
        };
        // Folders that a path only implies are made too, so they count.
        let shared = name.iter().zip(&self.previous).take_while(|(a, b)| a == b).count();
        self.charge(0, (name.iter().count() - shared).max(1))?;
        self.previous.clone_from(&name);
        let is_folder = wanted.kind == Kind::Folder;
        match self.wanted.insert(name, wanted) {
            Some(earlier) if !(entry.replaces || is_folder && earlier.kind == Kind::Folder) => {
                Err(Fault::of(&self.previous, "two entries have this name"))
            }
            _ => Ok(()),
        }
    }

    fn charge(&mut self, bytes: u64, entries: usize) -> Result<(), Fault> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += entries;
        match self.bytes > self.allowance.bytes || self.entries > self.allowance.entries {
            true => Err(Fault::too_large(&self.allowance)),
            false => Ok(()),
        }
    }
}

fn unreadable(name: &Path, cause: &str) -> Fault {
    Fault::of(name, format!("{cause}; unpack the archive yourself"))
}

/// Where an entry goes, below the folder.
fn path(name: &[u8]) -> Result<PathBuf, Fault> {
    if name.len() > LONGEST_PATH {
        return Err(Fault::unsupported(format!("a path is longer than {LONGEST_PATH} bytes")));
    }
    // Windows may put backslashes between folders. In GBK, that byte can be half of a letter.
    let is_text = str::from_utf8(name).is_ok();
    let parts = name.split(|&byte| byte == b'/' || (byte == b'\\' && is_text));
    let path: PathBuf = parts.filter(|part| !matches!(*part, b"" | b".")).map(shortened).collect();
    match path.iter().any(|part| part == "..") {
        true => Err(Fault::of(&path, "this path leads out of the archive")),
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
