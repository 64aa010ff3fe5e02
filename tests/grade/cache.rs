//! The cache keeps to its size, and can be emptied.

use std::fs;
use std::process::Stdio;

use crate::common::{Desk, Outcome};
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
