//! `stress`.

use std::fs;

use crate::READ;
use crate::common::{Desk, Outcome};

const WORD_CHAIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/word-chain");
const OVERFLOW: &str = "p/solutions/wrong_answer/overflow.c";

impl Desk {
    fn stress(&self, arguments: &[&str]) -> Outcome {
        self.juror(
            &[&["stress", "--seed", "1", "--out", "out", "--shrink-time", "600"], arguments]
                .concat(),
        )
    }

    /// A solution to the template's problem that does `action` for each `number`, the `i`th of `n`.
    fn summing(&self, action: &str) -> &Self {
        let body = format!(
            r#"int n; long number, sum = 0; scanf("%d", &n);
            for (int i = 0; i < n; i++) {{ scanf("%ld", &number); {action}; sum += number; }}
            printf("%ld\n", sum);"#
        );
        self.c("mine.c", &body)
    }
}

#[test]
fn each_classic_wrong_word_chain_solution_fails_on_at_most_four_words() {
    let desk = Desk::new();
    let wrong = fs::read_dir(format!("{WORD_CHAIN}/solutions/wrong_answer")).unwrap();
    let wrong: Vec<_> = wrong.map(|entry| entry.unwrap().path()).collect();
    assert!(wrong.len() >= 10);
    for solution in &wrong {
        let solution = solution.to_str().unwrap();
        desk.stress(&[WORD_CHAIN, solution, "--cases", "1000"]).expect(1, &["WA"]);
        let input = desk.read("out/counterexample.in");
        assert!(input.split_whitespace().count() <= 4 + 2, "{solution}: {input}");
        desk.juror(&["run", "out"]).expect(0, &[]);
        desk.juror(&["run", "out", solution]).expect(1, &["WA"]);
    }
}

#[test]
fn shrinking_ends_at_the_smallest_input_for_any_number_of_jobs() {
    let desk = Desk::with_template();
    desk.summing("if (i == 2 && number >= 1234) sum++");
    for jobs in ["1", "3"] {
        desk.stress(&["p", "mine.c", "-j", jobs, "--cases", "99"])
            .expect(1, &["WA after 41 inputs", "--seed 1 repeats"]);
        assert_eq!(desk.read("out/counterexample.in"), "3\n0 0 1234\n");
        assert_eq!(
            [desk.read("out/counterexample.ans"), desk.read("out/counterexample.got")],
            ["1234\n", "1235\n"]
        );
    }
}

#[test]
fn shrinking_keeps_to_the_same_failure() {
    let desk = Desk::with_template();
    desk.summing("if (number == 0) sum++; else if (number == 1) return 3; else abort()");
    desk.stress(&["p", "mine.c"]).expect(1, &["RE was ended by SIGABRT"]);
    assert_eq!(desk.read("out/counterexample.in"), "1\n2\n");
}

#[test]
fn a_timeout_is_a_counterexample() {
    let desk = Desk::with_template();
    desk.summing("for (volatile int m = n; m > 1;)");
    desk.stress(&["p", "mine.c", "-t", "100ms", "--cases", "99"]).expect(1, &["TLE"]);
    assert_eq!(desk.read("out/counterexample.in"), "2\n0 0\n");
}

