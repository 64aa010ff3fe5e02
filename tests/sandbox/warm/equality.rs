//! The same programs, started warm and plainly.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{IS_COPY, desk_with, pieces};
use crate::common::{Desk, expect, verdicts};

const LIBRARIES: &str = "'''Says\nimport this\n'''\nimport os, sys  # Both.\nimport functools as \
    functools\nfrom random import (\n    choice,\n)\nimport math, random";

/// Each test's result and output, in a run that starts Python in this way.
fn results(desk: &Desk, (start, settings): (&str, &str), flags: &[&str]) -> Vec<Value> {
    desk.write("start.toml", format!("python.warm_start = '{start}'\n{settings}"));
    let own = ["tests", "program", "-j1", "--languages", "start.toml", "--keep-output", start];
    let Value::Array(mut tests) = desk.judge(&[&own, flags].concat())["tests"].take() else {
        panic!("no tests")
    };
    for test in &mut tests {
        let name = test["name"].as_str().unwrap();
        let output = fs::read(desk.path(format!("{start}/{name}.got"))).unwrap_or_default();
        test["output"] = String::from_utf8_lossy(&output).into();
    }
    tests
}

/// Compares all but the figures, and checks with a last test whether the runs were copies.
#[track_caller]
fn compare(desk: &Desk, flags: &[&str], are_copies: bool) -> [Vec<Value>; 2] {
    // A build's folder is named after all of its language's keys.
    let build = regex::Regex::new("[0-9a-f]{32,}").unwrap();
    let essence = |test: &Value| {
        let is_at_limit = ["TLE", "MLE"].iter().any(|verdict| test["verdict"] == *verdict);
        let keys = &["verdict", "message", "stderr", "output"][..if is_at_limit { 1 } else { 4 }];
        Vec::from_iter(
            keys.iter().map(|key| build.replace_all(&test[key].to_string(), "").into_owned()),
        )
    };
    desk.test("zz", format!("{IS_COPY}print(is_copy)"), "True\n");
    let [mut warm, mut plain] = ["cpython", "off"].map(|start| results(desk, (start, ""), flags));
    let were_copies = [&mut warm, &mut plain].map(|it| it.pop().unwrap()["verdict"] == "AC");
    for (warm, plain) in warm.iter().zip(&plain) {
        assert_eq!(essence(warm), essence(plain), "{}", warm["name"]);
    }
    assert_eq!(were_copies, [are_copies, false]);
    [warm, plain]
}

#[test]
#[ignore = "needs Python"]
fn a_copy_does_what_a_plain_start_does() {
    let desk = desk_with(LIBRARIES);
    for (name, code) in pieces(include_str!("habits.txt")) {
        if name.starts_with("saves") {
            desk.test(name, code, "").write(format!("tests/{name}.expected/out"), "saved");
        } else {
            desk.test(name, code, "shown");
        }
    }
    desk.write("tests/main.args", "-x 'two words' '' é");
    let [warm, _] = compare(&desk, &["-t1", "-m128"], true);
    let mut saving = warm.iter().filter(|it| it["name"].as_str().unwrap().starts_with("saves"));
    assert!(saving.all(|test| test["verdict"] == "AC"));
    assert_eq!(warm.last().unwrap()["output"], "fine\n");
}

#[test]
#[ignore = "needs Python"]
fn a_copy_treats_a_terminal_as_one() {
    let desk = Desk::new();
    let program = "import sys\nif 'is_copy' in (line := input('Code: ')): exec(line + '\\n' + input())\n\
        else: print(sys.stdin.isatty(), sys.stdin.line_buffering, sys.stdout.line_buffering, line)";
    desk.write("program/main.py", program).test("1", "typed\n", "True True True typed\n");
    let [warm, _] = compare(&desk, &["--prompts", "ignore"], true);
    assert_eq!(warm[0]["verdict"], "AC");
}

#[test]
#[ignore = "needs Python"]
fn a_programs_own_files_go_before_libraries() {
    // `statistics` imports `fractions`, so the second program cannot start warm.
    for (library, are_copies) in [("fractions", true), ("statistics", false)] {
        let desk = desk_with(&format!("import {library}\nimport fractions"));
        desk.write("program/fractions.py", "Fraction = 'own'").test(
            "1",
            "print(fractions.Fraction)",
            "own",
        );
        assert_eq!(compare(&desk, &[], are_copies)[0][0]["verdict"], "AC");
    }
}

#[test]
#[ignore = "needs Python"]
fn memory_is_counted_as_in_a_plain_start() {
    let desk = desk_with("import decimal, json, time");
    // Once a sample is due, the runner takes it between its answers to two opens.
    let holds = "held = b'x' * (64 << 20)\ntime.sleep(0.01)\nopen('/dev/null'), open('/dev/null')";
    desk.test("1", holds, "");
    let [warm, plain] = compare(&desk, &[], true).map(|it| it[0]["memory_kib"].as_u64().unwrap());
    assert!(warm.abs_diff(plain) < 3 << 10, "{warm} KiB against {plain}");
}

#[test]
#[ignore = "needs Python"]
fn only_a_plain_start_passes_the_memory_limit() {
    let desk = desk_with("");
    desk.test("1", format!("{IS_COPY}held = b'x' * (is_copy << 28)\nprint(is_copy)"), "False");
    expect(&desk.judge(&["tests", "program", "-m128"]), "AC", "");
}

fn draws_afresh(module: &str, settings: &str) {
    let desk = desk_with(&format!("import {module}"));
    for name in ["1", "2", "3"] {
        desk.test(name, format!("{IS_COPY}assert is_copy\nprint({module}.random())"), "shown");
    }
    let tests = results(&desk, ("cpython", settings), &[]);
    assert_eq!(BTreeSet::from_iter(tests.iter().map(|it| it["output"].to_string())).len(), 3);
}

#[test]
#[ignore = "needs Python"]
fn each_copy_draws_its_own_random_numbers() {
    draws_afresh("random", "");
}

#[test]
#[ignore = "needs Debian's Python with numpy"]
fn that_holds_for_numpy() {
    draws_afresh("numpy.random", "python.tools = ['/usr/bin/python3']");
}

#[test]
#[ignore = "needs Python and pytest"]
fn unit_tests_run_in_copies_that_share_nothing() {
    let body = format!("{IS_COPY}assert is_copy and stats.count() == 1\n").replace('\n', "; ");
    let for_pytest = format!("import stats\ndef test_a(): {body}\ndef test_b(): {body}\n");
    let for_unittest = format!(
        "import stats, unittest\nclass T(unittest.TestCase):\n  \
         def test_a(self): {body}\n  def test_b(self): {body}\n"
    );
    for tests in [for_pytest, for_unittest] {
        let desk = Desk::new();
        let counts =
            "import os\ndef count():\n  os.calls = getattr(os, 'calls', 0) + 1\n  return os.calls";
        desk.write("stats/test_stats.py", tests).write("stats.py", counts);
        let result = desk.judge(&["stats", "stats.py", "-j1"]);
        expect(&result, "AC", "");
        assert_eq!(verdicts(&result), "AC AC");
    }
}
