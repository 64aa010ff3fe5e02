//! Graders and headers that a problem adds to each submission.

use super::*;

const TWICE: &str = "int twice(int n) { return 2 * n; }";

fn adding(file: &str, text: &str) -> Package {
    let settings = format!("include = ['{file}']");
    Package::new().with_tests("1", [".in", ".ans"]).with("problem.toml", &settings).with(file, text)
}

fn grader(start: &str, statements: &str) -> Package {
    adding("grader.c", &format!("{start}\nint twice(int);\n{}", doing(statements)))
}

#[track_caller]
fn expect(package: &Package, source: &str, status: i32, text: &str) {
    package.0.write("a.c", source).juror(&["run", "p", "a.c"]).expect(status, &[text]);
}

#[test]
fn a_grader_may_start_processes() {
    let forking = r#"if (fork() == 0) printf("%d\n", twice(n)); else wait(0);"#;
    let package = grader("#include <unistd.h>\n#include <sys/wait.h>", forking);
    assert_eq!(package.judge(TWICE), "AC 100/100: AC");
}

#[test]
fn a_grader_that_does_not_compile_is_the_judges_fault() {
    for broken in [grader("", "twice(n"), grader("#include <absent.h>", "twice(n);")] {
        expect(&broken, TWICE, 3, "do not compile, by themselves");
    }
}

#[test]
fn a_submission_that_does_not_fit_a_sound_grader_gets_ce() {
    expect(&grader("", "twice(n);"), &doing(""), 1, "CE");
    expect(&grader("#include \"own.h\"", "twice(n);"), TWICE, 1, "CE");
}

#[test]
fn a_header_is_at_fault_only_if_accepted_solutions_fail_with_it() {
    let including = |start: &str| format!("{start}\n#include \"lib.h\"\n{}", right_below(9));
    let package = adding("lib.h", "number most;");
    expect(&package, &including(""), 1, "CE");
    let package = package.with("solutions/accepted/a.c", &including("typedef int number;"));
    expect(&package, &including(""), 1, "CE");
    expect(&package.with("lib.h", "int most = ;"), &including(""), 3, "accepted solutions");
}
