//! Each language works in the sandbox, under the default memory limit.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

/// The program reads a word, and then prints 3, crashes, or takes memory without end.
fn behaves(name: &str, source: &str, flags: &[&str]) {
    let desk = Desk::new();
    desk.test("1", "sum\n", "3\n")
        .test("2", "crash\n", "3\n")
        .test("3", "hog\n", "3\n")
        .write(name, source);
    let result = desk.judge(&[&["tests", name, "-t", "20"], flags].concat());
    assert_eq!(verdicts(&result), "AC RE MLE", "{result:#}");
    assert!(
        result["tests"][1]["hints"].is_null(),
        "the runtime's own doings are blamed: {result:#}"
    );
    desk.write(name, "this is ) not code\n");
    expect(&desk.judge(&[&["tests", name], flags].concat()), "CE", "");
}

fn behaves_in_both_tiers(name: &str, source: &str) {
    behaves(name, source, &["--sandbox-tier", "a"]);
    behaves(name, source, &["--sandbox-tier", "b"]);
}

/// Judges a program that reads how many MiB to keep, makes garbage, and prints `ok`.
fn keeping(name: &str, source: &str, kept: u32, limit: u32) -> Value {
    let desk = Desk::new();
    desk.test("1", format!("{kept}\n"), "ok\n").write(name, source);
    desk.judge(&["tests", name, "-t", "20", "-m", &format!("{limit}MiB")])
}

/// Each pair is what is kept, and a limit that it fits.
fn garbage_is_collected(name: &str, source: &str, sizes: [(u32, u32); 2]) {
    for (kept, limit) in sizes {
        expect(&keeping(name, source, kept, limit), "AC", "");
        expect(&keeping(name, source, limit, limit), "MLE", "");
    }
}

/// With a course's `compile`, the toolchain passes its trial and a bad program is to blame.
fn takes_strict_flags(id: &str, name: &str, compile: &str) {
    let desk = Desk::with_sums(&["1"]);
    desk.write("strict.toml", format!("[{id}]\ncompile = '{compile}'")).write(name, "not ) code\n");
    expect(&desk.judge(&["tests", name, "--languages", "strict.toml"]), "CE", "");
}

const STRICT_GCC: &str = "-Wall -Wextra -Werror -pedantic -Wshadow -Wconversion -Wmissing-declarations \
    -O2 -D_FORTIFY_SOURCE=2 -o program {sources}";

#[test]
fn strict_flags_suit_c_and_rust_and_a_mistyped_one_is_no_compile_error() {
    for standard in ["-ansi", "-std=c99", "-std=c11 -Wstrict-prototypes -Wold-style-definition"] {
        takes_strict_flags("c", "a.c", &format!("{{tool}} {standard} {STRICT_GCC}"));
    }
    takes_strict_flags("rust", "a.rs", "{tool} -D warnings -D missing_docs -o program {entry}");
    let desk = Desk::with_sums(&["1"]);
    desk.write("typo.toml", "[c]\ncompile = '{tool} --pedantik -o program {sources}'").c("a.c", "");
    expect(&desk.judge(&["tests", "a.c", "--languages", "typo.toml"]), "JE", "pedantik");
}

#[test]
#[ignore = "needs g++, a JDK, python3, node, go and fpc"]
fn strict_flags_suit_the_other_languages() {
    for standard in ["-ansi", "-std=c++17 -Weffc++ -Wold-style-cast"] {
        takes_strict_flags("cpp", "a.cpp", &format!("{{tool}} {standard} {STRICT_GCC}"));
    }
    takes_strict_flags("java", "a.java", "{tool} -Xlint:all -Xdoclint:all -Werror -d . {sources}");
    takes_strict_flags("python", "a.py", "{tool} -W error -bb -m py_compile {sources}");
    takes_strict_flags("javascript", "a.js", "{tool} --use-strict --check {entry}");
    takes_strict_flags(
        "go",
        "a.go",
        r#"/bin/sh -c "go vet $0 && go build -o program $0" {sources}"#,
    );
    for mode in ["iso", "tp", "objfpc"] {
        takes_strict_flags(
            "pascal",
            "a.pas",
            &format!("{{tool}} -M{mode} -Sewn -oprogram {{entry}}"),
        );
    }
}

