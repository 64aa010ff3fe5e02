//! Reads a tar, plain or compressed. It has no index, so it is decoded once to list its entries
//! and once more to read them.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};

use tar::{Archive, Header};

use super::Allowance;
use super::compression::Compression;
use super::failure::Failure;
use super::reader::{EntryKind, Listed, Reader, Visitor, drain, real_time};
use crate::model::units::MIB;

pub const BLOCK: u64 = 512;
/// The most bytes in the headers of one entry, which are held in memory.
const LONGEST_HEADERS: u64 = MIB;
/// By how much a tar may be longer than the allowance, since it is filled up to a whole record.
const PADDING: u64 = 64 << 10;

/// The oldest tars have no mark, only a checksum.
pub fn is_header(block: &[u8]) -> bool {
    let Ok(bytes) = block.try_into() else { return false };
    let mut header = Header::new_old();
    *header.as_mut_bytes() = bytes;
    let stated = header.cksum().ok();
    header.set_cksum();
    header.as_ustar().is_some() || header.as_gnu().is_some() || stated == header.cksum().ok()
}

pub struct Tar {
    file: File,
    compression: Option<Compression>,
    allowance: Allowance,
    decoded: u64,
}

type TarEntry<'a, 'b> = tar::Entry<'a, Metered<'b>>;

impl Tar {
    pub fn new(file: File, compression: Option<Compression>, allowance: &Allowance) -> Self {
        Self { file, compression, allowance: *allowance, decoded: 0 }
    }

    fn walk(
        &mut self,
        mut each: impl FnMut(usize, &mut TarEntry) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.file.rewind()?;
        let most = self.allowance.bytes.saturating_add(PADDING);
        let meter = Meter::default();
        let allow = |more: u64| meter.limit.set(most.min(meter.count.get().saturating_add(more)));
        let mut walk = || {
            let file = BufReader::new(&self.file);
            let bytes = match self.compression {
                Some(compression) => compression.decoder(file),
                None => Box::new(file),
            };
            let mut archive = Archive::new(Metered { bytes, meter: &meter });
            allow(LONGEST_HEADERS);
            for (index, member) in archive.entries()?.enumerate() {
                let mut member = member?;
                allow(most);
                each(index, &mut member)?;
                drain(member)?;
                allow(LONGEST_HEADERS);
            }
            // A whole tar ends in an empty block. Without one, entries may be missing.
            if meter.has_ended.get() {
                return Err(Failure::damaged());
            }
            allow(most);
            Ok(drain(archive.into_inner())?)
        };
        let outcome = walk();
        self.decoded = meter.count.get();
        if self.decoded > most { Err(Failure::too_large(&self.allowance)) } else { outcome }
    }
}

impl Reader for Tar {
    fn list(
        &mut self,
        admit: &mut dyn FnMut(Listed) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.walk(|_, member| {
            let second = member.header().mtime().ok().and_then(|it| it.try_into().ok());
            admit(Listed {
                name: member.path_bytes().into(),
                kind: kind(member)?,
                size: member.size(),
                time: second.and_then(real_time),
                replaces: true,
                has_guessed_name: false,
            })
        })
    }

    fn read(&mut self, _: &dyn Fn(usize) -> bool, visit: Visitor) -> Result<(), Failure> {
        self.walk(|index, member| match member.header().entry_type().is_symlink() {
            true => visit(index, &mut &*member.link_name_bytes().unwrap_or_default()),
            false => visit(index, member),
        })
    }

    fn cost_of_listing(&self) -> u64 {
        self.decoded
    }
}

fn kind(member: &mut TarEntry) -> io::Result<EntryKind> {
    Ok(match member.header().entry_type().as_byte() {
        b'1' => EntryKind::HardLink(member.link_name_bytes().unwrap_or_default().into()),
        b'2' => EntryKind::SymbolicLink,
        // `D` is a folder in an incremental backup.
        b'5' | b'D' => EntryKind::Folder,
        // `g` is a remark on the whole archive, as `git archive` writes.
        b'3' | b'4' | b'6' | b'g' => EntryKind::Special,
        b'M' => EntryKind::Unreadable("it starts in another volume"),
        b'x' | b'L' | b'K' => return Err(ErrorKind::InvalidData.into()),
        _ if is_sparse_in_pax(member)? => EntryKind::Unreadable("it is stored as a sparse file"),
        _ => EntryKind::of_unix_mode(member.header().mode().unwrap_or_default() & 0o777),
    })
}

/// The decoder fills in the holes of GNU's own format only, and would give other bytes for these.
fn is_sparse_in_pax(member: &mut TarEntry) -> io::Result<bool> {
    let mut records = member.pax_extensions()?.into_iter().flatten().flatten();
    Ok(records.any(|record| record.key_bytes().starts_with(b"GNU.sparse.")))
}

#[derive(Default)]
struct Meter {
    count: Cell<u64>,
    limit: Cell<u64>,
    has_ended: Cell<bool>,
}

/// Fails once more has been read than the meter allows.
struct Metered<'a> {
    bytes: Box<dyn Read + 'a>,
    meter: &'a Meter,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Meter { count, limit, has_ended } = self.meter;
        let length = self.bytes.read(buffer)?;
        count.set(count.get() + length as u64);
        has_ended.set(length == 0 && !buffer.is_empty());
        if count.get() > limit.get() { Err(ErrorKind::InvalidData.into()) } else { Ok(length) }
    }
}
