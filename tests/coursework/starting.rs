//! A teacher's first steps with a new problem.

use crate::common::{Desk, SUM};

#[test]
fn a_folder_called_tests_is_named_after_the_folder_that_holds_it() {
    let desk = Desk::new();
    desk.write("sum.c", SUM);
    for (tests, name) in [("hw1/tests", "hw1"), ("hw2/TestData", "hw2"), ("hw3/sums", "sums")] {
        desk.write(format!("{tests}/1.in"), "1 2").write(format!("{tests}/1.ans"), "3");
        assert_eq!(desk.judge(&[tests, "sum.c"])["problem"], name);
    }
    desk.write("hw1/tests/problem.toml", "");
    assert_eq!(desk.judge(&["hw1/tests", "sum.c"])["problem"], "hw1");
}

#[test]
fn an_unknown_key_is_matched_only_to_one_that_is_close() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("sum.c", SUM);
    let error_for = |key: &str| {
        desk.write("tests/problem.toml", format!("{key} = 1"));
        desk.juror(&["run", "tests", "sum.c"]).expect(2, &["unknown key"]).stderr.clone()
    };
    for (key, meant) in [("TimeLimit", "time_limit"), ("chekcer", "checker"), ("point", "points")] {
        assert!(error_for(key).contains(&format!("did you mean `{meant}`")), "{key}");
    }
    for key in ["author", "packages", "interpreter", "due", "compiler", "input_format"] {
        assert!(!error_for(key).contains("did you mean"), "{key}");
    }
}

/// The example passes `verify`, and the `run` that `init` suggests shows a failure.
fn assert_starts(kind: &str) {
    let desk = Desk::new();
    let made = desk.juror(&["init", "hw", "--kind", kind]);
    let mut lines = made.expect(0, &["juror verify hw"]).stdout.lines();
    let run = lines.find_map(|line| line.strip_prefix("  juror run ")).unwrap();
    desk.juror(&["verify", "hw", "--strict"]).expect(0, &[]);
    let failed = desk.judge(&run.split(' ').collect::<Vec<_>>());
    assert!(matches!(failed["verdict"].as_str(), Some("WA" | "RE")), "{failed}");
}

#[test]
fn a_problem_with_commands_can_be_started() {
    assert_starts("commands");
}

#[test]
#[ignore = "needs python3, a JDK, JUnit and GCC's sanitizers"]
fn every_other_kind_can_be_started() {
    ["prompts", "unittest", "junit", "build"].into_iter().for_each(assert_starts);
}
