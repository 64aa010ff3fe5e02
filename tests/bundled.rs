//! The two word-chain problems: their tests, labelled solutions, validator and generators.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use common::{Desk, JUROR, verdicts};
use serde_json::Value;

const PROBLEMS: [&str; 2] = ["word-chain", "word-chain-dense"];

fn bundled(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn inputs(problem: &str) -> impl Iterator<Item = PathBuf> {
    let files = entries(bundled(&format!("testdata/{problem}")));
    files.filter(|path| path.extension().unwrap() == "in")
}

/// Judges the labelled solutions whose extension passes `is_chosen`, and returns how many there are.
fn assert_labels_are_earned(problem: &str, is_chosen: impl Fn(&str) -> bool) -> usize {
    let (desk, problem) = (Desk::new(), bundled(&format!("problems/{problem}")));
    let solutions = entries(format!("{problem}/solutions")).flat_map(entries);
    let chosen = |path: &PathBuf| is_chosen(path.extension().unwrap().to_str().unwrap());
    let solutions: Vec<_> = solutions.filter(chosen).collect();
    for solution in &solutions {
        let expected = match solution.parent().unwrap().file_name().unwrap().to_str().unwrap() {
            "accepted" => "AC",
            "wrong_answer" => "WA",
            "time_limit_exceeded" => "TLE",
            "run_time_error" => "RE",
            label => panic!("unknown label {label}"),
        };
        let result = desk.judge(&[&problem, solution.to_str().unwrap()]);
        let verdicts = verdicts(&result);
        // Each passes some test, so it fails for its own slip and not because it is broken.
        let seen: BTreeSet<_> = verdicts.split(' ').collect();
        assert_eq!(seen, BTreeSet::from(["AC", expected]), "{}: {result:#}", solution.display());
    }
    solutions.len()
}

fn compile(desk: &Desk, source: &str) -> PathBuf {
    let program = desk.path(source.replace(['/', '.'], "-"));
    let source = bundled(&format!("problems/{source}"));
    let flags = ["--edition=2021", "--deny=warnings", &source, "-o"];
    Command::new("rustc").args(flags).arg(&program).assert().success();
    program
}

#[test]
fn the_reference_passes_every_bundled_test() {
    let outcome = Desk::new().juror(&["run", "--json", "-", &bundled("testdata")]);
    let json: Value = serde_json::from_str(&outcome.expect(0, &[]).stdout).unwrap();
    for problem in PROBLEMS {
        let mut results = json["results"].as_array().unwrap().iter();
        let result = results.find(|result| result["problem"] == problem).unwrap();
        assert_eq!(verdicts(result), vec!["AC"; inputs(problem).count()].join(" "));
    }
}

#[test]
fn solutions_in_c_and_rust_earn_their_labels() {
    assert_eq!(assert_labels_are_earned("word-chain", |it| matches!(it, "c" | "rs")), 14);
}

#[test]
#[ignore = "needs python3"]
fn solutions_in_other_languages_earn_their_labels() {
    assert_eq!(assert_labels_are_earned("word-chain", |it| !matches!(it, "c" | "rs")), 1);
}

#[test]
fn solutions_of_the_dense_problem_earn_their_labels() {
    assert_eq!(assert_labels_are_earned("word-chain-dense", |_| true), 2);
}

#[test]
fn the_validator_takes_legal_inputs_only() {
    let desk = Desk::new();
    let validator = compile(&desk, "word-chain/validate.rs");
    let validate = |input: Vec<u8>| Command::new(&validator).write_stdin(input).assert();
    for input in PROBLEMS.into_iter().flat_map(inputs) {
        validate(fs::read(input).unwrap()).success();
    }
    let too_many = format!("21 {}a", "at ".repeat(21));
    let too_long = format!("1 {} a", "a".repeat(21));
    let damaged = ["", "0 a", "2 at a", "1 at at a", "1 a7 a", "1 é a", "1 at at", "1 at A"];
    for input in damaged.into_iter().chain([&*too_many, &*too_long]) {
        validate(input.into()).code(1);
    }
}

#[test]
fn the_generators_print_legal_inputs_that_depend_on_the_seed_alone() {
    let desk = Desk::new();
    let validator = compile(&desk, "word-chain/validate.rs");
    for problem in PROBLEMS {
        let generator = compile(&desk, &format!("{problem}/generate.rs"));
        let generate = |seed: u64, size: u64| {
            let arguments = [seed.to_string(), size.to_string()];
            String::from_utf8(Command::new(&generator).args(arguments).unwrap().stdout).unwrap()
        };
        for (size, words) in [(0, 1), (1, 1), (7, 7), (20, 20), (1000, 20)] {
            for seed in [0, 1, 2, u64::MAX] {
                let input = generate(seed, size);
                assert!(input.starts_with(&format!("{words}\n")), "{input}");
                assert_eq!(input, generate(seed, size));
                Command::new(&validator).write_stdin(&*input).assert().success();
                Command::new(JUROR).args(["solve", "word-chain"]).write_stdin(input).unwrap();
            }
        }
        assert_ne!(generate(0, 20), generate(4, 20));
    }
}
