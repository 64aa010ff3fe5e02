//! Makes archives of every format, for tests.

use std::io::{Cursor, Write};

use lzma_rust2::{XzOptions, XzWriter};
use sevenz_rust2::{ArchiveEntry, ArchiveWriter, NtTime, SourceReader};
use tar::{EntryType, Header};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const ENDINGS: [&str; 6] = ["zip", "tar", "tar.gz", "tar.xz", "tar.bz2", "7z"];
/// When every entry of a tar or a 7z archive was changed: at noon UTC on 20 March 2026.
pub const SECOND: u64 = 1_774_008_000;

/// An entry whose text starts with `-> ` is a symbolic link.
pub fn packed<T: AsRef<[u8]>>(ending: &str, entries: &[(&str, T)]) -> Vec<u8> {
    let entries = entries.iter().map(|(name, text)| {
        let target = text.as_ref().strip_prefix(b"-> ");
        (*name, target.unwrap_or(text.as_ref()), target.is_some())
    });
    match ending {
        "zip" => zip(entries),
        "7z" => seven_zip(entries),
        _ => {
            let members = entries.map(|(name, bytes, is_link)| {
                member(if is_link { b'2' } else { b'0' }, name, bytes)
            });
            compressed(ending, &tar(&members.collect::<Vec<_>>()))
        }
    }
}

pub fn compressed(ending: &str, bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut writer: Box<dyn Write> = match ending {
        "tar.gz" => Box::new(flate2::write::GzEncoder::new(&mut out, flate2::Compression::fast())),
        "tar.bz2" => Box::new(bzip2::write::BzEncoder::new(&mut out, bzip2::Compression::fast())),
        "tar.xz" => {
            Box::new(XzWriter::new(&mut out, XzOptions::with_preset(0)).unwrap().auto_finish())
        }
        _ => Box::new(&mut out),
    };
    writer.write_all(bytes).unwrap();
    drop(writer);
    out
}

pub fn tar(members: &[Vec<u8>]) -> Vec<u8> {
    [members.concat(), vec![0; 1024]].concat()
}

/// The blocks of one entry of a tar. For a link, `bytes` is its target.
pub fn member(kind: u8, name: impl AsRef<[u8]>, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let (name, bytes) = (name.as_ref(), bytes.as_ref());
    let mut header = Header::new_gnu();
    header.set_entry_type(EntryType::new(kind));
    header.as_old_mut().name[..name.len()].copy_from_slice(name);
    let is_link = matches!(kind, b'1' | b'2');
    let (target, content) = if is_link { (bytes, &[][..]) } else { (&[][..], bytes) };
    header.as_old_mut().linkname[..target.len()].copy_from_slice(target);
    header.set_size(content.len() as u64);
    header.set_mode(0o644);
    header.set_mtime(SECOND);
    header.set_cksum();
    let mut blocks = [header.as_bytes(), content].concat();
    blocks.resize(blocks.len().next_multiple_of(512), 0);
    blocks
}

fn zip<'a>(entries: impl Iterator<Item = (&'a str, &'a [u8], bool)>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes, is_link) in entries {
        let options = SimpleFileOptions::default();
        if is_link {
            writer.add_symlink(name, str::from_utf8(bytes).unwrap(), options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(bytes).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// As 7-Zip does it, the entries that are not empty are compressed together.
fn seven_zip<'a>(entries: impl Iterator<Item = (&'a str, &'a [u8], bool)>) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let (mut solid, mut sources) = (Vec::new(), Vec::new());
    for (name, bytes, is_link) in entries {
        let entry = ArchiveEntry {
            has_windows_attributes: true,
            windows_attributes: if is_link { 0o120_777 << 16 | 0x8000 } else { 0x20 },
            has_last_modified_date: true,
            last_modified_date: NtTime::new(u64::from(NtTime::UNIX_EPOCH) + SECOND * 10_000_000),
            ..ArchiveEntry::new_file(name)
        };
        if bytes.is_empty() {
            writer.push_archive_entry(entry, None::<&[u8]>).unwrap();
        } else {
            solid.push(entry);
            sources.push(SourceReader::new(bytes));
        }
    }
    if !solid.is_empty() {
        writer.push_archive_entries(solid, sources).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
