//! `verify` does only the work that is new, or that was asked for.

use serde_json::Value;

use crate::common::{Desk, SUM};

/// The verdicts of each solution, by its name.
fn verdicts(desk: &Desk, flags: &[&str]) -> Vec<String> {
    let outcome = desk.juror(&[&["verify", ".", "--json", "-"], flags].concat());
    let json: Value = serde_json::from_str(&outcome.expect(0, &[]).stdout).unwrap();
    let solutions = json["problems"][0]["solutions"].as_array().unwrap().iter();
    let row = |it: &Value| format!("{} {}", it["name"], it["verdicts"]).replace('"', "");
    solutions.map(row).collect()
}

fn sums() -> Desk {
    let desk = Desk::with_sums(&["1", "2", "3"]);
    desk.write("problem.toml", "").write("solutions/accepted/sum.c", SUM);
    desk.prints("solutions/wrong_answer/two.c", "2");
    desk
}

#[test]
fn only_what_has_changed_is_run_again() {
    let desk = sums();
    let verify = |flags: &[&str]| desk.juror(&[&["verify", "."], flags].concat());
    assert!(!verify(&[]).expect(0, &[]).stdout.contains("earlier runs"));
    verify(&[]).expect(0, &["6 results came from earlier runs"]);
    desk.test("3", "5 5\n", "11\n");
    verify(&[]).expect(1, &["4 results came from", "3.ans:1: disagrees with the reference"]);
    verify(&[]).expect(1, &["6 results came from", "expected 1 │ 11"]);
    desk.test("3", "5 5\n", "10\n").prints("solutions/wrong_answer/two.c", "a + b");
    verify(&[]).expect(1, &["2 results came from", "no test gives it WA"]);
    assert!(!verify(&["--no-cache"]).expect(1, &[]).stdout.contains("earlier runs"));
}

#[test]
fn a_changed_validator_generator_or_checker_is_tried_again() {
    let desk = Desk::with_template();
    let verify = || desk.juror(&["verify", "p"]);
    verify().expect(0, &[]);
    desk.c("p/validate.c", "return 0;").c("p/generate.c", r#"puts("1 1");"#);
    verify().expect(1, &["accepts every damaged input", "is not what `generate.c"]);
    desk.c("p/validate.c", "return 1;");
    verify().expect(1, &["0 of 4 pass validate.c"]);

    let desk = sums();
    desk.write("problem.toml", "checker = 'check.c'");
    let compare = r#"char a[99] = "", b[99] = "";
        fread(a, 1, 98, fopen(argv[2], "r")); fread(b, 1, 98, fopen(argv[3], "r"));
        return strcmp(a, b) != 0;"#;
    desk.c("check.c", compare).juror(&["verify", "."]).expect(0, &[]);
    desk.c("check.c", "return 0;").juror(&["verify", "."]).expect(1, &["accepts junk"]);
}

#[test]
fn solutions_and_tests_can_be_picked_by_name() {
    let desk = sums();
    assert_eq!(verdicts(&desk, &["--solution", "two*"]), ["wrong_answer/two.c [AC,WA,WA]"]);
    // The test that catches the wrong solution is left out, which is no finding.
    let both = ["accepted/sum.c [AC]", "wrong_answer/two.c [AC]"];
    assert_eq!(verdicts(&desk, &["--filter", "1", "--strict"]), both);
    desk.juror(&["verify", ".", "--filter", "9"]).expect(2, &["no problem has a test"]);
    desk.test("2", "1 1\n", "3\n").juror(&["verify", ".", "--filter", "2"]).expect(1, &["2.ans"]);
}

#[test]
fn a_slow_solution_stops_at_its_first_tle() {
    let desk = Desk::with_sums(&["1", "2", "3"]);
    desk.write("problem.toml", "time_limit = '100ms'");
    desk.write("solutions/accepted/sum.c", SUM)
        .c("solutions/time_limit_exceeded/a.c", "for (;;) {}");
    assert_eq!(verdicts(&desk, &[])[1], "time_limit_exceeded/a.c [TLE,SKIP,SKIP]");
    let shown = desk.juror(&["verify", "."]);
    shown.expect(0, &["a.c takes over 150% of it on tests/1", "a.c  fails 1 test"]);
    assert_eq!(verdicts(&desk, &["--all"])[1], "time_limit_exceeded/a.c [TLE,TLE,TLE]");
}

#[test]
fn a_slow_solution_goes_on_after_a_tle_that_is_too_close_to_the_limit() {
    let desk = Desk::with_sums(&["1", "2", "3"]);
    desk.write("problem.toml", "time_limit = '500ms'").write("solutions/accepted/sum.c", SUM);
    let body = "int is_first = getchar() == '0'; while (!is_first || clock() < 620000) {}";
    desk.c("solutions/time_limit_exceeded/a.c", body);
    assert_eq!(verdicts(&desk, &[])[1], "time_limit_exceeded/a.c [TLE,TLE,SKIP]");
}

#[test]
fn a_wrong_solution_stops_only_at_a_tle_that_breaks_its_label() {
    let desk = Desk::with_sums(&["1", "2", "3", "4"]);
    desk.write("problem.toml", "time_limit = '100ms'").write("solutions/accepted/sum.c", SUM);
    desk.c("solutions/wrong_answer/a.c", "if (getchar() > '1') for (;;) {}");
    let verify = |flags: &[&str]| desk.juror(&[&["verify", "."], flags].concat());
    verify(&[]).expect(1, &["but gets TLE on tests/3:", "fails 3 tests"]);
    verify(&["--all"]).expect(1, &["but gets TLE on tests/3 and 1 more:", "fails 4 tests"]);
}

#[test]
fn runs_that_derived_the_time_limit_are_not_repeated() {
    let desk = Desk::new();
    desk.write("problem.yaml", "name: Sum").write("submissions/accepted/sum.c", SUM);
    for name in ["1", "2"] {
        desk.write(format!("data/secret/{name}.in"), format!("{name} 0\n"));
        desk.write(format!("data/secret/{name}.ans"), format!("{name}\n"));
    }
    let verify = |flags: &[&str]| desk.juror(&[&["verify", "."], flags].concat());
    assert!(!verify(&[]).expect(0, &["derived"]).stdout.contains("earlier runs"));
    desk.write("data/secret/2.in", "1 1\n");
    verify(&[]).expect(0, &["1 result came from earlier runs"]);
}
