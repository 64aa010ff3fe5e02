//! Polygon, Hydro, Luogu, Lemon and DMOJ.

use serde_json::json;

use super::*;
use crate::model::{ErrorMode, LineEnds};

fn polygon(attributes: &str, tests: &str) -> Tree {
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem><judging {attributes}><testset name="tests">
  <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>{tests}
</testset></judging><assets>
  <checker name="std::wcmp.cpp"><source path="check.cpp" type="cpp.g++17"/></checker>
  <solutions><solution tag="main"><source path="solutions/a.c"/></solution></solutions>
</assets></problem>"#
    );
    let tests = "tests/01 tests/01.a tests/02 tests/02.a tests/03 tests/03.a";
    Tree::of(&format!("{tests} check.cpp files/testlib.h solutions/a.c")).with("problem.xml", xml)
}

#[test]
fn polygon_is_pass_fail_unless_tests_have_points() {
    let tree =
        polygon(r#"input-file="a.in" output-file="""#, r#"<tests><test sample="true"/></tests>"#);
    let problem = tree.problem();
    assert_eq!((&*names(&problem), limits(&problem)[2]), ("01 02 03", (1500, 64)));
    assert_eq!(
        (
            problem.task.kind.named_files().input.as_deref(),
            problem.task.kind.named_files().output.as_deref()
        ),
        (Some("a.in"), None)
    );
    assert_eq!(
        problem.task.checking.checkers[0].source.additions[0].file.path,
        tree.path("files/testlib.h")
    );
    assert_eq!(score(&problem, "AAW"), "0/100");
    assert!(problem.authoring.reference.is_some() && problem.task.tests[0].visible);

    let tests = r#"<tests><test group="a" points="30.0"/><test group="b" points="70"/><test group="b"/></tests>
        <groups><group name="b" points-policy="complete-group"/>
        <group name="a" points-policy="each-test"><dependencies><dependency group="b"/></dependencies></group></groups>"#;
    let problem = polygon("", tests).problem();
    assert_eq!(["hAA", "AAW"].map(|letters| score(&problem, letters)), ["85/100", "0/100"]);
}

#[test]
fn polygon_refusals_name_their_cause() {
    polygon(r#"run-count="2""#, "").assert_refused(&["run-count"]);
    polygon("", "<tests>").assert_refused(&["problem.xml"]);
    let standard = polygon("", "");
    fs::remove_file(standard.path("tests/03.a")).unwrap();
    standard.assert_refused(&["tests/03.a: is listed, but missing", "juror answers"]);
    for (test, cause) in [
        ("", "nothing generates it"),
        (r#"cmd="gen 1""#, "so is its generator"),
        (r#"cmd="gen" from-file="1""#, "write several tests"),
    ] {
        let standard = polygon("", &format!("<tests><test {test}/></tests>"));
        fs::remove_file(standard.path("tests/01")).unwrap();
        standard.assert_refused(&["tests/01: missing", cause, "full package"]);
    }
}

fn hydro(yaml: &str) -> Tree {
    Tree::of("").with_tests("a1 a2 a10").with("config.yaml", yaml)
}

#[test]
fn hydro_shares_whole_points_among_the_tests_that_it_finds() {
    let problem = hydro("time: 500\nmemory: 1g\nfilename: a").with_tests("unnumbered").problem();
    assert_eq!((&*names(&problem), limits(&problem)[0]), ("a1 a2 a10", (500, 1024)));
    assert_eq!(["AWW", "WWA", "hAA"].map(|it| score(&problem, it)), ["33/100", "34/100", "83/100"]);
    assert_eq!(problem.task.kind.named_files().output.as_deref(), Some("a.out"));
    assert!(problem.flaws.warnings[0].to_string().contains("unnumbered.in is not judged"));

    let export = Tree::of("")
        .with_tests("testdata/1-1 testdata/1-2 testdata/2-1")
        .with("problem.yaml", "title: Sum\npid: P1")
        .with("testdata/config.yaml", "subtasks: [{ id: 2, score: 70 }]");
    let problem = export.problem();
    assert_eq!((problem.format, problem.task.title.as_deref()), ("Hydro", Some("Sum")));
    assert_eq!(["AWA", "AAW"].map(|it| score(&problem, it)), ["70/100", "30/100"]);
}

#[test]
fn hydro_subtasks_have_types_limits_and_conditions() {
    let yaml = "time: 2s\ntime_limit_rate: { py.py3: 3 }\nsubtasks:
  - { score: 20, type: max, cases: [{ input: a1.in, output: a1.ans }, { input: a2.in, output: a2.ans }] }
  - if: [1]
    type: sum
    time: 300ms
    cases: [{ input: a1.in, output: a1.ans, score: 10 }, { input: a10.in, memory: 32m }]";
    let problem = hydro(yaml).problem();
    assert_eq!(names(&problem), "a1 a2 a1 (2) a10");
    assert_eq!(limits(&problem), [(2000, 256), (2000, 256), (300, 256), (300, 32)]);
    assert_eq!(["AAWA", "WAAA"].map(|it| score(&problem, it)), ["90/100", "20/100"]);
    assert_eq!(problem.task.time_factors["python"], 3.0);
}

#[test]
fn hydro_refusals_name_their_cause() {
    let refusals = [
        ("type: objective", "`objective` problems"),
        ("checker_type: syzoj", "`syzoj` checkers"),
        ("checker_type: testlib", "`checker`: this kind of problem needs one"),
        ("checker_type: testlib\nchecker: ncmp", "stock checkers"),
        ("multi_pass: 2", "`multi_pass`"),
        ("cases: [{ input: ../a1.in }]", "`../a1.in`, which is missing"),
        ("subtasks: [{ if: [1], cases: [{ input: a1.in }] }]", "depends on itself"),
        ("subtasks: [{ time: soon }]", "`subtasks.1.time`"),
    ];
    refusals.iter().for_each(|(yaml, message)| hydro(yaml).assert_refused(&[message]));
}

#[test]
fn luogu_takes_the_rule_for_subtasks_that_gives_100() {
    let luogu = |first: u32| {
        let yaml = format!(
            "a1.in: {{ score: {first}, subtaskId: 1, timeLimit: 1500, memoryLimit: 131072 }}
a2.ans: {{ score: {first}, subtaskId: 1 }}\na3.in: {{ score: 60, subtaskId: 2 }}"
        );
        Tree::of("").with_tests("a1 a2 a3").with("config.yml", yaml).problem()
    };
    assert_eq!((luogu(40).format, limits(&luogu(40))[0]), ("Luogu", (1500, 128)));
    assert_eq!([score(&luogu(40), "AWA"), score(&luogu(20), "AWA")], ["60/100", "80/100"]);
    assert!(luogu(40).flaws.warnings[1].to_string().contains("juror takes its worst test"));

    let tree = Tree::of("").with_tests("1").with("checker.cpp", "#include \"testlib.h\"");
    assert_eq!(tree.problem().task.checking.checkers.len(), 1);
    let tree = tree.with("interactive_lib.cpp", "\n");
    assert!(
        tree.problem().task.kind.interactor().is_some()
            && tree.problem().task.building.additions.is_empty()
    );
    tree.with("config.yml", "2.in: { score: 5 }")
        .assert_refused(&["`2.in`: no test has this file"]);
}

fn lemon(change: serde_json::Value) -> Tree {
    let subtask = |score, inputs: &[&str], outputs: &[&str]| json!({ "fullScore": score, "timeLimit": 700, "memoryLimit": 64, "inputFiles": inputs, "outputFiles": outputs });
    let first = json!({
        "problemTitle": "求和", "sourceFileName": "sum", "comparisonMode": 1,
        "inputFileName": "sum.in", "standardInputCheck": false, "standardOutputCheck": true,
        "testCases": [
            subtask(25, &[r"Sum\1.in"], &["sum/1.ans"]),
            subtask(75, &["sum/2.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"], &["sum/2.ans"]),
        ],
    });
    let mut second = first.clone();
    second["sourceFileName"] = "add".into();
    second.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    let contest = json!({ "tasks": [first, second] }).to_string();
    Tree::of("data/spj.exe").with_tests("data/sum/1 data/sum/2").with("day1.cdf", contest)
}

#[test]
fn a_lemon_contest_is_several_problems() {
    let tree = lemon(json!({ "comparisonMode": 4, "specialJudge": "spj.exe" }));
    tree.assert_refused(&["spj.exe is a program for Windows", "spj.cpp"]);
    let tree = tree.with("data/spj.cpp", "");
    assert_eq!(tree.outline("day1.cdf", &Options::default()), ["sum: 1 2", "add: 1 2"]);
    let problem = tree.load("", &Options::default()).unwrap().problems.remove(1);
    assert_eq!(problem.task.checking.checkers[0].source.path, tree.path("data/spj.cpp"));
    assert_eq!(
        (problem.task.kind.named_files().input.as_deref(), limits(&problem)[0]),
        (Some("sum.in"), (700, 64))
    );
    assert_eq!(["AW", "WA"].map(|it| score(&problem, it)), ["25/100", "0/100"]);
    // 12 of 25 points caps the second subtask at 48 %.
    assert_eq!(score(&problem, "hA"), "48/100");

    lemon(json!({ "taskType": 3 })).assert_refused(&["task `求和`", "communication"]);
    lemon(json!({ "comparisonMode": 2 })).assert_refused(&["external diff"]);
    tree.with("day1.cdf", b"\0\x01").assert_refused(&["old binary .cdf"]);
}

fn dmoj(yaml: &str) -> Tree {
    let archive = Tree::of("a.1-1.in a.1-1.out a.1-2.in a.1-2.out a.2.in a.2.out").zipped();
    Tree::of("1.in 1.out").with("a.zip", archive).with("init.yml", yaml)
}

#[test]
fn dmoj_passes_keys_down_and_ends_at_a_failure_without_points() {
    let yaml = "archive: a.zip\nchecker: { name: floatsabs, args: { precision: 2 } }\ntest_cases:
- { in: 1.in, out: 1.out, points: 0 }
- { points: 30, batched: [{ in: a.1-1.in }, { in: a.1-2.in, checker: identical }] }
- { points: 69, dependencies: [1], batched: [{ in: a.2.in }] }
- {}";
    let problem = dmoj(yaml).problem();
    assert_eq!(names(&problem), "1 a.1-1 a.1-2 a.2 5");
    let scores = ["WAAAA", "AAWAA", "AAhAW"].map(|letters| score(&problem, letters));
    assert_eq!(scores, ["0/100", "1/100", "84/100"]);
    let floats = Comparison::DmojFloats { precision: 2, error_mode: ErrorMode::Absolute };
    assert_eq!([1, 2].map(|at| problem.task.tests[at].comparison), [floats, Comparison::Exact]);
    assert_eq!(problem.task.line_ends, LineEnds::Universal);
}

#[test]
fn dmoj_finds_batches_in_its_archive() {
    let problem = dmoj("archive: a.zip\ntest_cases: { case_points: [3, 7] }").problem();
    assert_eq!((&*names(&problem), &*score(&problem, "AWA")), ("a.1-1 a.1-2 a.2", "7/10"));
}

#[test]
fn dmoj_refusals_name_their_cause() {
    let refusals = [
        ("generator: gen.cpp", "generated tests"),
        ("test_cases+: x", "computed in Python"),
        ("test_cases: [{ checker: check.py }]", "the checker `check.py`"),
        ("test_cases: [{ batched: [{ batched: [{}] }] }]", "batches inside batches"),
        ("interactive: { files: 1.in }", "the type `default`"),
        ("test_cases: { input_format: x }", "patterns for file names"),
    ];
    refusals.iter().for_each(|(yaml, message)| dmoj(yaml).assert_refused(&[message]));
}
