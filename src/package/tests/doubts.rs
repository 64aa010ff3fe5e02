//! Which flaws in test data may make marks wrong.

use super::*;

#[track_caller]
fn assert_doubted(tree: &Tree, part: &str) {
    let [doubt] = &tree.problem().flaws.doubts[..] else {
        panic!("{:?}", tree.problem().flaws.doubts)
    };
    let doubt = doubt.to_string();
    assert!(doubt.contains(part) && !doubt.contains('\n'), "{doubt}");
}

#[test]
fn an_answer_whose_input_is_lost_is_doubted_in_any_layout() {
    for (files, lost) in [
        ("1.in 1.ans", "2.ans"),
        ("01 01.a", "02.a"),
        ("in/1.txt out/1.txt", "out/2.txt"),
        ("test1_input.txt test1_output.txt", "test2_output.txt"),
    ] {
        assert_doubted(&Tree::of(files).with(lost, ""), lost);
    }
    assert_eq!(Tree::of("1.in 1.ans a.out libm.a").problem().flaws.doubts, []);
}

#[test]
fn a_hidden_test_that_counts_for_nothing_is_doubted_unless_that_is_said() {
    let tree = |groups| {
        let tests = Tree::of("").with_tests("a-1 b1 sample");
        tests.with("problem.toml", format!("groups = [{groups}]"))
    };
    assert_doubted(&tree("{ name = 'a' }"), "costs nothing: b1;");
    assert_doubted(&tree("{ name = 'a', points = 100 }, { name = 'b1' }"), "the group `b1`");
    for meant in [
        "{ name = 'a' }, { name = 'b1', points = 0 }",
        "{ name = 'b1' }, { name = 'a', points = 100, depends_on = ['b1'] }",
    ] {
        assert_eq!(tree(meant).problem().flaws.doubts, []);
    }
}

#[test]
fn a_polygon_test_without_a_group_or_points_is_doubted() {
    let xml = r#"<problem><judging><testset name="tests"><time-limit>1000</time-limit>
        <memory-limit>268435456</memory-limit><input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test group="g" points="100"/><test/></tests></testset></judging></problem>"#;
    let tree = Tree::of("tests/1 tests/1.a tests/2 tests/2.a").with("problem.xml", xml);
    assert_doubted(&tree, "costs nothing: 2;");
}

#[test]
fn tests_that_a_package_leaves_out_are_doubted() {
    let listing = "cases: [{input: 1.in, output: 1.ans}]";
    assert_doubted(&Tree::of("").with_tests("1 2").with("config.yaml", listing), "2.in");
    let icpc = Tree::of("data/secret/1.in data/secret/1.ans data/drafts/1.in")
        .with("problem.yaml", "limits: {time_limit: 1}");
    assert_eq!(icpc.problem().flaws.doubts, []);
    assert_doubted(&icpc.with("data/drafts/1.ans", ""), "drafts is not judged");
}

#[test]
fn a_checker_or_settings_that_go_unused_are_doubted() {
    assert_doubted(&Tree::of("1.in 1.ans checker.py"), "checker.py is not used");
    let unknown = Tree::of("1.in 1.ans").with("meta.json", r#"{"timeLimit": 1}"#);
    assert_doubted(&unknown, "meta.json seems to hold settings");
}

#[test]
fn a_file_that_is_not_what_it_seems_is_doubted_and_a_binary_one_is_not() {
    let tree = |input: &[u8]| Tree::of("1.ans").with("1.in", input);
    assert_doubted(&tree(b"version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
    assert_doubted(&tree(b"\x001\0\n"), "UTF-16");
    assert_eq!(tree(b"BM\0\x01\r\xFF\x02").problem().flaws.warnings, []);
}
