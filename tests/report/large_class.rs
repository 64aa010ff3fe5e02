//! A class with every kind of trouble, graded once for the tests that only look at it.

use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use super::browser::Browser;
use super::*;

pub const GROUPS: &str = "a-sum-in-groups-that-depend";
pub const CHECKED: &str = "b-sum-judged-by-a-checker";
pub const MANY: &str = "c-sum-with-forty-eight-tests";
pub const MISKEYED: &str = "d-sum-with-a-wrong-answer-file";
pub const CRASHING: &str = "e-sum-on-which-programs-crash";
/// The others are called `s1`, `s2` and so on, and each has handed in a file too many.
const NAMED: [&str; 8] = ["Ada", "Ben", "Cy", "Di", "Søren", "Łukasz", "Đặng", "Groß"];
pub const STUDENTS: usize = 70;

const GROUP_SETTINGS: &str = "time_limit = '200ms'
    [[groups]]
    name = 'small'
    tests = ['small-*']
    points = 40
    scoring = 'sum'
    [[groups]]
    name = 'large'
    tests = ['large-*']
    points = 60
    scoring = 'all'
    depends_on = ['small']";
/// It gives half for 1, and crashes on 13.
const CHECKER: &str = r#"long got = 0, answer;
    fscanf(fopen(argv[2], "r"), "%ld", &got); fscanf(fopen(argv[3], "r"), "%ld", &answer);
    if (got == 13) abort();
    if (got == answer) return 0;
    fputs(got == 1 ? "points 0.5 nearly" : "wrong answer not the sum", stderr);
    return got == 1 ? 7 : 1;"#;

/// A static is never dropped, so the process removes the folder when the tests' end closes its input.
static CLASS: LazyLock<(Desk, Child)> = LazyLock::new(|| {
    let desk = Desk::new();
    let mut cleaner = Command::new("sh");
    cleaner.args(["-c", r#"read -r _; rm -rf "$0""#]).arg(desk.path("")).stdin(Stdio::piped());
    let cleaner = cleaner.spawn().unwrap();
    write_problems(&desk);
    write_students(&desk);
    desk.juror(&["grade", "problems", "class", "--out", "out"]).expect(3, &["The judge failed"]);
    (desk, cleaner)
});

pub fn report() -> Browser {
    Browser::open(&CLASS.0.path("out/report.html"))
}

pub fn feedback(student: &str) -> Browser {
    Browser::open(&CLASS.0.path(format!("out/feedback/{student}.html")))
}

/// The selector of a student's cell, with the problems counted from 1.
pub fn cell(student: &str, problem: usize) -> String {
    format!("#matrix [data-id='{student}'] > :nth-child({}) button", problem + 1)
}

fn write_problems(desk: &Desk) {
    let test = |problem: &str, name: &str, number: usize| {
        desk.write(format!("problems/{problem}/{name}.in"), format!("{number} 2\n"));
        desk.write(format!("problems/{problem}/{name}.ans"), format!("{}\n", number + 2));
    };
    let grouped =
        [("large-1", 100), ("large-2", 200), ("sample", 9), ("small-1", 1), ("small-2", 2)];
    grouped.into_iter().for_each(|(name, number)| test(GROUPS, name, number));
    desk.write(format!("problems/{GROUPS}/problem.toml"), GROUP_SETTINGS);
    (1..=48).for_each(|number| test(MANY, &format!("case-{number:02}"), number));
    [CHECKED, MISKEYED, CRASHING].into_iter().for_each(|problem| test(problem, "sample", 1));
    desk.write(format!("problems/{CHECKED}/problem.toml"), "checker = 'check.c'");
    desk.c(&format!("problems/{CHECKED}/check.c"), CHECKER);
    desk.write(format!("problems/{MISKEYED}/sample.ans"), "2\n");
}

fn write_students(desk: &Desk) {
    let numbered = (1..=STUDENTS - NAMED.len()).map(|number| format!("s{number}"));
    for student in NAMED.map(String::from).into_iter().chain(numbered.clone()) {
        for problem in [GROUPS, CHECKED, MANY, MISKEYED, CRASHING] {
            desk.write(format!("class/{student}/{problem}.c"), SUM);
        }
    }
    numbered
        .for_each(|student| _ = desk.write(format!("class/{student}/notes-of-{student}.pdf"), ""));
    let hand_in = |student: &str, problem: &str, body: &str| {
        desk.c(&format!("class/{student}/{problem}.c"), body);
    };
    let except = |number: u32, slip: &str| {
        format!(
            r#"long a, b; scanf("%ld %ld", &a, &b); if (a == {number}) {slip}; printf("%ld\n", a + b);"#
        )
    };
    hand_in("Ada", GROUPS, &except(1, "b = 0"));
    hand_in("Ben", GROUPS, &except(9, "b = 0"));
    hand_in("Cy", GROUPS, &except(100, "for (;;)"));
    for (student, printed) in
        [("Ada", 4242), ("Ben", 4242), ("Cy", 1), ("Di", 1), ("s1", 77), ("s2", 13)]
    {
        hand_in(student, CHECKED, &format!(r#"printf("%d\n", {printed});"#));
    }
    let lines: String = (1..=150).map(|line| format!("\n// remark {line}")).collect();
    hand_in("Ada", MANY, &format!("{EVEN_ONLY}{lines}"));
    hand_in("Ada", MISKEYED, EVEN_ONLY);
    let errors = ["NameError: x", "NameError: x", "NameError: y", "NameError: y", "ValueError: z"];
    for (student, error) in NAMED.into_iter().zip(errors) {
        hand_in(
            student,
            CRASHING,
            &format!(r#"fputs("Traceback:\n{error}\n", stderr); return 1;"#),
        );
    }
}
