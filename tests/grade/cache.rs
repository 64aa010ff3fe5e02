//! The cache keeps to its size, is checked before use, and can be emptied.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::common::{Desk, Outcome, SUM, expect};
use crate::{GRADE, slow_class, wait_until};

/// The first letter of each script that the cache holds.
fn held(desk: &Desk) -> String {
    let files = walkdir::WalkDir::new(desk.path(".cache")).into_iter().flatten();
    let scripts = files.filter(|file| file.path().extension().is_some_and(|end| end == "sh"));
    // A running juror may be writing or moving one.
    let letter = |file: walkdir::DirEntry| fs::read_to_string(file.path()).ok()?.chars().nth(1);
    let mut letters: Vec<_> = scripts.filter_map(letter).collect();
    letters.sort();
    letters.into_iter().collect()
}

#[test]
fn the_builds_that_were_used_longest_ago_make_room() {
    let desk = Desk::with_sums(&["1"]);
    for letter in ["a", "b", "a", "c"] {
        desk.write("a.sh", format!("#{}\necho 2", letter.repeat(400_000)));
        let mut juror = desk.command(&["run", "tests", "a.sh"]);
        Outcome::from(juror.env("JUROR_CACHE_SIZE", "1M").output().unwrap()).expect(0, &[]);
    }
    assert_eq!(held(&desk), "ac");
    desk.juror(&["cache"]).expect(0, &["KiB of at most 2 GiB"]);
    desk.write(".cache/notes.txt", "mine").juror(&["cache", "clear"]).expect(0, &["Removed"]);
    assert_eq!((held(&desk), desk.read(".cache/notes.txt")), ("".into(), "mine".into()));
    let mut juror = desk.command(&["cache"]);
    Outcome::from(juror.env("JUROR_CACHE_SIZE", "big").output().unwrap())
        .expect(2, &["JUROR_CACHE_SIZE: `big` is not a size"]);
}

#[test]
fn nothing_is_removed_while_another_juror_uses_the_cache() {
    let desk = slow_class(1, 1, 60.0);
    let mut juror = desk.command(&[&GRADE[..], &["-t", "60"]].concat());
    let mut juror = juror.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| held(&desk) == " ");
    let mut other = desk.write("b.sh", "#b\necho 2").command(&["run", "tests", "b.sh"]);
    let other = Outcome::from(other.env("JUROR_CACHE_SIZE", "1B").output().unwrap());
    let clearing = desk.juror(&["cache", "clear"]);
    juror.kill().and_then(|()| juror.wait()).unwrap();
    other.expect(0, &[]);
    clearing.expect(3, &["another juror is using the cache"]);
    assert_eq!(held(&desk), " b");
}

/// Changes each file in the cache whose name ends in `ending`.
fn damage(desk: &Desk, ending: &str, change: impl Fn(Vec<u8>) -> Vec<u8>) {
    let files = walkdir::WalkDir::new(desk.path(".cache")).into_iter().flatten();
    let files = files.filter(|it| it.file_name().to_string_lossy().ends_with(ending));
    let damage = |path: &Path| fs::write(path, change(fs::read(path).unwrap())).unwrap();
    assert_ne!(files.map(|file| damage(file.path())).count(), 0, "no {ending}");
}

fn halved(bytes: Vec<u8>) -> Vec<u8> {
    bytes[..bytes.len() / 2].into()
}

#[test]
fn damaged_builds_rejections_and_findings_are_made_again() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("a.c", SUM).write("b.sh", "echo 2").write("c.c", "int unfinished");
    let judge_all = || {
        expect(&desk.judge(&["tests", "a.c"]), "AC", "");
        expect(&desk.judge(&["tests", "b.sh"]), "AC", "");
        expect(&desk.judge(&["tests", "c.c"]), "CE", "unfinished");
    };
    judge_all();
    damage(&desk, "program", halved);
    damage(&desk, ".sh", |_| "echo 3".into());
    damage(&desk, ".rejected", |_| Vec::new());
    judge_all();
    damage(&desk, "toolchain", |bytes| bytes.to_ascii_uppercase());
    judge_all();
}

#[test]
fn a_build_that_is_damaged_during_the_run_gives_no_mark() {
    let desk = Desk::with_sums(&["1"]);
    let outcome = desk.write("a.sh", r#"echo >>"$0""#).judge(&["tests", "a.sh", "--no-sandbox"]);
    expect(&outcome, "JE", "emptied or changed");
}

#[test]
#[ignore = "needs g++ and go"]
fn a_damaged_precompiled_header_or_go_cache_changes_no_verdict() {
    let desk = Desk::with_sums(&["1"]);
    let cpp = "#include <bits/stdc++.h>\nint main() { std::cout << 2; }";
    let go = "package main\nimport \"fmt\"\nfunc main() { fmt.Print(2) }";
    for (name, source, builds, ending) in [("a.cpp", cpp, 3, ".gch"), ("a.go", go, 1, "-d")] {
        for build in 0..=builds {
            if build == builds {
                damage(&desk, ending, halved);
            }
            desk.write(name, format!("{source} // {build}"));
            expect(&desk.judge(&["tests", name]), "AC", "");
        }
    }
}
