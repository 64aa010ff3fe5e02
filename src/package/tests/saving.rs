//! Settings files as Windows and macOS save them.

use super::specimens::SPECIMENS;
use super::{Tree, warnings_of};

fn utf_16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn line_ends_encodings_and_litter_change_no_problem() {
    for specimen in &SPECIMENS {
        let (mut tree, text) = (specimen.package(), specimen.text);
        let clean = format!("{:?}", tree.problem());
        let windows = text.replace('\n', "\r\n");
        tree = tree.with(".DS_Store", "").with("data/secret/._1.in", "").with("Thumbs.db", "");
        for (way, bytes) in [
            ("CRLF", windows.clone().into_bytes()),
            ("byte order mark", format!("\u{feff}{windows}").into_bytes()),
            ("UTF-16 LE", utf_16(&windows, u16::to_le_bytes)),
            ("UTF-16 BE", utf_16(text, u16::to_be_bytes)),
            ("no last line end", text.trim_end().into()),
            ("blanks and empty lines", text.replace('\n', "  \n\n").into_bytes()),
        ] {
            tree = tree.with(specimen.file, bytes);
            assert_eq!(format!("{:?}", tree.problem()), clean, "{}, {way}", specimen.file);
        }
    }
}

#[test]
fn settings_that_an_editor_renamed_are_not_passed_over() {
    for name in ["problem.toml.txt", "problem.yaml.txt", "Problem.toml.rtf", "problem.yml"] {
        let tree = Tree::of(name).with_tests("1");
        tree.assert_refused(&[name, "rename it"]);
        tree.with("checker.cpp", "testlib.h").assert_refused(&[name, "rename it"]);
    }
}

#[test]
fn a_test_file_that_would_fail_right_programs_gets_a_warning() {
    let warnings = |settings: (&str, &str), answer: &[u8]| {
        let tree = Tree::of("").with_tests("1").with(settings.0, settings.1).with("1.ans", answer);
        warnings_of(&tree.problem())
    };
    let (own, hydro) = (("problem.toml", ""), ("config.yaml", "time: 1s"));
    assert!(warnings(hydro, b"\xEF\xBB\xBF1\r\n").contains("byte order mark"));
    assert!(warnings(own, b"1\r2\r").contains("CR alone in 1 test file"));
    assert!(warnings(own, b"1\0\n\0").contains("UTF-16"));
    assert_eq!(warnings(own, &utf_16("1\r\n", u16::to_le_bytes)), "");
    assert_eq!(warnings(hydro, b"1\r\n2\r\n"), "");
    assert_eq!(warnings(("problem.toml", "compare = 'exact'"), b"1\r2\0"), "");
}
