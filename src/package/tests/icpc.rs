//! ICPC packages.

use super::*;
use crate::model::{CheckerStyle, ScoreFiles, Source, Submission};

const CURRENT: &str = "problem_format_version: 2025-09\n";

fn package(yaml: &str) -> Tree {
    Tree::of("submissions/accepted/a.c")
        .with_tests("data/sample/1 data/secret/g1/10 data/secret/g1/2 data/secret/g2/1")
        .with("problem.yaml", yaml)
}

fn scoring(secret: &str, first: &str, second: &str) -> Tree {
    package(&format!("{CURRENT}type: scoring"))
        .with("data/secret/test_group.yaml", secret)
        .with("data/secret/g1/test_group.yaml", first)
        .with("data/secret/g2/test_group.yaml", second)
}

#[test]
fn a_plain_package_is_pass_fail_and_in_lexicographic_order() {
    let problem = package("# nothing\n")
        .with_tests("data/invalid_input/1 data/secret/-old")
        .with("data/sample/1.out", "other")
        .problem();
    assert_eq!(names(&problem), "sample/1 secret/g1/10 secret/g1/2 secret/g2/1");
    assert_eq!([score(&problem, "AAAA"), score(&problem, "WAAA")], ["100/100", "0/100"]);
    assert_eq!(problem.task.tests.iter().filter(|test| test.visible).count(), 1);
    assert_eq!(problem.flaws.warnings, []);
}

#[test]
fn validator_arguments_come_from_the_nearest_file() {
    let rules = |tree: Tree| -> Vec<_> {
        tree.problem()
            .task
            .tests
            .iter()
            .map(|it| it.comparison.to_string().replace("ICPC default", ""))
            .collect()
    };
    let legacy = package("validator_flags: float_tolerance 1e-2")
        .with("data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-4")
        .with("data/secret/g2/testdata.yaml", "output_validator_flags: ''");
    assert_eq!(rules(legacy), [2, 4, 4, 2].map(|digits| format!(" float_tolerance 1e-{digits}")));
    let current = package(&format!("{CURRENT}constants: {{ eps: 0.001 }}"))
        .with("data/secret/test_group.yaml", "output_validator_args: [float_tolerance, {{eps}}]")
        .with("data/secret/g1/2.yaml", "output_validator_args: [case_sensitive]");
    assert_eq!(
        rules(current),
        ["", " float_tolerance 1e-3", " case_sensitive", " float_tolerance 1e-3"]
    );
}

#[test]
fn a_time_limit_is_stored_or_derived() {
    let first = |tree: Tree| limits(&tree.problem())[0];
    assert_eq!(
        first(package("limits: { memory: 512 }").with(".timelimit", "1.5\r\n")),
        (1500, 512)
    );
    assert_eq!(first(package("").with("domjudge-problem.ini", "timelimit = '3'\n")), (3000, 2048));
    assert_eq!(first(package(&format!("{CURRENT}limits: {{ time_limit: 0.5 }}"))).0, 500);
    let derived = |yaml| {
        package(yaml)
            .problem()
            .derived_time_limit
            .unwrap()
            .limit(Duration::from_millis(700))
            .as_secs()
    };
    assert_eq!(["", CURRENT, "limits: { time_multiplier: 10 }"].map(derived), [4, 2, 7]);
    let tree = package("").with("submissions/accepted/a.hs", "");
    fs::remove_file(tree.path("submissions/accepted/a.c")).unwrap();
    tree.assert_refused(&["--time-limit"]);
}

#[test]
fn legacy_groups_follow_the_default_grader() {
    let tree = package("type: scoring")
        .with(
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        )
        .with("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted")
        .with("data/secret/g1/testdata.yaml", "on_reject: break\naccept_score: 15")
        .with("data/secret/g2/testdata.yaml", "grader_flags: sum min\naccept_score: 70");
    let problem = tree.problem();
    let scores = ["WAAA", "AWAA", "AAWW"].map(|letters| score(&problem, letters));
    assert_eq!(scores, ["100/100", "70/100", "15/100"]);
    assert_eq!(score(&package("type: scoring").problem(), "AAWA"), "2/4");
}

#[test]
fn the_oldest_packages_keep_their_scoring_in_problem_yaml() {
    let yaml = "type: scoring\ngrading: { on_reject: grade, accept_score: 25 }";
    assert_eq!(score(&package(yaml).problem(), "AWAA"), "75/100");
}

