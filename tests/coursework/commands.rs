//! Tests with arguments, a status, standard error and files, as files and in `problem.toml`.

use crate::common::{Desk, expect, verdicts};

const SHIFT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/shift");
/// Prints its arguments, and without any it complains and exits with 1.
const ECHO: &str = r#"if (argc < 2) { fputs("Usage: echo\n", stderr); return 1; }
    for (int i = 1; i < argc; i++) puts(argv[i]);"#;

fn with_files(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, text) in files {
        desk.write(format!("p/{name}"), text);
    }
    desk.c("echo.c", ECHO);
    desk
}

#[test]
fn the_bundled_problem_passes_verify() {
    Desk::new().juror(&["verify", SHIFT, "--strict"]).expect(0, &[]);
}

#[test]
fn arguments_status_and_errors_are_read_however_they_were_saved() {
    let desk = with_files(&[
        ("1.args", "\u{feff}\"two words\" it\\'s\r\n"),
        ("1.ans", "two words\nit's\n"),
        ("2.rc", "\u{feff}1\r\n"),
        ("2.err", "Usage: echo\r\n"),
        ("3.RC", "1"),
    ]);
    assert_eq!(verdicts(&desk.judge(&["p", "echo.c"])), "AC AC AC");
    desk.c("zero.c", &ECHO.replace("return 1", "return 0"));
    expect(&desk.judge(&["p", "zero.c"]), "WA", "exited with status 0, but status 1 was expected");
    desk.c("rude.c", &ECHO.replace("Usage", "No"));
    desk.juror(&["run", "p", "rude.c"]).expect(1, &["in standard error", "command:", "No: echo"]);
}

#[test]
fn a_signal_is_never_the_expected_status() {
    let desk = with_files(&[("1.rc", "139"), ("2.rc", "139"), ("2.run", "./a"), ("3.rc", "139")]);
    desk.write("p/3.run", "true; ./a").write("p/4.run", "./a | cat").write("p/4.rc", "0");
    desk.c("crash.c", "raise(SIGSEGV);");
    assert_eq!(verdicts(&desk.judge(&["p", "crash.c"])), "RE RE RE RE");
}

#[test]
fn all_of_a_long_standard_error_is_compared() {
    let lines = "line\n".repeat(10_000);
    let desk = with_files(&[("1.rc", "0"), ("1.err", &lines)]);
    let body = r#"for (int i = 0; i < 10000; i++) fputs(i == AT ? "odd\n" : "line\n", stderr);"#;
    desk.c("right.c", &body.replace("AT", "-1")).c("wrong.c", &body.replace("AT", "6000"));
    assert_eq!(verdicts(&desk.judge(&["p", "right.c"])), "AC");
    expect(&desk.judge(&["p", "wrong.c"]), "WA", "6001");
}

