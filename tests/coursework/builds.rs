//! A problem's `flags`, `build`, `program` and `forbid`.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::common::{Desk, Outcome, SUM, expect};

const UNUSED: &str = r#"#include <stdio.h>
int main(void) { int a, b, unused;
  return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0; }"#;

fn problem(settings: &str) -> Desk {
    let desk = Desk::with_sums(&["1"]);
    desk.write("tests/problem.toml", settings);
    desk
}

fn judge(desk: &Desk, name: &str, code: &str) -> Value {
    desk.write(name, code).judge(&["tests", name])
}

#[test]
fn flags_come_last_and_reach_the_linker() {
    let desk = problem("flags.c = \"-std=c99 -O0 -Wl,--wrap=rand '-DTWO=1 + 1'\"");
    let code = r#"#include <stdio.h>
        #include <stdlib.h>
        #if __STDC_VERSION__ == 199901 && !defined __OPTIMIZE__
        int __wrap_rand(void) { return TWO; }
        int main(void) { printf("%d\n", rand()); }
        #endif"#;
    expect(&judge(&desk, "a.c", code), "AC", "");
}

#[test]
fn nothing_gets_round_strict_flags() {
    let void_main = SUM.replace("int main", "void main");
    let desk = problem("flags.c = '-Wall -Werror -Wno-unused-result'");
    expect(&judge(&desk, "a.c", UNUSED), "CE", "unused variable");
    expect(&judge(&desk, "a.c", &void_main), "CE", "main");

    // Only an older standard takes `restrict` for a name.
    let old = format!("int restrict = 1;\n{SUM}");
    expect(&judge(&problem(""), "a.c", &old), "AC", "");
    let desk = problem("flags.c = '-std=c11'");
    expect(&judge(&desk, "a.c", &old), "CE", "restrict");
    expect(&judge(&desk, "a.c", &void_main), "AC", "");
}

#[test]
fn jurors_own_warnings_do_not_become_errors() {
    let code = format!("{SUM}\nint unfinished(void) {{}}");
    expect(&judge(&problem("flags.c = '-Werror -Wno-unused-result'"), "a.c", &code), "AC", "");
}

#[test]
fn flags_that_the_compiler_rejects_are_the_judges_error() {
    for flags in ["-Wnonsense", "-lnonsense"] {
        let desk = problem(&format!("flags.c = '{flags}'"));
        expect(&judge(&desk, "a.c", SUM), "JE", "mend `flags`");
    }
    problem("flags.c = '\"-DA'").juror(&["run", "tests"]).expect(2, &["a quote is not closed"]);
}

#[test]
#[ignore = "needs g++, Java and Rust"]
fn flags_work_in_other_languages() {
    let desk = problem(
        "[flags]\ncpp = '-std=c++11'\njava = '-Xlint:all -Werror'\nrust = '--edition 2018 -C opt-level=0'",
    );
    let newer =
        "#include <cstdio>\nauto two() { return 2; }\nint main() { printf(\"%d\\n\", two()); }";
    expect(&judge(&desk, "a.cpp", newer), "CE", "auto");
    expect(&judge(&desk, "a.cpp", &newer.replace("auto", "int")), "AC", "");
    let raw = "class A { public static void main(String[] a) { java.util.List l; System.out.println(2); } }";
    expect(&judge(&desk, "A.java", raw), "CE", "rawtypes");
    let rust = "fn main() {\n let unused = 1;\n println!(\"2\"); }";
    expect(&judge(&desk, "a.rs", rust), "AC", "line 2: unused variable");
}

#[test]
fn warnings_reach_a_student_who_passes_and_outlast_a_regrade() {
    let desk = problem("flags.c = '-Wall'");
    desk.write("class/ada/sum.c", UNUSED);
    desk.juror(&["run", "tests", "class/ada/sum.c"]).expect(0, &["line 2: unused variable"]);
    for _ in 0..2 {
        desk.juror(&["grade", "tests", "class", "--out", "out"]).expect(0, &[]);
        assert!(desk.read("out/feedback/ada.html").contains("line 2: unused variable"));
    }
}

#[test]
#[ignore = "needs make"]
fn the_makefile_is_always_used_and_must_make_the_program() {
    let desk = problem("build = 'make'\nprogram = 'sum'");
    let with = |makefile: &str| desk.write("ada/Makefile", makefile).judge(&["tests", "ada"]);
    desk.write("ada/main.c", "#include <stdio.h>\n#ifndef N\n#define N 1\n#endif\nint main(void) { printf(\"%d\\n\", N); }");
    expect(&desk.judge(&["tests", "ada"]), "CE", "there is no Makefile");
    expect(&with("all:\n\tcc -DN=3 -o other main.c\n\tcc -DN=2 -o sum main.c\n"), "AC", "");
    desk.write("ada/sum.c", SUM).write("ada/trial.c", "int main(void) { return 1; }");
    expect(&with("clean:\n\trm -rf bin\nsum:\n\tmkdir bin && cc -o bin/sum sum.c\n"), "AC", "");
    expect(&with("clean:\n\trm -f sum\n"), "CE", "no program called `sum`");
    std::fs::remove_file(desk.path("ada/sum.c")).unwrap();
    expect(&with("all:\n    cc -o sum main.c\n"), "CE", "missing separator");

    let mut compiler = desk.program("cc");
    assert!(compiler.args(["-DN=2", "-o", "ada/sum", "ada/main.c"]).status().unwrap().success());
    expect(&with("other:\n\tcc -DN=2 -o other main.c # sum\n"), "CE", "no program called `sum`");
    expect(&with("sum:\n\tcc -o sum main.c\n"), "WA", "");
}

