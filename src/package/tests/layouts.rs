//! Bare folders, zips, and which folders are problems.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use super::*;
use crate::archive::tests::pack;

#[test]
fn every_usual_layout_is_paired() {
    let layouts = [
        ("x.in", "x.ans", "x"),
        ("test/sample-1.in", "test/sample-1.out", "test/sample-1"),
        ("A1.IN", "a1.Out", "A1"),
        ("a1.txt", "a1.out", "a1"),
        ("a1.in.txt", "a1.ANS.TXT", "a1"),
        ("input1.txt", "output1.txt", "input1"),
        ("input1.in", "output1.out", "input1"),
        ("sum_in_1.txt", "sum_out_1.txt", "sum_in_1"),
        ("a.in1", "a.ou1", "a.in1"),
        ("sum.in.3b", "sum.out.3b", "sum.in.3b"),
        ("input/input0.txt", "output/output0.txt", "input/input0"),
        ("tests/01", "tests/01.a", "tests/01"),
        ("I.1", "O.1", "I.1"),
        ("in/x.txt", "out/x.txt", "in/x"),
        ("in/out-of-range", "out/out-of-range", "in/out-of-range"),
        ("case1/input.txt", "case1/expected.txt", "case1/input"),
        ("v1.2.in", "v1.2.ans", "v1.2"),
    ];
    for (input, answer, name) in layouts {
        let others = "README.txt notes-in-class.txt Makefile sol.c a.out .DS_Store ._x.in";
        let tree = Tree::of(&format!("{input} {answer} {others}"));
        let problem = tree.problem();
        assert_eq!(names(&problem), name);
        assert_eq!(problem.task.tests[0].input, tree.path(input));
        assert_eq!(problem.task.tests[0].answer, Some(tree.path(answer)));
        assert_eq!(problem.flaws.warnings, [], "{input}");
    }
}

#[test]
fn words_in_a_name_do_not_mix_tests_up() {
    let problem = Tree::of("big-input.in big-input.ans big-output.in big-output.ans").problem();
    assert_eq!(names(&problem), "big-input big-output");
    assert!(problem.task.tests.iter().all(|it| it.answer == Some(it.input.with_extension("ans"))));
}

#[test]
fn numbers_are_ordered_by_value_and_samples_are_visible() {
    let stems = ["10", "2", "1", "g10/1", "g2/10", "g2/9", "g2-b/1", "Sample/1", "example2"];
    let problem = Tree::of(&stems.map(|it| format!("{it}.in {it}.ans ")).concat()).problem();
    assert_eq!(names(&problem), "1 2 10 Sample/1 example2 g2/9 g2/10 g2-b/1 g10/1");
    let visible = problem.task.tests.iter().filter(|test| test.visible).map(|test| &*test.name);
    assert_eq!(visible.collect::<Vec<_>>(), ["Sample/1", "example2"]);
}

