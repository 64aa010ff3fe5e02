//! Damaged settings and odd names give a problem that can be scored, or a refusal.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use super::specimens::SPECIMENS;
use super::*;
use crate::score::{Skipper, of_tests};

const ODD_WORDS: &str = "0 -1 1 2 3 0.5 1e400 1e-400 4294967296 18446744073709551616 nan inf null \
    true [] {} \"\" .. / * { é \u{1b} %d min max sum custom sample secret small a b unbounded";

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(4);
    let usual = ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() };
    // `PROPTEST_CASES` asks for a longer search.
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { cases };
    TestRunner::new(ProptestConfig { cases, ..usual })
}

/// Each edit replaces a word, by an odd one or by another of the text's.
fn damaged(text: &str, edits: &[(Index, Index)]) -> String {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte) || *byte > 127;
    let runs = text.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b));
    let mut runs: Vec<_> = runs.map(|run| str::from_utf8(run).unwrap()).collect();
    let words: Vec<_> = (0..runs.len()).filter(|&at| is_word(&runs[at].as_bytes()[0])).collect();
    let odd = ODD_WORDS.split(' ').chain([""]);
    let choices: Vec<_> = odd.clone().chain(odd).chain(words.iter().map(|&at| runs[at])).collect();
    for (place, choice) in edits {
        runs[*place.get(&words)] = choices[choice.index(choices.len())];
    }
    runs.concat()
}

/// Returns whether the problems were read.
fn assert_sound(tree: &Tree, failures: u8) -> bool {
    let problems = match tree.load("", &Options::default()) {
        Ok(found) => found.problems,
        Err(error) if error.is(crate::model::Fault::User) => {
            let message = render(&error);
            assert!(!message.contains('\u{1b}'), "{message}");
            return false;
        }
        Err(other) => panic!("{other:?}"),
    };
    for problem in &problems {
        assert!(!warnings_of(problem).contains('\u{1b}'));
        let mut skipper = Skipper::new(&problem.task);
        let (mut all, mut needed) = (Vec::new(), Vec::new());
        for index in 0..problem.task.tests.len() {
            let verdicts = [Verdict::Accepted, Verdict::WrongAnswer];
            let verdict = verdicts[usize::from(failures >> (index % 8) & 1)];
            all.push(TestResult::new(verdict, ""));
            needed.push(TestResult::new(
                skipper.reason(index).map_or(verdict, |_| Verdict::Skipped),
                "",
            ));
            skipper.record(index, &needed[index]);
        }
        let score = |results| {
            of_tests(&problem.task, results, &mut |_, _| panic!("no grader")).unwrap().points
        };
        assert_eq!(score(&needed), score(&all));
    }
    true
}

#[test]
fn damaged_settings_are_read_or_refused() {
    for specimen in &SPECIMENS {
        let (tree, some_read) = (specimen.package(), Cell::new(false));
        let edits = prop::collection::vec(any::<(Index, Index)>(), 1..3);
        let outcome = runner(100).run(&(edits, any::<u8>()), |(edits, failures)| {
            fs::write(tree.path(specimen.file), damaged(specimen.text, &edits)).unwrap();
            some_read.set(assert_sound(&tree, failures) | some_read.get());
            Ok(())
        });
        if let Err(proptest::test_runner::TestError::Fail(why, (edits, _))) = &outcome {
            panic!("{why}\n{}", damaged(specimen.text, edits));
        }
        assert!(outcome.is_ok() && some_read.get(), "{}", specimen.file);
    }
}

#[test]
fn no_input_is_lost_whatever_lies_beside_it() {
    let stem = "(in/|out/|é/)?(a|é|input|out|1|01|2-3|99999999999999999999|[ ._-]1){1,2}";
    let endings = vec![".in", ".IN", ".ans", ".out", ".a", ".txt", ".in.txt", ".in1", ".out.1"];
    let names = prop::collection::btree_set((stem, select(endings)), 1..6);
    let outcome = runner(200).run(&names, |names| {
        let names: Vec<_> =
            names.iter().map(|(stem, ending)| format!("x/{stem}{ending}")).collect();
        let tree = names.iter().fold(Tree::of(""), |tree, name| tree.with(name, name));
        let options = Options { one_problem: true, ..Options::default() };
        let Ok(found) = load_unfinished(&tree.path("x"), &options) else { return Ok(()) };
        for name in names.iter().filter(|name| name.ends_with(".in") && !name.contains("/.")) {
            let uses =
                found.problems[0].task.tests.iter().filter(|test| test.input == tree.path(name));
            prop_assert_eq!(uses.count(), 1, "{}", name);
        }
        Ok(())
    });
    outcome.unwrap();
}
