//! Test data that would give wrong marks is found before judging.

use std::fs;

use crate::common::{Desk, SUM};
use crate::small_class;

/// Reads the numbers in the files at these places among the arguments, and then goes on so.
fn checker(desk: &Desk, (output, answer): (u8, u8), then: &str) {
    let read = |at, name| {
        format!(r#"int has_{name} = fscanf(fopen(argv[{at}], "r"), "%ld", &{name}) == 1;"#)
    };
    let (got, wanted) = (read(output, "got"), read(answer, "wanted"));
    desk.c("check.c", &format!("long got = -1, wanted = -2; {got} {wanted} {then}"));
}

const WITH_CHECKER: [&str; 3] = ["--checker", "check.c", "--strict"];

#[test]
fn a_checker_of_another_style_stops_grading_and_its_style_is_named() {
    let cms = r#"puts(got == wanted ? "1.0" : "0.0");"#;
    let fragile_cms = format!("if (!has_got || !has_wanted) abort(); {cms}");
    let lemon = r#"if (argc > 5) fputs(got == wanted ? argv[4] : "0", fopen(argv[5], "w"));"#;
    for (places, then, style) in
        [((3, 2), cms, "cms"), ((3, 2), &fragile_cms, "cms"), ((2, 3), lemon, "lemon")]
    {
        let desk = small_class();
        checker(&desk, places, then);
        let setting = format!("checker_style = \"{style}\"");
        desk.grade(&["--checker", "check.c"]).expect(2, &["check.c accepts", &setting]);
        desk.grade(&["--checker", "check.c", "--shard", "1/2"]).expect(2, &[&setting]);
        let run = ["run", "tests", "class/Ben", "--checker", "check.c", "--gradescope", "g.json"];
        desk.juror(&run).expect(2, &[&setting]);
        desk.juror(&["verify", "tests", "--checker", "check.c"]).expect(1, &[&setting]);
        assert_eq!(desk.stored("out"), 0);
        desk.write("tests/problem.toml", setting).grade(&WITH_CHECKER).expect(0, &[]);
        assert_eq!(desk.result_of("Ben")["score"], 75);
    }
}

#[test]
fn a_checker_that_only_prints_its_verdict_stops_grading() {
    let desk = small_class();
    checker(&desk, (2, 3), r#"puts(got == wanted ? "Correct" : "Wrong");"#);
    desk.grade(&["--checker", "check.c"]).expect(2, &["says `Wrong`", "checker_style"]);
}

#[test]
fn a_checker_that_may_be_meant_to_accept_much_is_listed_and_stops_nothing() {
    let desk = small_class();
    for (then, doubt) in [
        ("return 0;", "accepts junk"),
        (r#"fprintf(stderr, "ok, saw %ld", got);"#, "accepts junk"),
        (r#"return got != wanted && getc(fopen(argv[2], "r")) != EOF;"#, "accepts an empty output"),
        ("return 1;", "rejects the answer of test 1"),
    ] {
        checker(&desk, (2, 3), then);
        desk.grade(&WITH_CHECKER).expect(1, &["Needs attention", doubt, "2 of 2 students graded"]);
    }
    checker(&desk, (2, 3), r#"printf("saw %ld", got); return !has_got;"#);
    desk.grade(&WITH_CHECKER).expect(0, &[]);
}

#[test]
fn an_interactor_that_accepts_anything_is_listed() {
    let desk = small_class();
    desk.write("tests/problem.toml", "interactor = '../talk.c'").c("talk.c", r#"puts("1 2");"#);
    desk.grade(&["--strict"]).expect(1, &["talk.c accepts junk"]);
}

#[test]
fn a_doubt_is_in_the_reports_and_fails_strict_wherever_they_are_written() {
    let desk = Desk::with_sums(&["a-1", "a2"]);
    desk.write("class/Ada/sum.c", SUM).write("tests/problem.toml", "[[groups]]\nname = 'a'");
    desk.grade(&[]).expect(0, &["Needs attention:\n  doubt ", "costs nothing: a2"]);
    let entry = &desk.results("out")["attention"][0];
    assert!(entry["doubts_marks"] == true && entry["holds_mark"] == false, "{entry}");
    assert!(desk.read("out/report.html").contains("costs nothing: a2"));
    desk.grade(&["--strict"]).expect(1, &[]);
    desk.grade(&["--strict", "--dry-run"]).expect(1, &["a2"]);
    desk.juror(&["report", "out", "--strict"]).expect(1, &["a2"]);
    for shard in ["1/2", "2/2"] {
        desk.grade(&["--shard", shard]).expect(0, &["a2"]);
    }
    desk.juror(&["merge", "out", "--out", "all", "--strict"]).expect(1, &["a2"]);
    assert_eq!(desk.results("all")["attention"].as_array().unwrap().len(), 1);
}

#[test]
fn a_lost_input_and_a_misspelt_language_fail_strict() {
    let desk = small_class();
    desk.write("tests/problem.toml", "time_multipliers.pyhton = 3");
    desk.grade(&["--strict"]).expect(1, &["no language has the id `pyhton`"]);
    fs::remove_file(desk.path("tests/2.in")).unwrap();
    desk.write("tests/problem.toml", "").grade(&["--strict"]).expect(1, &["tests/2.ans"]);
}

/// A package without a time limit, whose accepted solutions are these bodies of `main`.
fn timed_by(solutions: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("tests/problem.yaml", "problem_format_version: 2025-09\nname: Sum")
        .test("data/secret/1", "1 2\n", "3\n")
        .write("class/Ada/sum.c", SUM);
    for (name, body) in solutions {
        desk.c(&format!("tests/submissions/{name}.c"), body);
    }
    desk
}

#[test]
fn a_solution_that_does_not_earn_its_label_sets_no_time_limit() {
    for (body, verdict) in [("abort();", "RE"), (r#"puts("4");"#, "WA")] {
        let desk = timed_by(&[("accepted/a", body), ("wrong_answer/b", r#"puts("5");"#)]);
        let reason =
            format!("accepted/a.c does not count towards the time limit: it gets {verdict}");
        desk.grade(&[]).expect(3, &[&reason, "--time-limit"]);
        desk.juror(&["run", "tests", "class/Ada/sum.c"]).expect(3, &[&reason]);
        assert!(!desk.path("out/results.json").exists());
    }
}

#[test]
fn a_limit_that_lacked_a_solution_is_listed_and_not_kept() {
    let desk = timed_by(&[("accepted/fast", r#"puts("3");"#)]);
    // It stands for a solution whose library is yet to be installed.
    let library = desk.path("library");
    let slow =
        format!(r#"if (access({library:?}, F_OK)) return 1; while (clock() < 600000); puts("3");"#);
    desk.c("tests/submissions/accepted/slow.c", &slow);
    let run = || desk.juror(&["run", "tests", "class/Ada/sum.c", "--no-sandbox"]);
    let grade = || desk.grade(&["--strict", "--no-sandbox"]);
    grade().expect(1, &["slow.c does not count", "derived from accepted/fast.c"]);
    run().expect(0, &["derived from accepted/fast.c"]);
    desk.write("library", "");
    grade().expect(0, &["derived from accepted/slow.c"]);
    run().expect(0, &["derived from accepted/slow.c"]);
}
