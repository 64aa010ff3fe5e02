//! What each rule accepts, case by case.

use std::fs;
use std::io::{self, Read, Write};

use super::{all_rules, dmoj_floats, icpc, mismatch};
use crate::compare::numbers::LONGEST_NUMBER;
use crate::compare::window::CAPACITY;
use crate::compare::{compare, compare_readers, open_test_file};
use crate::model::Comparison::{self, *};
use crate::model::{ErrorMode, LineEnds};

/// Each case is an answer and an output.
#[track_caller]
fn assert_rule(rule: Comparison, accepted: &[(&str, &str)], rejected: &[(&str, &str)]) {
    for (answer, output) in accepted {
        assert_eq!(mismatch(rule, answer, output), None, "{rule}: {answer:?} {output:?}");
    }
    for (answer, output) in rejected {
        assert!(mismatch(rule, answer, output).is_some(), "{rule}: {answer:?} {output:?}");
    }
}

/// Through real files, with the output's offset left at its end.
fn files_match(rule: Comparison, answer: &[u8], line_ends: LineEnds, output: &[u8]) -> bool {
    let (saved, mut printed) =
        (tempfile::NamedTempFile::new().unwrap(), tempfile::tempfile().unwrap());
    fs::write(&saved, answer).unwrap();
    printed.write_all(output).unwrap();
    compare(rule.into(), saved.path(), line_ends, &printed).unwrap().is_none()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn lines_forgives_only_what_ends_a_line_or_the_file() {
    assert_rule(
        Lines,
        &[("1 2\n3\n", "1 2 \t\n3"), ("1\n\n \n", "1"), ("", "\n"), ("1\n\n2", "1\n \n2")],
        &[
            ("1 2", "1  2"),
            ("1", " 1"),
            ("1", "\n1"),
            ("a", "A"),
            ("7\n", "7\n\0\0"),
            ("1\n2", "1\r2"),
        ],
    );
}

#[test]
fn both_line_endings_are_alike_on_either_side() {
    let (windows, unix) = (b"1 2\r\n3\r\n", b"1 2\n3\n");
    for rule in [Lines, Tokens, Float(1e-6)] {
        assert!(files_match(rule, windows, LineEnds::Normalised, unix));
        assert!(files_match(rule, unix, LineEnds::Normalised, windows));
    }
    assert!(!files_match(Exact, windows, LineEnds::Untouched, unix));
    assert!(files_match(Exact, windows, LineEnds::Untouched, windows));
    assert!(files_match(Exact, b"1 2\r3", LineEnds::Universal, unix));
}

#[test]
fn an_answer_means_the_same_whichever_system_saved_it() {
    let text = "\u{feff}é 张\r\n".to_owned() + &"12345\r\n".repeat(CAPACITY / 4);
    let printed = text[3..].replace('\r', "");
    for saved in
        [text.clone().into(), utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)]
    {
        assert!(files_match(Exact, &saved, LineEnds::Normalised, printed.as_bytes()));
        assert!(!files_match(Lines, &saved, LineEnds::Untouched, printed.as_bytes()));
    }
}

#[test]
fn no_encoding_is_guessed_and_no_byte_replaced() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    for (bytes, expected) in [
        (&b"\xD5\xC5\xFF\0\r"[..], &b"\xD5\xC5\xFF\0\r"[..]),
        (b"\xEF\xBB\xBF\xFE\r\n", b"\xFE\n"),
        (b"\xEF\xBB\xBF", b""),
        (b"\xEF", b"\xEF"),
    ] {
        fs::write(&saved, bytes).unwrap();
        let mut seen = Vec::new();
        open_test_file(saved.path(), LineEnds::Normalised).unwrap().read_to_end(&mut seen).unwrap();
        assert_eq!(seen, expected);
    }
}

#[test]
fn a_binary_file_is_never_converted() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    let bright_image = [&b"P5\r\n"[..], &[0xF0; 100_000], b"\x01"].concat();
    for bytes in [
        &b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR"[..],
        b"\x01\r\n",
        b"\xEF\xBB\xBF\0\r\n",
        b"\xFF\xFE\x01\0\r\n",
        b"\xFF\xFE\0\x01\r\n",
        b"\xFE\xFF\xDC\x40\0a",
        b"\xFF\xFEa\0b",
        &bright_image,
    ] {
        fs::write(&saved, bytes).unwrap();
        for line_ends in [LineEnds::Normalised, LineEnds::Universal] {
            let mut seen = Vec::new();
            open_test_file(saved.path(), line_ends).unwrap().read_to_end(&mut seen).unwrap();
            assert_eq!(seen, bytes);
        }
    }
    for text in ["你好", "\x1B[1mbold\x0C😀\n"] {
        let saved = utf16(&format!("\u{feff}{text}"), u16::to_le_bytes);
        assert!(files_match(Exact, &saved, LineEnds::Normalised, text.as_bytes()));
    }
}

