//! What holds for archives of every format: ordinary, damaged and oversized ones.

mod formats;
pub mod pack;

use std::fs;

use pack::{ENDINGS, packed};
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::model::units::MIB;

/// Unpacks into `out/`, beside `a.zip`. That is the name of an archive of any format.
fn unpacked(bytes: &[u8], allowance: &mut Allowance) -> (TempDir, Result<Unpacked>) {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("a.zip"), bytes).unwrap();
    let outcome = unpack(&dir.path().join("a.zip"), &dir.path().join("out"), allowance);
    (dir, outcome.unwrap().map_err(Refusal::into_error))
}

/// `name=text` for each file that comes out.
fn files(bytes: &[u8]) -> Result<Vec<String>> {
    let (dir, outcome) = unpacked(bytes, &mut Allowance::default());
    let out = dir.path().join("out");
    outcome?;
    let all = walkdir::WalkDir::new(&out).sort_by_file_name().into_iter().map(|it| it.unwrap());
    let shown = all.filter(|it| !it.file_type().is_dir()).map(|it| {
        let text = fs::read_to_string(it.path()).unwrap_or("(no text)".into());
        format!("{}={text}", it.path().strip_prefix(&out).unwrap().display())
    });
    Ok(shown.collect())
}

#[track_caller]
fn assert_refused(bytes: &[u8], mut allowance: Allowance, cause: &str) -> TempDir {
    let (dir, outcome) = unpacked(bytes, &mut allowance);
    let names = fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != "a.zip" && name != "out").count(), 0);
    assert!(
        matches!(&outcome, Err(it) if it.is(crate::model::Fault::User) && it.to_string().contains(cause)),
        "{outcome:?}"
    );
    dir
}

#[test]
fn files_come_out_without_litter_whichever_system_packed_them() {
    let entries = [
        (r"a\1.in", "x"),
        ("__MACOSX/a/._1.in", "litter"),
        ("/a/学生.c", "y"),
        ("./a/._2.in", "litter"),
        ("./a/2.in", ""),
        ("a/.DS_Store", ""),
    ];
    for ending in ENDINGS {
        assert_eq!(
            files(&packed(ending, &entries)).unwrap(),
            ["a/1.in=x", "a/2.in=", "a/学生.c=y"]
        );
    }
}

#[test]
fn no_entry_is_written_outside() {
    for ending in ENDINGS {
        let refused = |entries: &[(&str, &str)], cause| {
            assert_refused(&packed(ending, entries), Allowance::default(), cause)
        };
        refused(&[("../x", "")], "leads out");
        refused(&[(r"a\..\..\x", "")], "leads out");
        refused(&[("up", "-> .."), ("up/x", "")], "two entries");
        refused(&[("up", "-> .."), ("up/x", "-> y")], "two entries");
        refused(&[("a", "1"), ("a/b", "2")], "two entries");
    }
}

#[test]
fn only_in_a_tar_does_an_entry_replace_another() {
    let entries = [("a/b", "1"), ("a//b", "2")];
    assert_eq!(files(&packed("tar", &entries)).unwrap(), ["a/b=2"]);
    for ending in ["zip", "7z"] {
        assert_refused(&packed(ending, &entries), Allowance::default(), "two entries");
    }
}

#[test]
fn only_links_that_stay_inside_work() {
    let entries = [("1.in", "x"), ("g/1.in", "-> ../1.in"), ("g/2.in", "-> ../../a.zip")];
    for ending in ENDINGS {
        let found = files(&packed(ending, &entries)).unwrap();
        assert_eq!(found, ["1.in=x", "g/1.in=x", "g/2.in=(no text)"]);
    }
}

#[test]
fn an_archive_past_its_allowance_is_refused_before_anything_is_written() {
    for ending in ENDINGS {
        let archive = packed(ending, &[("a/b/c", "12345"), ("._d", "6"), ("a/d", "78")]);
        let enough = Allowance { bytes: 8, entries: 4, depth: 3 };
        let mut left = enough;
        assert!(unpacked(&archive, &mut left).1.is_ok());
        assert_eq!((left.bytes, left.entries), (0, 0));
        for (allowance, cause) in [
            (Allowance { bytes: 7, ..enough }, "7 B"),
            (Allowance { entries: 3, ..enough }, "3 files"),
            (Allowance { depth: 2, ..enough }, "2 deep"),
        ] {
            assert!(!assert_refused(&archive, allowance, cause).path().join("out").exists());
        }
    }
}

#[test]
fn entries_keep_their_times() {
    for ending in &ENDINGS[1..] {
        let (dir, outcome) =
            unpacked(&packed(ending, &[("./a/b", "1")]), &mut Allowance::default());
        let time = "2026-03-20T12:00Z".parse().unwrap();
        assert_eq!(outcome.unwrap().times, [(dir.path().join("out/a/b"), time)]);
    }
    let untimed = unpacked(&packed("zip", &[("a", "1")]), &mut Allowance::default());
    assert_eq!(untimed.1.unwrap().times, []);
}

#[test]
fn a_name_gives_its_stem() {
    for (name, expected, is_promised) in [
        ("ada.tar.gz", Some("ada"), true),
        ("ada.v2.TAR.BZ2", Some("ada.v2"), true),
        ("ada.txz", Some("ada"), true),
        ("ada.tar.gz.zip", Some("ada"), true),
        ("hw.tar-1.gz", Some("hw-1"), true),
        ("hw.tar (2).xz", Some("hw (2)"), true),
        ("ada.tarr.7z", Some("ada.tarr"), true),
        ("...tar.gz", Some("...tar"), false),
        ("1.in.gz", Some("1.in"), false),
        ("ada.rar", Some("ada"), false),
        ("...zip", None, false),
        ("tar.c", None, false),
    ] {
        assert_eq!((stem(name).as_deref(), is_supported(name)), (expected, is_promised), "{name}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// A zip's names and a plain tar's files have no checksum, so those two are only cut short.
    #[test]
    fn a_damaged_archive_comes_out_whole_or_not_at_all(
        ending in prop::sample::select(&ENDINGS[..]),
        at: prop::sample::Index,
        change in prop::option::of(any::<u8>()),
    ) {
        let mut bytes = packed(ending, &[("a", "one"), ("b", "two")]);
        match change.filter(|_| !matches!(ending, "zip" | "tar")) {
            Some(byte) => *at.get_mut(&mut bytes) = byte,
            None => bytes.truncate(at.index(bytes.len())),
        }
        if let Ok(found) = files(&bytes) {
            prop_assert_eq!(found, ["a=one", "b=two"]);
        }
    }
}
