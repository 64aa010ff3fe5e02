//! What every format of archive provides.

use std::io::{self, Read};

use jiff::Timestamp;

use super::failure::{Failure, NEEDS_PASSWORD};

/// The start of 1981. Tools that have no time to write put 1970 or 1980.
const FIRST_REAL_SECOND: i64 = 347_155_200;

/// A function that is given an entry's place in the list, and its bytes.
pub type Visitor<'a> = &'a mut dyn FnMut(usize, &mut dyn Read) -> Result<(), Failure>;

/// An open archive.
pub trait Reader {
    /// Describes every entry, and stops at the first that `admit` refuses.
    fn list(&mut self, admit: &mut dyn FnMut(Listed) -> Result<(), Failure>)
    -> Result<(), Failure>;

    /// Visits, in any order, at least the entries that are wanted.
    fn read(&mut self, is_wanted: &dyn Fn(usize) -> bool, visit: Visitor) -> Result<(), Failure>;

    /// How many bytes had to be decoded or held to list the entries.
    fn cost_of_listing(&self) -> u64 {
        0
    }
}

/// An entry as its archive describes it.
pub struct Listed {
    pub name: Vec<u8>,
    pub kind: EntryKind,
    pub size: u64,
    pub time: Option<Timestamp>,
    /// Whether it takes the place of an earlier entry of its name, as when a tar is added to.
    pub replaces: bool,
    pub has_guessed_name: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum EntryKind {
    Folder,
    File,
    Executable,
    /// Its bytes are its target.
    SymbolicLink,
    /// A second name for the earlier entry of this name.
    HardLink(Vec<u8>),
    /// A device, a pipe or a remark, none of which holds anybody's work.
    Special,
    /// It cannot be read, for this reason.
    Unreadable(&'static str),
}

impl EntryKind {
    pub const ENCRYPTED: Self = Self::Unreadable(NEEDS_PASSWORD);

    pub fn of_unix_mode(mode: u32) -> Self {
        match mode & 0o170_000 {
            0o120_000 => Self::SymbolicLink,
            _ if mode & 0o100 != 0 => Self::Executable,
            _ => Self::File,
        }
    }
}

pub fn real_time(second: i64) -> Option<Timestamp> {
    Timestamp::from_second(second).ok().filter(|_| second >= FIRST_REAL_SECOND)
}

/// Reads to the end, where decoders compare their checksums.
pub fn drain(mut reader: impl Read) -> io::Result<()> {
    io::copy(&mut reader, &mut io::sink()).map(drop)
}
