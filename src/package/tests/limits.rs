//! Problems that are too large, or that cannot be read in full.

use std::os::unix::fs::symlink;

use super::*;

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: { time_limit: 1 }\n";

fn package(yaml: &str) -> Tree {
    Tree::of("").with_tests("data/secret/1").with("problem.yaml", format!("{CURRENT}{yaml}"))
}

#[test]
fn yaml_may_repeat_itself_only_so_far() {
    let shared = format!("test_cases:\n- &a {{ in: 1.in, out: 1.ans }}\n{}", "- *a\n".repeat(300));
    assert_eq!(
        Tree::of("").with_tests("1").with("init.yml", shared).problem().task.tests.len(),
        301
    );

    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let multiplied = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    package(&multiplied).assert_refused(&["problem.yaml", "250000 values"]);
    package(&format!("a: {}", "[".repeat(1000))).assert_refused(&["nested more than 64"]);
}

#[test]
fn constants_may_not_blow_a_file_up() {
    let tree = package(&format!("constants: {{ a: {} }}", "x".repeat(100_000)));
    let tree = tree.with("data/secret/test_group.yaml", "{{a}}".repeat(200));
    tree.assert_refused(&["test_group.yaml", "constants add more than 16 MiB"]);
}

#[test]
fn a_monstrous_pattern_is_refused_in_few_words() {
    let nested = format!("{}{}", "{a,".repeat(1000), "}".repeat(1000));
    for (pattern, cause) in [("*a".repeat(100_000), "4096 bytes"), (nested, "nested too deeply")] {
        let tree =
            package("").with("submissions/submissions.yaml", format!("? '{pattern}'\n: {{}}"));
        let message = tree.load("", &Options::default()).unwrap_err().to_string();
        assert!(message.contains(cause) && message.len() < 1100, "{message}");
    }
}

#[test]
fn links_may_not_multiply_without_end() {
    let tree = (0..=15).fold(Tree::of(""), |tree, level| tree.with(&format!("{level}/x"), ""));
    for (level, name) in (0..15).flat_map(|level| [(level, "a"), (level, "b")]) {
        symlink(format!("../{}", level + 1), tree.path(&format!("{level}/{name}"))).unwrap();
    }
    tree.assert_refused(&["10000 links to folders"]);
}

#[test]
fn a_broken_link_does_not_pass_for_an_absent_part() {
    let with_link = |name| {
        let tree = package("").with("include/cpp/a.h", "");
        symlink("gone", tree.path(name)).unwrap();
        tree
    };
    for name in
        ["output_validator", "include/c", "problem.toml", "domjudge-problem.ini", ".timelimit"]
    {
        with_link(name).assert_refused(&[name, "No such file"]);
    }
    assert_eq!(names(&with_link("Makefile").problem()), "secret/1");
}

#[test]
fn a_broken_link_among_problems_matters_unless_it_is_a_statement() {
    let contest = Tree::of("").with_tests("a/1");
    symlink("gone", contest.path("contest.pdf")).unwrap();
    assert_eq!(contest.problem().task.name, "a");
    symlink("gone", contest.path("b")).unwrap();
    contest.assert_refused(&["b: this link is broken"]);
}
