//! Students who are graded one after another learn nothing of each other, or of hidden tests.

use crate::common::Desk;

/// Is right only if it finds no other build beside its own, and no note from an earlier run.
const CURIOUS: &str = r#"#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) {
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/*/program", dirname(dirname(argv[0])));
    glob_t builds;
    if (glob(pattern, 0, NULL, &builds) == 0 && builds.gl_pathc > 1) return 10;
    if (access("note", F_OK) == 0 || !fopen("note", "w")) return 11;
    long a, b;
    scanf("%ld %ld", &a, &b);
    printf("%ld\n", a + b);
}"#;

#[test]
fn a_runner_that_replaces_another_shows_only_its_own_student() {
    // More than a worker keeps runners for.
    const STUDENTS: usize = 9;
    let desk = Desk::with_sums(&["1", "2"]);
    for student in 1..=STUDENTS {
        desk.write(format!("class/s{student}/sum.c"), format!("{CURIOUS}\nint id = {student};\n"));
    }
    let with_full_marks = |flags: &[&str]| {
        desk.grade(flags).expect(0, &["Ran 18 tests"]);
        let results = desk.results("out");
        std::fs::remove_dir_all(desk.path("out")).unwrap();
        results["students"].as_array().unwrap().iter().filter(|row| row["total"] == 100).count()
    };
    assert_eq!(with_full_marks(&["-j1"]), STUDENTS);
    assert_eq!(with_full_marks(&["-j1", "--no-sandbox"]), 0);
}

#[test]
fn neither_feedback_nor_gradescope_names_or_quotes_a_hidden_test() {
    let desk = Desk::new();
    desk.test("example_huge", "777001 1\n", "777002\n").test("shown", "1 2\n", "3\n");
    let groups = "groups = [{ name = 'example_huge', visible = false },
        { name = 'shown', visible = true, depends_on = ['example_huge'] }]";
    desk.write("tests/problem.toml", groups)
        .c("class/Ada/sum.c", r#"int a; scanf("%d", &a); printf("%d\n", a);"#);
    desk.grade(&[]).expect(0, &[]);
    desk.juror(&["run", "tests", "class/Ada", "--gradescope", "scope.json"]).expect(1, &[]);
    for told in [desk.read("out/feedback/Ada.html"), desk.read("scope.json")] {
        assert!(told.contains("Test 1 (hidden)") && told.contains("shown"), "{told}");
        assert!(!told.contains("77700") && !told.contains("example_huge"), "{told}");
    }
}
