//! Ordinary, damaged and oversized zips.

use std::io::Cursor;

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

/// An entry whose text starts with `-> ` is a link.
fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        let options = SimpleFileOptions::default();
        if let Some(target) = text.strip_prefix("-> ") {
            writer.add_symlink(*name, target, options).unwrap();
        } else {
            writer.start_file(*name, options).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// Unpacks into `out/`, beside `a.zip`.
fn unpacked(bytes: &[u8], mut allowance: Allowance) -> (TempDir, Result<Vec<Link>>) {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("a.zip"), bytes).unwrap();
    let links = unpack(&dir.path().join("a.zip"), &dir.path().join("out"), &mut allowance);
    (dir, links)
}

fn refusal(bytes: &[u8], allowance: Allowance) -> String {
    let (dir, outcome) = unpacked(bytes, allowance);
    let names = fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != "a.zip" && name != "out").count(), 0);
    match outcome {
        Err(Error::Unusable(message)) => message,
        other => panic!("{other:?}"),
    }
}

#[test]
fn files_come_out_without_litter_whichever_system_packed_them() {
    let entries =
        [(r"a\1.in", "x"), ("/a/学生.c", "y"), ("__MACOSX/a/._1.in", ""), ("a/.DS_Store", "")];
    let (dir, links) = unpacked(&zipped(&entries), Allowance::default());
    assert!(links.unwrap().is_empty());
    let out = dir.path().join("out");
    assert_eq!(fs::read_to_string(out.join("a/1.in")).unwrap(), "x");
    assert_eq!(fs::read_to_string(out.join("a/学生.c")).unwrap(), "y");
    assert_eq!(walkdir::WalkDir::new(out).into_iter().count(), 4);
}

#[test]
fn no_entry_is_written_outside() {
    let any = Allowance::default();
    assert!(refusal(&zipped(&[("../x", "")]), any).contains("leads out"));
    assert!(refusal(&zipped(&[(r"a\..\..\x", "")]), any).contains("leads out"));
    assert!(refusal(&zipped(&[("up", "-> .."), ("up/x", "")]), any).contains("two entries"));
    assert!(refusal(&zipped(&[("up", "-> .."), ("up/x", "-> y")]), any).contains("two entries"));
    assert!(refusal(&zipped(&[("a/b", "1"), ("a//b", "2")]), any).contains("two entries"));
}

#[test]
fn only_links_that_stay_inside_work() {
    let entries = [("1.in", "x"), ("g/1.in", "-> ../1.in"), ("g/2.in", "-> ../../a.zip")];
    let (dir, links) = unpacked(&zipped(&entries), Allowance::default());
    let out = dir.path().join("out");
    assert!(!out.join("g/1.in").exists());
    make_links(&out, &links.unwrap()).unwrap();
    assert_eq!(fs::read_to_string(out.join("g/1.in")).unwrap(), "x");
    assert!(out.join("g/2.in").is_symlink() && !out.join("g/2.in").exists());
}

#[test]
fn a_zip_past_its_allowance_is_refused() {
    let zip = zipped(&[("a/b/c", "12345"), ("a/d", "678")]);
    let enough = Allowance { bytes: 8, entries: 4, depth: 3 };
    assert!(unpacked(&zip, enough).1.is_ok());
    assert!(refusal(&zip, Allowance { bytes: 7, ..enough }).contains("7 B"));
    assert!(refusal(&zip, Allowance { entries: 3, ..enough }).contains("3 files"));
    assert!(refusal(&zip, Allowance { depth: 2, ..enough }).contains("2 deep"));
}

#[test]
fn a_damaged_zip_is_refused() {
    let mut zip = zipped(&[("big", &"0".repeat(100_000))]);
    assert!(refusal(&zip[..zip.len() / 2], Allowance::default()).contains("cannot unpack"));
    let size = 100_000u32.to_le_bytes();
    while let Some(at) = zip.windows(4).position(|bytes| bytes == size) {
        zip[at..at + 4].copy_from_slice(&10u32.to_le_bytes());
    }
    assert!(refusal(&zip, Allowance::default()).contains("big: "));
}