#[test]
fn a_right_solution_passes_and_leaves_nothing() {
    let desk = Desk::with_template();
    desk.stress(&["p", "p/solutions/accepted/sum.c", "--cases", "45"])
        .expect(0, &["no counterexample among 45 inputs", "up to size 3"]);
    desk.stress(&["p", "p/solutions/accepted/sum.c", "--duration", "1ms"])
        .expect(0, &["no counterexample"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn a_saved_counterexample_is_a_test_that_catches_the_solution() {
    let desk = Desk::with_template();
    desk.summing("if (number % 1000 == 77 || i == 1) sum++");
    desk.stress(&["p", "mine.c", "--save", "pair", "--cases", "99"])
        .expect(1, &["added the test p/tests/pair.in"]);
    desk.juror(&["run", "p", "mine.c", "--filter", "pair"]).expect(1, &["WA"]);
    desk.juror(&["verify", "p", "--strict"]).expect(0, &["5 inputs"]);
    desk.stress(&["p", "mine.c", "--save", "again", "--cases", "99"])
        .expect(1, &["added no test, since p/tests/pair.in has this very input"]);
    desk.stress(&["p", OVERFLOW, "--save", "pair"]).expect(2, &["exists"]);
    desk.stress(&["p", OVERFLOW, "--save", "../pair"]).expect(2, &["a test's name"]);
}

#[test]
fn a_bare_folder_takes_its_programs_from_flags_and_is_not_edited_blindly() {
    let desk = Desk::new();
    desk.c("gen.c", r#"printf("%s 50\n", argv[2]);"#)
        .prints("sum.c", "a + b")
        .prints("mine.c", "a % 3 + b");
    desk.stress(&[".", "mine.c"]).expect(2, &["--generator"]);
    desk.stress(&[".", "mine.c", "--generator", "gen.c"]).expect(2, &["--reference"]);
    desk.stress(&[".", "mine.c", "--generator", "gen.c", "--reference", "sum.c", "--cases", "99"])
        .expect(1, &["with a --validator"]);
    assert_eq!(desk.read("out/counterexample.in"), "3 50\n");
    desk.stress(&[".", "sum.c", "--generator", "gen.c", "--reference", "sum.c", "--cases", "100"])
        .expect(0, &["each size always gave the same input"]);
}

#[test]
fn the_problems_own_faults_are_no_counterexample() {
    let desk = Desk::with_template();
    desk.write("typo.c", "int main(")
        .stress(&["p", "typo.c"])
        .expect(2, &["typo.c does not compile"]);
    desk.c("crash.c", "abort();");
    desk.stress(&["p", OVERFLOW, "--reference", "crash.c"])
        .expect(3, &["the reference gets RE", "generate.c 1 1"]);
    desk.stress(&["p", OVERFLOW, "--generator", "crash.c"]).expect(3, &["`crash.c 1 1` was ended"]);
    desk.c("illegal.c", r#"puts("1\n-5");"#);
    desk.stress(&["p", OVERFLOW, "--generator", "illegal.c"]).expect(2, &["is not legal"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn settings_apply_even_before_there_are_tests() {
    let desk = Desk::new();
    desk.write("p/problem.toml", "compare = 'float:0.1'\ngenerator = 'gen.c'\nreference = 'sum.c'");
    desk.c("p/gen.c", r#"puts("1 2");"#).c("p/sum.c", r#"puts("3.0");"#);
    desk.c("mine.c", &format!(r#"{READ} printf("%f\n", a + b + 0.01);"#));
    desk.stress(&["p", "mine.c", "--cases", "3"]).expect(0, &[]);
}

#[test]
fn a_counterexample_does_not_become_a_test_by_accident() {
    let desk = Desk::with_template();
    let mut command =
        desk.command(&["stress", ".", &OVERFLOW[2..], "--no-shrink", "--cases", "999"]);
    Outcome::from(command.current_dir(desk.path("p")).output().unwrap())
        .expect(1, &["wrote .juror-stress/"]);
    desk.juror(&["verify", "p"]).expect(0, &["4 inputs"]);
}

#[test]
fn the_seed_that_is_reported_repeats_a_search() {
    let desk = Desk::with_template();
    let search = |flags: &[&str]| {
        let arguments = ["stress", "p", OVERFLOW, "--no-shrink", "--cases", "999", "--json", "-"];
        let outcome = desk.juror(&[&arguments, flags].concat());
        let json: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        (json, desk.read("counterexample.in"))
    };
    let first = search(&[]);
    assert_eq!(first.0["counterexample"]["verdict"], "WA");
    assert_eq!(search(&["--seed", &first.0["seed"].to_string()]), first);
}

#[test]
fn checkers_and_interactors_judge_generated_inputs_too() {
    let desk = Desk::new();
    desk.c("p/gen.c", r#"printf("%s 0\n", argv[2]);"#)
        .prints("p/two.c", "2")
        .prints("mine.c", "a < 3 ? 4 : 5");
    desk.c("p/check.c", r#"long n = 1; fscanf(fopen(argv[2], "r"), "%ld", &n); return n % 2;"#);
    let talk = r#"long n; fscanf(fopen(argv[1], "r"), "%ld", &n); printf("%ld 0\n", n);
        fflush(stdout); return scanf("%ld", &n) != 1 || n % 2;"#;
    desk.c("p/talk.c", talk);
    for (judge, has_answer) in [("checker = 'check.c'", true), ("interactor = 'talk.c'", false)] {
        desk.write("p/problem.toml", format!("generator = 'gen.c'\nreference = 'two.c'\n{judge}"));
        desk.stress(&["p", "mine.c", "--cases", "99"]).expect(1, &["WA after 41 inputs"]);
        assert_eq!(desk.read("out/counterexample.in"), "3 0\n");
        assert_eq!(desk.path("out/counterexample.ans").exists(), has_answer);
    }
}

#[test]
fn a_validator_that_cannot_be_run_is_not_passed_over_in_silence() {
    let desk = Desk::with_template();
    let warning = ["juror cannot run the validator rules.viva"];
    desk.write("rules.viva", "EOF");
    desk.stress(&["p", OVERFLOW, "--validator", "rules.viva", "--cases", "1"]).expect(0, &warning);
    desk.juror(&["answers", "p", "--validator", "rules.viva"]).expect(0, &warning);
}
