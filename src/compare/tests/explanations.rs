//! What a wrong answer says about itself.

use super::{icpc, mismatch};
use crate::compare::hint::Mistake;
use crate::compare::window::CAPACITY;
use crate::model::Comparison::{self, *};
use crate::model::Side;

fn summary(rule: Comparison, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> String {
    mismatch(rule, answer, output).unwrap().summary
}

/// The rows, with what changed in brackets.
fn diff(rule: Comparison, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Vec<String> {
    let rows = mismatch(rule, answer, output).unwrap().diff.into_iter().map(|line| {
        let sign = match line.side {
            Side::Both => ' ',
            Side::Expected => '-',
            Side::Got => '+',
        };
        let spans = line.spans.into_iter();
        let spans =
            spans.map(|span| if span.changed { format!("[{}]", span.text) } else { span.text });
        format!("{}{sign}{}", line.number, spans.collect::<String>())
    });
    rows.collect()
}

#[test]
fn the_summary_names_the_place_and_both_sides() {
    for (rule, answer, output, expected) in [
        (Lines, "1\nab 123\n", "1\nab 143\n", "line 2, column 5: expected `123`, got `143`"),
        (Lines, "12 \n", "123\n", "line 1, column 3: expected `12`, got `123`"),
        (Lines, "张三 café\n", "张三 cafè\n", "line 1, column 7: expected `café`, got `cafè`"),
        (Lines, "1\n", "1  2\n", "line 1, column 4: expected the end of the line, got `2`"),
        (Lines, "1  \n", "1 2\n", "line 1, column 3: expected the end of the line, got `2`"),
        (Lines, "1 2\n", "1  2\n", "line 1, column 3: expected `2`, got a space"),
        (Lines, "1 2\n", "1\t2\n", "line 1, column 2: expected a space, got a tab"),
        (Lines, "1\n2\n", "1\n\n2\n", "line 2, column 1: expected `2`, got an empty line"),
        (Lines, "1\n2\n", "1", "line 2, column 1: expected `2`, got the end of the output"),
        (Lines, "1\n", "1\n\n5", "line 3, column 1: expected the end of the output, got `5`"),
        (Lines, "1\n", "", "line 1, column 1: expected `1`, got no output"),
        (Exact, "1\n", "1\r\n", r"line 1, column 2: expected the end of the line, got `\r`"),
        (
            Exact,
            "1\n",
            "1",
            "line 1, column 2: expected the end of the line, got the end of the output",
        ),
        (
            Tokens,
            "1\n2\n",
            "1 3\n",
            "line 1, column 3: expected `2` (line 2 of the answer), got `3`",
        ),
        (Tokens, "1 2\n", "1\n", "line 1, column 2: expected `2`, got the end of the output"),
        (
            Float(1e-6),
            "0.25",
            "0.251",
            "line 1, column 1: expected `0.25`, got `0.251` (off by 1.0e-3)",
        ),
        (
            DmojStandard,
            "1\n2\n",
            "1 2\n",
            "line 1, column 3: expected the end of the line, got `2`",
        ),
    ] {
        assert_eq!(summary(rule, answer, output), expected);
    }
}

#[test]
fn bytes_that_cannot_be_seen_are_spelled_out() {
    assert_eq!(summary(Lines, "ok\n", b"o\xFEk"), r"line 1, column 2: expected `ok`, got `o\xFEk`");
    assert_eq!(diff(Lines, "ok\n", b"o\xFEk"), ["1-[ok]", r"1+[o\xFEk]"]);
    assert_eq!(
        summary(Lines, "7\n", "7\n\0\0"),
        r"line 2, column 1: expected the end of the output, got `\0\0`"
    );
    assert_eq!(diff(Lines, "7\n", "7\n\0\0"), ["1 7", r"2+[\0\0]"]);
    assert_eq!(diff(Lines, "1 2\n", "1  2\n"), ["1-1[·]2", "1+1[··]2"]);
    assert_eq!(diff(Exact, "1\n", "1 \r\n"), [r"1-1[\n]", r"1+1[·\r\n]"]);
    assert_eq!(diff(Exact, "1\n", "1"), [r"1-1[\n]", "1+1"]);
}

#[test]
fn the_diff_shows_a_few_lines_around_the_difference() {
    let answer = "a\nb\nc\nd 1\ne\nf\ng\n";
    assert_eq!(
        diff(Lines, answer, answer.replace('1', "2")),
        ["2 b", "3 c", "4-d [1]", "4+d [2]", "5 e", "6 f"]
    );
    assert_eq!(diff(Lines, answer, format!("n is 7\n{answer}")), ["1+[n is 7]", "2 a", "3 b"]);
    assert_eq!(diff(Lines, answer, &answer[2..]), ["1-[a]", "1 b", "2 c"]);
    assert_eq!(diff(Lines, "1\n2\n", "3\n4\n"), ["1-[1]", "2-[2]", "1+[3]", "2+[4]"]);
    assert_eq!(diff(Lines, "5\n", "Enter n: 5\n"), ["1-5", "1+[Enter n:·]5"]);
}

#[test]
fn the_diff_marks_nothing_that_the_rule_forgives() {
    assert_eq!(diff(Lines, "1\nb\n", "2 \r\nb \n\n\n"), ["1-[1]", "1+[2] ", "2 b "]);
    assert_eq!(
        diff(Float(0.01), "1.0 2.0 3.0\n4.0\n", "1.001  2.5 3.001\n\n4.001\n"),
        ["1-1.0 [2.0] 3.0", "1+1.001  [2.5] 3.001", "3 4.001"]
    );
    assert_eq!(diff(icpc(""), "no yes\n", "yes YES\n"), ["1-[no] yes", "1+[yes] YES"]);
}

#[test]
fn a_difference_far_into_a_long_line_is_shown_in_its_place() {
    let (lines, line) = ("0\n".repeat(CAPACITY), "张 ".repeat(CAPACITY));
    let [answer, output] = ["7", "888"].map(|word| format!("{lines}{line}{word} {line}\n"));
    let (number, column) = (CAPACITY + 1, 2 * CAPACITY + 1);
    for rule in [Lines, Tokens] {
        let expected = format!("line {number}, column {column}: expected `7`, got `888`");
        assert_eq!(summary(rule, &answer, &output), expected);
        let (before, after) = ("张 ".repeat(9), " 张".repeat(8));
        assert_eq!(
            diff(rule, &answer, &output),
            [
                format!("{number}-…{before}[7]{after} …"),
                format!("{number}+…{before}[888]{after} …")
            ]
        );
    }
    let [answer, output] = ["0", "1"].map(|bit| format!("{0}{bit}{0}", "x".repeat(CAPACITY)));
    let (before, after) = ("x".repeat(24), "x".repeat(23));
    let sides = format!("expected `…{before}0{after}…`, got `…{before}1{after}…`");
    assert!(summary(Tokens, answer, output).ends_with(&sides));
}

#[test]
fn a_hint_is_given_only_where_it_explains_everything() {
    for (rule, answer, output, mistake) in [
        (Lines, "1\n", "", Some(Mistake::NoOutput)),
        (Lines, "1\n", " \n", Some(Mistake::NoOutput)),
        (Lines, "1 2\n", "1\n2\n", Some(Mistake::Spacing)),
        (Exact, "1\n", "1", Some(Mistake::Spacing)),
        (Lines, "1 2\n3\n", "1  2\n4\n", None),
        (Lines, "YES\nNO\n", "Yes \nNo", Some(Mistake::Case)),
        (Lines, "YES\nNO\n", "Yes No", Some(Mistake::CaseAndSpacing)),
        (Lines, "YES\nNO\n", "Yes\nYes\n", None),
        (Lines, "3.14159\n", "3.14\n", Some(Mistake::Rounding)),
        (Lines, "1000000 2\n", "1e+06 2.0\n", Some(Mistake::Rounding)),
        (Float(1e-9), "0.333333333\n", "0.333333\n", Some(Mistake::Rounding)),
        (Lines, "1000\n", "1001\n", None),
        (Lines, "0.001\n", "0.009\n", None),
        (Lines, "5\n", "\u{feff}5\n", Some(Mistake::ByteOrderMark)),
        (Lines, "5\n6\n", "Enter n: 5\n6\n", Some(Mistake::TextBefore)),
        (Lines, "5\n", "请输入：5\n", Some(Mistake::TextBefore)),
        (Lines, "5\n", "i=5\nj=5\n5\n", Some(Mistake::TextBefore)),
        (Float(1e-3), "1.0\n", "Result: 0.9999\n", Some(Mistake::TextBefore)),
        (Lines, "5\n", "Enter n: 6\n", None),
        (Lines, "5\n", "15\n", None),
        (Lines, "5\n", "x -5\n", None),
        (Lines, "5\n", "4 5\n", None),
        (Lines, "possible\n", "impossible\n", None),
        (Lines, "5\n", "5\nPress any key\n", Some(Mistake::TextAfter)),
        (Lines, "5\n", "5\n6\n", None),
        (Lines, "no", "not", None),
    ] {
        let hint = mismatch(rule, answer, output).unwrap().hint;
        assert_eq!(hint.as_deref(), mistake.map(Mistake::advice), "{answer:?} {output:?}");
    }
}