#[test]
#[ignore = "needs make"]
fn flags_and_included_files_reach_into_a_makefile() {
    let desk = problem("build = 'make'\nflags.c = '-Wall -Werror'");
    desk.write("ada/a.c", UNUSED);
    for compiler in ["gcc -w", "$(CC)"] {
        desk.write("ada/Makefile", format!("CC = /usr/bin/cc\na: a.c\n\t{compiler} -o a a.c\n"));
        expect(&desk.judge(&["tests", "ada"]), "CE", "unused variable");
    }
    desk.write("ada/Makefile", "a: a.c\n\t/usr/bin/cc -o a a.c\n");
    expect(&desk.judge(&["tests", "ada"]), "JE", "do not reach");

    let desk = problem("build = 'make'\nprogram = 'p'\ninclude = ['main.c']");
    desk.write(
        "tests/main.c",
        "#include <stdio.h>\nint two(void);\nint main(void) { printf(\"%d\\n\", two()); }",
    );
    desk.write("ada/two.c", "int two(void) { return N; }");
    desk.write("ada/main.c", "int two(void);\nint main(void) { return two(); }");
    desk.write("ada/Makefile", "CFLAGS = -DN=2\np: main.o two.o\n\t$(CC) -o p $^\n");
    expect(&desk.judge(&["tests", "ada"]), "AC", "");
}

#[test]
fn a_machine_without_make_gives_a_judge_error() {
    let desk = problem("build = 'make'");
    desk.write("ada/a.c", SUM).write("ada/Makefile", "a: a.c\n").write("bin/.keep", "");
    symlink(which::which("cc").unwrap(), desk.path("bin/cc")).unwrap();
    let mut command = desk.command(&["run", "--json", "-", "tests", "ada"]);
    let outcome = Outcome::from(command.env("PATH", desk.path("bin")).output().unwrap());
    expect(&outcome.result(), "JE", "install make");
}

#[test]
fn a_forbidden_name_is_a_compile_error_in_the_authors_files_only() {
    let desk = problem("forbid = ['printf', 'abs()', '#include <math.h>']\ninclude = ['main.c']");
    desk.write(
        "tests/main.c",
        "#include <stdio.h>\nint two(void);\nint main(void) { printf(\"%d\\n\", two()); }",
    );
    expect(&judge(&desk, "two.c", "int two(void) { return 2; } // abs"), "AC", "");
    desk.write("ada/two.h", "#include <math.h>\n#include <stdlib.h>\n#define TWO abs(-2)\n");
    desk.write("ada/two.c", "#include \"two.h\"\nint two(void) { return TWO; }");
    let said = "two.h:1: `<math.h>` is not allowed in this problem\ntwo.h:3: `abs` is not allowed in this problem";
    let result = desk.judge(&["tests", "ada"]);
    assert_eq!((&result["verdict"], &result["message"]), (&json!("CE"), &json!(said)));

    problem("forbid = ['a, b']").juror(&["run", "tests"]).expect(2, &["not a name"]);
    expect(
        &problem("forbid = ['abs']").judge(&["tests", "/bin/true"]),
        "JE",
        "needs the program's source",
    );
}

#[test]
fn a_new_forbidden_name_counts_in_a_regrade() {
    let desk = problem("");
    desk.write("class/ada/sum.c", SUM);
    let grade = || {
        desk.juror(&["grade", "tests", "class", "--out", "out"]);
        desk.read("out/feedback/ada.html").contains("sum.c:2: `scanf` is not allowed")
    };
    assert!(!grade());
    desk.write("tests/problem.toml", "forbid = ['scanf']");
    assert!(grade());
}

#[test]
#[ignore = "needs make"]
fn only_what_a_makefile_builds_into_the_program_is_searched() {
    let desk = problem("build = 'make'\nprogram = 'p'\nforbid = ['abort']");
    desk.write("ada/main.c", SUM)
        .write("ada/extra.c", "#include <stdlib.h>\nvoid stop(void) { abort(); }");
    let with = |sources| {
        desk.write("ada/Makefile", format!("p:\n\tcc -o p {sources}\n")).judge(&["tests", "ada"])
    };
    expect(&with("main.c"), "AC", "");
    expect(&with("*.c"), "CE", "extra.c:2");
}