#[test]
fn a_pass_fail_problem_may_ignore_its_samples() {
    let problem = |yaml| package("").with("data/testdata.yaml", yaml).problem();
    let lenient = problem("grader_flags: ignore_sample\non_reject: continue");
    assert_eq!([score(&lenient, "WAAA"), score(&lenient, "AAAW")], ["100/100", "0/100"]);
    assert_eq!(score(&problem("grader_flags: ignore_sample"), "WAAA"), "0/100");
}

#[test]
fn what_the_home_judge_ignores_gets_a_warning() {
    let tree = package("type: scoring")
        .with("output_validators/a.c", "")
        .with("data/secret/testdata.yaml", "grader_flags: mn");
    let [flag, validator] = &tree.problem().flaws.warnings[..] else { panic!() };
    assert!(
        flag.to_string().contains("ignores the flag `mn`")
            && validator.to_string().contains("`validation: custom`")
    );
}

#[test]
fn current_groups_have_maxima_and_requirements() {
    let second = "max_score: 60\nrequire_pass: [sample]";
    let problem = scoring("", "max_score: 40\nscore_aggregation: sum", second).problem();
    let scores = ["AAAA", "AhWA", "WAAA"].map(|letters| score(&problem, letters));
    assert_eq!(scores, ["100/100", "70/100", "40/100"]);
    let kinds: Vec<_> = problem.task.tests.iter().map(|it| (it.unscored, it.pass_fail)).collect();
    assert_eq!(kinds, [(true, false), (false, false), (false, false), (false, true)]);
    let whole = scoring("score_aggregation: pass-fail", "max_score: 1", "max_score: 1").problem();
    assert_eq!([score(&whole, "WAAA"), score(&whole, "AAAW")], ["100/100", "0/100"]);
    let loose = package(&format!("{CURRENT}type: [scoring]")).problem();
    assert_eq!(score(&loose, "WAAW"), "66.67/100");
}

#[test]
fn programs_get_constants_and_included_files() {
    let yaml = "type: [interactive, multi-pass]\nconstants: { n: { value: 7, word: seven } }";
    let tree = package(&format!("{CURRENT}{yaml}\nlanguages: [python3, c]"))
        .with("output_validator/v.c", "{{{n}}} {{n.word}} {{m}}")
        .with("include/default/a.txt", "")
        .with("include/python3/b.py", "")
        .with("data/sample/1.files/deep/c.txt", "");
    let found = tree.load("", &Options::default()).unwrap();
    let problem = &found.problems[0];
    let interactor = problem.task.kind.interactor().unwrap();
    let text = fs::read_to_string(interactor.source.path.join("v.c")).unwrap();
    assert_eq!(text, "{7} seven {{m}}");
    assert_eq!(
        (interactor.style, problem.task.checking.max_passes),
        (CheckerStyle::Icpc(ScoreFiles::Ignored), Some(2))
    );
    let added = |id| -> Vec<_> {
        let own =
            problem.task.building.additions.iter().filter(|it| it.language.as_deref() == Some(id));
        own.map(|it| it.file.name.to_str().unwrap()).collect()
    };
    assert_eq!([added("c"), added("python")], [["a.txt"], ["b.py"]]);
    assert_eq!(problem.task.building.languages.as_deref().unwrap(), ["python", "c"]);
    assert_eq!(problem.task.tests[0].files[0].name, Path::new("deep/c.txt"));
}

#[test]
fn submissions_yaml_refines_the_labels() {
    let yaml = "accepted/a.*: { use_for_time_limit: true, language: cpp }
wrong_answer: { permitted: [AC, WA, TLE] }
'{odd,other}/*.c':
  secret/g1: { required: [RTE], score: [0, 5] }";
    let tree = package(CURRENT)
        .with("submissions/submissions.yaml", yaml)
        .with("submissions/odd/b.c", "")
        .with("submissions/wrong_answer/c.c", "");
    let problem = tree.problem();
    let [accepted, odd, wrong] = &problem.authoring.solutions[..] else { panic!() };
    assert_eq!([accepted, odd, wrong].map(|it| it.sets_time_limit), [true, false, false]);
    let source = Source {
        language: Some("cpp".into()),
        ..Source::at(tree.path("submissions/accepted/a.c"))
    };
    assert_eq!(problem.authoring.reference, Some(Submission::Source(source)));
    assert_eq!(odd.expectations[0].tests.as_deref().unwrap(), ["secret/g1/10", "secret/g1/2"]);
    assert_eq!(odd.expectations[0].score, Some((0.into(), 5.into())));
    assert!(wrong.expectations[0].required.contains(&Verdict::WrongAnswer));
    assert!(wrong.expectations[0].permitted.contains(&Verdict::TimeLimit));
}

