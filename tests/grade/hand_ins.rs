//! Correct work gets its marks, in whatever shape it was handed in.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::common::expect;

type Texts<'a> = &'a [(&'a str, &'a str)];

const ADD: &str = "long add(long a, long b) { return a + b; }\n";
const CALLS_ADD: &str = r#"#include <stdio.h>
long add(long, long);
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", add(a, b)); return 0; }"#;
const PYTHON_MAIN: &str = "print(add(*map(int, input().split())))\n";
const PYTHON_ADD: &str = "def add(a, b):\n    return a + b\n";

/// Each of `students` gets full marks from `grade`, and from `run` on the same folder. The problem
/// adds the files of `added`.
#[track_caller]
fn all_pass(added: Texts, students: &[Texts]) {
    let desk = Desk::with_sums(&["1"]);
    let names: Vec<_> = added.iter().map(|(name, _)| name).collect();
    desk.write("tests/problem.toml", format!("time_limit = 20\ninclude = {names:?}"));
    added.iter().for_each(|(name, text)| _ = desk.write(format!("tests/{name}"), text));
    for (at, texts) in students.iter().enumerate() {
        texts.iter().for_each(|(name, text)| _ = desk.write(format!("class/s{at}/{name}"), text));
    }
    desk.write("class/zoe/a.sh", "echo 2");
    let outcome = desk.grade(&["--strict"]);
    for at in 0..students.len() {
        expect(&desk.result_of(&format!("s{at}")), "AC", "");
        expect(&desk.judge(&["tests", &format!("class/s{at}")]), "AC", "");
    }
    outcome.expect(0, &[]);
}

#[test]
fn c_builds_however_its_files_are_spread() {
    let including = |name: &str| format!("#include {name}\n{CALLS_ADD}");
    let [quoted, angled, windows, source] =
        ["\"add.h\"", "<adding.h>", "\"..\\inc\\Add.h\"", "\"add.c\""].map(including);
    let by_macro = "#define DEFINE(name) long name(long a, long b) { return a + b; }\nDEFINE(add);";
    let with_test = format!("{ADD}#ifdef TEST\nint main(void) {{ return 1; }}\n#endif\n");
    all_pass(
        &[],
        &[
            &[("src/main.c", &quoted), ("src/add.c", ADD), ("include/add.h", "")],
            &[("main.c", &angled), ("include/adding.h", ADD)],
            &[("src/main.c", &windows), ("inc/add.h", ADD)],
            &[("main.c", &source), ("add.c", ADD)],
            &[("main.c", CALLS_ADD), ("macros.c", by_macro)],
            &[("main.c", CALLS_ADD), ("list.c", &with_test), ("test.c", "int main(void) {}")],
            &[("main.c", &including("\"table.txt\"")), ("table.txt", ADD)],
            &[("a.c", CALLS_ADD), ("b.c", &format!("int main(void);\n{ADD}"))],
            &[("main.c", CALLS_ADD), ("add.c", ADD), ("add - Copy.c", &ADD.replace('+', "-"))],
        ],
    );
}

#[test]
fn c_that_older_compilers_took_builds() {
    let void = SUM.replace("int main", "void main").replace("a + b);", "a + b); if (a) return;");
    let getline = format!("{SUM}\nint getline(char line[], int most) {{ return 0; }}");
    let round = format!("#include <math.h>\nint round(int n) {{ return n; }}\n{SUM}");
    let counter = "int counter;\n";
    let [first, second] = [CALLS_ADD, ADD].map(|code| format!("{counter}{code}"));
    all_pass(
        &[],
        &[
            &[("a.c", &void)],
            &[("a.c", &getline)],
            &[("a.c", &round)],
            &[("a.c", &first), ("b.c", &second)],
        ],
    );
}

#[test]
fn strict_flags_keep_their_errors() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("own.toml", "c.compile = '{tool} {choice} -Wall -Werror -o program {sources}'");
    desk.write("a/a.c", "void main(void) {}").write("a/Makefile", "a: a.c\n\tcc -o a a.c\n");
    expect(&desk.judge(&["tests", "a", "--languages", "own.toml"]), "CE", "main");
}

#[test]
fn a_students_own_main_gives_way_to_the_driver() {
    let own_main = "long add(long, long);\nint main(void) { return add(1, 1) != 2; }";
    let both = format!("{ADD}{own_main}");
    all_pass(
        &[("main.c", CALLS_ADD)],
        &[
            &[("add.c", ADD), ("main.c", own_main), ("test.c", own_main)],
            &[("add.c", &both)],
            &[("main.c", &both)],
        ],
    );
}

