//! `verify` on labelled solutions: labels, the time limit, strength and mutants.

use serde_json::json;

use crate::common::Desk;
use crate::{READ, expect_findings};

fn sums() -> Desk {
    let desk = Desk::with_sums(&["1", "2", "3"]);
    desk.write("problem.toml", "time_limit = '400ms'").prints("solutions/accepted/sum.c", "a + b");
    desk
}

/// A right solution that uses this much CPU time on the test whose `a` is 0.
fn burning(millis: u32) -> String {
    format!(r#"{READ} while (a == 0 && clock() < {millis} * 1000L); printf("%ld\n", a + b);"#)
}

#[test]
fn each_solution_must_earn_its_label() {
    let desk = sums();
    desk.prints("solutions/accepted/product.c", "a * b")
        .write("solutions/accepted/typo.c", "int main(");
    desk.prints("solutions/wrong_answer/right.c", "b + a")
        .c("solutions/wrong_answer/crash.c", "abort();");
    desk.c("solutions/run_time_error/crash.c", "abort();");
    let expected = [
        "error solutions/accepted/product.c: is labelled accepted, but gets WA on tests/1 and 1 more",
        "error solutions/accepted/typo.c: does not compile",
        "error solutions/wrong_answer/crash.c: is labelled wrong_answer, but gets RE",
        "error solutions/wrong_answer/right.c: is labelled wrong_answer, but no test gives it WA",
    ];
    expect_findings(
        &desk.verified(&[".", "--reference", "solutions/accepted/sum.c"]),
        "solutions",
        &expected,
    );
}

#[test]
fn the_matrix_tells_which_tests_catch_which_solutions() {
    let desk = sums();
    desk.prints("solutions/wrong_answer/once.c", "a == 1 ? 0 : a + b");
    desk.prints("solutions/wrong_answer/product.c", "a * b");
    let matrix = "              1   2   3\n    tests/1   ·   ·  WA\n    tests/2   ·  WA  WA\n    tests/3   ·   ·   ·\n";
    desk.juror(&["verify", ".", "--strict"]).expect(0, &[matrix, "caught, by 2 of 3 tests"]);
    let problem = desk.verified(&["."]);
    assert_eq!(problem["solutions"][2]["caught_by"], json!(["tests/1", "tests/2"]));
    expect_findings(
        &problem,
        "strength",
        &["advice solutions/wrong_answer/once.c: is caught by only one test, tests/2"],
    );

    desk.write("problem.toml", "[[groups]]\ntests = ['1', '3']");
    let expected = ["warning solutions/wrong_answer/once.c: fails tests/2, but still gets all"];
    expect_findings(&desk.verified(&["."]), "strength", &expected);
}

#[test]
fn a_time_limit_without_margin_gets_a_better_one_that_holds() {
    let desk = sums();
    desk.c("solutions/accepted/slow.c", &burning(280));
    desk.juror(&["verify", ".", "--strict"])
        .expect(1, &["is tight: accepted/slow.c", "time limit to 800 ms"]);
    desk.juror(&["verify", ".", "--strict", "-t", "800ms"]).expect(0, &[]);

    desk.c("solutions/accepted/slow.c", &burning(0))
        .c("solutions/time_limit_exceeded/slow.c", &burning(480));
    desk.juror(&["verify", ".", "--strict"]).expect(1, &["is loose", "time limit to 250 ms"]);
    desk.juror(&["verify", ".", "--strict", "-t", "250ms"]).expect(0, &[]);

    desk.c("solutions/accepted/slow.c", &burning(280));
    desk.juror(&["verify", "."]).expect(0, &["no limit parts accepted/slow.c from"]);
}

#[test]
fn mutants_that_survive_are_advice_and_the_generator_shows_how_to_catch_them() {
    let desk = Desk::with_template();
    let tidy = desk.verified(&["p", "--mutate"]);
    assert!(tidy.to_string().contains("the tests catch 4 of 4 mutants of sum.c"), "{tidy:#}");

    for name in ["1.in", "1.ans", "2.in", "2.ans", "3.in", "3.ans"] {
        std::fs::remove_file(desk.path(format!("p/tests/random-{name}"))).unwrap();
    }
    std::fs::remove_dir_all(desk.path("p/solutions/wrong_answer")).unwrap();
    desk.write("p/problem.toml", "generator = 'generate.c'");
    let expected = [
        "sum.c:5: every test passes with `int` for every `long long`",
        "│ int sum = 0;",
        "which gives it WA",
    ];
    desk.juror(&["verify", "p", "--mutate", "--strict"]).expect(0, &expected);
}

#[test]
fn a_solution_with_headers_or_several_files_is_mutated_too() {
    let main = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; \
                if (scanf(\"%d %d\", &a, &b) == 2 && a < 9) printf(\"%d\\n\", ADD); }";
    for folder in ["solutions/accepted/many", "lone"] {
        let desk = Desk::with_sums(&["1"]);
        let reference = if folder == "lone" { "lone/main.c" } else { folder };
        desk.write("problem.toml", format!("reference = '{reference}'"));
        desk.write(format!("{folder}/main.c"), main)
            .write(format!("{folder}/add.h"), "#define ADD a + b\n");
        desk.juror(&["verify", ".", "--mutate"])
            .expect(0, &["catch 1 of 3 mutants", "main.c:3: every test passes with `<=`"]);
    }
}

#[test]
fn a_stale_answer_earns_no_solution_its_label() {
    let desk = sums();
    desk.write("tests/2.ans", "0\n").prints("solutions/wrong_answer/right.c", "b + a");
    let expected = [
        "right.c: is labelled wrong_answer, but no test gives it WA, except",
        "right.c: is caught by no test",
    ];
    desk.juror(&["verify", "."]).expect(1, &expected);
}

#[test]
fn an_answer_that_another_right_solution_gets_is_not_called_stale() {
    let desk = sums();
    desk.prints("product.c", "a * b");
    let outcome = desk.juror(&["verify", ".", "--reference", "product.c"]);
    outcome.expect(1, &["accepted/sum.c gets this answer, so mend product.c first"]);
    assert!(!outcome.stdout.contains("--update"));
}

#[test]
fn a_solution_that_cannot_be_run_here_is_told_from_one_that_fails() {
    let desk = sums();
    desk.write("solutions/accepted/a.hs", "main = 0")
        .write("solutions/accepted/b.x", "#!/usr/bin/env no-such-interpreter\n");
    let expected = [
        "1 of 1 earn their labels; 2 more could not be judged",
        "a.hs: was not run: cannot tell the language of this file\n",
        "b.x: was not run: this file needs `no-such-interpreter`, which is not installed",
    ];
    desk.juror(&["verify", "."]).expect(0, &expected);
}
