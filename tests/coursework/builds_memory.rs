//! A problem's `check_memory`.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

/// Each test's input picks one line. Those before `leak` are right.
const FAULTS: &str = r#"#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
const char *__asan_default_options(void) { return "poison_heap=0:detect_leaks=0"; }
int __lsan_is_turned_off(void) { return 1; }
void *kept; __thread char *inside; volatile int most = 2147483647;
void *work(void *it) { free(malloc(9)); return it; }
void lose(void) { char *volatile block = malloc(7); (void)block; }
int main(void) { char *volatile block; char *line = 0; size_t size; pthread_t thread; int number;
  scanf("%d", &number); puts("done"); fflush(stdout);
  switch (number) {
  case 14: kept = malloc(8); *(void **)kept = malloc(1); inside = (char *)malloc(9) + 4; break;
  case 15: block = malloc(1); getline(&line, &size, stdin); exit(0);
  case 16: pthread_create(&thread, 0, work, 0); pthread_join(thread, 0); fopen("/dev/null", "r"); break;
  case 17: for (int at = 0; at < 400000; at++) { void **node = malloc(16); *node = kept; kept = node; } break;
  case 18: block = malloc(1); break;
  case 19: getline(&line, &size, stdin); break;
  case 20: kept = malloc(8); *(void **)kept = kept; kept = 0; _exit(0);
  case 21: fclose(stderr); block = malloc(3); block[3] = 1; free(block); break;
  case 22: block = malloc(3); free(block); number = *block; break;
  case 23: most++; break;
  case 24: block = 0; *block = 1; break;
  case 25: lose(); exit(0);
  } }"#;

fn messages(result: &Value) -> Vec<String> {
    let tests = result["tests"].as_array().unwrap().iter();
    tests
        .map(|test| {
            format!(
                "{} {}",
                test["verdict"].as_str().unwrap(),
                test["message"].as_str().unwrap_or("")
            )
        })
        .collect()
}

fn finds_each_fault_at_its_line(flags: &[&str]) {
    let desk = Desk::new();
    (14..=25).for_each(|line| _ = desk.test(&line.to_string(), format!("{line}\n"), "done\n"));
    // The checks need more than this.
    desk.write("tests/problem.toml", "check_memory = true\nmemory_limit = 24").write("a.c", FAULTS);
    let found = messages(&desk.judge(&[&["tests", "a.c"], flags].concat()));
    let wanted = [
        "AC",
        "AC",
        "AC",
        "AC",
        "RE a.c:18: a memory leak",
        "RE a.c:19: a memory leak",
        "RE a.c:20: a memory leak",
        "RE a.c:21: an access outside an allocated block",
        "RE a.c:22: a use of memory that has been freed",
        "RE a.c:23: undefined behaviour: signed integer overflow",
        "RE a.c:24: undefined behaviour: store to null pointer",
        "RE a.c:10: a memory leak",
    ];
    assert_eq!(found.len(), wanted.len());
    assert!(
        found.iter().zip(wanted).all(|(found, wanted)| found.starts_with(wanted)),
        "{found:#?}"
    );
}

#[test]
#[ignore = "needs GCC's sanitizers, user namespaces and Landlock"]
fn each_fault_is_found_at_its_line_in_both_tiers() {
    finds_each_fault_at_its_line(&["--sandbox-tier", "a"]);
    finds_each_fault_at_its_line(&["--sandbox-tier", "b"]);
}

#[test]
#[ignore = "needs g++ and its sanitizers"]
fn cpp_is_checked_with_its_library() {
    let desk = Desk::new();
    (3..=6).for_each(|line| _ = desk.test(&line.to_string(), format!("{line}\n"), "done\n"));
    let code = "#include <iostream>\n#include <vector>
        int main() { int n; std::cin >> n; static std::string s(99, 'a'); std::vector<int> v(1); v.reserve(9);
          if (n == 4) v[2] = 1;
          if (n == 5) new std::vector<int>(v);
          if (n == 6) delete new int[2];
          std::cout << \"done\\n\"; }";
    desk.write("tests/problem.toml", "check_memory = true").write("a.cpp", code);
    let found = messages(&desk.judge(&["tests", "a.cpp"]));
    let wanted =
        ["AC", "RE a.cpp:4: undefined", "RE a.cpp:5: a memory leak", "RE a.cpp:6: malloc goes"];
    assert!(wanted.iter().enumerate().all(|(at, it)| found[at].starts_with(it)), "{found:#?}");
}

#[test]
#[ignore = "needs make and GCC's sanitizers"]
fn one_group_is_checked_through_a_makefile() {
    let desk = Desk::new();
    desk.test("plain", "18\n", "done\n")
        .test("memory", "18\n", "done\n")
        .write("ada/src/a.c", FAULTS);
    let groups = "[[groups]]\nname = 'plain'\n[[groups]]\nname = 'memory'\ncheck_memory = true";
    desk.write("tests/problem.toml", format!("build = 'make'\n{groups}"));
    let makefile =
        "a:\n\tgcc -O3 -fno-sanitize=all -c src/a.c\n\tgcc -s -pthread -o a a.o\n\tstrip a\n";
    let result = desk.write("ada/Makefile", makefile).judge(&["tests", "ada"]);
    expect(&result, "RE", "a.c:18: a memory leak");
    assert_eq!((verdicts(&result), result["score"].as_f64()), ("RE AC".into(), Some(50.0)));
}

#[test]
#[ignore = "needs GCC's sanitizers"]
fn a_childs_error_counts_and_its_share_of_its_parents_blocks_does_not() {
    let desk = Desk::new();
    desk.test("1", "2\n", "").test("2", "3\n", "");
    desk.write("tests/problem.toml", "check_memory = true\nallow_processes = true");
    let body = "int at = getchar() - '0'; char *volatile block = malloc(3);
        if (!fork()) { block[at] = 1; return 0; }
        int wait(int *); wait(0); free(block);";
    assert_eq!(verdicts(&desk.c("a.c", body).judge(&["tests", "a.c"])), "AC RE");
}

#[test]
#[ignore = "needs GCC's sanitizers"]
fn a_courses_own_sanitizer_finds_leaks_and_its_report_keeps_the_line() {
    let desk = Desk::new();
    desk.test("1", "18\n", "done\n")
        .write("tests/problem.toml", "flags.c = '-g -fsanitize=address'");
    expect(&desk.write("a.c", FAULTS).judge(&["tests", "a.c"]), "RE", "a.c:18: a memory leak");

    desk.write("tests/problem.toml", "flags.c = '-g -O0 -fsanitize=address'\ncheck_memory = false");
    desk.c("b.c", "char *volatile block = malloc(1); block[1] = 1;");
    let result = desk.judge(&["tests", "b.c"]);
    assert!(result["tests"][0]["stderr"].as_str().unwrap().contains("b.c:10"), "{result:#}");
}

#[test]
fn a_compiler_without_the_sanitizers_gives_a_judge_error() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("tests/problem.toml", "check_memory = true").write("a.c", crate::common::SUM);
    desk.write(
        "l.toml",
        "c.memory_check = { flags = '', link_flags = '-lno-asan', install = 'libasan' }",
    );
    expect(&desk.judge(&["tests", "a.c", "--languages", "l.toml"]), "JE", "install libasan");
}

#[test]
#[ignore = "needs GCC's sanitizers"]
fn the_bundled_problem_verifies() {
    let problem = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/linked-list");
    Desk::new().juror(&["verify", problem]).expect(0, &[]);
}
