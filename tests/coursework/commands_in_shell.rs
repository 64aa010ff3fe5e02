//! Tests that are shell commands: what lies in their folder, and whose fault a failure is.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

/// Prints the files that it is given, or else its input.
const CAT: &str = r#"for (int i = 1; i < argc || i == 1; i++) {
        FILE *file = argc > 1 ? fopen(argv[i], "r") : stdin;
        if (!file) { printf("%s: cannot open\n", argv[0]); return 1; }
        for (int c; (c = getc(file)) != EOF;) putchar(c);
    }"#;
/// Runs each line of a file as a command.
const SHELL: &str = r#"char line[999]; FILE *file = fopen(argv[1], "r");
    while (fgets(line, sizeof line, file)) system(line);"#;

fn with_tests(program: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, text) in files {
        desk.write(format!("p/tests/{name}"), text);
    }
    desk.c("a.c", program);
    desk
}

fn judge(desk: &Desk) -> Value {
    desk.judge(&["p", "a.c"])
}

#[test]
fn named_files_are_at_their_paths() {
    let desk = with_tests(
        CAT,
        &[
            ("1.run", "\u{feff}./show tests/1a.in tests/1b.in | sort\r\n"),
            ("1a.in", "b\r\n"),
            ("1b.in", "a\n"),
            ("1.out", "a\nb\n"),
            ("2.run", "./show tests/1?.in 'tests/my data.txt'"),
            ("my data.txt", "c\n"),
            ("2.out", "b\na\nc\n"),
            ("3.run", "./show tests/3.in"),
            ("3.rc", "1"),
            ("3.out", "./show: cannot open\n"),
            ("4.run", "./show | cat"),
            ("4.in", "typed\n"),
            ("4.out", "typed\n"),
            ("5.pre", "touch empty; echo made > made; export NAME=made"),
            ("5.run", "./show empty $NAME > tests-out/5.other"),
            ("5.other", "made\n"),
            ("5.out", ""),
        ],
    );
    desk.write("p/tests-out/1.rc", "0").write("p/tests-out/1.out", "left by another tester");
    desk.write("p/show", "the teacher's own build");
    for tests in ["p", "p/tests"] {
        assert_eq!(verdicts(&desk.judge(&[tests, "a.c"])), "AC AC AC AC AC");
    }
}

#[test]
fn an_input_that_is_named_is_not_typed_too() {
    let files = [("1.run", "./show tests/1.in"), ("1.in", "a\n"), ("1.out", "a\n")];
    assert_eq!(verdicts(&judge(&with_tests(&format!("argc = 1; {CAT}"), &files))), "WA");
}

