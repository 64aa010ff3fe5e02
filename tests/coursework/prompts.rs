//! Programs that talk to a person.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

pub const ASKS: &str = r#"int a, b;
    printf("Number 1: "); scanf("%d", &a);
    puts("And another"); scanf("%d", &b);
    printf("%d\n", a + b);"#;
const COPIES: &str = "for (char c; read(0, &c, 1) == 1;) putchar(c);";

fn sums() -> Desk {
    let desk = Desk::new();
    desk.test("1", "1\n2\n", "3\n").test("2", "9\r\n4", "13\r\n");
    desk
}

fn judge(desk: &Desk, program: &str, flags: &[&str]) -> Value {
    desk.judge(&[&["tests", program, "--prompts", "ignore", "--all"], flags].concat())
}

fn judge_c(desk: &Desk, body: &str) -> Value {
    judge(desk.c("a.c", body), "a.c", &["-t", "300ms"])
}

#[test]
fn prompts_and_a_last_wait_are_not_held_against_a_program() {
    let desk = sums();
    for ending in [
        "",
        r#"puts("Press Enter to exit"); getchar(); getchar();"#,
        r#"getchar(); printf("Done? "); while (getchar() != '\n') {}"#,
        r#"if (scanf("%d", &a) != 1) abort();"#,
    ] {
        assert_eq!(verdicts(&judge_c(&desk, &format!("{ASKS}{ending}"))), "AC AC", "{ending}");
    }
    let slow = ASKS.replace("puts(", "usleep(50000); puts(");
    assert_eq!(verdicts(&judge_c(&desk, &slow)), "AC AC");
    let reopens = format!(r#"if (!freopen("/dev/stdin", "r", stdin)) return 1; {ASKS}"#);
    assert_eq!(verdicts(&judge_c(&desk, &reopens)), "AC AC");
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c", "--all"])), "WA WA");
}

#[test]
fn faults_before_the_last_wait_and_text_after_it_count() {
    let desk = sums();
    for (ending, verdict) in [
        ("abort();", "RE RE"),
        ("pause();", "TLE TLE"),
        (r#"scanf("%d", &a); puts("0");"#, "WA WA"),
    ] {
        assert_eq!(verdicts(&judge_c(&desk, &format!("{ASKS}{ending}"))), verdict, "{ending}");
    }
    desk.test("1", "1\n", "").test("2", "1\n", "1\n");
    assert_eq!(verdicts(&judge_c(&desk, "while (getchar() != EOF) {} abort();")), "RE RE");
}

#[test]
fn offering_an_answer_before_each_wait_passes_one_answer_at_most() {
    let desk = Desk::new();
    desk.test("1", "7\n", "yes\n").test("2", "8\n", "no\n");
    let guesses = r#"char s[9]; puts("yes"); fgets(s, 9, stdin); puts("no"); fgets(s, 9, stdin);"#;
    assert_eq!(verdicts(&judge_c(&desk, guesses)), "WA AC");
    let later = "while (getchar() != EOF) {} clearerr(stdin);";
    assert_eq!(verdicts(&judge_c(&desk, &format!("{later}{guesses}"))), "WA WA");
}

#[test]
fn any_input_arrives_unchanged() {
    let desk = Desk::new();
    let bytes: Vec<u8> = (0..=255).chain([4, 4, 22, b'\r', b'\n', 4]).collect();
    let long = format!("{}\n{}\nend", "x".repeat(10_000), "\u{4}".repeat(4000));
    for (name, input) in [bytes, long.into(), b"1\n\n".repeat(100), Vec::new()].iter().enumerate() {
        desk.test(&name.to_string(), input, input);
    }
    let result = judge(desk.c("a.c", COPIES), "a.c", &["--compare", "exact"]);
    assert_eq!(verdicts(&result), "AC AC AC AC", "{result:#}");
}

#[test]
fn a_prompt_amid_a_long_input_is_ignored_too() {
    let desk = Desk::new();
    desk.test("1", "1\n".repeat(50_000), "50000\n");
    let body = r#"int n, sum = 0;
        while (scanf("%d", &n) == 1) if ((sum += n) / 2 == 24900) puts("More");
        printf("%d\n", sum);"#;
    assert_eq!(verdicts(&judge_c(&desk, body)), "AC");
}

#[test]
fn a_failure_shows_the_dialogue_as_text() {
    let desk = sums();
    desk.c("a.c", &ASKS.replace("a + b", "a - b").replace("Number", "\\033[2JNumber"));
    let outcome = desk.juror(&["run", "tests", "a.c", "--prompts", "ignore"]);
    let shown = [r"│ \x1B[2JNumber 1: 1", "│ And another", "│ 2", "│ -1", "expected `3`, got `-1`"];
    outcome.expect(1, &shown);
    assert!(!outcome.stdout.contains('\x1b') && !outcome.stderr.contains('\x1b'));
}

#[test]
fn a_checker_and_answers_get_the_output_without_prompts() {
    let desk = sums();
    desk.c(
        "check.c",
        r#"int got, wanted;
        if (fscanf(fopen(argv[2], "r"), "%d", &got) != 1) abort();
        fscanf(fopen(argv[3], "r"), "%d", &wanted);
        return got != wanted;"#,
    );
    let checked = |body| verdicts(&judge(desk.c("a.c", body), "a.c", &["--checker", "check.c"]));
    assert_eq!(checked(ASKS), "AC AC");
    assert_eq!(checked(&ASKS.replace("a + b", "a * b")), "WA WA");

    desk.c("a.c", &ASKS.replace("another", "another:")).write("tests/3.in", "5\n6\n");
    desk.juror(&["answers", "tests", "--reference", "a.c", "--prompts", "ignore"]).expect(0, &[]);
    assert_eq!(desk.read("tests/3.ans"), "11\n");
}

#[test]
fn texts_files_standard_error_and_a_status_are_checked_too() {
    let desk = Desk::new();
    desk.test("1", "7\n", "Été\n").write("tests/1.expected/n", "7").write("tests/1.rc", "3");
    desk.write("tests/1.err", "done\n").write(
        "tests/problem.toml",
        "ignore_case = true\n[[tests]]\nname = '2'\nstdin = '8'\nstdout_contains = ['ÉTÉ']\nstatus = 3",
    );
    let body = r#"int n; fputs("n? ", stderr); scanf("%d", &n); fprintf(fopen("n", "w"), "%d", n);
        puts("été"); fputs("done\n", stderr); return 3;"#;
    assert_eq!(verdicts(&judge_c(&desk, body)), "AC AC");
    assert_eq!(verdicts(&judge_c(&desk, &body.replace(", n);", ", -n);"))), "WA AC");
    let waits = body.replace("return 3;", r#"scanf("%d", &n); return 1;"#);
    assert!(!verdicts(&judge_c(&desk, &waits)).contains("AC"));
}

#[test]
fn settings_that_make_no_sense_are_refused_by_name() {
    let desk = sums();
    desk.c("a.c", ASKS).c("tests/judge.c", "");
    let run = |settings, flags: &[&str]| {
        desk.write("tests/problem.toml", settings)
            .juror(&[&["run", "tests", "a.c"], flags].concat())
    };
    run("prompts = 'ignore'\ninput_file = 'a.in'", &[])
        .expect(2, &["problem.toml:1", "named file"]);
    run("interactor = 'judge.c'", &["--prompts", "ignore"]).expect(2, &["--prompts", "interactor"]);
    run("checker = 'judge.c'\nignore_case = true", &[]).expect(2, &["problem.toml:2", "checker"]);
    run("checker = 'judge.c'", &["--ignore-case"]).expect(2, &["--ignore-case", "checker"]);
    run("prompts = 'ignore'", &[]).expect(0, &["prompts ignored"]);
    run("prompts = 'ignore'", &["--prompts", "count"]).expect(1, &["WA"]);
}

#[test]
fn case_and_wording_can_be_ignored_too() {
    let desk = sums();
    desk.c("a.c", &ASKS.replace(r#""%d\n""#, r#""SUMME: %d.\n""#));
    expect(&judge(&desk, "a.c", &["--compare", "numbers"]), "AC", "");
    desk.test("1", "1\n2\n", "Summe: 3.\n").test("2", "9\n4\n", "Summe: 13.\n");
    expect(&judge(&desk, "a.c", &[]), "WA", "only case differs");
    expect(&judge(&desk, "a.c", &["--ignore-case"]), "AC", "");
}

#[test]
#[ignore = "needs python3, Java, Node and Go"]
fn each_language_behaves_as_at_a_desk() {
    let desk = sums();
    for (name, source) in [
        ("a.py", "print(int(input('a? ')) + int(input('b? ')))\ninput('Press Enter')"),
        ("b.py", "import readline\nprint(int(input('a? ')) + int(input('b? ')))"),
        ("c.py", "import sys\nprint(sum(map(int, sys.stdin.read().split())))"),
        ("a.sh", "read -p 'a? ' a\nsleep 0.05 | cat\necho b?\nread b\necho $((a + b))"),
        (
            "a.js",
            "const io = require('readline').createInterface(process.stdin, process.stdout);
             io.question('a? ', a => setTimeout(() => io.question('b? ', b => {
                 console.log(+a + +b); io.close(); }), 100));",
        ),
        (
            "long-timer.js",
            "const io = require('readline').createInterface(process.stdin, process.stdout);
             setTimeout(() => console.log('too slow'), 600000);
             io.question('a? ', a => io.question('b? ', b => {
                 console.log(+a + +b); process.exit(); }));",
        ),
        (
            "b.js",
            "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split('\\n');
             console.log(+a + +b);",
        ),
        (
            "a.go",
            "package main\nimport (\"fmt\"; \"time\")\nfunc main() { var a, b int
             fmt.Print(\"a? \"); fmt.Scan(&a); time.Sleep(50 * time.Millisecond)
             fmt.Print(\"b? \"); fmt.Scan(&b); fmt.Println(a + b) }",
        ),
        (
            "A.java",
            "public class A {
             static int ask() { System.out.println(\"n\"); return new java.util.Scanner(System.in).nextInt(); }
             public static void main(String[] args) { System.out.println(ask() + ask()); } }",
        ),
    ] {
        let result = judge(desk.write(name, source), name, &[]);
        assert_eq!(verdicts(&result), "AC AC", "{name}: {result:#}");
    }
    desk.write("a.py", "a = input('a? ')\nprint(a)\nprint(int(a) + int(input('b? ')))");
    expect(&judge(&desk, "a.py", &[]), "WA", r"a? 1\n1\nb? 2\n3");
}
