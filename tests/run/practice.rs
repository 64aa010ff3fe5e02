//! What helps someone who works on a solution.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Desk, SUM, expect};

const WITH_FILES: &str = r#"int a = 0, b = 0;
    freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);
    scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;

#[test]
fn a_program_that_opens_its_files_is_told_of_the_flag_that_judges_it() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("a.c", WITH_FILES).juror(&["run", "tests", "a.c"]).expect(1, &["pass --file-io sum"]);
    for name in ["sum", "sum.in"] {
        expect(&desk.judge(&["tests", "a.c", "--file-io", name]), "AC", "");
    }
    desk.juror(&["run", "tests", "a.c", "--file-io", "../sum"]).expect(2, &["without a folder"]);
}

#[test]
fn a_failure_shows_its_input_only_if_that_is_short() {
    let desk = Desk::new();
    desk.test("1", "40 \x1b2\n", "0\n").test("2", "7 7\n".repeat(11), "0\n").write("a.c", SUM);
    let outcome = desk.juror(&["run", "tests", "a.c"]);
    outcome.expect(1, &["input:\n       │ 40 \\x1B2\n", "0 of 2"]);
    assert_eq!(outcome.stdout.matches("input:").count(), 1);
}

#[test]
fn an_input_without_an_answer_shows_the_output_when_it_is_asked_for() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("tests/mine.in", "20 22\n").write("a.c", SUM);
    let run = |flags: &[&str]| desk.juror(&[&["run", "tests", "a.c"], flags].concat());
    let alone = run(&["--filter", "mine"]);
    assert!(!alone.expect(0, &["mine has no answer", "│ 42"]).stdout.contains("AC"));
    run(&["--filter", "*"]).expect(0, &["1 of 1 test passed", "│ 42"]);
    assert!(!run(&["--filter", "1"]).expect(0, &["AC"]).stdout.contains("mine"));
    // It must never count as passed.
    run(&[]).expect(2, &["no answer for 1 input"]);
    run(&["--filter", "mine", "--json", "-"]).expect(2, &["no answer for 1 input"]);
    desk.c("a.c", "puts(\"so far\"); return 3;");
    run(&["--filter", "mine"]).expect(1, &["│ so far", "RE", "status 3"]);
    desk.write("a.c", "not code");
    run(&["--filter", "mine"]).expect(1, &["CE", "a.c:1"]);
}

#[test]
#[ignore = "needs the sanitizers"]
fn debugging_shows_an_error_with_its_line_and_the_compilers_warnings() {
    let desk = Desk::new();
    let source = "#include <stdlib.h>\nint main(void) { int unused; volatile char *block = malloc(4);\n\
        block[5] = 1; free((char *)block); }";
    desk.test("1", "", "").write("a.c", source);
    desk.juror(&["run", "tests", "a.c"]).expect(0, &[]);
    let shown = ["a.c:3", "heap-buffer-overflow", "unused variable"];
    desk.juror(&["run", "tests", "a.c", "--debug"]).expect(1, &shown);
}

struct Watching(Child, Lines<BufReader<ChildStdout>>);

impl Watching {
    /// The verdict and name of each test in the next run.
    fn next_run(&mut self) -> Vec<String> {
        let lines = self.1.by_ref().map(Result::unwrap).take_while(|it| !it.contains(" passed"));
        let tests = lines.filter(|line| line.starts_with("  AC") || line.starts_with("  WA"));
        tests.map(|it| Vec::from_iter(it.split_whitespace().take(2)).join(" ")).collect()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
            _ = self.0.wait();
        }
    }
}

#[test]
fn watching_runs_again_after_each_change_with_the_last_failures_first() {
    let desk = Desk::with_sums(&["1", "2"]);
    let replace = |name: &str, text: &str| {
        std::fs::rename(desk.write(".new", text).path(".new"), desk.path(name)).unwrap();
    };
    desk.write("value.h", "#define VALUE 2")
        .c("a.c", "#include \"value.h\"\nprintf(\"%d\\n\", VALUE);");
    // If a change goes unnoticed, `timeout` ends the test's wait.
    let mut command = desk.program("timeout");
    command.args(["300", crate::common::JUROR, "run", "tests", "a.c", "--watch"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut watching = Watching(child, lines);
    assert_eq!(watching.next_run(), ["AC 1", "WA 2"]);
    replace("value.h", "#define VALUE 3");
    assert_eq!(watching.next_run(), ["AC 2", "WA 1"]);
    replace("tests/1.ans", "3\n");
    assert_eq!(watching.next_run(), ["AC 1", "AC 2"]);
    kill_process(Pid::from_child(&watching.0), Signal::TERM).unwrap();
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}
