//! Checkers in each convention, and what becomes of their failures.

use std::fs::{self, File};

use crate::common::{Desk, SUM, expect, verdicts};

const HELPERS: &str = r#"
    #define NUMBER(file) ({ long n = -1; fscanf(file, "%ld", &n); n; })
    #define READ(at) NUMBER(fopen(argv[at], "r"))
    #define WRITE(folder, name, text) ({ char p[999]; sprintf(p, "%s%s", folder, name); fputs(text, fopen(p, "w")); })
"#;

/// Tests `1` and `2`, a submission that is right on `1` only, and a checker.
fn with_checker(settings: &str, body: &str) -> Desk {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("tests/problem.toml", format!("checker = 'check.c'\n{settings}"));
    desk.c("tests/check.c", &format!("{HELPERS}{body}")).c("a.c", r#"puts("2");"#);
    desk
}

#[test]
fn each_convention_gives_its_verdict_credit_and_message() {
    let testlib = r#"if (READ(2) == READ(3)) return 0; fprintf(stderr, "points 0.5 input %ld", READ(1)); return 7;"#;
    let icpc = r#"if (NUMBER(stdin) == READ(2)) return 42; WRITE(argv[3], "judgemessage.txt", "input 1"); return 43;"#;
    let cms = r#"puts(READ(2) == READ(3) ? "1.0" : "0.5"); fprintf(stderr, "input %ld", READ(1));"#;
    let lemon = r#"fprintf(fopen(argv[5], "w"), "%d", atoi(argv[4]) / (READ(2) == READ(3) ? 1 : 2)); WRITE(argv[6], "", "input 1");"#;
    for (style, body, verdict, score) in [
        ("testlib", testlib, "PC", 75),
        ("icpc", icpc, "WA", 50),
        ("cms", cms, "PC", 75),
        ("lemon", lemon, "PC", 75),
    ] {
        let result =
            with_checker(&format!("checker_style = '{style}'"), body).judge(&["tests", "a.c"]);
        expect(&result, verdict, "input 1");
        assert_eq!(
            (verdicts(&result), &result["score"]),
            (format!("AC {verdict}"), &score.into()),
            "{style}"
        );
    }
}

#[test]
fn a_checker_that_fails_is_one_judge_error_with_its_name() {
    for (body, how) in [
        (r#"fputs("lost", stderr); abort();"#, "check.c was ended by SIGABRT"),
        ("return 99;", "check.c exited with status 99"),
        ("oops;", "check.c does not compile"),
        ("\n#include \"testlib.h\"\n", "needs testlib.h"),
    ] {
        let outcome =
            with_checker("", body).write("a.c", SUM).juror(&["run", "tests", "a.c", "--json", "-"]);
        let result = outcome.expect(3, &[how]).result();
        assert_eq!((outcome.stderr.matches(how).count(), result["score"].is_null()), (1, true));
    }
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    expect(&with_checker("", "sleep(60);").judge(&["tests", "a.c"]), "JE", "check.c hung");
}

#[test]
fn an_edited_checker_is_rebuilt_even_with_the_same_size_and_time() {
    let desk = with_checker("", "return 0;");
    expect(&desk.judge(&["tests", "a.c"]), "AC", "");
    let path = desk.path("tests/check.c");
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    desk.write("tests/check.c", desk.read("tests/check.c").replace("return 0;", "return 1;"));
    File::open(&path).unwrap().set_modified(time).unwrap();
    expect(&desk.judge(&["tests", "a.c"]), "WA", "");
}

#[test]
fn a_checker_is_confined_too() {
    let desk = with_checker("", "");
    desk.c(
        "tests/check.c",
        &format!(r#"return fopen("{}", "w") != NULL;"#, desk.path("made").display()),
    );
    expect(&desk.judge(&["tests", "a.c"]), "AC", "");
    assert!(!desk.path("made").exists());
}

#[test]
fn a_checker_may_be_a_folder_with_a_build_script() {
    let desk = with_checker("", "return READ(2) != READ(3);");
    desk.write("tests/problem.toml", "checker = 'check'")
        .write("tests/check/main.c", desk.read("tests/check.c"));
    desk.write(
        "tests/check/build",
        "cc main.c -pthread -o judge && echo 'exec \"${0%/*}/judge\" \"$@\"' > run && chmod +x run",
    );
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c"])), "AC WA");
}

#[test]
fn a_second_pass_gets_the_checkers_input_and_nothing_of_the_first() {
    let checker = r#"
        char path[999];
        sprintf(path, "%sseen", argv[3]);
        if (!access(path, F_OK)) return NUMBER(stdin) == 42 ? 42 : 43;
        WRITE(argv[3], "seen", "");
        WRITE(argv[3], "nextpass.in", "40 2");
        return 42;"#;
    let desk = with_checker("checker_style = 'icpc'\npasses = 2", checker);
    expect(&desk.judge(&["tests", "a.c"]), "WA", "pass 2");
    desk.c("a.c", r#"int a, b; scanf("%d %d", &a, &b); if (!access("note", F_OK)) return 1; creat("note", 0600); printf("%d", a + b);"#);
    expect(&desk.judge(&["tests", "a.c"]), "AC", "");
    desk.c(
        "tests/check.c",
        &format!(r#"{HELPERS} WRITE(argv[3], "nextpass.in", "1 1"); return 42;"#),
    );
    expect(&desk.judge(&["tests", "a.c"]), "JE", "more than the 2 passes");
}
