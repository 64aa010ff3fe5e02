//! `verify` on test files and settings, and `--fix`.

use std::fs;
use std::io::Write;

use crate::common::Desk;
use crate::expect_findings;

#[test]
fn a_new_problem_passes_at_once_and_is_never_written_over() {
    let desk = Desk::with_template();
    desk.juror(&["verify", "p", "--strict"])
        .expect(0, &["1 of 1 problem passed: 0 errors, 0 warnings"]);
    desk.write("p/statement.md", "mine");
    desk.juror(&["init", "p"]).expect(2, &["p exists"]);
    assert_eq!(desk.read("p/statement.md"), "mine");
}

#[test]
fn errors_fail_and_so_do_warnings_under_strict() {
    let desk = Desk::new();
    desk.test("1", "2 2\n", "3\n").prints("sum.c", "a + b");
    let verify = |flags: &[&str]| {
        desk.juror(&[&["verify", "tests", "--reference", "sum.c"], flags].concat())
    };
    verify(&[]).expect(1, &["tests/1.ans:1: disagrees", "expected 1 │ 3", "got 1 │ 4", "--update"]);
    desk.write("tests/1.ans", "4 \n");
    verify(&[]).expect(0, &["warning: tests/1.ans:1: has trailing blanks"]);
    verify(&["--strict"]).expect(1, &["0 of 1 problem passed: 0 errors, 1 warning"]);
}

#[test]
fn each_fault_of_the_files_is_named() {
    let desk = Desk::new();
    desk.test("a-1", "1\n", "1\n")
        .test("a-2", "1\r\n", "2\n")
        .test("b-1", "", "\n")
        .test("loose", "4\n", "4\n");
    desk.test("sample", "5\n", "5\n").write("tests/a-3.in", "3\n").write("tests/a-4.ans", "4\n");
    let groups = "[[groups]]\nname = 'a'\npoints = 40\n[[groups]]\nname = 'b'\npoints = 50\n";
    desk.write("tests/problem.toml", format!("points = 100\n{groups}"));
    let expected = [
        "error tests/a-3.in: has no answer",
        "error tests/a-4.ans: has no input",
        "error tests/problem.toml: the groups have 90 points in all, and not 100",
        "warning tests/a-2.in: is the same as tests/a-1.in, but their answers differ",
        "warning tests/b-1.in: is empty",
        "warning tests/b-1.ans: is empty",
        "warning tests/loose.in: is in no group",
        "warning tests/a-2.in: has CRs",
    ];
    expect_findings(&desk.verified(&["tests"]), "files", &expected);
    desk.write("tests/problem.toml", groups);
    desk.juror(&["verify", "tests"])
        .expect(1, &["warning: tests/problem.toml: the groups have 90"]);
}

#[test]
fn a_folder_without_tests_does_not_pass() {
    let desk = Desk::new();
    desk.write("empty/notes.md", "");
    desk.juror(&["verify", "empty"]).expect(1, &["  0 tests\n", "no tests found"]);
    desk.juror(&["verify", "absent"]).expect(2, &["cannot read absent"]);
}

#[test]
fn fix_mends_text_however_it_was_saved_and_keeps_the_old_files() {
    let desk = Desk::new();
    desk.test("1", "\u{feff}1 2 \r\n3\t\r\n", "3\r").test("2", b"\xFF\xFE5\0\r\0\n\0", "5\n");
    desk.test("binary", "\0 \r\n", "0\n");
    desk.juror(&["verify", "tests", "--strict"])
        .expect(1, &["tests/1.in:1: has a byte order mark and CRs and trailing blanks", "--fix"]);
    desk.juror(&["verify", "tests", "--strict", "--fix"])
        .expect(0, &["mended 3 files", "3 inputs"]);
    let files =
        ["1.in", "1.ans", "2.in", "binary.in"].map(|name| desk.read(format!("tests/{name}")));
    assert_eq!(files, ["1 2\n3\n", "3\n", "5\n", "\0 \r\n"]);
    assert_eq!(desk.backup("tests", "1.ans"), "3\r");
}

