//! What is printed, in which order, and the exit status.

use std::process::Stdio;

use serde_json::json;

use crate::common::{Desk, JUROR, Outcome, SUM, expect, verdicts};

/// Is right only where the first number is 0.
const WRONG: &str = r#"puts("2");"#;

#[test]
fn tests_are_reported_by_value_and_the_first_failure_is_named() {
    let desk = Desk::with_sums(&["1", "10", "2"]);
    desk.c("a.c", WRONG);
    let outcome = desk.juror(&["run", "tests", "a.c", "-j3"]);
    outcome.expect(
        1,
        &["WA 33.33/100", "1 of 3 tests passed", "first failure: 2 ", "slowest", "peak memory"],
    );
    let rows =
        outcome.stdout.lines().filter(|line| line.starts_with("  AC") || line.starts_with("  WA"));
    assert_eq!(
        rows.map(|row| row.split_whitespace().nth(1).unwrap()).collect::<Vec<_>>(),
        ["1", "2", "10"]
    );
}

#[test]
fn json_on_stdout_is_alone_there_and_has_the_promised_keys() {
    let desk = Desk::with_sums(&["1"]);
    let outcome = desk.write("sum.c", SUM).juror(&["run", "tests", "sum.c", "--json", "-"]);
    let mut result = outcome.expect(0, &["AC 100/100"]).result();
    for key in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(
            result["tests"][0].as_object_mut().unwrap().remove(key).unwrap().as_f64().unwrap()
                > 0.0
        );
    }
    let test = json!({"name": "1", "verdict": "AC", "cached": false, "message": ""});
    let expected = json!({"problem": "tests", "submission": "sum.c", "verdict": "AC", "score": 100,
        "max_score": 100, "message": "", "groups": [], "tests": [test]});
    assert_eq!(result, expected);
    assert!(outcome.stdout.starts_with(r#"{"schema":1,"#));
}

#[test]
fn bytes_that_are_not_text_are_shown_escaped_and_stop_nothing() {
    let desk = Desk::new();
    desk.test("1", "", "ok\n").test("2", "", "ok\n");
    desk.c("a.c", r#"puts("o\xFEk"); fputs("\x1b[2J\n::error::x", stderr);"#);
    let outcome = desk.juror(&["run", "tests", "a.c"]);
    outcome.expect(1, &[r"o\xFEk", r"│ \x1B[2J", "│ ::error::x", "0 of 2 tests"]);
    assert!(!outcome.stdout.contains('\x1b'));
}

#[test]
fn colour_can_be_forced_and_forbidden() {
    let desk = Desk::with_sums(&["1"]);
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = desk.command(&["run", "tests", "--", "echo", "2"]);
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_filter_picks_tests_and_one_that_picks_none_is_refused() {
    let desk = Desk::with_sums(&["sample/a", "secret/a", "secret/b"]);
    desk.c("a.c", WRONG);
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c", "--filter", "sample/*"])), "AC");
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c", "--filter", "a"])), "AC WA");
    desk.juror(&["run", "tests", "a.c", "--filter", "z"])
        .expect(2, &["no test matches", "sample/a"]);
}

#[test]
fn failing_fast_skips_the_same_tests_with_any_number_of_jobs() {
    let desk = Desk::with_sums(&["1", "2", "3", "4"]);
    desk.c("a.c", WRONG);
    for jobs in ["-j1", "-j4"] {
        assert_eq!(
            verdicts(&desk.judge(&["tests", "a.c", "--fail-fast", jobs])),
            "AC WA SKIP SKIP"
        );
    }
}

#[test]
fn tests_that_cannot_change_the_score_are_skipped_unless_all_are_asked_for() {
    let desk = Desk::with_sums(&["1", "2", "3"]);
    desk.c("a.c", WRONG)
        .write("tests/problem.toml", "[[groups]]\nname = 'all'\ntests = ['*']\npoints = 100");
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c"])), "AC WA SKIP");
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c", "--all"])), "AC WA WA");
}

#[test]
fn the_whole_output_of_failed_tests_can_be_kept() {
    let desk = Desk::with_sums(&["sample/1", "secret/2"]);
    desk.c("a.c", WRONG).juror(&["run", "tests", "a.c", "--keep-output", "kept"]).expect(1, &[]);
    assert_eq!(desk.read("kept/secret/2.got"), "2\n");
    assert!(!desk.path("kept/sample").exists());
}

#[test]
fn a_command_runs_in_the_current_folder_with_the_users_variables() {
    let desk = Desk::with_sums(&["1"]);
    let mut command =
        desk.write("two", "2").command(&["run", "tests", "--", "sh", "-c", "cat $WHICH"]);
    Outcome::from(command.env("WHICH", "two").output().unwrap()).expect(0, &["not confined"]);
    desk.juror(&["run", "tests", "--", "no-such-command"]).expect(2, &["cannot find the command"]);
}

#[test]
fn a_bare_folder_gets_the_built_in_solver_only_if_it_is_word_chain() {
    let desk = Desk::new();
    desk.test("1", "1\nab\na\n", "2\n")
        .juror(&["run", "tests"])
        .expect(0, &["the built-in solver"]);
    desk.test("2", "1 2\n", "3\n").juror(&["run", "tests"]).expect(2, &["name a submission"]);
}

#[test]
fn a_report_that_cannot_be_written_is_the_judges_failure() {
    let desk = Desk::with_sums(&["1"]);
    desk.juror(&["run", "tests", "--json", "/dev/full", "--", "echo", "2"])
        .expect(3, &["cannot write /dev/full"]);
}

#[test]
fn a_reader_that_leaves_changes_nothing() {
    let desk = Desk::with_sums(&["1", "2"]);
    let mut command =
        desk.write("a.c", SUM).command(&["run", "tests", "a.c", "--json", "out.json"]);
    let mut juror = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(juror.stdout.take());
    assert!(juror.wait().unwrap().success());
    expect(
        &serde_json::from_str::<serde_json::Value>(&desk.read("out.json")).unwrap()["results"][0],
        "AC",
        "",
    );
}

#[test]
fn where_answers_are_not_secret_run_warns() {
    let desk = Desk::with_sums(&["1"]);
    let outcome = desk.write("a.c", SUM).juror(&["run", "tests", "a.c", "--sandbox-tier", "c"]);
    outcome.expect(0, &["warning: programs can read the answers"]);
}

/// Stands for a machine without Landlock and user namespaces: a filter fails the calls for both.
#[test]
#[ignore = "needs Python"]
fn a_tier_that_protects_no_files_is_used_only_on_request() {
    let without_files_protection = format!(
        r#"
import ctypes, os, struct, sys
LOAD, EQUALS, HAS_BIT, RETURN, ALLOW, FAIL = 0x20, 0x15, 0x45, 0x06, 0x7FFF0000, 0x50000
steps = [(LOAD, 0, 0, 0), (EQUALS, 3, 0, {}), (EQUALS, 0, 3, {}), (LOAD, 0, 0, 16),
         (HAS_BIT, 0, 1, {}), (RETURN, 0, 0, FAIL | {}), (RETURN, 0, 0, ALLOW)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl = ctypes.CDLL(None).prctl
assert prctl({}, 1, 0, 0, 0) == 0
assert prctl({}, 2, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[1], sys.argv[1:])"#,
        libc::SYS_landlock_create_ruleset,
        libc::SYS_clone,
        libc::CLONE_NEWUSER | libc::CLONE_NEWNS,
        libc::ENOSYS,
        libc::PR_SET_NO_NEW_PRIVS,
        libc::PR_SET_SECCOMP,
    );
    let desk = Desk::with_sums(&["1"]);
    desk.write("a.sh", "echo 2");
    let juror = |line: &str| {
        let mut python = desk.program("python3");
        python.args(["-c", &without_files_protection, JUROR]).args(line.split(' '));
        Outcome::from(python.env_remove("JUROR_SANDBOX_TIER").output().unwrap())
    };
    for line in ["run tests a.sh", "verify tests --reference a.sh"] {
        juror(line).expect(2, &["cannot keep your files", "--sandbox-tier c"]);
    }
    juror("run tests a.sh --sandbox-tier c").expect(0, &[]);
    juror("run tests -- sh a.sh").expect(0, &[]);
}

#[test]
fn swapped_arguments_are_named_as_the_cause() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("a.c", "").juror(&["run", "a.c", "tests"]).expect(2, &["The tests come first"]);
}
