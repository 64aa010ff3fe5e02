//! Faster ways to build and to start a program change no verdict.

use std::fs;
use std::path::PathBuf;

use crate::common::{Desk, expect, verdicts};

const LANGUAGES: &str = ".config/juror/languages.toml";

/// It has one test, whose answer is 2, and this for C in its languages file.
fn desk_with(keys: &str) -> Desk {
    let desk = Desk::new();
    desk.test("1", "", "2\n").write(LANGUAGES, format!("[c]\n{keys}"));
    desk
}

fn cached(desk: &Desk, name: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(desk.path(".cache")).into_iter().flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.ends_with(name)).collect()
}

#[test]
fn the_first_quick_build_that_works_is_used_and_the_plain_build_judges_its_failure() {
    let desk = desk_with(
        r#"quick_builds = [
            { compile = "-DWAY=7 -fuse-ld=absent" },
            { compile = "-DWAY=8 -Wl,--entry=0" },
            { compile = "-DWAY=9", prepare = "/bin/sh -c 'exit 1'" },
            { compile = "-include {prepared}/way.h", prepare = "/bin/sh -c 'echo \\#define WAY 2 > way.h'" },
        ]"#,
    );
    let judge = |body: &str| desk.c("a.c", body).judge(&["tests", "a.c"]);
    expect(&judge(r#"printf("%d", WAY);"#), "AC", "");
    expect(&judge(r#"int WAY = 2; printf("%d", WAY);"#), "AC", "");
    expect(&judge("#ifndef WAY\n#error plainly\n#endif\nabsent;"), "CE", "plainly");

    fs::write(&cached(&desk, "way.h")[0], "#define WAY 3").unwrap();
    expect(&judge(r#"printf("%d\n", WAY);"#), "AC", "");
}

#[test]
fn a_quick_build_waits_until_it_pays_and_yields_to_unusual_flags() {
    let desk = desk_with(r#"quick_builds = [{ compile = "-DWAY=2", pays_from = 2 }]"#);
    let verdict = |flags: &str| {
        desk.write("tests/problem.toml", format!("flags.c = '{flags}'"));
        desk.c("a.c", r#"printf("%d", WAY);"#).judge(&["tests", "a.c"])["verdict"].clone()
    };
    assert_eq!(["-O1", "-Wall -lm", "-Wl,-s", "-Ifolder"].map(verdict), ["CE", "AC", "CE", "CE"]);
}

#[test]
fn a_quick_start_counts_only_until_it_fails_or_takes_long() {
    let desk = desk_with(r#"quick_starts = [{ compile = "-DQUICK", pays_from = 3 }]"#);
    desk.c(
        "a.c",
        r#"int order = getchar();
        #ifdef QUICK
        while (order == 's') order = *(volatile int *)&order;
        if (order == 'm') for (volatile char *all = malloc(1 << 27); order < 1 << 27; order += 999) all[order] = 1;
        puts(order == 'w' ? "wrong" : "quick");
        #else
        puts("plain");
        #endif"#,
    );
    let judge = |tests: &[(&str, &str)]| {
        for (number, (input, answer)) in (1..).zip(tests) {
            desk.test(&format!("{number}"), input, answer);
        }
        verdicts(&desk.judge(&["tests", "a.c", "-j1", "-t20", "-m256MiB"]))
    };
    assert_eq!(judge(&[("a", "plain"), ("a", "plain")]), "AC AC");
    assert_eq!(judge(&[("a", "quick"), ("a", "quick"), ("a", "neither")]), "AC AC WA");
    for (order, answer, verdict) in
        [("w", "plain", "AC"), ("s", "plain", "AC"), ("m", "quick", "WA")]
    {
        let tests = [("a", "quick"), (order, answer), ("a", "quick")];
        assert_eq!(judge(&tests), format!("AC {verdict} WA"), "{order}");
    }
    // Solutions have such a limit while they are timed.
    desk.test("2", "a", "quick");
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c", "-t60"])), "WA WA WA");
}

#[test]
fn a_class_shares_a_prepared_file_that_no_program_can_change() {
    let desk = desk_with(
        r#"run = "{folder}/program {quick}"
        quick_starts = [{ run = "{prepared}/shared", prepare = "/bin/sh -c 'echo 2 > shared'", pays_from = 9 }]"#,
    );
    desk.c(
        "class/ann.c",
        r#"if (argc > 1 && !fopen(argv[1], "r+") && remove(argv[1])) putchar(getc(fopen(argv[1], "r")));"#,
    );
    expect(&desk.judge(&["tests", "class/ann.c"]), "WA", "");
    desk.juror(&["grade", "tests", "class", "--out", "out"]);
    assert!(desk.read("out/grades.csv").contains("ann,100,"));
}

#[test]
fn the_linker_puts_nothing_of_the_librarys_after_a_programs_arrays() {
    let desk = Desk::new();
    let body = r#"static volatile char all[64];
        for (int at = 0; at < 95 + argc; at++) all[at] = 1;
        fputs("2", stdout);"#;
    expect(&desk.test("1", "", "2").c("a.c", body).judge(&["tests", "a.c"]), "AC", "");
}

#[test]
fn a_compiler_finds_no_file_of_the_build_before_it() {
    let desk = desk_with(r#"quick_builds = [{ compile = "-DQUICK" }]"#);
    let source = |include: &str| {
        format!(
            "#include <stdio.h>\n{include}\n#if __has_include(\"own.h\") || !defined QUICK\n\
             #define SEEN 1\n#else\n#define SEEN 0\n#endif\nint main(void) {{ printf(\"%d\", 2 + SEEN); }}"
        )
    };
    for name in ["ann", "cid"] {
        desk.write(format!("class/{name}/a.c"), source("#include \"own.h\""));
        desk.write(format!("class/{name}/own.h"), format!("/* {name} */"));
    }
    desk.write("class/bob/a.c", source(""));
    desk.juror(&["grade", "tests", "class", "--out", "out", "-j1"]);
    let marks = desk.read("out/grades.csv");
    assert!(["ann,0,", "bob,100,", "cid,0,"].iter().all(|it| marks.contains(it)), "{marks}");
}

#[test]
#[ignore = "needs gold, and GCC 12 or newer on x86"]
fn a_class_shares_only_the_headers_that_many_start_with_and_links_with_gold() {
    let desk = Desk::with_sums(&["1"]);
    for student in 0..26 {
        let first = if student < 24 { "stdio" } else { "stdlib" };
        let source = format!(
            "#include <{first}.h>\n#include <stdio.h>\n#include <math.h>\n\
             int main(int n, char **v) {{ printf(\"%.0f\", sqrt(n + 3)); }} /* {student} */"
        );
        desk.write(format!("class/s{student}.c"), source);
    }
    desk.juror(&["grade", "tests", "class", "--out", "out"]);
    assert_eq!(desk.read("out/grades.csv").matches(",100,100").count(), 26);
    let made = ["stdio.h.gch", "stdlib.h.gch", ".rejected"].map(|name| cached(&desk, name).len());
    assert_eq!(made, [1, 0, 0]);
    let is_golds = |path: &&PathBuf| {
        memchr::memmem::find(&fs::read(path).unwrap(), b".note.gnu.gold-version").is_some()
    };
    assert_eq!(cached(&desk, "program").iter().filter(is_golds).count(), 26);
}

#[test]
fn a_run_ends_once_its_test_is_skipped() {
    let desk = Desk::new();
    desk.test("1", "1", "right").test("2", "2", "right");
    let (started, finished) = (desk.path("started"), desk.path("finished"));
    let body = format!(
        r#"alarm(30);
        if (getchar() == '1') {{ while (access({started:?}, F_OK)) usleep(1000); return 0; }}
        fopen({started:?}, "w"); sleep(20); fopen({finished:?}, "w");"#
    );
    desk.c("a.c", &body);
    let result = desk.judge(&["tests", "a.c", "-j2", "-t30", "--fail-fast", "--no-sandbox"]);
    assert_eq!(verdicts(&result), "WA SKIP");
    assert_eq!([started.exists(), finished.exists()], [true, false]);
}

#[test]
#[ignore = "needs a JDK 11 or newer"]
fn both_of_javas_archives_are_made_for_a_class_and_work() {
    let desk = Desk::with_sums(&["1"]);
    for student in 0..8 {
        let body = format!("System.out.println(2 + {student} / 7);");
        let source = format!("class A {{ public static void main(String[] a) {{ {body} }} }}");
        desk.write(format!("class/s{student}/A.java"), source);
    }
    desk.juror(&["grade", "tests", "class", "--out", "out", "-j1", "-t20"]);
    assert_eq!(desk.read("out/grades.csv").matches(",100,100").count(), 7);
    assert_eq!((cached(&desk, "classes.jsa").len(), cached(&desk, ".rejected").len()), (2, 0));
}
