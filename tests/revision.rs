//! The revision in stored keys moves with the code that judges, and with nothing else.

use std::fs;
use std::path::Path;

#[expect(dead_code, reason = "cargo calls its `main`")]
#[path = "../build.rs"]
mod script;

const PACKAGE: [(&str, &str); 4] = [
    ("Cargo.lock", "version = 1\nchecksum = 1\n"),
    ("src/judge/verdict.rs", "/// One.\nfn one() {}\n"),
    ("src/languages.toml", "[c]\n"),
    ("src/report/page.rs", "fn page() {}\n"),
];

/// The revision of a small package, in a new place, with these files written over it.
fn revision_with(changes: &[(&str, &str)]) -> u64 {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in PACKAGE.iter().chain(changes) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    script::revision(root.path()).unwrap()
}

#[test]
fn code_data_new_folders_and_libraries_move_it() {
    for change in [
        ("src/judge/verdict.rs", "/// One.\nfn two() {}\n"),
        ("src/languages.toml", "[d]\n"),
        ("src/new/report/query.scm", "// Not a comment here."),
        ("Cargo.lock", "version = 1\nchecksum = 2\n"),
    ] {
        assert_ne!(revision_with(&[change]), revision_with(&[]), "{change:?}");
    }
}

#[test]
fn docs_comments_reports_tests_and_the_version_do_not() {
    let changes = [
        ("docs/grading.md", "New."),
        ("src/judge/verdict.rs", "/// Two\n    // lines.\nfn one() {}\n"),
        ("src/judge/.verdict.rs.swp", "An editor's."),
        ("src/judge/tests.rs", "fn test() {}"),
        ("src/report/page.rs", "fn other() {}\n"),
        ("Cargo.lock", "version = 2\nchecksum = 1\n"),
    ];
    assert_eq!(revision_with(&changes), revision_with(&[]));
}

#[test]
fn this_build_has_the_revision_of_its_source() {
    let revision = script::revision(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert_eq!(env!("JUROR_REVISION"), format!("{revision:016x}"));
}