#[test]
fn any_legal_name_works() {
    let tree = Tree::of("").with("café 1.in", "").with("café 1.ans", "");
    for name in [&b"\xC4\xE3.in"[..], b"\xC4\xE3.ans", b"\xBA\xC3.in", b"\xBA\xC3.ans"] {
        fs::write(tree.0.path().join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
    }
    assert_eq!(names(&tree.problem()), r"\xBA\xC3 \xC4\xE3 café 1");
}

#[test]
fn nothing_is_dropped_in_silence() {
    Tree::of("1.in 1.ans 2.in").assert_refused(&["no answer for 1 input", "2.in"]);
    Tree::of("01 01.a 02").assert_refused(&["no answer for 1 input", "02"]);
    Tree::of("in/a.txt in/b.txt out/a.txt").assert_refused(&["in/b.txt"]);
    Tree::of("1.in 1.ans 1.out").assert_refused(&["more than one way", "1.in, 1.ans, 1.out"]);
    Tree::of("1.in 1.IN 1.ans").assert_refused(&["more than one way"]);
    Tree::of("1.ans").assert_refused(&["no tests found", "1.ans has no input"]);
    Tree::of("1.in 1.ans").with("\x1b[2J.in", "").assert_refused(&[r"\x1B[2J.in"]);
    assert!(Tree::of("1.in 1.ans 2.ans").problem().flaws.warnings[0].to_string().contains("2.ans"));
    assert!(
        Tree::of("1.in 1.ans chk.cc").problem().flaws.warnings[0]
            .to_string()
            .contains("chk.cc is not used")
    );
    assert_eq!(names(&Tree::of("1.in").with("1.ans", "7").with("1.out", "7").problem()), "1");
}

#[test]
fn an_input_needs_no_answer_for_a_checker_or_before_judging() {
    let tree = Tree::of("1.in check.c");
    let overrides = Overrides { checker: Some(tree.path("check.c")), ..Overrides::default() };
    let found = tree.load("", &Options { overrides, ..Options::default() }).unwrap();
    assert_eq!(found.problems[0].task.checking.checkers[0].source.path, tree.path("check.c"));
    let found = load_unfinished(&tree.path(""), &Options::default()).unwrap();
    assert_eq!(found.problems[0].task.tests[0].answer, None);
}

#[test]
fn links_are_followed_and_bad_ones_are_named() {
    let tree = Tree::of("1.in 1.ans g/2.ans");
    symlink("../1.in", tree.path("g/2.in")).unwrap();
    symlink("gone", tree.path(".#lock")).unwrap();
    assert_eq!(names(&tree.problem()), "1 g/2");
    symlink("gone", tree.path("g/3.in")).unwrap();
    tree.assert_refused(&["g/3.in: this link is broken"]);
    fs::remove_file(tree.path("g/3.in")).unwrap();
    symlink("..", tree.path("g/up")).unwrap();
    tree.assert_refused(&["g/up: this link leads to a folder that holds it"]);
    Tree::of(&("d/".repeat(70) + "1.in")).assert_refused(&["nested 64 deep"]);
}

#[test]
fn a_bare_tree_is_one_problem_or_several() {
    let plain = Options::default();
    let several = Tree::of("p10/1.in p10/1.ans p2/sample/1.in p2/sample/1.ans docs/a.pdf");
    assert_eq!(several.outline("", &plain), ["p2: sample/1", "p10: 1"]);
    for options in [
        Options { one_problem: true, ..Options::default() },
        Options { has_submission: true, ..Options::default() },
    ] {
        assert_eq!(several.outline("", &options), [".: p2/sample/1 p10/1"]);
    }
    for part in ["sample", "Secret", "tests", "subtask1", "hidden_tests", "test_cases"] {
        let tree = Tree::of(&format!("{part}/1.in {part}/1.ans zz/1.in zz/1.ans"));
        assert_eq!(tree.outline("", &plain), [format!(".: {part}/1 zz/1")]);
    }
    let tree = Tree::of("test-scores/1.in test-scores/1.ans zz/1.in zz/1.ans");
    assert_eq!(tree.outline("", &plain), ["test-scores: 1", "zz: 1"]);
}

#[test]
fn settings_make_problems_at_any_depth() {
    let tree = Tree::of("d1/a/1.in d1/a/1.ans d1/b/2.in d1/b/2.ans d2/a/3.in d2/a/3.ans")
        .with("d1/a/problem.toml", "")
        .with("d2/a/problem.toml", "");
    let options = Options { has_submission: true, ..Options::default() };
    assert_eq!(tree.outline("", &options), ["b: 2", "d1/a: 1", "d2/a: 3"]);
    assert_eq!(tree.outline("d1/a/problem.toml", &options), ["a: 1"]);
}

#[test]
fn naming_either_half_of_a_problem_finds_both() {
    let tree = Tree::of("testdata/p/1.in testdata/p/1.ans problems/p/0.in problems/p/0.ans x/1.in")
        .with("problems/p/problem.toml", "time_limit = 7");
    for named in ["", "problems", "testdata", "problems/p", "testdata/p", "x/../testdata/p/"] {
        let found = tree.load(named, &Options::default()).unwrap();
        assert_eq!(found.problems.len(), 1, "{named}");
        assert_eq!(found.problems[0].task.name, "p");
        assert_eq!(limits(&found.problems[0]), [(7000, 256); 2]);
        assert_eq!(
            found.problems[0].task.folders,
            ["problems/p", "testdata/p"].map(|it| tree.path(it))
        );
    }
}

#[test]
fn naming_a_part_of_a_problem_gives_a_warning() {
    let tree = Tree::of("tests/1.in tests/1.ans").with("problem.toml", "");
    let found = tree.load("tests", &Options::default()).unwrap();
    assert!(found.problems[0].flaws.warnings[0].to_string().contains("problem.toml are not used"));
}

#[test]
fn any_archive_is_a_problem_under_its_name_without_the_ending() {
    for ending in pack::ENDINGS {
        let packed = pack::packed(ending, &[("1.in", ""), ("1.ans", "")]);
        let tree = Tree::of("").with(&format!("sum.{ending}"), packed);
        for named in [String::new(), format!("sum.{ending}")] {
            assert_eq!(tree.outline(&named, &Options::default()), ["sum: 1"]);
        }
    }
}

#[test]
fn a_zip_works_like_its_folder() {
    let plain = Options::default();
    let flat = Tree::of("1.in 1.ans __MACOSX/._1.in .DS_Store").zipped();
    let wrapped = Tree::of("sum/2.in sum/2.ans").zipped();
    let tree = Tree::of("").with("set/a.zip", &flat).with("set/b.ZIP", wrapped);
    assert_eq!(tree.outline("set/a.zip", &plain), ["a: 1"]);
    assert_eq!(tree.outline("set", &plain), ["a: 1", "sum: 2"]);
    let outer = Tree::of("").with("all.zip", tree.zipped());
    assert_eq!(outer.outline("all.zip", &plain), ["a: 1", "sum: 2"]);

    let found = tree.load("set/a.zip", &plain).unwrap();
    let input = found.problems[0].task.tests[0].input.clone();
    assert_eq!(fs::read_to_string(&input).unwrap(), "1.in");
    drop(found);
    assert!(!input.exists());

    Tree::of("").with("a.zip", Tree::of("1.in").zipped()).assert_refused(&["a.zip/1.in"]);
    let nested = (0..3).fold(flat, |inner, _| Tree::of("").with("a.zip", inner).zipped());
    Tree::of("").with("a.zip", nested).assert_refused(&["nested more than 3 deep"]);
}

#[test]
fn every_path_in_a_message_leads_through_its_archives() {
    let nested = |inner: Tree| {
        let outer = Tree::of("").with("sum.zip", inner.zipped());
        Tree::of("").with("all.zip", outer.zipped())
    };
    let warnings = warnings_of(&nested(Tree::of("1.in 1.ans 2.ans chk.c")).problem());
    for file in ["all.zip/sum.zip/2.ans;", "all.zip/sum.zip/chk.c is not used"] {
        assert!(warnings.contains(file), "{warnings}");
    }
    let mistake = nested(Tree::of("").with("problem.toml", "\ntimelimit = 1"));
    mistake.assert_refused(&["all.zip/sum.zip/problem.toml:2:1", "2 | timelimit = 1"]);
    let damaged = nested(Tree::of("x.zip"));
    damaged.assert_refused(&["cannot unpack", "all.zip/sum.zip/x.zip: "]);
}

#[test]
fn the_mistakes_of_all_problems_are_shown_at_once() {
    let tree = Tree::of("").with("a/problem.toml", "one = 1").with("b/problem.toml", "two = 2");
    tree.assert_refused(&["1 | one = 1", "1 | two = 2"]);
}

#[test]
fn in_and_out_pair_files_of_one_name_whatever_it_is() {
    let both = |name| format!("in/{name} out/{name} ");
    let files =
        ["01.in", "02", "in03.txt", "input03.txt", "max_0.5", "x.bin", "README.md"].map(both);
    let problem = Tree::of(&files.concat()).problem();
    assert_eq!(names(&problem), "in/01 in/02 in/in03 in/input03 in/max_0.5 in/x.bin");
    for test in &problem.task.tests {
        let answer = Path::new("out").join(test.input.file_name().unwrap());
        assert!(test.answer.as_ref().unwrap().ends_with(answer));
    }
}

#[test]
fn a_broken_link_is_an_error_only_where_it_may_be_a_test() {
    let with_link = |name| {
        let tree = Tree::of("1.in 1.ans");
        symlink("gone", tree.path(name)).unwrap();
        tree
    };
    for name in ["Makefile", "testlib.h", "statement.pdf", "notes.txt"] {
        assert_eq!(with_link(name).problem().flaws.warnings, []);
    }
    for name in ["2.in", "1.args", "1.files", "02", "secret", "test_sum.py"] {
        with_link(name).assert_refused(&[name, "this link is broken"]);
    }
    assert_eq!(with_link("big").problem().flaws.doubts.len(), 1);
}

#[test]
fn settings_that_juror_does_not_read_are_refused_wherever_the_tests_lie() {
    for (tests, file, text, judge) in [
        ("in/1.in out/1.out gen/a.in", "info.toml", "", "Library Checker"),
        ("data/a/1.in data/a/1.out src/ada/a.in", "data/dataconf.xml", "", "Cena"),
        ("a1.in a1.out", "problem.conf", "", "UOJ"),
        ("in/a1.in out/a1.out", "config.yml", "time_limit: 1000", "Sinol"),
        ("Input/1.txt Output/1.txt", "Config.ini", "1\n1.txt|1.txt|1|100", "Vijos"),
    ] {
        let tree = Tree::of(tests).with(file, text);
        tree.assert_refused(&[file, judge]);
    }
    let course = Tree::of("1.in 1.ans").with("config.ini", "[a]\nb = 1");
    assert_eq!(course.problem().flaws.warnings, []);
    assert_eq!(names(&Tree::of("1.in 1.ans info.toml").with("problem.toml", "").problem()), "1");
}
