//! ICPC packages.

use super::*;

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: { time_limit: 2 }\n";

/// An output validator that has `n`, reads `got` after `before`, and then runs `after`.
fn validator(before: &str, after: &str) -> String {
    format!(
        r#"#include <stdio.h>
static char **args;
static void leave(const char *name, double number) {{
    char path[4096];
    sprintf(path, "%s%s", args[3], name);
    FILE *file = fopen(path, "w");
    fprintf(file, "%g\n", number);
    fclose(file);
}}
int main(int argc, char **argv) {{
    int n, got = -1;
    args = argv;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    {before}
    scanf("%d", &got);
    {after}
    return got == 2 * n ? 42 : 43;
}}"#
    )
}

fn package(yaml: &str) -> Package {
    let stems = "data/sample/1 data/secret/a/1 data/secret/a/2 data/secret/b/1";
    Package::new().with_tests(stems, [".in", ".ans"]).with("problem.yaml", yaml)
}

#[test]
fn the_default_validator_follows_its_flags_and_judging_ends_at_a_failure() {
    let package = package("validator_flags: float_tolerance 0.01").with(".timelimit", "2");
    assert_eq!(package.judge(&doing(r#"printf("\n%d.001 ", 2 * n);"#)), "AC 100/100: AC AC AC AC");
    assert_eq!(package.judge(&right_below(2)), "WA 0/100: AC WA SKIP SKIP");
}

#[test]
fn a_time_limit_follows_from_the_accepted_submissions() {
    let yaml = "problem_format_version: 2025-09\nlimits: { time_resolution: 0.2 }";
    let package = package(yaml)
        .with("submissions/accepted/a.c", &right_below(9))
        .with("submissions/accepted/mixed/a.c", "")
        .with("submissions/accepted/mixed/b.java", "");
    assert_eq!(outcome(&package.0, &["p"]), "AC 100/100: AC AC AC AC");
    // Right, but only after a time that is far above the limit and below any default.
    let slow = doing(r#"while (clock() < CLOCKS_PER_SEC * 0.9); printf("%d\n", 2 * n);"#);
    assert_eq!(
        package.judge(&format!("#include <time.h>\n{slow}")),
        "TLE 0/100: TLE SKIP SKIP SKIP"
    );
}

#[test]
fn every_legacy_validator_must_accept() {
    let package = package("validation: custom")
        .with(".timelimit", "2")
        .with("output_validators/a.c", &validator("", ""))
        .with("output_validators/b/b.c", &validator("", "if (n == 3) return 43;"));
    assert_eq!(package.judge(&right_below(9)), "WA 0/100: AC AC WA SKIP");
}

#[test]
fn a_legacy_validator_gives_scores() {
    let package = package("type: scoring\nvalidation: custom score")
        .with(".timelimit", "2")
        .with("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 50")
        .with("data/secret/a/testdata.yaml", "grader_flags: avg")
        .with("output_validators/a.c", &validator("", r#"leave("score.txt", 10 * n / 4.0);"#));
    assert_eq!(package.judge(&right_below(9)), "AC 16.25/50: AC AC AC AC");
    assert_eq!(package.judge(&right_below(4)), "WA 6.25/50: AC AC AC WA");
}

#[test]
fn a_score_counts_in_a_draft_and_is_a_judge_error_where_none_was_announced() {
    let scoring = |yaml: &str| {
        package(&format!("type: scoring\n{yaml}"))
            .with(".timelimit", "2")
            .with("data/testdata.yaml", "accept_score: 2\nrange: 0 50")
            .with("output_validators/a.c", &validator("", r#"if (n == 3) leave("score.txt", 30);"#))
    };
    let draft = scoring("problem_format_version: 2023-07-draft");
    assert_eq!(draft.judge(&right_below(9)), "AC 36/50: AC AC AC AC");
    let legacy = scoring("validation: custom");
    legacy.0.write("a.c", right_below(9));
    legacy.0.juror(&["run", "p", "a.c"]).expect(3, &["gave a score to a pass-fail test"]);
}

/// Group `a` gets its argument times the square of its sum, if `ending` lets it.
fn with_grader(ending: &str) -> Package {
    let grader = format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {{
    char verdict[9];
    double score, sum = 0;
    while (scanf("%8s %lf", verdict, &score) == 2) sum += score;
    {ending}
    printf("%s %f\n", verdict, atoi(argv[1]) * sum * sum);
}}"#
    );
    package("type: scoring")
        .with(".timelimit", "2")
        .with("graders/square.c", &grader)
        .with("data/testdata.yaml", "grader_flags: ignore_sample\nrange: 0 91")
        .with("data/secret/testdata.yaml", "grader_flags: sum")
        .with("data/secret/a/testdata.yaml", "grading: custom\ngrader_flags: 10\naccept_score: 1.5")
}

#[test]
fn a_custom_grader_scores_its_groups_and_says_whether_they_pass() {
    let package = with_grader("");
    assert_eq!(package.judge(&right_below(9)), "AC 91/91: AC AC AC AC");
    // The group is rejected, so the one after it does not count.
    let wrong_on_three = doing(r#"printf("%d\n", n == 3 ? 0 : 2 * n);"#);
    assert_eq!(package.judge(&wrong_on_three), "WA 22.5/91: AC AC WA AC");
    let strict = with_grader(r#"puts("WA 0"); return 0;"#);
    assert_eq!(strict.judge(&right_below(9)), "WA 0/91: AC AC AC AC");
    strict.0.juror(&["run", "p", "submission.c"]).expect(1, &["grader square.c"]);
}

#[test]
fn a_grader_that_fails_gives_no_mark() {
    for (ending, message) in [("abort();", "SIGABRT"), (r#"puts("JE 0"); return 0;"#, "`JE 0`")] {
        let package = with_grader(ending);
        package.0.write("a.c", right_below(9));
        package.0.juror(&["run", "p", "a.c"]).expect(3, &["the grader square.c", message]);
    }
}

#[test]
fn a_regrade_asks_the_grader_again() {
    let package = with_grader("");
    package.0.write("class/ada.c", right_below(9));
    let marks = || {
        package.0.juror(&["grade", "p", "class", "--out", "out"]).expect(0, &[]);
        package.0.read("out/grades.csv")
    };
    assert!(marks().contains(",91,91"));
    let halved = package.0.read("p/graders/square.c").replace("sum * sum", "sum * sum / 2");
    package.0.write("p/graders/square.c", halved);
    assert!(marks().contains(",46,46"));
}

#[test]
fn scores_count_in_groups_and_not_on_samples() {
    let scores =
        r#"if (n == 1) leave("score.txt", 1000); if (n == 2) leave("score_multiplier.txt", 0.5);"#;
    let package = package(&format!("{CURRENT}type: scoring"))
        .with("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: sum")
        .with("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: sample")
        .with("output_validator/a.c", &validator("", scores));
    assert_eq!(package.judge(&right_below(9)), "PC 90/100: AC PC AC AC");
}

#[test]
fn an_interactive_validator_is_built_and_run_by_its_scripts() {
    let package = package(&format!("{CURRENT}type: interactive"))
        .with("output_validator/talk.c", &validator(r#"printf("%d\n", n); fflush(stdout);"#, ""))
        .with("output_validator/build", "#!/bin/sh\ncc talk.c -o talk\n")
        .with("output_validator/run", "#!/bin/sh\nexec \"${0%/*}/talk\" \"$@\"\n");
    assert_eq!(package.judge(&right_below(4)), "WA 0/100: AC AC AC WA");
}

#[test]
fn a_second_pass_gets_the_input_that_the_validator_wrote() {
    let again = r#"if (n < 10 && got == 2 * n) leave("nextpass.in", 10 * n);"#;
    let package = package(&format!("{CURRENT}type: multi-pass"))
        .with("output_validator/a.c", &validator("", again));
    assert_eq!(package.judge(&right_below(99)), "AC 100/100: AC AC AC AC");
    assert_eq!(package.judge(&right_below(30)), "WA 0/100: AC AC WA SKIP");
}

#[test]
fn a_submission_gets_included_files_arguments_and_the_files_of_its_test() {
    let driver = doing(
        r#"int solve(int), a = 0, b = 0;
        fscanf(fopen("shared.txt", "r"), "%d", &a);
        if (argc > 1) fscanf(fopen(argv[1], "r"), "%d", &b);
        printf("%d\n", solve(n) * a / {{divisor}} + b);"#,
    );
    let package = package(&format!("{CURRENT}constants: {{ divisor: 7 }}"))
        .with("include/c/driver.c", &driver)
        .with("include/c/shared.txt", "7")
        .with("data/secret/b/1.yaml", "args: [own.txt]")
        .with("data/secret/b/1.files/own.txt", "100")
        .with("data/secret/b/1.ans", "108");
    assert_eq!(package.judge("int solve(int n) { return 2 * n; }"), "AC 100/100: AC AC AC AC");
}

#[test]
fn a_script_is_started_rather_than_the_library_that_is_included_with_it() {
    let package = package(CURRENT).with("include/bash/library.sh", "twice() { echo $((2 * $1)); }");
    package.0.write("own.sh", r#". "${0%/*}/library.sh"; read -r n; twice "$n""#);
    assert_eq!(outcome(&package.0, &["p", "own.sh"]), "AC 100/100: AC AC AC AC");
}

#[test]
fn a_derived_time_limit_is_kept_until_a_solution_changes() {
    let package = package("name: Double").with("submissions/accepted/a.c", &right_below(9));
    let run = |origin| _ = package.0.juror(&["run", "p"]).expect(0, &[origin]);
    run("derived from accepted/a.c");
    run("derived in an earlier run");
    package.0.write("p/submissions/accepted/a.c", right_below(10));
    run("derived from accepted/a.c");
}

#[test]
fn a_packages_own_solution_gets_its_constants_when_it_is_named() {
    let package = package(&format!("{CURRENT}constants: {{ factor: 2 }}"))
        .with("submissions/accepted/a.c", &doing(r#"printf("%d\n", {{factor}} * n);"#));
    package.0.juror(&["run", "p", "p/submissions/accepted/a.c"]).expect(0, &[]);
}
