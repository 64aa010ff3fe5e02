//! A mark waits for the teacher when juror or its machine may be the cause.

use super::*;

const TWICE: &str = "int twice(int n) { return 2 * n; }";

impl Desk {
    /// Each student's total, with `?` while it is held.
    fn totals(&self, more: &[&str]) -> String {
        self.grade(more);
        let all = self.results("out");
        let totals = all["students"].as_array().unwrap().iter().map(|it| it["total"].to_string());
        totals.collect::<Vec<_>>().join(" ").replace("null", "?")
    }

    /// The totals once the first line that is offered for each held mark has been followed.
    fn settled_totals(&self) -> String {
        let all = self.results("out");
        let held =
            all["attention"].as_array().unwrap().iter().filter(|it| it["holds_mark"] == true);
        let lines: String =
            held.map(|it| format!("{}\n", it["choices"][0].as_str().unwrap())).collect();
        self.write("overrides.csv", lines).totals(&["--overrides", "overrides.csv"])
    }
}

#[test]
fn what_this_machine_lacks_or_refuses_holds_the_mark_until_it_is_accepted() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("class/a/a.c", r#"if (fork() >= 0) puts("2");"#)
        .c("class/b/a.c", r#"if (fopen("/tmp/juror-test-note", "w")) puts("2");"#)
        .write("class/c/a.c", format!("#include <conio.h>\n{SUM}"))
        .write("class/d/a.c", SUM.replace("scanf", "scanf_s"))
        .write("class/e/a.c", b"#include <stdio.h>\nint main(void) { puts(\"\xB2\"); }")
        .c("class/f/a.c", r#"if (tmpfile()) puts("2");"#);
    assert_eq!(desk.totals(&[]), "? ? ? ? ? ?");
    let reasons = ["start a process", "conio.h", "scanf_s", "UTF-8", "accept,c,tests"];
    desk.grade(&["--strict"]).expect(1, &reasons);
    desk.write("overrides.csv", "accept,b,tests\naccept,c,*");
    assert_eq!(desk.totals(&["--overrides", "overrides.csv"]), "? 0 0 ? ? ?");
    desk.write("overrides.csv", "accept,*,*");
    desk.grade(&["--overrides", "overrides.csv", "--strict"]).expect(0, &["6 of 6"]);
}

#[test]
fn a_program_that_is_simply_wrong_holds_nothing_up() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("class/a/a.c", r#"puts("9"); system("pause");"#)
        .write("class/b/a.c", SUM.replace("stdio", "stido"))
        .write("class/c/a.c", b"// Gr\xF6\xDFe\nint main(void) { return 1; }")
        .c("class/d/a.c", r#"fgetc(fopen("absent.txt", "r"));"#)
        .c("class/e/a.c", "oops(")
        .write("class/e/notes.c", "int unused(void) { return 1; }")
        .write(
            "class/f/a.c",
            "#include \"list.h\"\nint size(void);\nint main(void) { return size(); }",
        )
        .write("class/f/list.c", "int size(void) { return 0; }");
    assert_eq!(desk.totals(&[]), "0 0 0 0 0 0");
    desk.grade(&["--strict"]).expect(0, &[]);
}

#[test]
fn a_file_that_was_left_out_or_passed_over_is_offered() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("class/a/a.c", r#"putchar(fgetc(fopen("input.txt", "r")));"#)
        .write("class/a/input.txt", "2")
        .c("class/b/main.c", r#"puts("Hello, World!");"#)
        .write("class/b/homework.c", SUM)
        .c("class/c/main.c", r#"int twice(int); printf("%d", twice(1));"#)
        .write("class/c/doubling.c", TWICE)
        .write("class/c/stub.c", TWICE.replace('2', "0"));
    assert_eq!(desk.totals(&[]), "? ? ?");
    assert_eq!(desk.settled_totals(), "100 100 100");
}

#[test]
fn a_macro_of_a_build_that_is_not_run_holds_only_what_it_could_explain() {
    let desk = Desk::with_sums(&["1"]);
    for (student, body) in [("a", "printf(\"%d\", N);"), ("b", "puts(\"N\");")] {
        desk.c(&format!("class/{student}/a.c"), body)
            .write(format!("class/{student}/CMakeLists.txt"), "add_compile_definitions(N=2)");
    }
    assert_eq!(desk.totals(&[]), "? 0");
}

#[test]
#[ignore = "needs make, go and python3"]
fn a_build_file_or_a_library_does_not_hold_what_is_simply_wrong() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("class/a/a.c", "oops(")
        .write("class/a/Makefile", "CC = cc-99\na: a.c")
        .c("class/b/a.c", "oops(")
        .write("class/b/Makefile", "help:\n\techo make a")
        .write("class/c/a.go", "package main\nfunc main() { oops() }")
        .write("class/c/go.mod", "module a\ngo 1.99\n")
        .write("class/d/a.py", "from collections import Deque")
        .write("class/e/a.c", SUM.replace("stdio.h", "stdio"));
    assert_eq!(desk.totals(&[]), "0 0 0 0 0");
}

#[test]
fn a_missing_library_counts_once_it_is_there() {
    let desk = Desk::with_sums(&["1"]);
    let folder = desk.path("lib").display().to_string();
    let compile = format!("{{tool}} -I{folder} -o program {{sources}}");
    let path = format!("{{ PATH = '{folder}:/usr/bin:/bin' }}");
    desk.write("lib/other", "").write(
        ".config/juror/languages.toml",
        format!("c = {{ reads = ['{folder}'], compile = '{compile}' }}\nshell = {{ reads = ['{folder}'], environment = {path} }}"),
    );
    desk.write("class/a/a.c", format!("#include <course.h>\n{SUM}"))
        .write("class/b/a.sh", "basenamed /2");
    assert_eq!(desk.totals(&[]), "? ?");
    desk.juror(&["run", "tests", "class/a", "--gradescope", "results.json"])
        .expect(1, &["course.h"]);
    assert!(!desk.path("results.json").exists());
    desk.write("lib/course.h", "");
    let status = desk.program("install").args(["/usr/bin/basename", "lib/basenamed"]).status();
    assert!(status.unwrap().success());
    assert_eq!(desk.totals(&[]), "100 100");
}

#[test]
fn an_error_in_the_driver_is_held_unless_another_program_gets_past_it() {
    let desk = Desk::with_sums(&["1"]);
    let driver = "mod solution;\nfn main() { println!(\"{}\", solution::two()); }";
    desk.write("tests/problem.toml", "include = ['main.rs']");
    desk.write("tests/main.rs", driver.replace("fn main", "fn main oops"));
    desk.write("class/a/a.rs", "pub fn two() -> u8 { 2 }").write("class/b/b.rs", "pub fn to() {}");
    assert_eq!(desk.totals(&[]), "? ?");
    desk.write("tests/main.rs", driver);
    assert_eq!(desk.totals(&[]), "100 0");
}

#[test]
fn a_compile_error_does_not_quote_the_problems_files() {
    let desk = Desk::with_sums(&["1"]);
    let driver = "#include \"twice.h\"\nint main(void) { return twice(424242); }\n";
    desk.write("tests/problem.toml", "include = ['grader.c']").write("tests/grader.c", driver);
    desk.write("class/a/twice.h", "int twice(void);");
    desk.write(
        "class/b/twice.c",
        format!("{TWICE}\n#include \"grader.c\"\n#define twice(\nint main;"),
    );
    desk.write("class/b/twice.h", "int main;");
    assert_eq!(desk.totals(&[]), "0 0");
    assert!(desk.read("out/feedback/a.html").contains("too many arguments"));
    for page in ["a", "b"].map(|name| desk.read(format!("out/feedback/{name}.html"))) {
        assert!(page.contains("grader.c") && !page.contains("424242"), "{page}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_python_driver_that_crashes_by_itself_holds_the_marks() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("tests/problem.toml", "include = ['main.py']");
    desk.write("class/a/ops.py", "def two(): return 2").write("class/b/ops.py", "def two(): pass");
    desk.write("tests/main.py", "from ops import two\nprint(two() + int(sys.argv[0]))");
    assert_eq!(desk.totals(&[]), "? ?");
    desk.write("tests/main.py", "from ops import two\nprint(two() + 0)");
    assert_eq!(desk.totals(&[]), "100 0");
    desk.write("class/b/ops.py", "def two(): return 2\nprint(two())");
    assert_eq!(desk.totals(&[]), "100 ?");
}