#[test]
fn blanks_that_the_comparison_counts_are_left_alone() {
    let desk = Desk::new();
    desk.test("1", "1\r\n", "* \n").write("tests/problem.toml", "compare = 'exact'");
    desk.juror(&["verify", "tests", "--strict", "--fix"]).expect(0, &[]);
    assert_eq!([desk.read("tests/1.in"), desk.read("tests/1.ans")], ["1\r\n", "* \n"]);
    desk.juror(&["verify", "tests", "--fix", "--compare", "lines"])
        .expect(2, &["leave out --compare"]);
}

#[test]
fn blanks_that_the_validator_wants_are_left_alone() {
    let desk = Desk::new();
    desk.test("1", "#  \r\n", "1\n")
        .c("wide.c", "char row[9]; return strlen(fgets(row, 9, stdin)) != 4;");
    desk.juror(&["verify", "tests", "--validator", "wide.c"])
        .expect(0, &["1.in:1: has CRs\n", "`juror verify tests --fix --validator wide.c`"]);
    desk.juror(&["verify", "tests", "--validator", "wide.c", "--fix"]).expect(0, &["1 of 1 pass"]);
    assert_eq!(desk.read("tests/1.in"), "#  \n");
}

#[test]
fn a_zip_is_verified_under_its_own_name_but_never_changed() {
    let desk = Desk::new();
    let mut zip = zip::ZipWriter::new(fs::File::create(desk.path("t.zip")).unwrap());
    zip.start_file("1.in", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"1\naa\na\n").unwrap();
    zip.finish().unwrap();
    desk.juror(&["verify", "t.zip"]).expect(1, &["error: t.zip/1.in: has no answer"]);
    desk.juror(&["verify", "t.zip", "--fix"]).expect(2, &["unpack the zip first"]);
    desk.juror(&["answers", "t.zip"]).expect(2, &["unpack the zip first"]);
}

#[test]
fn many_problems_are_each_verified_once() {
    let desk = Desk::new();
    desk.write("a/x/1.in", "1\n").write("a/x/1.ans", "1\n").write("b/x/1.in", "1\n");
    desk.juror(&["verify", "a", "b", "a/x"])
        .expect(1, &["b/x (bare folder)", "1 of 2 problems passed"]);
}

#[test]
fn an_answer_that_a_package_lists_but_lacks_is_a_finding_and_can_be_written() {
    let case = "{ input: 1.in, output: 1.res }";
    let lemon = r#"{"tasks": [{"problemTitle": "t", "comparisonMode": 1, "standardInputCheck": true,
        "standardOutputCheck": true, "testCases": [{"fullScore": 100, "timeLimit": 2000,
        "memoryLimit": 256, "inputFiles": ["1.in"], "outputFiles": ["1.res"]}]}]}"#;
    let polygon = r#"<problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>%d.in</input-path-pattern><answer-path-pattern>%d.res</answer-path-pattern>
        </testset></judging><assets/></problem>"#;
    for (settings, text, folder) in [
        ("config.yaml", &*format!("subtasks: [{{ cases: [{case}] }}, {{ cases: [{case}] }}]"), "p"),
        ("init.yml", "test_cases: [{ in: 1.in, out: 1.res }]", "p"),
        ("day.cdf", lemon, "p/data"),
        ("problem.xml", polygon, "p"),
    ] {
        let desk = Desk::new();
        desk.write(format!("p/{settings}"), text).prints("sum.c", "a + b");
        desk.write(format!("{folder}/1.in"), "1 2\n").write(format!("{folder}/2.in"), "3 4\n");
        let missing = format!("{folder}/1.res: is listed, but missing");
        desk.juror(&["run", "p", "sum.c"]).expect(2, &[&missing]);
        desk.juror(&["verify", "p"]).expect(1, &[&missing, "2.in: is not among the tests"]);
        desk.juror(&["answers", "p", "--reference", "sum.c"]).expect(0, &["1 written"]);
        assert_eq!(desk.read(format!("{folder}/1.res")), "3\n");
        desk.juror(&["run", "p", "sum.c"]).expect(0, &[]);
    }
}

#[test]
fn points_that_do_not_make_100_are_named_where_the_home_judge_expects_100() {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("tests/config.yml", "1.in: { score: 30 }\n2.in: { score: 50 }");
    let expected = ["warning tests/config.yml: the groups have 80 points in all, and not 100"];
    expect_findings(&desk.verified(&["tests", "-t", "2"]), "files", &expected);
}
