//! `generate` and `answers`.

use std::fs;
use std::os::unix::fs::symlink;

use crate::READ;
use crate::common::Desk;

#[test]
fn listed_inputs_and_their_answers_come_out_the_same_every_time() {
    let desk = Desk::with_template();
    let files = ["p/tests/random-2.in", "p/tests/random-2.ans"];
    let before = files.map(|file| desk.read(file));
    files.iter().for_each(|file| fs::remove_file(desk.path(file)).unwrap());
    desk.juror(&["run", "p"]).expect(2, &["random-2.in: not generated yet"]);
    desk.juror(&["verify", "p"]).expect(1, &["run `juror generate p`"]);
    desk.juror(&["generate", "p"]).expect(0, &["1 written, 2 unchanged"]);
    desk.juror(&["answers", "p"]).expect(0, &["1 written, 3 unchanged"]);
    assert_eq!(files.map(|file| desk.read(file)), before);
}

#[test]
fn a_new_input_never_keeps_its_old_answer() {
    let desk = Desk::with_template();
    let [input, answer] = ["in", "ans"].map(|end| desk.read(format!("p/tests/random-1.{end}")));
    desk.replace("p/problem.toml", "seed = 1", "seed = 9");
    desk.juror(&["generate", "p"]).expect(0, &["1 replaced", "kept in p/.juror-backup/"]);
    assert_eq!(
        [desk.backup("p", "random-1.in"), desk.backup("p", "random-1.ans")],
        [input, answer]
    );
    desk.juror(&["run", "p"]).expect(2, &["no answer"]);
    desk.juror(&["answers", "p"]).expect(0, &[]);
    desk.juror(&["verify", "p", "--strict"]).expect(0, &[]);
}

