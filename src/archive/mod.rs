//! Unpacks an archive within stated limits, and never outside the folder that it is given.
//!
//! A format only lists its entries and reads their bytes. `plan` decides which of them may be
//! unpacked, and `write` makes the files, so every format is under the same rules.

mod compression;
mod fault;
mod name;
mod plan;
mod seven_zip;
mod tar;
#[cfg(test)]
pub mod tests;
mod write;
mod zip;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use compression::Compression;
use fault::Fault;
pub use fault::Refusal;
use jiff::Timestamp;
pub use name::{is_litter, is_supported, stem};
use plan::Plan;

use crate::model::units::{GIB, MIB};
use crate::model::{Error, Result};

/// What a decoder may ask for. The highest levels of xz and 7-Zip need 65 and 257 MiB.
const DECODER_MEMORY: u64 = 320 * MIB;
/// The start of 1981. Tools that have no time to write put 1970 or 1980.
const FIRST_REAL_SECOND: i64 = 347_155_200;

/// What some archives may unpack to, all together. Use one for an archive and those inside it.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The size of all files.
    pub bytes: u64,
    /// The number of files and folders.
    pub entries: usize,
    /// The number of parts in a path.
    pub depth: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: 16 * GIB, entries: 500_000, depth: 32 }
    }
}

/// What an archive held besides its files' bytes.
#[derive(Debug, Default)]
pub struct Unpacked {
    /// When each file was last changed, where the archive says so.
    pub times: Vec<(PathBuf, Timestamp)>,
    /// Whether the encoding of a name had to be guessed.
    pub has_guessed_names: bool,
}

/// Unpacks `archive` into `folder`, which must be new or empty, and takes what it holds off
/// `allowance`. One that is past the allowance is refused before anything is written. Its content
/// tells its format, and archives inside it stay packed.
///
/// A symbolic link that leads out is left broken. The outer error is a failure to write.
pub fn unpack(
    archive: &Path,
    folder: &Path,
    allowance: &mut Allowance,
) -> Result<Result<Unpacked, Refusal>> {
    match extract(archive, folder, allowance) {
        Ok(unpacked) => Ok(Ok(unpacked)),
        Err(Fault::Archive(cause)) => Ok(Err(Refusal { archive: archive.into(), cause })),
        Err(Fault::Disk(cause)) => Err(Error::cannot(
            format_args!("unpack {} into {}", archive.display(), folder.display()),
            cause,
        )),
    }
}

fn extract(archive: &Path, folder: &Path, allowance: &mut Allowance) -> Result<Unpacked, Fault> {
    let mut format = open(File::open(archive)?, allowance)?;
    let mut plan = Plan::new(*allowance);
    if let Err(fault) = format.list(&mut |entry| plan.admit(entry)) {
        // Otherwise many small archives could each be decoded up to the limit.
        allowance.bytes = allowance.bytes.saturating_sub(format.cost_of_listing());
        return Err(fault);
    }
    allowance.bytes = allowance.bytes.saturating_sub(plan.bytes.max(format.cost_of_listing()));
    allowance.entries -= plan.entries;
    write::entries(&mut *format, plan, folder)
}

fn open(mut file: File, allowance: &Allowance) -> Result<Box<dyn Format>, Fault> {
    let mut start = Vec::new();
    (&mut file).take(tar::BLOCK).read_to_end(&mut start)?;
    // A plain tar starts with a file's name, which may look like any mark.
    let is_plain_tar = tar::is_header(&start);
    let compression = Compression::of(&start).filter(|_| !is_plain_tar);
    if is_plain_tar || compression.is_some() {
        return Ok(Box::new(tar::Tar::new(file, compression, allowance)));
    }
    match start[..] {
        [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => {
            Ok(Box::new(seven_zip::SevenZip::new(file, allowance)))
        }
        // A zip is found by its end, so one that is stored in these would pass for the whole.
        [b'R', b'a', b'r', b'!', ..] => Err(Fault::unsupported("it is a RAR archive")),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => Err(Fault::unsupported("it is compressed with zstd")),
        _ => Ok(Box::new(zip::Zip::open(file)?)),
    }
}

/// Is given an entry's place in the list, and its bytes.
type Visitor<'a> = &'a mut dyn FnMut(usize, &mut dyn Read) -> Result<(), Fault>;

/// An open archive.
trait Format {
    /// Describes every entry, and stops at the first that `admit` refuses.
    fn list(&mut self, admit: &mut dyn FnMut(Entry) -> Result<(), Fault>) -> Result<(), Fault>;

    /// Visits, in any order, at least the entries that are wanted.
    fn read(&mut self, is_wanted: &dyn Fn(usize) -> bool, visit: Visitor) -> Result<(), Fault>;

    /// How many bytes had to be decoded or held to list the entries.
    fn cost_of_listing(&self) -> u64 {
        0
    }
}

/// An entry as its archive describes it.
struct Entry {
    name: Vec<u8>,
    kind: Kind,
    size: u64,
    time: Option<Timestamp>,
    /// Whether it takes the place of an earlier entry of its name, as when a tar is added to.
    replaces: bool,
    has_guessed_name: bool,
}

#[derive(Clone, PartialEq, Eq)]
enum Kind {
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

impl Kind {
    const ENCRYPTED: Self = Self::Unreadable(fault::NEEDS_PASSWORD);

    fn of_unix_mode(mode: u32) -> Self {
        match mode & 0o170_000 {
            0o120_000 => Self::SymbolicLink,
            _ if mode & 0o100 != 0 => Self::Executable,
            _ => Self::File,
        }
    }
}

fn real_time(second: i64) -> Option<Timestamp> {
    Timestamp::from_second(second).ok().filter(|_| second >= FIRST_REAL_SECOND)
}

/// Reads to the end, where decoders compare their checksums.
fn drain(mut reader: impl Read) -> io::Result<()> {
    io::copy(&mut reader, &mut io::sink()).map(drop)
}
