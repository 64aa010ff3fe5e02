//! Unpacks an archive within stated limits, and never outside the folder that it is given.
//!
//! A format only lists its entries and reads their bytes. `plan` decides which of them may be
//! unpacked, and `write` makes the files, so every format is under the same rules.

mod compression;
mod failure;
mod limits;
mod name;
mod plan;
mod reader;
mod seven_zip;
mod tar;
#[cfg(test)]
pub mod tests;
mod write;
mod zip;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use compression::Compression;
use failure::Failure;
pub use failure::Refusal;
pub use limits::Allowance;
pub use name::{is_litter, is_supported, stem};
use plan::UnpackPlan;
use reader::Reader;
use write::Unpacked;

use crate::model::{Error, Result};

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
        Err(Failure::Archive(cause)) => Ok(Err(Refusal { archive: archive.into(), cause })),
        Err(Failure::Disk(cause)) => Err(Error::cannot(
            format_args!("unpack {} into {}", archive.display(), folder.display()),
            cause,
        )),
    }
}

fn extract(archive: &Path, folder: &Path, allowance: &mut Allowance) -> Result<Unpacked, Failure> {
    let mut format = open(File::open(archive)?, allowance)?;
    let mut plan = UnpackPlan::new(*allowance);
    if let Err(fault) = format.list(&mut |entry| plan.admit(entry)) {
        // Otherwise many small archives could each be decoded up to the limit.
        allowance.bytes = allowance.bytes.saturating_sub(format.cost_of_listing());
        return Err(fault);
    }
    allowance.bytes = allowance.bytes.saturating_sub(plan.bytes.max(format.cost_of_listing()));
    allowance.entries -= plan.entries;
    write::entries(&mut *format, plan, folder)
}

fn open(mut file: File, allowance: &Allowance) -> Result<Box<dyn Reader>, Failure> {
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
        [b'R', b'a', b'r', b'!', ..] => Err(Failure::unsupported("it is a RAR archive")),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => Err(Failure::unsupported("it is compressed with zstd")),
        _ => Ok(Box::new(zip::Zip::open(file)?)),
    }
}