#[test]
fn a_header_is_a_whole_hand_in_beside_a_driver() {
    let driver = format!("#include \"Add.h\"\n{CALLS_ADD}");
    all_pass(
        &[("main.c", &driver)],
        &[&[("Add.h", ADD), ("try.c", &driver)], &[("add (2).h", ADD)], &[("mine.h", ADD)]],
    );
}

#[test]
fn a_program_finds_its_data_but_never_the_answers() {
    let reading = |name: &str| {
        format!("#include <stdio.h>\nint main(void) {{ putchar(fgetc(fopen({name}, \"r\"))); }}")
    };
    let [plain, inner, computed] = ["\"n.txt\"", "\"data/n.txt\"", "\"n\" \".txt\""].map(reading);
    all_pass(
        &[],
        &[
            &[("a.c", &plain), ("n.txt", "2")],
            &[("hw/src/a.c", &inner), ("hw/data/n.txt", "2")],
            &[("a.c", &computed), ("n.txt", "2")],
        ],
    );
    let desk = Desk::new();
    desk.write("p/in/1.txt", "").write("p/out/1.txt", "2").write("p/a.c", reading("\"out/1.txt\""));
    expect(&desk.judge(&["p", "p"]), "RE", "");
    desk.write("q/a.c", reading("\"out/1.txt\""));
    let packed = desk.program("tar").args(["-cf", "q/p.tar", "-C", "p", "in", "out"]).status();
    assert!(packed.unwrap().success());
    expect(&desk.judge(&["q/p.tar", "q"]), "RE", "");
}

#[test]
fn a_folder_of_shell_scripts_starts_at_the_one_that_uses_the_rest() {
    all_pass(&[], &[&[("run.sh", ". ./lib.sh; two"), ("lib.sh", "two() { echo 2; }")]]);
}

#[test]
fn a_folder_in_a_users_language_is_built_together() {
    let desk = Desk::with_sums(&["1"]);
    let joined = r#"[joined]
        extensions = ["j"]
        tools = ["sh"]
        compile = "{tool} -c 'cat \"$@\" > all' - {sources}"
        run = "{tool} {folder}/all""#;
    desk.write("own.toml", joined).write("a/main.j", "two\n");
    desk.write("a/functions.j", "# For main.\ntwo() { echo 2; }\n");
    expect(&desk.judge(&["tests", "a", "--languages", "own.toml"]), "AC", "");
}

#[test]
fn a_checkers_folder_is_built_together() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("check/main.c", "int status = 1;\nint main(void) { return status; }").write(
        "check/setup.c",
        "extern int status;\n__attribute__((constructor)) static void set(void) { status = 0; }",
    );
    expect(&desk.judge(&["tests", "--checker", "check", "--", "echo", "9"]), "AC", "");
}

#[test]
fn a_failure_carries_the_warning_that_explains_it() {
    let desk = Desk::with_sums(&["1"]);
    desk.write(
        "a.c",
        "#include <stdio.h>\nint f(int n) { n++; }\nint main(void) { f(1); puts(\"9\"); }",
    );
    expect(
        &desk.judge(&["tests", "a.c"]),
        "WA",
        "line 2: control reaches end of non-void function",
    );
}

#[test]
fn a_cargo_package_may_use_its_own_library() {
    let main = "fn main() { println!(\"{}\", my_sum::two()); }";
    let manifest = "[package]\nname = \"my-sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let library = "pub fn two() -> u8 { 2 }";
    all_pass(
        &[],
        &[&[("hw/Cargo.toml", manifest), ("hw/src/main.rs", main), ("hw/src/lib.rs", library)]],
    );
}

#[test]
#[ignore = "needs make"]
fn a_makefile_builds_what_the_plain_command_cannot() {
    let main = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }";
    let several = "all: check broken prog\r\nCFLAGS = -DN=2\r\nprog: src/main.c\r\n\t$(CC) $(CFLAGS) -o $@ $^\r\n";
    all_pass(
        &[],
        &[
            &[("main.c", main), ("makefile", "a: main.c\n\tgcc -s -DN=2 main.c\n")],
            &[("src/main.c", main), ("check.c", "int main(void) {}"), ("Makefile", several)],
            &[("main.c", main), ("Makefile", "CC = cc-99\nbin/a:\n\t$(CC) -DN=2 -o $@ main.c")],
            &[("main.c", main), ("main.o", "stale"), ("Makefile", "CFLAGS=-DN=2\nmain: main.o\n")],
            &[
                ("main.c", &format!("#ifndef N\n#define N 1\n#endif\n{main}")),
                ("Makefile", "CFLAGS=-DN=2\nmain: main.c"),
            ],
            &[
                ("main.c", CALLS_ADD),
                ("adding.c", ADD),
                ("stub.c", &ADD.replace('+', "-")),
                ("Makefile", "main: main.c adding.c"),
            ],
        ],
    );
}

