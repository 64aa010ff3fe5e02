//! What each home judge gives a checker or an interactor, and its other habits.

use serde_json::json;

use super::*;

/// A program that has `has(FILE, TEXT)` and `is(VARIABLE, TEXT)`, and runs these statements.
fn inspector(statements: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int has(const char *name, const char *text) {{
    char all[4096] = "";
    FILE *file = fopen(name, "r");
    return file && fread(all, 1, 4095, file) && strstr(all, text);
}}
int is(const char *name, const char *text) {{ return getenv(name) && !strcmp(getenv(name), text); }}
int main(int argc, char **argv) {{ {statements} }}"#
    )
}

fn icpc(more: &str) -> Package {
    let yaml = format!("problem_format_version: 2025-09\n{more}");
    Package::new().with_tests("data/secret/1", [".in", ".ans"]).with("problem.yaml", &yaml)
}

#[test]
fn a_hydro_checker_has_its_files_and_variables() {
    let yaml = "checker_type: testlib\nchecker: chk.c\njudge_extra_files: [table.txt]
subtasks: [{ if: [0], cases: [{ input: 1.in, output: 1.out, id: 7 }] }]";
    let checker = inspector(
        r#"return !(has("table.txt", "extra") && has("user_code", "scanf") && has("in", "1")
            && has("user_out", "2") && has("answer", "2") && is("HYDRO_TESTCASE", "7")
            && is("HYDRO_LANG", "c") && getenv("HYDRO_TIME_USAGE"));"#,
    );
    let package = Package::new()
        .with_tests("1", [".in", ".out"])
        .with("config.yaml", yaml)
        .with("table.txt", "extra")
        .with("chk.c", &checker);
    assert_eq!(package.judge(&right_below(9)), "AC 100/100: AC");
    assert_eq!(package.judge(&right_below(0)), "WA 0/100: WA");
}

#[test]
fn a_lemon_checker_reads_the_contests_data_and_may_give_too_much() {
    let task = |name, mode| {
        json!({ "problemTitle": name, "comparisonMode": mode, "specialJudge": "a/spj.exe",
            "standardInputCheck": true, "standardOutputCheck": true,
            "testCases": [{ "fullScore": 5, "timeLimit": 2000, "memoryLimit": 256,
                "inputFiles": ["a/1.in"], "outputFiles": ["a/1.out"] }] })
    };
    let checker =
        inspector(r#"fputs(has("data/a/table.txt", "extra") ? "10" : "0", fopen(argv[5], "w"));"#);
    let package = Package::new()
        .with_tests("data/a/1", [".in", ".out"])
        .with("c.cdf", &json!({ "tasks": [task("a", 4)] }).to_string())
        .with("data/a/table.txt", "extra")
        .with("data/a/spj.c", &checker);
    assert_eq!(package.judge(&right_below(9)), "AC 5/5: AC");
    let contest = json!({ "tasks": [task("diff", 2), task("a", 4)] });
    let run = package.with("c.cdf", &contest.to_string()).0.juror(&["run", "p", "submission.c"]);
    run.expect(2, &["AC", "task `diff`: juror does not support"]);
}

#[test]
fn a_dmoj_interactor_need_not_flush() {
    let yaml = "interactive: { files: talk.c, type: testlib }\ntest_cases: [{ in: 1.in }]";
    let interactor = inspector(r#"int n = 0; puts("4"); scanf("%d", &n); return n != 8;"#);
    let package =
        Package::new().with("1.in", "").with("init.yml", yaml).with("talk.c", &interactor);
    assert_eq!(package.judge(&right_below(9)), "AC 1/1: AC");
}

#[test]
fn an_icpc_validator_finds_the_submitted_and_the_included_files() {
    let validator =
        inspector(r#"return has("submission.c", "2 * n") && has("words.txt", "a") ? 42 : 43;"#);
    let package = icpc("limits: { time_limit: 2 }")
        .with("include/default/words.txt", "a")
        .with("output_validator/v.c", &validator);
    assert_eq!(package.judge(&right_below(9)), "AC 100/100: AC");
    assert_eq!(package.judge(&doing("")), "WA 0/100: WA");
}

#[test]
fn icpc_counts_standard_error_as_output_and_ignores_invalid_names() {
    let package = icpc("limits: { time_limit: 2, output: 1 }")
        .with_tests("data/secret/é data/secret/a+b/1", [".in", ".ans"]);
    assert_eq!(package.judge(&right_below(9)), "AC 100/100: AC");
    package.0.juror(&["run", "p", "submission.c"]).expect(0, &["é.in", "secret/a+b"]);
    let noisy = doing(r#"fprintf(stderr, "%2000000d", n); printf("%d\n", 2 * n);"#);
    assert_eq!(package.judge(&noisy), "OLE 0/100: OLE");
}

#[test]
fn an_icpc_input_validator_gets_the_tests_arguments_and_files() {
    let validator = inspector(
        r#"return argc == 3 && !strcmp(argv[2], "wide") && has("grid.txt", "x") ? 42 : 43;"#,
    );
    let package = icpc("limits: { time_limit: 2 }")
        .with("data/secret/1.yaml", "args: [wide]\ninput_validator_args: [first]")
        .with("data/secret/1.files/grid.txt", "x")
        .with("input_validators/v.c", &validator);
    package.0.juror(&["verify", "p"]).expect(0, &["1 of 1 pass v.c"]);
    package.with("data/secret/1.files/grid.txt", "y").0.juror(&["verify", "p"]).expect(1, &[]);
}

#[test]
fn an_icpc_solution_is_timed_only_on_the_group_that_it_must_pass() {
    let package = icpc("")
        .with_tests("data/secret/a/1 data/secret/b/1", [".in", ".ans"])
        .with("submissions/partial/a.c", &doing("while (n > 1); puts(\"2\");"))
        .with("submissions/submissions.yaml", "partial/:\n  secret/{ a }:\n    permitted: [AC]");
    package.0.write("s.c", right_below(9));
    package.0.juror(&["run", "p", "s.c"]).expect(0, &["derived from partial/a.c"]);
}