#[test]
fn groups_may_name_inputs_that_are_yet_to_be_generated() {
    let desk = Desk::new();
    desk.write("testdata/p/sample.in", "1 1\n")
        .c("problems/p/gen.c", r#"printf("%s %s\n", argv[1], argv[2]);"#);
    let settings = "generator = 'gen.c'\n[[generated]]\nname = 'big/1'\nseed = 4\nsize = 5\n[[groups]]\nname = 'big'";
    desk.write("problems/p/problem.toml", settings)
        .juror(&["generate", "problems/p"])
        .expect(0, &[]);
    assert_eq!(desk.read("testdata/p/big/1.in"), "4 5\n");
    desk.replace("problems/p/problem.toml", "big/1", "../1");
    desk.juror(&["generate", "problems/p"]).expect(2, &["not a name for a test"]);
}

#[test]
fn nothing_comes_of_a_generator_that_fails_varies_or_breaks_the_rules() {
    let desk = Desk::with_template();
    let before = desk.read("p/tests/random-1.in");
    let varying =
        r#"struct timespec t; clock_gettime(CLOCK_REALTIME, &t); printf("1\n%ld\n", t.tv_nsec);"#;
    for (body, reason) in [
        (r#"puts("1\n1"); return 4;"#, "`generate.c 1 3` exited with status 4"),
        (varying, "something else each time"),
        (r#"puts("0");"#, "a number is too small"),
    ] {
        desk.c("p/generate.c", body).juror(&["generate", "p"]).expect(1, &[reason, "3 failed"]);
        assert_eq!(desk.read("p/tests/random-1.in"), before);
    }
}

#[test]
fn a_differing_answer_is_replaced_only_on_update_and_can_be_got_back() {
    let desk = Desk::new();
    desk.test("1", "2 2\n", "3\n").test("2", "2 3\n", "5  \r\n").prints("sum.c", "a + b");
    let answers = ["answers", "tests", "--reference", "sum.c", "--update"];
    desk.juror(&answers[..4]).expect(1, &["stale    tests/1.ans", "got 1 │ 4", "--update"]);
    assert_eq!(desk.read("tests/1.ans"), "3\n");
    desk.juror(&answers).expect(0, &["1 replaced, 1 unchanged"]);
    assert_eq!([desk.read("tests/1.ans"), desk.read("tests/2.ans")], ["4\n", "5  \r\n"]);
    assert_eq!(desk.backup("tests", "1.ans"), "3\n");
    desk.juror(&["run", "tests", "sum.c"]).expect(0, &["2 of 2 tests passed"]);
}

#[test]
fn a_run_that_failed_writes_nothing() {
    let desk = Desk::new();
    desk.write("tests/1.in", "0 1\n").test("2", "0 2\n", "old\n").write("tests/3.in", "1 2\n");
    desk.c("sum.c", &format!(r#"{READ} printf("%ld\n", a + b); return a == 0;"#));
    desk.juror(&["answers", "tests", "--reference", "sum.c", "--update"])
        .expect(1, &["gets RE", "1 written, 2 failed"]);
    assert!(!desk.path("tests/1.ans").exists());
    assert_eq!([desk.read("tests/2.ans"), desk.read("tests/3.ans")], ["old\n", "3\n"]);
    desk.juror(&["answers", "tests"]).expect(2, &["--reference"]);
}

#[test]
fn an_illegal_input_gets_no_answer() {
    let desk = Desk::with_template();
    desk.write("p/tests/bad.in", "2\n1\n").juror(&["answers", "p"]).expect(1, &["not legal"]);
    assert!(!desk.path("p/tests/bad.ans").exists());
}

#[test]
fn answers_follow_the_layout_and_never_change_what_a_link_leads_to() {
    let desk = Desk::new();
    desk.write("t/input/input0.txt", "1 1\n")
        .write("t/input/input1.txt", "1 2\n")
        .write("shared", "0\n");
    fs::create_dir(desk.path("t/output")).unwrap();
    symlink(desk.path("shared"), desk.path("t/output/output0.txt")).unwrap();
    desk.prints("sum.c", "a + b")
        .juror(&["answers", "t", "--reference", "sum.c", "--update"])
        .expect(0, &[]);
    let files = ["shared", "t/output/output0.txt", "t/output/output1.txt"];
    assert_eq!(files.map(|file| desk.read(file)), ["0\n", "2\n", "3\n"]);
}

#[test]
fn a_test_that_is_linked_into_another_group_stays_linked() {
    let desk = Desk::new();
    desk.test("b", "1 1 \n", "0\n").prints("sum.c", "a + b");
    for end in ["in", "ans"] {
        symlink(format!("b.{end}"), desk.path(format!("tests/a.{end}"))).unwrap();
    }
    desk.juror(&["answers", "tests", "--reference", "sum.c", "--update"])
        .expect(0, &["1 replaced, 1 unchanged"]);
    desk.juror(&["verify", "tests", "--fix", "--strict"]).expect(0, &["mended 1 file"]);
    assert!(desk.path("tests/a.in").is_symlink() && desk.path("tests/a.ans").is_symlink());
    assert_eq!([desk.read("tests/a.in"), desk.read("tests/a.ans")], ["1 1\n", "2\n"]);
}

#[test]
fn under_a_checker_another_right_answer_stays_and_a_rejected_output_is_not_written() {
    let desk = Desk::new();
    desk.test("1", "2 2\n", "6\n")
        .write("tests/2.in", "1 2\n")
        .write("tests/3.in", "4 4\n")
        .prints("sum.c", "a + b");
    desk.c("even.c", r#"long n = 1; fscanf(fopen(argv[2], "r"), "%ld", &n); return n % 2;"#);
    desk.juror(&["answers", "tests", "--reference", "sum.c", "--checker", "even.c", "--update"])
        .expect(
            1,
            &[
                "tests/2.ans: the reference's output is not accepted",
                "1 written, 1 unchanged, 1 failed",
            ],
        );
    assert_eq!([desk.read("tests/1.ans"), desk.read("tests/3.ans")], ["6\n", "8\n"]);
}
