//! `juror solve word-chain`, as a user calls it.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

const METHODS: [&str; 4] = ["exact", "dfs", "dfs-table", "memo"];
const SAMPLE: &str = "5\nat\ntouch\ncheat\nchoose\ntact\na\n";

fn solve(flags: &[&str], input: impl Into<Vec<u8>>) -> Assert {
    cargo_bin_cmd!("juror").args(["solve", "word-chain"]).args(flags).write_stdin(input).assert()
}

#[track_caller]
fn assert_refused(input: impl Into<Vec<u8>>, reason: &str) {
    let refusal = solve(&[], input).code(2).stdout("");
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert!(message.contains(reason), "{message}");
}

#[test]
fn every_method_follows_the_rules() {
    let cases = [
        (SAMPLE, 23),
        ("2 abababab abababc a", 19),
        ("2 aba abacd a", 9),
        ("2 at atide a", 5),
        ("2 a banana a", 1),
        ("2 a aa a", 3),
        ("2 aba aba a", 9),
        ("2 abA acd a", 3),
    ];
    for method in METHODS {
        for (input, length) in cases {
            solve(&["--method", method], input).success().stdout(format!("{length}\n")).stderr("");
        }
    }
}

#[test]
fn every_method_gives_the_bundled_answers() {
    let paths = fs::read_dir("testdata/word-chain").unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().unwrap() == "in").collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let answer = fs::read_to_string(input.with_extension("ans")).unwrap();
        for method in METHODS {
            solve(&["--method", method], fs::read(&input).unwrap()).stdout(answer.clone());
        }
    }
}

#[test]
fn the_chain_follows_its_length() {
    for method in METHODS {
        let input = "2 astonish beast b";
        solve(&["--chain", "--method", method], input).stdout("10\nbeastonish\n");
    }
}

#[test]
fn an_input_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{FEFF}{}", SAMPLE.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced = format!("\n {}", SAMPLE.replace('\n', " \t\x0B\x0C\n\n"));
    for input in [windows.into_bytes(), utf16, spaced.into(), SAMPLE.trim_end().into()] {
        solve(&[], input).success().stdout("23\n");
    }
}

#[test]
fn a_hundred_words_are_accepted() {
    let words = "abbbbbbbbbbbbbbbbbba ".repeat(100);
    solve(&[], format!("100 {words} a")).success().stdout("3801\n");
}

#[test]
fn an_error_names_the_token_at_fault() {
    assert_refused("", "the input is empty");
    assert_refused("two at a", "line 1: `two` should be the number of words, from 1 to 100");
    assert_refused("0 a", "`0` should be the number of words");
    assert_refused("101 a", "`101` should be the number of words");
    assert_refused("2\nat\nt0p\na", "line 3: `t0p` should be a word");
    assert_refused("1 café c", "`café` should be a word");
    assert_refused("1 abcdefghijklmnopqrstu a", "`abcdefghijklmnopqrstu` has 21 letters");
    assert_refused("3 at top a", "`a` ends the input too soon: n is 3");
    assert_refused("1 at top a", "`top` should be the head");
    assert_refused("1 at a b", "`b` follows the head letter");
    assert_refused("1 at A", "`A` is the head letter, but no word starts with it");
}

#[test]
fn an_error_stays_short_and_printable() {
    assert_refused(format!("1 {} a", "a".repeat(5000)), "aaa…` has 5000 letters");
    assert_refused(" ".repeat((1 << 20) + 1), "the input is over 1 MiB");
    let refusal = solve(&[], *b"1 a\x1B[2J\xFF a").code(2);
    let message = String::from_utf8(refusal.get_output().stderr.clone()).unwrap();
    assert!(message.contains("[2J") && !message.contains('\x1B'), "{message:?}");
}
