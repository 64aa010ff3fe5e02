//! `verify` on validators, generators, checkers and interactors.

use crate::common::Desk;
use crate::expect_findings;

/// Reads the output's number as `got` and the answer's as `wanted`.
const NUMBERS: &str = r#"long got = 0, wanted = 0; FILE *output = fopen(argv[2], "r");
int has_number = fscanf(output, "%ld", &got) == 1; fscanf(fopen(argv[3], "r"), "%ld", &wanted);"#;

#[test]
fn an_illegal_input_is_named_with_the_validators_reason() {
    let desk = Desk::with_template();
    desk.write("p/tests/big.in", "1\n2000000000\n").write("p/tests/big.ans", "2000000000\n");
    let expected = ["error p/tests/big.in: validate.c rejects it: a number is too large"];
    expect_findings(&desk.verified(&["p"]), "inputs", &expected);
}

#[test]
fn bare_word_chain_tests_get_the_built_in_validator_and_reference() {
    let desk = Desk::new();
    desk.test("1", "1\naa\na\n", "4\n").test("2", "2\nab\na\n", "2\n");
    let problem = desk.verified(&["tests"]);
    expect_findings(&problem, "inputs", &["error tests/2.in: the built-in validator rejects it"]);
    let expected = ["error tests/1.ans: disagrees", "error tests/2.in: the reference gets RE"];
    expect_findings(&problem, "answers", &expected);
}

#[test]
fn a_lax_validator_is_found_out() {
    let desk = Desk::with_template();
    desk.replace("p/validate.c", "getchar() == EOF", "1");
    let expected = [
        "warning p/validate.c: accepts junk after the end",
        "advice p/validate.c: accepts an input whose last",
    ];
    expect_findings(&desk.verified(&["p"]), "validator", &expected);
    desk.c("p/validate.c", "");
    expect_findings(
        &desk.verified(&["p"]),
        "validator",
        &["error p/validate.c: accepts every damaged"],
    );
}

#[test]
fn a_check_that_could_not_be_made_does_not_pass() {
    let desk = Desk::with_template();
    desk.write("p/validate.c", "not C");
    desk.juror(&["verify", "p"]).expect(
        3,
        &["could not be checked", "p/validate.c: the validator does not compile", "2 of 2 earn"],
    );
}

#[test]
fn an_input_that_its_recipe_does_not_give_is_stale() {
    let desk = Desk::with_template();
    desk.replace("p/problem.toml", "seed = 2", "seed = 7");
    let expected = ["error p/tests/random-2.in: is not what `generate.c 7 20` prints"];
    expect_findings(&desk.verified(&["p"]), "generator", &expected);
}

#[test]
fn a_checker_is_tried_on_the_answers_and_on_bad_outputs() {
    let desk = Desk::with_sums(&["1", "2"]);
    let expect = |body: &str, expected: &[&str]| {
        desk.c("check.c", &format!("{NUMBERS} {body}"));
        expect_findings(&desk.verified(&["tests", "--checker", "check.c"]), "checker", expected);
    };
    let sound = r#"char more; return got != wanted || fscanf(output, " %c", &more) == 1;"#;
    expect(sound, &[]);
    expect("return got != wanted;", &["warning check.c: accepts the answer with junk after it"]);
    let empty_and_junk = ["error check.c: accepts an empty output", "error check.c: accepts junk"];
    expect(&format!("if (!has_number) return 0; {sound}"), &empty_and_junk);
    expect(
        &format!("if (got < 0) abort(); {sound}"),
        &["error check.c: fails on a negative first"],
    );
    expect(&format!("if (got == 3) return 1; {sound}"), &["error tests/2.ans: is not accepted"]);
}

#[test]
fn an_interactor_that_accepts_silence_is_found_out() {
    let desk = Desk::new();
    desk.write("p/1.in", "5\n").write("p/problem.toml", "interactor = 'talk.c'");
    desk.c("p/talk.c", "return getchar() != EOF;");
    let problem = desk.verified(&["p"]);
    expect_findings(&problem, "checker", &["error p/talk.c: accepts an empty output"]);
    expect_findings(&problem, "files", &[]);
}

/// An ICPC package for sums, whose validator wants two numbers and no more.
fn package() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Sum\n");
    desk.write("p/data/secret/1.in", "1 2\n").write("p/data/secret/1.ans", "3\n");
    let two = r#"int a, b; char c; return scanf("%d %d %c", &a, &b, &c) == 2 ? 42 : 43;"#;
    desk.c("p/input_validators/two.c", two).prints("p/submissions/accepted/sum.c", "a + b");
    desk
}

#[test]
fn a_package_is_verified_by_its_own_conventions() {
    let desk = package();
    desk.prints("p/submissions/wrong_answer/product.c", "a * b");
    desk.juror(&["verify", "p", "--strict"])
        .expect(0, &["1 of 1 pass two.c", "1 s, derived", "2 of 2 earn"]);
    desk.write("p/input_validators/form.viva", "<x>")
        .write("p/submissions/accepted/sum.hs", "main");
    desk.write("p/submissions/submissions.yaml", "wrong_answer/product.c:\n  message: odd\n");
    let problem = desk.verified(&["p"]);
    expect_findings(
        &problem,
        "inputs",
        &["warning p/input_validators/form.viva: juror cannot run"],
    );
    let expected = [
        "error p/submissions/wrong_answer/product.c: is labelled wrong_answer, but the checker never",
        "warning p/submissions/accepted/sum.hs: was not run",
    ];
    expect_findings(&problem, "solutions", &expected);
}

#[test]
fn a_packages_own_tests_of_its_validators_are_run() {
    let desk = package();
    desk.write("p/data/invalid_input/one.in", "1\n")
        .write("p/data/invalid_input/huge.in", "1 99999\n");
    for (name, output) in [
        ("invalid_output/a", "4"),
        ("invalid_output/b", "3"),
        ("valid_output/c", " 3"),
        ("valid_output/d", "03"),
    ] {
        desk.write(format!("p/data/{name}.in"), "1 2\n").write(format!("p/data/{name}.ans"), "3\n");
        desk.write(format!("p/data/{name}.out"), output);
    }
    let expected = [
        "error p/data/invalid_input/huge.in: is meant to be illegal",
        "error p/data/invalid_output/b.out: is meant to be wrong",
        "error p/data/valid_output/d.out: is meant to be right",
    ];
    expect_findings(&desk.verified(&["p"]), "tool tests", &expected);
}

#[test]
fn a_partially_accepted_solution_must_lose_points() {
    let desk = package();
    desk.write("p/problem.yaml", "type: scoring\n")
        .prints("p/submissions/partially_accepted/all.c", "b + a");
    let expected = [
        "error p/submissions/partially_accepted/all.c: is labelled partially_accepted, but it gets all",
    ];
    expect_findings(&desk.verified(&["p"]), "solutions", &expected);
}