#[test]
fn float_allows_an_error_except_between_integers() {
    let huge = "9".repeat(400);
    assert_rule(
        Float(1e-6),
        &[
            ("1000000000.0 0.5", "1000000001 0.5000009"),
            ("0.123456 0.3", "0.123457 0.300001"),
            ("0 7 5 0.0", "-0 007 +5 -1e-7"),
            ("0.5 5 inf nan", ".5 5. inf nan"),
        ],
        &[
            ("1000000000 0.5", "1000000001 0.5"),
            ("9007199254740992", "9007199254740993"),
            (&huge, &(huge[1..].to_owned() + "8")),
            ("1e999", "2e999"),
            ("0.5", "0.5000011"),
            ("0.5", "nan"),
            ("1e308", "inf"),
            ("16.0", "0x10"),
            ("0.5", "0,5"),
            ("yes", "YES"),
        ],
    );
    assert_rule(Float(0.0), &[("1.50", "15e-1")], &[("1.0", "1.0000000000000002")]);
}

#[test]
fn icpc_follows_its_flags() {
    assert_rule(
        icpc(""),
        &[("Yes 1\n", "\x0ByES\n\x0C1")],
        &[("1", "1.0"), ("é", "É"), ("1", "1 1")],
    );
    assert_rule(icpc("case_sensitive"), &[("a b", "a\nb")], &[("a", "A")]);
    assert_rule(
        icpc("space_change_sensitive"),
        &[("a b\n", "A b\n")],
        &[("a\n", "a"), ("a", " a")],
    );
    assert_rule(
        icpc("float_tolerance 1e-6"),
        &[("1000000000", "1000000001"), ("0", "1e-7"), ("INF", "inf")],
        &[("1", "one"), ("16", "0x10"), ("inf", "infinity"), ("1", "nan")],
    );
    assert_rule(
        icpc("float_relative_tolerance 0.5"),
        &[("-4", "-2")],
        &[("2", "4"), ("0", "1e-9")],
    );
    assert_rule(icpc("float_absolute_tolerance 0.5"), &[("0", ".5")], &[("100", "101")]);
}

#[test]
fn hydro_counts_a_final_line_of_blanks() {
    assert_rule(Hydro, &[("1\n", "1 \t\r\n\r\n\n"), ("1\n \n", "1\n\t")], &[("1\n", "1\n \n")]);
    assert_rule(
        HydroStrict,
        &[("1\n", "1"), ("1\n", "1\r\n")],
        &[("1\n", "1 \n"), ("1\n", "1\n\n")],
    );
}

#[test]
fn lemon_follows_its_mode() {
    assert_rule(LemonLines, &[("1\r\n2", "1\r2\n\n")], &[("1\n", "1"), ("1\n", "1 \n")]);
    assert_rule(
        LemonTokens,
        &[("1 2\n", " 1\t2 \n\n"), ("1 2", "1\n2")],
        &[("1 2\n", "1\n2\n"), ("1\n2\n", "1\n\n2\n")],
    );
    assert_rule(
        LemonReals { precision: 3 },
        &[("0.5 10000", "0.5009\n10009"), ("nan inf", "NaN Infinity")],
        &[("0.5", "0.502"), ("1", "nan"), ("inf", "1e300"), ("1", "x")],
    );
}

#[test]
fn dmoj_wants_the_same_lines() {
    assert_rule(DmojStandard, &[("1 2\n3\n", "\n 1  2\r \n3")], &[("1 2\n", "1\n2\n")]);
    assert_rule(
        dmoj_floats(2, ErrorMode::Either),
        &[("x 0 1000\n", "\nx 0.01 1_009 \n\n")],
        &[
            ("1 2\n", "1\n2\n"),
            ("1\n", "1\n \n"),
            ("10\n", "10_\n"),
            ("x\n", "X\n"),
            ("1\n", "nan\n"),
        ],
    );
    assert_rule(dmoj_floats(2, ErrorMode::Absolute), &[("0", "0.009")], &[("1000", "1001")]);
    assert_rule(dmoj_floats(2, ErrorMode::Relative), &[("-1000", "-1001")], &[("0", "0.009")]);
}

#[test]
fn a_token_or_a_gap_may_be_longer_than_the_window() {
    let (word, gap) = ("x".repeat(CAPACITY + 9), " ".repeat(CAPACITY + 9));
    let text = format!("{word}{gap}1\n");
    for rule in all_rules() {
        let wrong = [format!("{word}x{gap}1\n"), format!("{word}{gap}2\n"), word.clone()];
        assert_rule(rule, &[(&text, &text)], &wrong.each_ref().map(|output| (&*text, &**output)));
    }
    assert_rule(icpc(""), &[(&text, &format!("{} 1", word.to_uppercase()))], &[]);
    assert_rule(Lines, &[(&word, &format!("{word}{gap}"))], &[]);
}

#[test]
fn a_number_past_the_length_limit_is_a_word() {
    let half = |len: usize| format!("0.5{}", "0".repeat(len - 3));
    assert_rule(
        Float(1e-6),
        &[("0.5", &half(LONGEST_NUMBER))],
        &[("0.5", &half(LONGEST_NUMBER + 1))],
    );
}

#[test]
fn a_failed_read_is_an_error_and_not_the_end_of_the_file() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk failed"))
        }
    }
    for rule in all_rules() {
        let sound = || Ok(Box::new(&b"1\n"[..]) as Box<dyn Read>);
        let failing = || Ok(Box::new(b"1\n".chain(Failing)) as Box<dyn Read>);
        assert!(compare_readers(rule.into(), &sound, &failing).is_err(), "{rule}");
        assert!(compare_readers(rule.into(), &failing, &sound).is_err(), "{rule}");
    }
}