#[test]
fn files_go_in_and_come_out() {
    let desk = with_files(&[("1.files/in/a.in", "7\r\n"), ("1.expected/out/b.out", "7\n")]);
    let copy = r#"mkdir("out", 0777); freopen("in/a.in", "r", stdin); freopen("out/b.out", "w", stdout);
        for (int c; (c = getchar()) != EOF;) putchar(c);"#;
    let judge = |body: &str, flags: &[&str]| {
        desk.c(
            "a.c",
            &format!("int mkdir(const char *, mode_t), mkfifo(const char *, mode_t); {body}"),
        );
        desk.judge(&[&["p", "a.c"], flags].concat())
    };
    assert_eq!(verdicts(&judge(copy, &[])), "AC");
    expect(&judge(&format!("{copy} puts(\"8\");"), &[]), "WA", "in the file out/b.out");
    expect(
        &judge(&format!("{copy} printf(\"%9999d\", 1);"), &["--output-limit", "1K"]),
        "OLE",
        "b.out",
    );
    let expected = desk.path("p/1.expected/out").display().to_string();
    for body in [
        String::new(),
        format!(r#"symlink("{expected}", "out");"#),
        format!(r#"mkdir("out", 0777); symlink("{expected}/b.out", "out/b.out");"#),
        r#"mkdir("out", 0777); mkfifo("out/b.out", 0666);"#.into(),
    ] {
        expect(&judge(&body, &["--no-sandbox"]), "WA", "the file out/b.out was not written");
    }
}

#[test]
fn a_mistake_in_a_test_is_named() {
    let listed = |keys: &str| format!("[[tests]]\nname = \"a\"\n{keys}\n");
    let (open, regex) = (listed("args = \"'\"\nstatus = 0"), listed("stdout_matches = \"(\""));
    let (twice, bare) = (listed("status = 0").repeat(2), listed("args = [\"1\"]"));
    let (status, number) = (listed("status = 256"), listed("args = [1]"));
    for (file, text, message) in [
        ("1.rc", "one", "1.rc: `one` is not an exit status"),
        ("1.args", "\"a", "1.args: a quote is not closed"),
        ("1.args", "a", "1.args: this test has nothing to check"),
        ("1.run", "\n", "holds no command"),
        ("problem.toml", &open, "a quote is not closed"),
        ("problem.toml", &regex, "not a regular expression"),
        ("problem.toml", &twice, "two tests are named `a`"),
        ("problem.toml", &bare, "nothing to check"),
        ("problem.toml", &status, "not an exit status"),
        ("problem.toml", &number, "each in quotes"),
    ] {
        with_files(&[(file, text)]).juror(&["run", "p", "echo.c"]).expect(2, &[message]);
    }
}

#[test]
fn a_stray_err_is_pointed_out_and_changes_nothing() {
    let desk = with_files(&[("1.in", ""), ("1.ans", ""), ("1.err", "old log\n")]);
    desk.write("p/app.rc", "#include <windows.h>\n");
    desk.c("quiet.c", "").juror(&["run", "p", "quiet.c"]).expect(0, &["1.err is not used"]);
}

#[test]
fn weights_count_with_and_without_groups() {
    let tests = "[[tests]]\nname = 'a-1'\nstatus = 1\nweight = 3\n\
        [[tests]]\nname = 'a-2'\nstdout_contains = 'x'\n[[tests]]\nname = 'b'\nweight = 4\n";
    let desk = with_files(&[("problem.toml", tests), ("b.rc", "1")]);
    assert_eq!(desk.judge(&["p", "echo.c"])["score"], 87.5);
    let groups = "[[groups]]\nname = 'a'\npoints = 40\nscoring = 'sum'\n[[groups]]\nname = 'b'\n";
    desk.write("p/problem.toml", format!("{tests}{groups}"));
    assert_eq!(desk.judge(&["p", "echo.c"])["score"], 90);
    desk.write("p/problem.toml", format!("{tests}{}", groups.replace("sum", "all")));
    desk.juror(&["run", "p", "echo.c"]).expect(1, &["weights do not count in the group `a`"]);
}

#[test]
fn of_a_hidden_test_students_see_only_the_hint() {
    let tests = "[[tests]]\nname = 'private'\nargs = 'private'\nstdout_contains = 'private!'\nhint = 'Think <twice>'\n\
        [[tests]]\nname = 'passed'\nstatus = 1\nhint = 'private'\n\
        [[tests]]\nname = 'open'\nargs = ['a b']\nstdout_matches = '^c$'\nvisible = true\n";
    let desk = with_files(&[("problem.toml", tests)]);
    desk.c("class/ada/echo.c", ECHO);
    desk.juror(&["grade", "p", "class", "--out", "out"]).expect(0, &[]);
    desk.juror(&["run", "p", "echo.c", "--gradescope", "results.json"]);
    let (page, results) = (desk.read("out/feedback/ada.html"), desk.read("results.json"));
    assert!(page.contains("Think &#60;twice&#62;") && results.contains("Think <twice>"));
    for shown in [page, results] {
        assert!(shown.contains("./program") && shown.contains("should match the pattern `^c$`"));
        assert!(!shown.contains("private"), "{shown}");
    }
}

#[test]
fn a_regrade_sees_a_changed_expectation() {
    let desk = with_files(&[("1.rc", "1"), ("1.err", "Usage: echo\n")]);
    desk.c("class/ada/echo.c", ECHO);
    let grades = || {
        desk.juror(&["grade", "p", "class", "--out", "out"]).expect(0, &[]);
        desk.read("out/grades.csv")
    };
    let before = grades();
    desk.write("p/1.err", "Usage: other\n");
    assert!(before.contains("100") && grades() != before);
}

#[test]
fn answers_are_written_for_commands() {
    let desk = with_files(&[("1.args", "a"), ("2.run", "./echo b c | sort -r"), ("3.rc", "1")]);
    desk.juror(&["answers", "p", "--reference", "echo.c"]).expect(0, &[]);
    assert_eq!([1, 2, 3].map(|it| desk.read(format!("p/{it}.ans"))), ["a\n", "c\nb\n", ""]);
}