#[test]
fn what_would_change_a_verdict_is_refused_by_name() {
    let group = |yaml, text| package(yaml).with("data/secret/testdata.yaml", text);
    let refusals = [
        (package("problem_format_version: 2031-01"), "version 2031-01"),
        (package("type: [submit-answer, interactive]"), "`submit-answer` goes with neither"),
        (package("validaton: custom"), "did you mean `validation`?"),
        (package("limits: { memroy: 5 }"), "`limits.memroy`"),
        (package("validation: custom"), "needs an output validator"),
        (package("validator_flags: ignore_order"), "no flag `ignore_order`"),
        (package("name: [a\ntype: b"), "line 2"),
        (package(CURRENT).with("static_validator/a.py", ""), "static validators"),
        (package("").with("domjudge-problem.ini", "special_compare=float"), "special_compare"),
        (package("").with("data/secret/lone.in", ""), "lone.in"),
        (group("type: scoring", "grading: custom"), "one program in graders/, not 0"),
        (group("", "grading: custom"), "custom grader in a pass-fail"),
        (package("limits: { validation_passes: 101 }"), "between 1 and 100"),
        (group("type: scoring", "max_score: 5"), "together with legacy scoring"),
        (group("", "grader_flags: always_accept"), "always_accept in a pass-fail"),
        (scoring("", "max_score: 40", ""), "`max_score`: it is needed"),
        (scoring("", "max_score: 50", "max_score: 60"), "give 110 points"),
        (scoring("", "max_score: 5\nrequire_pass: secret/g2", "max_score: 5"), "no earlier group"),
    ];
    refusals.iter().for_each(|(tree, message)| tree.assert_refused(&[message]));
    assert!(
        package("colour: red").problem().flaws.warnings[0]
            .to_string()
            .contains("unknown key `colour`")
    );
}

#[test]
fn a_package_published_without_problem_yaml_keeps_its_groups() {
    let published = || {
        let tree = package("");
        fs::remove_file(tree.path("problem.yaml")).unwrap();
        tree
    };
    assert_eq!(score(&published().problem(), "AAAW"), "0/100");
    let grouped = published()
        .with("data/testdata.yaml", "grader_flags: ignore_sample")
        .with("data/secret/testdata.yaml", "grader_flags: sum")
        .with("data/secret/g1/testdata.yaml", "accept_score: 30\ngrader_flags: min")
        .problem();
    assert_eq!(score(&grouped, "AAAW"), "30/31");
    assert!(grouped.flaws.warnings[0].to_string().contains("problem.yaml is missing"));
    published().with("output_validators/a.c", "").assert_refused(&["`validation: custom`"]);
}

#[test]
fn leftovers_are_neither_solutions_nor_validators() {
    let files = "submissions/accepted/a.out submissions/accepted/__pycache__/a.pyc \
        output_validators/a.py output_validators/a.py.template output_validators/__pycache__/a.pyc";
    let tree = package("validation: custom");
    let problem = files.split(' ').fold(tree, |tree, file| tree.with(file, "")).problem();
    assert_eq!((problem.authoring.solutions.len(), problem.task.checking.checkers.len()), (1, 1));
}

#[test]
fn a_contests_copy_of_testdata_tools_holds_no_problems() {
    let tree = Tree::of("").with("testdata_tools/examples/b/problem.yaml", "").with_tests("a/1");
    let problem = tree.with("a/problem.toml", "").problem();
    assert!(
        problem.task.name == "a"
            && problem.flaws.warnings[0].to_string().contains("testdata_tools")
    );
}

#[test]
fn a_comment_gives_the_verdicts_of_a_solution_outside_the_plain_folders() {
    let permits_tle = |file: &str| {
        let comment = "/* @expected_results@: Wrong-Answer, timelimit */";
        let problem = package("").with(&format!("submissions/{file}"), comment).problem();
        let [expectation] = &problem.authoring.solutions[1].expectations[..] else { panic!() };
        assert!(!expectation.permitted.contains(&Verdict::RuntimeError));
        assert!(expectation.required.contains(&Verdict::WrongAnswer));
        expectation.permitted.contains(&Verdict::TimeLimit)
    };
    assert_eq!(
        ["mixed/b.c", "mixed/b/c.c", "wrong_answer/b.c"].map(permits_tle),
        [true, true, false]
    );
}

#[test]
fn python_2_is_never_taken_for_python_3() {
    let old = "#!/usr/bin/env python2\n";
    let tree = package("validation: custom").with("output_validators/v/v.py", old);
    let problem = tree.with("submissions/accepted/b.py", old).problem();
    for source in
        [&problem.task.checking.checkers[0].source, &problem.authoring.solutions[1].source]
    {
        assert_eq!(source.language.as_deref(), Some("python2"));
    }
}
