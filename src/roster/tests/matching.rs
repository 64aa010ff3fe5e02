//! Which file is graded for which problem, and when juror holds a mark instead.

use super::*;

#[test]
fn with_one_problem_any_one_program_will_do() {
    let cases: [(&[&str], _); 8] = [
        (&["whatever.c", "report.pdf"], "whatever.c"),
        (&["a.c", "sum.c"], "sum.c"),
        (&["a.c", "gen.py", "sum_test.c", "run.sh", "old/sum.c"], "a.c"),
        (&["test.c"], "test.c"),
        (&["a.cpp.txt"], "a.cpp.txt"),
        (&["a.c", "b.c"], "?"),
        (&["sum.pdf"], "?"),
        (&["a.exe"], "?"),
    ];
    for (files, expected) in cases {
        assert_eq!(row_of("sum", files), expected, "{files:?}");
    }
}

#[test]
fn a_problem_is_missing_only_if_nothing_else_may_be_meant_for_it() {
    let zeros = ["report.pdf", "run.sh", "max.in", "max/README.md", "sum.rar", "a.out"];
    for file in zeros {
        assert_eq!(row_of("sum max", &["sum.c", file]), "sum.c -", "{file}");
    }
    let doubts = [
        "mxa.c",
        "test.c",
        "max.pdf",
        "max.exe",
        "max.txt",
        "max",
        "max.c~",
        "hw.rar",
        "b.rb",
        "max/a.png",
    ];
    for file in doubts {
        assert_eq!(row_of("sum max", &["sum.c", file]), "sum.c ?", "{file}");
    }
    assert_eq!(row_of("sum max", &["report.pdf"]), "? ?");
    assert_eq!(row_of("sum max", &["sum_and_max.c"]), "? ?");
    assert_eq!(row_of("sum max", &["sum_test.c", "main.c"]), "? ?");
}

#[test]
fn a_name_that_may_mean_another_problem_gives_no_zero() {
    assert_eq!(row_of("1 2", &["ex_1_1.c", "ex_1_2.c"]), "ex_1_1.c ?");
    assert_eq!(row_of("sum max", &["sum/sum.c", "sum/largest.c"]), "sum.c ?");
    assert_eq!(Course::new("1 2", &["al_7_9_1-2.c"]).rows(), ["7: al_7_9_1-2.c -"]);
}

#[test]
fn an_empty_file_is_no_rival() {
    let course = Course::new("sum", &["ada/a.py", "ada/__init__.py", "bob/a.c"]);
    assert_eq!(course.file("ada/sum.py", "\n").rows()[0], "ada: a.py");
}

#[test]
fn of_numbered_attempts_the_last_is_taken() {
    let cases: [(&[&str], _); 9] = [
        (&["sum.c", "sum (2).c", "sum (10).c"], "sum (10).c"),
        (&["Sum-1.cpp", "sum-2.CPP"], "sum-2.CPP"),
        (&["chain_v1.c", "chain_v2.c"], "chain_v2.c"),
        (&["attempt1/b.c", "attempt2/a.c"], "?"),
        (&["attempt1/a.c", "attempt2/a.c"], "a.c"),
        (&["task-1.c", "task-2.c"], "?"),
        (&["q_1/main.c", "q_2/main.c"], "?"),
        (&["sum.c", "sum_final.c"], "?"),
        (&["sum.c", "sum (1).py"], "?"),
    ];
    for (files, expected) in cases {
        assert_eq!(row_of("sum", files), expected, "{files:?}");
    }
    let course = Course::new("sum", &["bob/sum.c"]).file("ada/hw.zip", zipped(&[("a.c", b"1")]));
    let class = course.file("ada/hw (1).zip", zipped(&[("a.c", b"2")])).read();
    assert_eq!(text_of(hand_in(&class, 0, 0)), "2");
    assert!(!class.attention[0].holds_mark);
    assert_eq!(class.attention[0].choices, ["use,ada,sum,hw.zip/a.c"]);
}

#[test]
fn times_decide_between_attempts_unless_the_numbers_disagree() {
    let row = |earlier: &str, later: &str| {
        let course = Course::new("sum", &[earlier, later, "zoe/a.c"]);
        course
            .changed(earlier, "2026-03-01T10:00Z")
            .changed(later, "2026-03-01T11:00Z")
            .rows()
            .remove(0)
    };
    assert_eq!(row("ada/sum_final.c", "ada/sum.c"), "ada: sum.c");
    assert_eq!(row("ada/sum.c", "ada/sum (1).c"), "ada: sum (1).c");
    assert_eq!(row("ada/sum (1).c", "ada/sum.c"), "ada: ?");
    assert_eq!(row("ada/a.c", "ada/b.c"), "ada: ?");
}

#[test]
fn copies_of_one_program_are_no_ambiguity() {
    let course = Course::new("sum", &["ada/a.c", "bob/a.c"])
        .file("ada.zip", zipped(&[("b.c", program("ada/a.c").as_bytes())]));
    assert_eq!(course.rows(), ["ada: a.c", "bob: a.c"]);
    assert_eq!(course.reasons(), "");
}

#[test]
fn unused_files_are_named_but_byproducts_are_not() {
    let files = [
        "ada/sum.c",
        "ada/sum",
        "ada/sum.o",
        "ada/Makefile",
        "ada/report.pdf",
        "ada/b.c",
        "bob/sum.c",
    ];
    assert_eq!(Course::new("sum", &files).reasons(), "not used: b.c and report.pdf\n");
}

#[test]
fn names_cannot_steer_the_terminal() {
    let class = Course::new("sum", &["a\x1b[2J/x\n.c", "a\x1b[2J/y.c", "bob/a.c"])
        .overrides(r"use,a\x1B[2J,sum,x\n.c")
        .read();
    assert_eq!(class.students[0].name, r"a\x1B[2J");
    assert_eq!(hand_in(&class, 0, 0).shown, r"a\x1B[2J/x\n.c");
}

#[test]
fn code_saved_by_notepad_is_understood() {
    let text = "\u{FEFF}#include \"a.h\"\r\nint main() {}";
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let course = Course::new("sum", &["bob/sum.c.txt"]).file("ada/a.h", "");
    let class = course.file("ada/a.c.txt", wide).read();
    let files: Vec<_> = hand_in(&class, 0, 0).bundle.files.keys().collect();
    assert_eq!(files, ["a.h", "juror_main.c"]);
    assert_eq!(hand_in(&class, 1, 0).bundle.language().unwrap().id, "c");
}
