//! The rules that forgive case, wording or rounding.

use super::{all_rules, mismatch, mismatch_in_steps};
use crate::model::{Comparison, Rule};

const NUMBERS: Comparison = Comparison::Numbers(1e-6);

fn caseless(comparison: Comparison) -> Rule {
    Rule { comparison, ignore_case: true }
}

#[test]
fn case_is_ignored_under_every_rule_and_in_any_script() {
    let (answer, output) = ("Été STRASSE ΟΔΟΣ Да\n".as_bytes(), "éTÉ straße οδος дА\n".as_bytes());
    for comparison in all_rules().into_iter().chain([NUMBERS]) {
        assert!(mismatch(comparison, answer, output).is_some(), "{comparison}");
        assert_eq!(mismatch_in_steps(caseless(comparison), (answer, 1), (output, 3)), None);
        assert!(mismatch(caseless(comparison), "Été\n", "Ete\n").is_some(), "{comparison}");
    }
    assert_eq!(mismatch(caseless(Comparison::Exact), b"A\xFF\xC3", b"a\xFF\xC3"), None);
    assert!(mismatch(caseless(Comparison::Exact), b"\xC9", b"\xE9").is_some());
}

#[test]
fn a_difference_beyond_case_is_shown_as_it_was_printed() {
    let found = mismatch(caseless(Comparison::Lines), "ſſ Yes\n", "SS NO\n").unwrap();
    assert_eq!(found.summary, "line 1, column 4: expected `Yes`, got `NO`");
}

#[test]
fn only_numbers_count() {
    for (answer, output) in [
        ("3", "The sum is 3."),
        ("4.5", "Total: $4.50"),
        ("-4.5 -2", "-$4.50 and \u{2212}2"),
        ("1000 1234567.5", "1,000 or 1,234,567.50"),
        ("100 200 300", "[100,200,300]"),
        ("1,000", "1000"),
        ("1 2 30", "1,2,30"),
        ("5 -1", "x2 = 5, root_1=-1"),
        ("3 5 2026 1 9", "3-5 on 2026-01-09"),
        ("5 6 7", "---5 is...6 - 7"),
        ("3 4 1 30", "3x4 in 1h30m"),
        ("0.5 0.0000001 2", ".5 1e-7 2eggs"),
        ("0.3333333", "和是0.33333335"),
        ("no  solution", "no solution\n"),
    ] {
        let (answer, output) = (answer.as_bytes(), output.as_bytes());
        let found = mismatch_in_steps(NUMBERS, (answer, 2), (output, 1));
        assert_eq!(found, None, "{}", output.escape_ascii());
    }
    for (answer, output) in [
        ("3", "-3"),
        ("3", "3 3"),
        ("1 2", "2 1"),
        ("2", "x2"),
        ("1 0", "1,000"),
        ("100", "100,200"),
        ("1000000000", "1000000001."),
        ("0.5", "nan"),
        ("no solution", "anything"),
        ("no solution", ""),
        ("", "0"),
    ] {
        assert!(mismatch(NUMBERS, answer, output).is_some(), "{output}");
    }
}

#[test]
fn a_wrong_number_is_named() {
    let summary = |output| mismatch(NUMBERS, "1 2\n", output).unwrap().summary;
    assert_eq!(summary("a: 1\nb: 3\n"), "line 2, column 4: expected `2` as number 2, got `3`");
    assert_eq!(summary("1 2 3\n"), "line 1, column 5: expected no more numbers, got `3`");
    assert!(summary("1\n").ends_with("expected `2` as number 2, got the end of the output"));
}

#[test]
fn rounding_is_told_from_a_number_that_is_merely_close() {
    let is_rounded = |answer, output| mismatch(Comparison::Rounded, answer, output).is_none();
    assert!(is_rounded("3.14159", "3.14") && is_rounded("0.67", "0.666667"));
    assert!(is_rounded("2.50", "2.5") && is_rounded("3", "3.000"));
    assert!(!is_rounded("1234.50", "1234.75") && !is_rounded("1000.5", "1000"));
    assert!(!is_rounded("78.54", "78.50") && !is_rounded("0.6667", "0.66"));
}
