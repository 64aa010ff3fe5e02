//! `problem.toml`, and the flags that override it.

use super::*;
use crate::model::{CheckerStyle, LineEnds, Source, Submission};

fn tree(settings: impl AsRef<[u8]>) -> Tree {
    Tree::of("judge.c testlib.h")
        .with_tests("big/1 big/2 sample small-1 small-2")
        .with("problem.toml", settings)
}

const GROUPS: &str = r#"
time_limit = "500ms"
memory_limit = 64
[[groups]]
name = "small"
points = 40
visible = true
[[groups]]
name = "large"
tests = ["big"]
scoring = "sum"
depends_on = ["small"]
time_limit = 1.5
memory_limit = "1G"
"#;

#[test]
fn groups_have_points_limits_and_dependencies() {
    let problem = tree(GROUPS).problem();
    assert_eq!(limits(&problem), [(1500, 1024), (1500, 1024), (500, 64), (500, 64), (500, 64)]);
    let scores = ["AAWAA", "hWAAA", "AAAAW"].map(|letters| score(&problem, letters));
    assert_eq!(scores, ["100/100", "55/100", "0/100"]);
    assert_eq!(problem.task.tests.iter().filter(|test| test.visible).count(), 3);
    assert_eq!(score(&tree("points = 7.5").problem(), "AAWWW"), "3/7.5");
    let uneven = tree("points = 50\n[[groups]]\nname = 'big'\npoints = 40").problem();
    assert_eq!(uneven.flaws.doubts[0].to_string(), "the groups have 40 points in all, and not 50");
}

#[test]
fn patterns_may_leave_out_the_folder_of_all_tests() {
    let settings =
        "groups = [{ tests = ['a-*'], points = 1 }, { tests = ['tests/b'], points = 2 }]";
    let problem =
        Tree::of("").with_tests("tests/a-1 tests/b/1").with("problem.toml", settings).problem();
    assert_eq!(["AW", "WA"].map(|letters| score(&problem, letters)), ["1/3", "2/3"]);
}

#[test]
fn windows_editors_change_nothing() {
    let text = format!("\u{feff}{}", GROUPS.replace('\n', "\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        assert_eq!(limits(&tree(bytes).problem()), limits(&tree(GROUPS).problem()));
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_advice() {
    let mistakes = [
        ("timelimit = 1", "did you mean `time_limit`?"),
        ("time_limit = '1,5'", "`1,5` is not a time"),
        ("memory_limit = 268435456", "a bare number is MiB"),
        ("points = -1", "not a number of points"),
        ("compare = 'float:x'", "not a tolerance"),
        ("checker_style = 'ICPC'", "did you mean `icpc`?"),
        ("checker = 'jugde.c'", "did you mean `judge.c`?"),
        ("input_file = '../a.in'", "not a plain file name"),
        ("passes = 2", "checker_style = \"icpc\""),
        ("reference = 'builtin:sum'", "builtin:word-chain"),
        ("time_multipliers.java = 0", "not a multiplier"),
        ("title = “x”", "title = “x”"),
        ("groups = [{ test = ['big'] }]", "did you mean `tests`?"),
        ("groups = [{ compare = 'exact' }]", "belongs above the first [[groups]]"),
        ("groups = [{ tests = 'big' }]", "expected a list"),
        ("groups = [{ tests = ['small-1.in'] }]", "names like `small-1`"),
        ("groups = [{ tests = ['[a'] }]", "not a pattern"),
        ("groups = [{ name = 'big' }, { name = 'big' }]", "two groups are named"),
        ("groups = [{ name = 'big' }, { name = 'small', depends_on = ['bug'] }]", "`big`?"),
        ("groups = [{ name = 'big', time_limit = 1 }, { tests = ['*'], time_limit = 2 }]", "big/1"),
    ];
    for (line, advice) in mistakes {
        tree(format!("# é\n{line}\n")).assert_refused(&["problem.toml:2:", advice]);
    }
    tree("[[groups]]\n".repeat(2001)).assert_refused(&["problem.toml:2001:", "than 2000 groups"]);
}

#[test]
fn programs_are_found_with_what_they_need() {
    let settings = "checker = 'judge.c'\nchecker_style = 'icpc'\npasses = 3\ninclude = ['grader']
        time_multipliers = { py = 3, jave = 2 }\nmemory_multipliers.java = 1.5";
    let solutions = ["accepted/a.py", "accepted/b.c", "wrong_answer/c/main.c", "acepted/d.c"];
    let tree =
        solutions.iter().fold(tree(settings), |it, name| it.with(&format!("solutions/{name}"), ""));
    let tree = tree.with("grader/main.c", "").with("grader/api.h", "");
    let problem = tree.problem();
    assert_eq!(
        problem.task.checking.checkers[0].source.additions[0].file.path,
        tree.path("testlib.h")
    );
    assert_eq!(problem.task.checking.max_passes, Some(3));
    assert_eq!(
        (problem.task.time_factors["python"], problem.task.memory_factors["java"]),
        (3.0, 1.5)
    );
    let added = problem
        .task
        .building
        .additions
        .iter()
        .map(|it| (it.file.name.to_str(), it.language.as_deref()));
    assert_eq!(added.collect::<Vec<_>>(), [(Some("api.h"), None), (Some("main.c"), Some("c"))]);
    let reference = Source::at(tree.path("solutions/accepted/b.c"));
    assert_eq!(problem.authoring.reference, Some(Submission::Source(reference)));
    assert_eq!(problem.authoring.solutions[3].name, "wrong_answer/c");
    assert!(
        problem.authoring.solutions[3].expectations[0].required.contains(&Verdict::WrongAnswer)
    );
    assert!(problem.flaws.warnings[0].to_string().contains("did you mean `java`?"));
    assert!(problem.flaws.warnings[1].to_string().contains("acepted is no label"));
}

#[test]
fn flags_override_the_settings_on_every_test() {
    let tree = tree(format!("checker = 'judge.c'\nchecker_style = 'cms'{GROUPS}"));
    let with = |overrides| {
        tree.load("", &Options { overrides, ..Options::default() }).unwrap().problems.remove(0)
    };
    let problem = with(Overrides {
        time_limit: Some(Duration::from_secs(3)),
        memory_limit: Some(32 << 20),
        comparison: Some(Comparison::Exact),
        ..Overrides::default()
    });
    assert_eq!(limits(&problem), [(3000, 32); 5]);
    assert_eq!(
        (problem.task.checking.checkers.len(), problem.task.line_ends),
        (0, LineEnds::Untouched)
    );
    let problem = with(Overrides { checker: Some(tree.path("sample.in")), ..Overrides::default() });
    assert_eq!(problem.task.checking.checkers[0].source.path, tree.path("sample.in"));
    assert_eq!(problem.task.checking.checkers[0].style, CheckerStyle::Cms);
}
