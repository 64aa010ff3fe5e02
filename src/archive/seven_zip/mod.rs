//! Reads a 7z archive.

mod header;

use std::fs::File;
use std::io::{self, BufReader};

use header::Header;
use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, Error, Password};

use super::failure::{Failure, NEEDS_PASSWORD};
use super::limits::{Allowance, DECODER_MEMORY};
use super::reader::{EntryKind, Listed, Reader, Visitor, real_time};
use crate::model::units::MIB;

/// The library may set aside a whole entry for each byte of the header. That memory is taken off the
/// allowance, or a few compressed kilobytes could fill the machine's.
const COST_OF_A_HEADER_BYTE: u64 = size_of::<ArchiveEntry>() as u64;
const LONGEST_HEADER: u64 = 32 * MIB;
/// A header this short is read whatever the allowance.
const SHORT_HEADER: u64 = 4096;
const MEMORY_KIB: usize = (DECODER_MEMORY >> 10) as usize;
/// Set where the upper half of the attributes is a Unix mode.
const HAS_UNIX_MODE: u32 = 0x8000;
/// Times are in tenths of a microsecond since 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;

pub struct SevenZip {
    file: BufReader<File>,
    allowance: Allowance,
    /// It is empty until the entries are listed.
    archive: Archive,
    header_cost: u64,
}

impl SevenZip {
    pub fn new(file: File, allowance: &Allowance) -> Self {
        let (file, archive) = (BufReader::new(file), Archive::default());
        Self { file, allowance: *allowance, archive, header_cost: 0 }
    }

    fn read_header(&mut self) -> Result<Archive, Failure> {
        let Header::Length(length) = header::measure(&mut self.file)? else {
            return Err(Failure::unsupported(NEEDS_PASSWORD));
        };
        let most = self.allowance.bytes / COST_OF_A_HEADER_BYTE;
        if length > most.clamp(SHORT_HEADER, LONGEST_HEADER) {
            return Err(Failure::too_large(&self.allowance));
        }
        self.header_cost = length * COST_OF_A_HEADER_BYTE;
        Ok(Archive::read_with_memory_limit(&mut self.file, &Password::empty(), MEMORY_KIB)?)
    }
}

impl Reader for SevenZip {
    fn list(
        &mut self,
        admit: &mut dyn FnMut(Listed) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.archive = self.read_header()?;
        self.archive.files.iter().enumerate().try_for_each(|(index, entry)| {
            let seconds = (u64::from(entry.last_modified_date) / TICKS_PER_SECOND) as i64;
            let is_encrypted = self.archive.is_file_encrypted(index);
            admit(Listed {
                name: entry.name.clone().into(),
                kind: if is_encrypted { EntryKind::ENCRYPTED } else { kind(entry) },
                size: entry.size,
                time: real_time(seconds - SECONDS_BEFORE_1970),
                replaces: false,
                has_guessed_name: false,
            })
        })
    }

    fn read(&mut self, is_wanted: &dyn Fn(usize) -> bool, visit: Visitor) -> Result<(), Failure> {
        let Self { file, archive, .. } = self;
        let password = Password::empty();
        for block in 0..archive.blocks.len() {
            let decoder =
                BlockDecoder::new_with_memory_limit(1, MEMORY_KIB, block, archive, &password, file);
            let mut indices = archive.stream_map.block_first_file_index[block]..;
            let mut outcome = Ok(());
            let decoded = decoder.for_each_entries(&mut |entry, bytes| {
                if let Some(index) = indices.next().filter(|_| entry.has_stream) {
                    outcome = visit(index, bytes);
                }
                Ok(outcome.is_ok())
            });
            outcome?;
            decoded?;
        }
        let mut empty = (0..archive.files.len()).filter(|&index| !archive.files[index].has_stream);
        empty.try_for_each(
            |index| if is_wanted(index) { visit(index, &mut io::empty()) } else { Ok(()) },
        )
    }

    fn cost_of_listing(&self) -> u64 {
        self.header_cost
    }
}

fn kind(entry: &ArchiveEntry) -> EntryKind {
    match entry.windows_attributes {
        _ if entry.is_anti_item => EntryKind::Special,
        _ if entry.is_directory => EntryKind::Folder,
        attributes if attributes & HAS_UNIX_MODE != 0 => EntryKind::of_unix_mode(attributes >> 16),
        _ => EntryKind::File,
    }
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        match cause {
            Error::UnsupportedCompressionMethod(method) => {
                Self::unsupported(format!("it is compressed with {method}"))
            }
            Error::MaxMemLimited { .. } => Self::needs_memory(),
            Error::Io(cause, _) => cause.into(),
            _ => Self::damaged(),
        }
    }
}