#[test]
#[ignore = "needs node"]
fn node_collects_garbage_before_mle() {
    let source = "const count = require('fs').readFileSync(0, 'utf8') * 128, kept = [];
        for (let i = 0; i < count + 30000; i++) kept[i % count] = new Array(1016).fill(1.5);
        console.log('ok');";
    garbage_is_collected("a.js", source, [(8, 64), (180, 256)]);
}

#[test]
#[ignore = "needs go"]
fn go_collects_garbage_before_mle() {
    let source = r#"package main
        import ("bytes"; "fmt")
        func main() {
            var size int
            fmt.Scan(&size)
            kept := make([][]byte, size*256)
            for i := 0; i < 3*len(kept); i++ { kept[i%len(kept)] = bytes.Repeat([]byte{1}, 4096) }
            fmt.Println("ok")
        }"#;
    garbage_is_collected("a.go", source, [(20, 32), (220, 256)]);
}

fn java_main(body: &str) -> String {
    format!(
        "class A {{ public static void main(String[] words) {{
            int size = new java.util.Scanner(System.in).nextInt(); {body} System.out.print(\"ok\"); }} }}"
    )
}

#[test]
#[ignore = "needs a JDK"]
fn java_collects_garbage_before_mle() {
    let body = "byte[][] kept = new byte[size * 16][];
        for (int i = 0; i < kept.length + 4000; i++) kept[i % kept.length] = new byte[1 << 16];";
    garbage_is_collected("A.java", &java_main(body), [(8, 64), (190, 256)]);
}

#[test]
#[ignore = "needs a JDK"]
fn one_java_array_may_take_all_that_is_left_and_more_is_reported_truly() {
    let source = java_main("java.util.Arrays.fill(new byte[size << 20], (byte) 1);");
    expect(&keeping("A.java", &source, 455, 512), "AC", "");
    let over = keeping("A.java", &source, 240, 256);
    expect(&over, "MLE", "");
    assert!(over["tests"][0]["memory_kib"].as_u64().unwrap() > 256 << 10, "{over:#}");
    expect(&keeping("A.java", &source, 2000, 256), "MLE", "asked for too much more");
    let in_thread = java_main(
        "Thread t = new Thread(() -> System.out.print(new byte[size << 20].length)); t.start(); if (size > 0) return;",
    );
    expect(&keeping("A.java", &in_thread, 300, 256), "MLE", "");
}

#[test]
#[ignore = "needs python3"]
fn python_reads_and_prints_numbers_of_any_length() {
    let (desk, nines) = (Desk::new(), "9".repeat(5000));
    desk.test("1", &nines, format!("1{}8", &nines[1..]));
    desk.write("a.py", format!("print(int(input()) + {nines})"));
    expect(&desk.judge(&["tests", "a.py"]), "AC", "");
}

#[test]
#[ignore = "needs python3"]
fn a_virtual_environment_gives_its_packages_but_not_the_files_around_it() {
    let desk = Desk::with_sums(&["1"]);
    let made = desk.program("python3").args(["-m", "venv", "--without-pip", "course"]).status();
    assert!(made.unwrap().success());
    let library = desk.path("course/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    desk.write(library.join("site-packages/two.py"), "print(2)").write("course/lib/marks", "2");
    desk.write("own.toml", format!("python.tools = [{:?}]", desk.path("course/bin/python3")));
    let reading = format!("print(open({:?}).read())", desk.path("course/lib/marks"));
    for (source, verdict) in [("import two", "AC"), (&reading, "RE")] {
        desk.write("a.py", source);
        expect(&desk.judge(&["tests", "a.py", "--languages", "own.toml"]), verdict, "");
    }
}

const RUST: &str = r#"fn main() {
    match std::io::read_to_string(std::io::stdin()).unwrap().trim() {
        "sum" => std::thread::spawn(|| println!("3")).join().unwrap(),
        "crash" => panic!("no"),
        _ => drop(std::hint::black_box(vec![1u8; 1 << 44])),
    }
}"#;

#[test]
fn rust() {
    behaves("a.v2.rs", RUST, &[]);
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn rust_in_both_tiers() {
    behaves_in_both_tiers("a.rs", RUST);
}

#[test]
#[ignore = "needs g++, user namespaces and Landlock"]
fn cpp() {
    let source = r#"#include <iostream>
        #include <vector>
        int main() {
            std::string word;
            std::cin >> word;
            if (word == "crash") throw 1;
            std::vector<long> all(word == "hog" ? 1L << 44 : 3);
            std::cout << all.size() + all[word.size() - 1];
        }"#;
    behaves_in_both_tiers("Sum.CPP", source);
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_is_made_after_some_uses_and_changes_no_meaning() {
    let desk = Desk::with_sums(&["1"]);
    let is_made = || {
        walkdir::WalkDir::new(desk.path(".cache"))
            .into_iter()
            .flatten()
            .any(|e| e.path().ends_with("stdc++.h.gch"))
    };
    let strict = "{tool} -pedantic -Werror {precompiled} -o program {sources}";
    desk.write(".config/juror/languages.toml", format!("[cpp]\ncompile = '{strict}'"));
    let judge = |before: &str, body: &str| {
        let include = "#include <bits/stdc++.h>\n";
        desk.write(
            "a.cpp",
            format!("{before}\n{include}{include}int main() {{ {body} std::cout << 2; }}"),
        );
        desk.judge(&["tests", "a.cpp"])
    };
    for uses in 1..=3 {
        expect(&judge(&format!("// {uses}"), ""), "AC", "");
        assert_eq!(is_made(), uses == 3);
    }
    expect(
        &judge("#define _GLIBCXX_DEBUG", "std::vector<int> one(1); one[1] = 1;"),
        "RE",
        "out-of-bounds",
    );
}

#[test]
#[ignore = "needs g++"]
fn headers_that_others_include_make_no_program_compile() {
    let desk = Desk::with_sums(&["1"]);
    let judge = |includes: &str, body: &str| {
        desk.write("a.cpp", format!("{includes}int main() {{ {body} std::printf(\"2\"); }}"));
        desk.judge(&["tests", "a.cpp"])
    };
    let (both, one) = ("#include <cstdio>\n#include <deque>\n", "#include <cstdio>\n");
    for uses in 1..=9 {
        expect(&judge(both, &format!("std::deque<int> a({uses});")), "AC", "");
    }
    let mut cached = walkdir::WalkDir::new(desk.path(".cache")).into_iter().flatten();
    assert!(cached.any(|entry| entry.path().ends_with("cstdio.gch")));
    assert_eq!(judge(one, "std::deque<int> a;")["verdict"], "CE");
}

#[test]
#[ignore = "needs python3, user namespaces and Landlock"]
fn python() {
    let source = "import random, threading, collections, decimal\nword = input()\nassert word != 'crash'\n\
        all = [1] * (10**13 if word == 'hog' else 3)\nthreading.Thread(target=print, args=[len(all)]).start()\n";
    behaves_in_both_tiers("random.py", source);
}

#[test]
#[ignore = "needs a JDK, user namespaces and Landlock"]
fn java() {
    let source = "\u{feff}package week1; import java.util.*; import java.nio.file.*;
        public class Adder {
            static int dive(int left) { return left == 0 ? 3 : dive(left - 1); }
            public static void main(String[] words) {
                String word = new Scanner(System.in).next();
                Files.exists(Path.of(\".\"));
                List<long[]> all = new ArrayList<>();
                for (int i = 0; i < 2000; i++) { all.add(new long[1 << 17]); if (!word.equals(\"hog\") && i % 100 == 0) all.clear(); }
                System.out.println(dive(500000) / (word.equals(\"crash\") ? 0 : 1));
            }
        }";
    behaves_in_both_tiers("sum-2.java", source);
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_comment_may_be_in_a_windows_code_page() {
    let desk = Desk::with_sums(&["1"]);
    let source = b"// \xD6\xD0\xCE\xC4\nclass A { public static void main(String[] a) { System.out.print(2); } }";
    expect(&desk.write("a.java", source).judge(&["tests", "a.java", "-t", "20"]), "AC", "");
}

#[test]
#[ignore = "needs node, user namespaces and Landlock"]
fn javascript() {
    let source = "const word = require('fs').readFileSync('/dev/stdin', 'utf8').trim(), all = [];
        const dive = left => left ? dive(left - 1) : 3;
        if (word == 'crash') throw new Error('no');
        while (word == 'hog') all.push(new Array(1e6).fill(1));
        console.log(dive(500000));";
    behaves_in_both_tiers("a.js", source);
}

#[test]
#[ignore = "needs go, user namespaces and Landlock"]
fn go() {
    let source = r#"package main
        import "fmt"
        func main() {
            var word string
            fmt.Scan(&word)
            if word == "crash" { panic("no") }
            var all []int
            for word == "hog" { all = append(all, 1) }
            fmt.Println(3)
        }"#;
    behaves_in_both_tiers("a_test.go", source);
}

#[test]
#[ignore = "needs fpc, user namespaces and Landlock"]
fn pascal() {
    let source = "program sum; uses math; var word: string; all: array of int64;
        begin readln(word); if word = 'crash' then halt(2);
        if word = 'hog' then setlength(all, 100000000); writeln(max(3, 1)) end.";
    behaves_in_both_tiers("a.pas", source);
}

#[test]
#[ignore = "needs python3"]
fn a_checker_that_throws_is_not_taken_to_reject() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("check.py", "int('x')");
    expect(
        &desk.judge(&["tests", "--checker", "check.py", "--", "echo", "2"]),
        "JE",
        "check.py crashed",
    );
}

#[test]
#[ignore = "needs Mono and Landlock"]
fn csharp_works_in_both_tiers() {
    let source = r#"using System; using System.Collections.Generic; using System.Numerics;
        class Sum { static void Main() {
            var word = Console.ReadLine(); var kept = new List<byte[]>();
            if (word == "crash") throw new Exception();
            while (word == "hog") { var it = new byte[1 << 20]; for (int i = 0; i < it.Length; i += 4096) it[i] = 1; kept.Add(it); }
            Console.WriteLine(new BigInteger(3)); } }"#;
    behaves_in_both_tiers("a.cs", source);
    let desk = Desk::with_sums(&["1"]);
    desk.write("new.cs", "Console.WriteLine(2);");
    expect(&desk.judge(&["tests", "new.cs"]), "CE", "may need a newer C#");
}

#[test]
#[ignore = "needs Kotlin and Landlock"]
fn kotlin_works_in_both_tiers() {
    let source = r#"fun main() {
            val word = readLine(); val kept = ArrayList<ByteArray>()
            if (word == "crash") error("no")
            while (word == "hog") kept.add(ByteArray(1 shl 20))
            println(3) }"#;
    behaves_in_both_tiers("a.kt", source);
}

#[test]
#[ignore = "needs PyPy and Landlock"]
fn pypy_works_in_both_tiers_when_it_is_asked_for() {
    let source = "import platform\nword, kept = input(), []\nassert word != 'crash'\n\
        while word == 'hog': kept.append(bytearray(b'x') * (1 << 20))\n\
        print(3 if platform.python_implementation() == 'PyPy' else 0)";
    for tier in ["a", "b"] {
        behaves("a.py", source, &["--language", "pypy", "--sandbox-tier", tier]);
    }
    let desk = Desk::new();
    desk.test("1", "sum\n", "0\n").write("a.py", source);
    expect(&desk.judge(&["tests", "a.py"]), "AC", "");
}

#[test]
#[ignore = "needs python3"]
fn python_2_is_named_as_such() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("problem.toml", "").write("solutions/accepted/sum.c", crate::common::SUM);
    for source in ["print 2", "print(sum(map(int, raw_input().split())))"] {
        desk.write("solutions/accepted/old.py", source);
        desk.juror(&["verify", "."])
            .expect(0, &["old.py", "was not run: it is written in Python 2"]);
        desk.juror(&["run", ".", "solutions/accepted/old.py"]).expect(1, &["this is Python 2"]);
    }
}