#[test]
#[ignore = "needs g++"]
fn cpp_builds_as_its_author_built_it() {
    let program = |before: &str, body: &str| {
        format!("#include <iostream>\nusing namespace std;\n{before}\nint main() {{ {body} }}")
    };
    let template = "template <class T> T two();\n#include \"two.tpp\"\n";
    all_pass(
        &[],
        &[
            &[("a.cpp", &program("char a[9];", "cin >> (a + 1) >> (a + 1); cout << a + 1;"))],
            &[("a.cpp", &program("int next = 2;", "cout << next;"))],
            &[("a.cpp", &program("", "if (INT_MAX) cout << strlen(\"ab\");"))],
            &[("main.c", CALLS_ADD), ("util.cpp", ADD)],
            &[
                ("a.cpp", &program("extern \"C\" int two();", "cout << two();")),
                ("two.c", "int two(void) { int new = 2; return new; }"),
            ],
            &[("a.cpp", &program("", "cout << 2; return;").replace("int main", "void main"))],
            &[
                ("a.cpp", &program("#include \"two.hpp\"", "cout << two<int>();")),
                ("two.hpp", template),
                ("two.tpp", "template <class T> T two() { return 2; }"),
            ],
        ],
    );
}

#[test]
#[ignore = "needs python3"]
fn python_runs_as_a_script_a_package_or_a_notebook() {
    let importing = |from: &str| format!("from {from} import add\n{PYTHON_MAIN}");
    let [relative, absolute, sibling] = [".ops", "hw.ops", "lib.ops"].map(importing);
    let cells = [PYTHON_ADD, "%matplotlib inline", PYTHON_MAIN]
        .map(|source| serde_json::json!({"cell_type": "code", "source": source}));
    let notebook = serde_json::json!({ "cells": cells }).to_string();
    let beside = "import pathlib\nprint((pathlib.Path(__file__).parent / 'n.txt').read_text())";
    all_pass(
        &[],
        &[
            &[("hw/__main__.py", &relative), ("hw/__init__.py", ""), ("hw/ops.py", PYTHON_ADD)],
            &[("hw/main.py", &absolute), ("hw/ops.py", PYTHON_ADD)],
            &[("app/main.py", &sibling), ("lib/ops.py", PYTHON_ADD)],
            &[("Untitled.ipynb", &notebook)],
            &[("src/a.py", beside), ("src/n.txt", "2")],
            &[("main.py", "print(__import__('two').TWO)"), ("two.py", "TWO = 2")],
            &[("Test 1/run.py", &importing("ops")), ("Test 1/ops.py", PYTHON_ADD)],
            &[("hw.py", "print(2)"), ("env/pyvenv.cfg", ""), ("env/Scripts/activate.py", "pass")],
        ],
    );
    let driver = format!("import sys\nfrom ops import *\n{PYTHON_MAIN}");
    all_pass(&[("main.py", &driver)], &[&[("Ops-1.py", PYTHON_ADD)], &[("main.py", PYTHON_ADD)]]);
}

