//! Each language works in the sandbox, under the default memory limit.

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
