//! Reads a 7z archive.

use std::fs::File;
use std::io::{self, BufReader, Seek};

use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, EncoderMethod, Error, Password};

use super::fault::NEEDS_PASSWORD;
use super::{Allowance, DECODER_MEMORY, Entry, Fault, Format, Kind, Visitor, real_time};
use crate::model::units::MIB;

/// The list of entries is decoded whole. It may take this much, and a little more for each entry.
const LIST_MEMORY: u64 = 17 * MIB;
const LIST_MEMORY_PER_ENTRY: u64 = 64;
/// Set where the upper half of the attributes is a Unix mode.
const HAS_UNIX_MODE: u32 = 0x8000;
/// Times are in tenths of a microsecond since 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;

pub struct SevenZip {
    file: BufReader<File>,
    archive: Archive,
}

impl SevenZip {
    pub fn open(file: File, allowance: &Allowance) -> Result<Self, Fault> {
        let mut file = BufReader::new(file);
        file.rewind()?;
        let memory = LIST_MEMORY + LIST_MEMORY_PER_ENTRY * allowance.entries as u64;
        let archive = Archive::read_with_memory_limit(&mut file, &Password::empty(), kib(memory))?;
        Ok(Self { file, archive })
    }
}

impl Format for SevenZip {
    fn list(&mut self, admit: &mut dyn FnMut(Entry) -> Result<(), Fault>) -> Result<(), Fault> {
        self.archive.files.iter().enumerate().try_for_each(|(index, entry)| {
            let seconds = (u64::from(entry.last_modified_date) / TICKS_PER_SECOND) as i64;
            admit(Entry {
                name: entry.name.clone().into(),
                kind: if self.archive.is_file_encrypted(index) {
                    Kind::ENCRYPTED
                } else {
                    kind(entry)
                },
                size: entry.size,
                time: real_time(seconds - SECONDS_BEFORE_1970),
                replaces: false,
                has_guessed_name: false,
            })
        })
    }

    fn read(&mut self, is_wanted: &dyn Fn(usize) -> bool, visit: Visitor) -> Result<(), Fault> {
        let Self { file, archive } = self;
        let (password, memory) = (Password::empty(), kib(DECODER_MEMORY));
        for block in 0..archive.blocks.len() {
            let decoder =
                BlockDecoder::new_with_memory_limit(1, memory, block, archive, &password, file);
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
}

fn kind(entry: &ArchiveEntry) -> Kind {
    match entry.windows_attributes {
        _ if entry.is_anti_item => Kind::Special,
        _ if entry.is_directory => Kind::Folder,
        attributes if attributes & HAS_UNIX_MODE != 0 => Kind::of_unix_mode(attributes >> 16),
        _ => Kind::File,
    }
}

fn kib(bytes: u64) -> usize {
    (bytes >> 10) as usize
}

impl From<Error> for Fault {
    fn from(cause: Error) -> Self {
        match cause {
            Error::UnsupportedCompressionMethod(method) => {
                Self::unsupported(match method == EncoderMethod::AES256_SHA256.name() {
                    true => NEEDS_PASSWORD.into(),
                    false => format!("it is compressed with {method}"),
                })
            }
            Error::MaxMemLimited { max_kb, .. } => Self::needs_memory((max_kb as u64) << 10),
            Error::Io(cause, _) => cause.into(),
            _ => Self::damaged(),
        }
    }
}
