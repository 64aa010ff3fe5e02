//! What only one format can hold.

use std::io::{Seek, SeekFrom, Write};

use super::pack::{compressed, member, tar};
use super::*;

#[track_caller]
fn refused(bytes: &[u8], cause: &str) {
    assert_refused(bytes, Allowance::default(), cause);
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

#[test]
fn a_zip_that_understates_a_size_is_refused() {
    let mut zip = packed("zip", &[("big", "0".repeat(100_000))]);
    while let Some(at) = memchr::memmem::find(&zip, &100_000u32.to_le_bytes()) {
        zip[at..at + 4].copy_from_slice(&10u32.to_le_bytes());
    }
    refused(&zip, "big: ");
}

#[test]
fn a_zip_that_is_stored_in_another_archive_does_not_pass_for_it() {
    let zip = packed("zip", &[("a", "1")]);
    refused(&[b"Rar!\x1A\x07\x01\0", &zip[..]].concat(), "RAR");
    let outer = packed("tar", &[("BZh.zip", zip)]);
    assert_eq!(files(&outer).unwrap(), ["BZh.zip=(no text)"]);
}

#[test]
fn a_tars_remarks_and_devices_are_no_files() {
    let archive = tar(&[
        member(b'g', "pax_global_header", "15 comment=abc\n"),
        member(b'5', "./", ""),
        member(b'x', "PaxHeader/a", "15 path=pax/ä\n"),
        member(b'0', "a", "1"),
        member(b'L', "././@LongLink", "long/name\0"),
        member(b'0', "long", "2"),
        member(b'3', "device", ""),
        member(b'6', "pipe", ""),
        member(b'0', b"\x95\\.c", "3"),
    ]);
    assert_eq!(files(&archive).unwrap(), ["long/name=2", "pax/ä=1", "\u{FFFD}\\.c=3"]);
}

#[test]
fn a_hard_link_is_a_copy_of_an_earlier_entry_and_counts_as_one() {
    let (file, link) = (member(b'0', "./b", "1234"), member(b'1', "a", "b"));
    let archive = tar(&[file.clone(), member(b'1', "b", "./b"), link, member(b'0', "b", "new")]);
    assert_eq!(files(&archive).unwrap(), ["a=1234", "b=new"]);
    let twice = tar(&[file, member(b'1', "c", "b")]);
    assert_eq!(files(&twice).unwrap(), ["b=1234", "c=1234"]);
    assert_refused(&twice, Allowance { bytes: 7, ..Allowance::default() }, "7 B");
    refused(&tar(&[member(b'1', "a", "../a.zip")]), "not in the archive");
    let through = tar(&[member(b'2', "up", ".."), member(b'1', "a", "up/a.zip")]);
    refused(&through, "not in the archive");
}

#[test]
fn a_sparse_file_counts_with_its_holes() {
    let mut file = tempfile::tempfile().unwrap();
    file.seek(SeekFrom::Start(MIB)).unwrap();
    file.write_all(b"end").unwrap();
    file.rewind().unwrap();
    let mut builder = ::tar::Builder::new(Vec::new());
    builder.append_file("a", &mut file).unwrap();
    let archive = builder.into_inner().unwrap();
    assert!(files(&archive).unwrap() == [format!("a={}end", "\0".repeat(MIB as usize))]);
    assert_refused(&archive, Allowance { bytes: MIB, ..Allowance::default() }, "more than");
    refused(&tar(&[member(b'x', "x", "22 GNU.sparse.major=1\n"), member(b'0', "a", "")]), "sparse");
}

#[test]
fn a_tar_may_be_compressed_in_pieces_and_padded() {
    let archive = packed("tar", &[("a", "1"), ("b", "2")]);
    for ending in ["tar.gz", "tar.xz", "tar.bz2"] {
        let pieces = archive.chunks(1024).flat_map(|piece| compressed(ending, piece));
        let padded: Vec<_> = pieces.chain([0; 400]).collect();
        assert_eq!(files(&padded).unwrap(), ["a=1", "b=2"]);
        refused(&compressed(ending, b"int main() {}"), "not a zip, tar or 7z");
    }
}

#[test]
fn a_tar_that_stops_between_two_entries_is_refused() {
    refused(&member(b'0', "a", "1"), "cut short");
}

#[test]
fn all_that_is_decoded_of_a_tar_counts() {
    let long_name = member(b'L', "././@LongLink", vec![b'a'; 2 * MIB as usize]);
    refused(&tar(&[long_name, member(b'0', "a", "")]), "damaged");
    let litter = tar(&vec![member(b'0', "._a", ""); 400]);
    let trailing = [packed("tar", &[("a", "1")]), vec![0; 200_000]].concat();
    for archive in [litter, trailing] {
        let mut allowance = Allowance { bytes: 1000, ..Allowance::default() };
        assert_refused(&archive, allowance, "more than");
        assert!(unpacked(&archive, &mut allowance).1.is_err() && allowance.bytes == 0);
    }
}

#[test]
fn an_xz_that_asks_for_gigabytes_of_memory_is_refused() {
    let mut xz = packed("tar.xz", &[("a", "1")]);
    // The first block's header names the filter, the size of its setting, and the dictionary.
    assert_eq!(xz[14..16], [0x21, 1]);
    xz[16] = 38;
    let sum = crc(&xz[12..20]);
    xz[20..24].copy_from_slice(&sum);
    refused(&xz, "320 MiB of memory");
}

/// A 7z archive whose header is one byte, which `coder` is to decode to `length` bytes.
fn listed_with(coder: &[u8], length: u64) -> Vec<u8> {
    let stream = [0x17, 6, 0, 1, 9, 1, 0, 7, 0x0B, 1, 0, 1];
    let list = [&stream, coder, &[0x0C, 0xFF], &length.to_le_bytes(), &[0, 0]].concat();
    let start = [&1u64.to_le_bytes()[..], &(list.len() as u64).to_le_bytes(), &crc(&list)].concat();
    [&b"7z\xBC\xAF\x27\x1C\0\x04"[..], &crc(&start), &start, &[0], &list].concat()
}

#[test]
fn a_7z_that_needs_a_password_or_gigabytes_of_memory_is_refused() {
    refused(&listed_with(&[0x24, 6, 0xF1, 7, 1, 1, 0], 1), "needs a password");
    refused(&listed_with(&[0x21, 0x21, 1, 38], 1), "of memory");
}

#[test]
fn a_long_7z_header_counts_against_the_allowance() {
    let archive = listed_with(&[0x21, 0x21, 1, 0], 3 * MIB);
    let mut allowance = Allowance { bytes: 512 * MIB, ..Allowance::default() };
    assert_refused(&archive, allowance, "damaged");
    assert!(unpacked(&archive, &mut allowance).1.is_err());
    assert_refused(&archive, allowance, "holds more than");
}
