//! Which tests feedback may show, and which files submissions may be given.

use std::os::unix::fs::symlink;

use super::*;
use crate::package::parts::samples;

fn shown(problem: &Package) -> String {
    let visible = problem.task.tests.iter().filter(|test| test.visible);
    visible.map(|test| &*test.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_a_whole_word_outside_secret_folders_makes_a_sample() {
    for name in ["sample", "sample1", "Sample_2", "samples/1", "tests/EXAMPLE-a", "examples.3"] {
        assert!(samples::is_sample(name), "{name}");
    }
    let by_word = ["sampled-random", "sampler/1", "counterexample", "non-sample", "sampleé"];
    let by_place = ["secret/example", "a/Hidden/samples/1", "privateTests/sample", "sample-hidden"];
    for name in by_word.into_iter().chain(by_place) {
        assert!(!samples::is_sample(name), "{name}");
    }
}

#[test]
fn every_format_that_goes_by_names_keeps_secret_folders_hidden() {
    let cases = |input, output| {
        let one = |it| format!("{{{input}: {it}.in, {output}: {it}.ans}}");
        format!("[{}, {}]", one("sample1"), one("secret/sample2"))
    };
    let hydro = format!("cases: {}", cases("input", "output"));
    for (file, settings, expected) in [
        ("notes.md", String::new(), "sample1"),
        ("problem.toml", String::new(), "sample1"),
        ("init.yml", format!("test_cases: {}", cases("in", "out")), "sample1"),
        ("config.yaml", hydro.clone(), "sample1"),
        ("config.yaml", format!("{hydro}\ndetail: false"), ""),
        ("config.yaml", format!("{hydro}\ndetail: case"), ""),
    ] {
        let tree = Tree::of("").with_tests("sample1 secret/sample2").with(file, &settings);
        assert_eq!(shown(&tree.problem()), expected, "{file}: {settings}");
    }
}

#[test]
fn a_group_beats_a_name_and_hiding_beats_showing() {
    let settings = "groups = [
        { tests = ['sample1', 'a', 'b'], visible = false },
        { tests = ['b', 'secret'], visible = true },
        { tests = ['*'] },
    ]";
    let tree = Tree::of("").with_tests("a b c sample1 sample2 secret/1");
    assert_eq!(shown(&tree.with("problem.toml", settings).problem()), "sample2 secret/1");
}

#[test]
fn naming_a_part_of_a_problem_shows_no_more_than_naming_all_of_it() {
    let first =
        |tree: &Tree, part| shown(&tree.load(part, &Options::default()).unwrap().problems[0]);
    let tree = Tree::of("").with_tests("hidden/sample secret-santa/sample");
    assert_eq!([first(&tree, "hidden"), first(&tree, "secret-santa")], ["", "sample"]);
    assert_eq!(first(&tree.with("problem.toml", ""), "secret-santa"), "");
}

/// Every file holds its own name.
fn including(names: &str) -> Tree {
    Tree::of("tests/1.in tests/1.ans tests/sample.in tests/sample.ans solutions/accepted/a.py")
        .with("problem.toml", format!("include = [{names}]"))
}

#[test]
fn include_hands_out_no_answer_hidden_input_or_solution() {
    including("'tests'").assert_refused(&["1.ans is an answer", "1.in is a hidden input"]);
    including("'tests/sample.ans'").assert_refused(&["sample.ans is an answer"]);
    including("'.'").assert_refused(&["1.ans is an answer"]);
    including("'solutions'").assert_refused(&["a.py is a solution"]);
    let unlabelled = including("'solutions/b.py'").with("solutions/b.py", "");
    unlabelled.assert_refused(&["b.py lies in"]);
}

#[test]
fn a_link_or_a_copy_is_refused_too() {
    let tree = including("'lib'").with("lib/api.h", "");
    let given = tree.path("lib/table.bin");
    symlink(tree.path("tests/1.ans"), &given).unwrap();
    tree.assert_refused(&["table.bin is an answer"]);
    fs::remove_file(&given).unwrap();
    fs::hard_link(tree.path("tests/1.in"), &given).unwrap();
    tree.assert_refused(&["table.bin is a hidden input"]);
    for original in ["tests/1.ans", "tests/1.in", "solutions/accepted/a.py"] {
        let tree = including("'lib'").with("lib/table.bin", original);
        tree.assert_refused(&["table.bin is a copy of", original]);
    }
    let short = including("'lib'").with("tests/1.ans", "3").with("lib/1.ans", "3");
    short.assert_refused(&["lib/1.ans is a copy of"]);
    let whole = including("'lib'").with("solutions/accepted/b/b.c", "b").with("lib/b.c", "b");
    whole.assert_refused(&["every file of the solution"]);
}

#[test]
fn what_only_resembles_a_secret_may_be_included() {
    let tree = including("'lib', 'tests/sample.in'")
        .with("tests/1.ans", "3")
        .with("lib/version.cfg", "3")
        .with("lib/answers.txt", "a list of words")
        .with("lib/api.h", "int f();")
        .with("solutions/accepted/b/api.h", "int f();")
        .with("solutions/accepted/b/b.c", "int f() {}");
    let problem = tree.problem();
    assert_eq!((problem.task.building.additions.len(), problem.flaws.doubts), (4, Vec::new()));
}

#[test]
fn other_formats_hand_out_no_answers_either() {
    let hydro = Tree::of("1.in 1.ans").with("config.yaml", "user_extra_files: [1.ans]");
    hydro.assert_refused(&["1.ans is an answer"]);
    let icpc = |file: &str, text: &str| {
        Tree::of("data/secret/1.in data/secret/1.ans data/sample/1.in data/sample/1.ans")
            .with("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 1}")
            .with(file, text)
    };
    let answer = "data/secret/1.ans";
    for file in ["include/default/key", "data/sample/1.files/key", "data/secret/1.files/1.ans"] {
        icpc(file, answer).assert_refused(&[file, "is a copy of"]);
    }
    // The task may be to print the file.
    assert_eq!(icpc("data/secret/1.files/poem", answer).problem().task.tests[1].files.len(), 1);
}