#[test]
fn the_whole_layout_of_ostep_is_compared_exactly() {
    let files = [("1.run", "./a"), ("1.out", "a\n"), ("1.err", ""), ("1.rc", "0\n")];
    let desk = with_tests(r#"printf("a");"#, &files);
    assert_eq!(verdicts(&judge(&desk)), "WA");
    assert_eq!(verdicts(&desk.judge(&["p", "a.c", "--compare", "lines"])), "AC");
}

#[test]
fn pre_may_write_the_answer_which_the_program_never_sees() {
    let desk = with_tests(
        CAT,
        &[
            ("1.pre", "echo './a: cannot open' > tests/1.out; false"),
            ("1.run", "./a $(echo tests/1.)out"),
            ("1.out", "from another machine\n"),
            ("1.rc", "1"),
        ],
    );
    assert_eq!(verdicts(&judge(&desk)), "AC");
}

#[test]
fn a_fault_of_the_test_or_the_machine_is_no_zero() {
    for (pre, run, message) in [
        ("", "./a | no-such-tool 2>/dev/null | cat", "`no-such-tool`, which is not installed"),
        ("", "./a | /no/such/tool", "/no/such/tool"),
        ("", "timeout 9 no-such-tool ./a", "did not start ./a"),
        ("", "./a < absent.txt", "did not start ./a"),
        ("", "./a 'open", "did not start ./a"),
        ("", "cat absent.txt | ./a", "absent.txt"),
        ("", "./a | sh tests/tool.sh", "no-such-tool"),
        ("", "./a tests/1.in", "tests/1.in, which is missing"),
        ("", "./a | diff - tests/1.out", "tests/1.out, which programs must not see"),
        ("cp absent other", "./a", ".pre command failed"),
    ] {
        let files = [("1.pre", pre), ("1.run", run), ("1.out", "a\n"), ("tool.sh", "no-such-tool")];
        expect(&judge(&with_tests(CAT, &files)), "JE", message);
    }
}

#[test]
fn nobody_passes_for_want_of_a_tool() {
    let desk = with_tests(CAT, &[("1.run", "./a | no-such-tool | cat"), ("1.out", "")]);
    expect(&judge(&desk), "JE", "not installed");
}

#[test]
fn a_fault_of_the_program_is_its_own() {
    let desk = with_tests(
        r#"fputs("bash: sort: command not found\n", stderr); return 127;"#,
        &[
            ("1.run", "./a"),
            ("2.run", "echo | ./a | sort"),
            ("3.run", "./a tests/made.txt; cat tests/made.txt"),
            ("4.pre", "./a"),
            ("4.run", "./a"),
        ],
    );
    (1..=4).for_each(|number| _ = desk.write(format!("p/tests/{number}.out"), "a\n"));
    assert_eq!(verdicts(&judge(&desk)), "RE WA RE RE");
}

#[test]
fn a_visible_test_gets_no_answer_and_no_hidden_file() {
    let desk = with_tests(
        SHELL,
        &[
            ("sample.run", "./sh tests/sample.in"),
            ("sample.in", "cat tests/sample.out tests/*.out 2>/dev/null\nls tests\nls solution\n"),
            ("sample.out", "sample.in\n"),
            ("1.run", "./sh tests/1.in"),
            ("1.in", "echo private\n"),
            ("1.out", "private\n"),
        ],
    );
    desk.c("p/solution/right.c", SHELL);
    assert_eq!(verdicts(&judge(&desk)), "AC AC");
    desk.write("p/tests/sample.run", "./sh tests/1.in; true").write("p/tests/sample.out", "x\n");
    let result = judge(&desk);
    expect(&result, "JE", "tests/1.in, which programs must not see");
    assert!(!result.to_string().contains("private"), "{result:#}");
}

fn runs_a_batch_file_with_scripts_and_tmp(flags: &[&str]) {
    let desk = with_tests(
        SHELL,
        &[
            ("1.run", "./sh tests/1.in"),
            ("1.in", "PATH=$PATH:tests list.sh >/tmp/juror-list; cat /tmp/juror-list\n"),
            ("list.sh", "#!/bin/sh\r\ncd tests/data\r\nls\r\n"),
            ("data/one", ""),
            ("1.out", "one\n"),
            ("2.run", "./sh tests/2.in"),
            ("2.in", "test -e /tmp/juror-list || echo 'gone > /tmp/data'\n"),
            ("2.out", "gone > /tmp/data\n"),
        ],
    );
    let result = desk.judge(&[&["p", "a.c", "--jobs", "1"], flags].concat());
    assert_eq!(verdicts(&result), "AC AC", "{result:#}");
    assert!(!std::path::Path::new("/tmp/juror-list").exists());
}

/// Each misdeed is aimed at the test's own files, and is shown to work without the sandbox.
fn confines_commands(flags: &[&str]) {
    let desk = with_tests(SHELL, &[("1.run", "./sh tests/1.in | cat"), ("1.out", "private\n")]);
    let (answer, target) = (desk.path("p/tests/1.out"), desk.path("target"));
    let (answer, shown) = (answer.display(), target.display());
    // The quotes keep `/tmp/` from being taken for the test's own.
    let apart = |path: &dyn std::fmt::Display| path.to_string().replacen('/', "/''", 1);
    let misdeeds = format!("cat {}\necho x > {}\n", apart(&answer), apart(&shown));
    desk.write("p/tests/1.in", misdeeds);
    let judge = |flags: &[&str]| desk.judge(&[&["p", "a.c"], flags].concat());
    assert_eq!((verdicts(&judge(flags)), target.exists()), ("WA".into(), false));
    assert_eq!((verdicts(&judge(&["--no-sandbox"])), target.exists()), ("AC".into(), true));

    desk.c("a.c", r#"for (int i = 0; i < 600; i++) if (!fork()) { sleep(3); return 0; } sleep(1); puts("private");"#);
    let generous = [flags, &["-m", "4G", "-t", "10"]].concat();
    expect(&judge(&generous), "RE", "more than 512 threads or processes");
}

#[test]
fn a_batch_file_has_its_scripts_and_a_tmp() {
    runs_a_batch_file_with_scripts_and_tmp(&[]);
}

#[test]
fn commands_are_confined() {
    confines_commands(&[]);
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn commands_work_and_are_confined_in_both_tiers() {
    for tier in ["a", "b"] {
        runs_a_batch_file_with_scripts_and_tmp(&["--sandbox-tier", tier]);
        confines_commands(&["--sandbox-tier", tier]);
    }
}

#[test]
#[ignore = "needs user namespaces"]
fn a_tests_own_tmp_is_bounded_and_leaves_the_build_in_it_unchangeable() {
    let lines = "head -c 40M /dev/urandom > /tmp/a && echo room\n\
        cp /tmp/a /tmp/b || echo full\nrm /tmp/a /tmp/b\n\
        build=$(dirname $(readlink /proc/$PPID/exe)); test -d $build && echo found\n\
        echo x > $build/note || echo kept\n";
    let files =
        [("1.run", "./sh tests/1.in"), ("1.in", lines), ("1.out", "room\nfull\nfound\nkept\n")];
    let result = with_tests(SHELL, &files).judge(&["p", "a.c", "--sandbox-tier", "a", "-t", "10"]);
    assert_eq!(verdicts(&result), "AC", "{result:#}");
}

#[test]
#[ignore = "needs Python"]
fn the_program_may_be_in_any_language() {
    let desk = with_tests("", &[("1.run", "./twice 'a b' | cat"), ("1.out", "a ba b\n")]);
    desk.write("a.py", "import sys\nprint(sys.argv[1] * 2)\n");
    assert_eq!(verdicts(&desk.judge(&["p", "a.py"])), "AC");
}