#[test]
#[ignore = "needs a JDK"]
fn java_fits_a_driver_whatever_its_package_and_own_main() {
    let main = "public class Main { public static void main(String[] a) { System.out.print(new Two().get()); } }";
    let two = "class Two { int get() { return 2; } }";
    let by_helper =
        "package a.b;\nimport a.util.*;\npublic class Two { int get() { return N.N; } }";
    all_pass(
        &[("Main.java", main)],
        &[
            &[("src/hw/Two (1).java", &format!("package hw; public {two}"))],
            &[("Main.java", &format!("{two}\n{}", main.replace("new Two().get()", "7")))],
            &[
                ("b/Two.java", by_helper),
                ("util/N.java", "package a.util; public class N { public static int N = 2; }"),
            ],
        ],
    );
    let nested = "public class Sum { static class Start { public static void main(String[] a) { System.out.print(new Two().get()); } } }";
    let printing = |value: &str| main.replace("new Two().get()", value);
    let with_own_main = "class Two { int get() { Main m; return 2; } static void main() {} }";
    let class_in =
        |name: &str| format!("package {name}; public class N {{ public static int N = 1; }}");
    let reading = format!(
        "package hw; {}",
        printing("(char) Main.class.getResourceAsStream(\"n.txt\").read()")
    );
    all_pass(
        &[],
        &[
            &[("Sum.java", nested), ("Two.java", two)],
            &[("Main.java", main), ("Two.java", with_own_main)],
            &[
                ("Main.java", &printing("x.N.N + y.N.N")),
                ("x/N.java", &class_in("x")),
                ("y/N.java", &class_in("y")),
            ],
            &[
                ("java/hw/Main.java", &reading.replace("a) {", "a) throws Exception {")),
                ("resources/hw/n.txt", "2"),
            ],
        ],
    );
}

#[test]
#[ignore = "needs JDK 25, whose bin folder JDK_25 names"]
fn a_compact_java_file_runs() {
    let desk = Desk::with_sums(&["1"]);
    let javac = std::path::Path::new(&std::env::var_os("JDK_25").unwrap()).join("javac");
    desk.write("own.toml", format!("java.tools = [{javac:?}]"));
    desk.write("a/my sum (1).java", "void main() { IO.println(new Two().n); }");
    desk.write("a/Two.java", "class Two { int n = 2; }");
    expect(&desk.judge(&["tests", "a", "--languages", "own.toml", "-t", "20"]), "AC", "");
}

#[test]
#[ignore = "needs go and node"]
fn go_modules_and_node_packages_run() {
    let main = "package main\nimport (\"fmt\"; \"example.org/hw/util\")\nfunc main() { fmt.Print(util.Two) }";
    let module = "module example.org/hw\n\ngo 1.99.1\n\ntoolchain go1.99.1\n";
    all_pass(
        &[],
        &[
            &[
                ("go.mod", module),
                ("cmd/main.go", main),
                ("util/u.go", "package util\nconst Two = 2"),
            ],
            &[
                ("package.json", r#"{"type": "module"}"#),
                ("src/a.js", "import { two } from '../lib/two.js'; console.log(two)"),
                ("lib/two.js", "export const two = 2"),
            ],
        ],
    );
}

#[test]
fn run_and_grade_agree_on_any_folder() {
    let including = format!("#include \"add.h\"\n{CALLS_ADD}");
    let wrong = SUM.replace("a + b", "a * b");
    let reads = "#include <stdio.h>\nint main(void) { putchar(fgetc(fopen(\"n.txt\", \"r\"))); }";
    let texts = [SUM, &wrong, CALLS_ADD, &including, ADD, reads, "oops", "", "2"];
    let names = [
        "main.c",
        "sum.c",
        "sum (2).c",
        "tests.c",
        "test.c",
        "add.c",
        "add.h",
        "n.txt",
        "a.sh",
        "src/main.c",
        "src/add.c",
        "include/add.h",
        "old/sum.c",
        "report.pdf",
    ];
    let folder = (subsequence(names.to_vec(), 1..5), prop::collection::vec(0..texts.len(), 5));
    let config = ProptestConfig {
        cases: 1,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let agrees = |folders: Vec<(Vec<&str>, Vec<usize>)>| {
        let desk = Desk::with_sums(&["1", "2", "3"]);
        for (at, (names, choices)) in folders.iter().enumerate() {
            for (name, &text) in names.iter().zip(choices) {
                desk.write(format!("class/s{at}/{name}"), texts[text]);
            }
        }
        desk.grade(&[]).expect(0, &[]);
        for (at, folder) in folders.iter().enumerate() {
            let run = desk.juror(&["run", "tests", &format!("class/s{at}"), "--json", "-"]);
            // What `run` refuses or doubts, `grade` holds.
            let run = (run.status != 2).then(|| run.result()).filter(|it| it["doubt"].is_null());
            let graded = desk.result_of(&format!("s{at}"));
            prop_assert_eq!(&run.unwrap_or_default()["score"], &graded["score"], "{:?}", folder);
        }
        Ok(())
    };
    let mut runner = TestRunner::new(ProptestConfig { max_shrink_iters: 0, ..config });
    runner.run(&prop::collection::vec(folder, 60), agrees).unwrap();
}
