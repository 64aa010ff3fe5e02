//! Output-only, communication and two-step tasks.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

/// Tells process 0 the input, passes its word on to process 1, and wants the input back.
const MANAGER: &str = r#"
    int secret, word, reply;
    scanf("%d", &secret);
    FILE *to = fopen(argv[2], "w");
    fprintf(to, "%d\n", secret), fclose(to);
    if (fscanf(fopen(argv[1], "r"), "%d", &word) != 1) return puts("0"), 0;
    to = fopen(argv[4], "w");
    fprintf(to, "%d\n", word), fclose(to);
    if (fscanf(fopen(argv[3], "r"), "%d", &reply) != 1) return puts("0"), 0;
    puts(reply != secret ? "0" : word < 0 ? "1" : "0.5");"#;

/// Reads to the end of its input, which comes when the manager closes the pipe.
const NEGATE: &str = r#"int n; while (scanf("%d", &n) == 1); printf("%d\n", -n);"#;

fn communication(manager: &str, settings: &str) -> Desk {
    let desk = Desk::new();
    (1..=3).for_each(|n| _ = desk.write(format!("tests/{n}.in"), n.to_string()));
    let keys = "task = 'communication'\nmanager = 'manager.c'\n";
    desk.write("tests/problem.toml", format!("{keys}{settings}")).c("tests/manager.c", manager);
    desk
}

fn judge(desk: &Desk, body: &str) -> Value {
    desk.c("a.c", body).judge(&["tests", "a.c", "--all"])
}

#[test]
fn a_manager_scores_two_processes_and_the_first_fault_is_named() {
    let desk = communication(MANAGER, "processes = 2");
    let failing = |at| format!("if (*argv[1] == '{at}') abort(); {NEGATE}");
    let needs_input = r#"int n; if (*argv[1] == '0' || scanf("%d", &n) != 1) return 3;"#;
    for (body, verdict, text) in [
        (NEGATE, "AC", ""),
        (r#"int n; scanf("%d", &n); printf("%d\n", n);"#, "PC", ""),
        (r#"getchar(); puts("77");"#, "WA", "to 1: 77"),
        (&failing(1), "RE", "process 1: was ended by SIGABRT"),
        (needs_input, "RE", "process 0: exited with status 3"),
    ] {
        let result = judge(&desk, body);
        assert_eq!(verdicts(&result), [verdict; 3].join(" "), "{body}: {result:#}");
        assert!(result.to_string().contains(text), "{result:#}");
    }
}

#[test]
fn processes_that_wait_for_each_other_run_out_of_time() {
    let desk = communication(MANAGER, "processes = 2\ntime_limit = '100ms'");
    desk.c("a.c", r#"puts("1"); pause();"#);
    expect(&desk.judge(&["tests", "a.c", "--filter", "1"]), "TLE", "flush the output");
}

#[test]
fn the_time_limit_is_for_all_processes_together() {
    let body = format!("while (clock() < CLOCKS_PER_SEC / 5); {NEGATE}");
    for (limit, verdict, text) in [("350ms", "TLE", "all processes together"), ("5s", "AC", "")] {
        let desk = communication(MANAGER, &format!("processes = 2\ntime_limit = '{limit}'"));
        expect(&desk.c("a.c", &body).judge(&["tests", "a.c", "--filter", "1"]), verdict, text);
    }
}

#[test]
fn a_managers_fault_is_never_a_zero() {
    let at_the_end = r#"FILE *from = fopen(argv[1], "r"); while (fgetc(from) != EOF); abort();"#;
    for manager in ["abort();", at_the_end, "puts(\"yes\");", "puts(\"0\"); return 1;"] {
        let result = judge(&communication(manager, ""), "");
        expect(&result, "JE", "the manager manager.c");
        assert!(result["score"].is_null(), "{result:#}");
    }
}

#[test]
fn named_pipes_go_whichever_way_both_sides_agree_on() {
    for (first, second) in [(1, 2), (2, 1)] {
        let open = format!(
            r#"int n, m; FILE *in = fopen(argv[{first}], "r"), *out = fopen(argv[{second}], "w");"#
        );
        let ask = r#"fscanf(fopen("input.txt", "r"), "%d", &n); fprintf(out, "%d\n", n);
            fflush(out); fscanf(in, "%d", &m); puts(m == 2 * n ? "1" : "0");"#;
        let desk = communication(&format!("{open}{ask}"), "named_pipes = true");
        let answer = r#"puts("noise"); fscanf(in, "%d", &n); fprintf(out, "%d\n", 2 * n);"#;
        assert_eq!(verdicts(&judge(&desk, &format!("{open}{answer}"))), "AC AC AC");
    }
}

#[test]
fn the_most_processes_each_get_their_own_pipes() {
    let manager = r#"int right = argc == 33, n;
        for (int at = 0; at < 16; at++)
            right &= fscanf(fopen(argv[1 + 2 * at], "r"), "%d", &n) == 1 && n == at;
        printf("%d\n", right);"#;
    let desk = communication(manager, "processes = 16");
    expect(&desk.c("a.c", "puts(argv[1]);").judge(&["tests", "a.c", "--filter", "1"]), "AC", "");
}

#[test]
fn keys_that_do_not_fit_the_kind_are_refused() {
    let desk = Desk::with_sums(&["1"]);
    desk.c("tests/m.c", "");
    for (settings, text) in [
        ("task = 'communication'", "needs a manager"),
        ("processes = 2", "only a communication task"),
        ("manager = 'm.c'\nprocesses = 17", "from 1 to 16"),
        ("task = 'output-only'\ninteractor = 'm.c'", "neither an interactor"),
        ("task = 'two-step'\ninput_file = 'a.in'", "no named files"),
        ("task = 'outputonly'", "output-only"),
    ] {
        desk.write("tests/problem.toml", settings);
        desk.juror(&["run", "tests", "tests/m.c"]).expect(2, &[text]);
    }
}

#[test]
fn the_second_step_gets_the_message_and_nothing_else() {
    let desk = Desk::new();
    desk.test("1", "7\n", "7\n").write("tests/problem.toml", "task = 'two-step'");
    let through = |file: &str| {
        format!(
            r#"int n = 0; FILE *f; fclose(fopen(argv[2], "a"));
            if (*argv[1] == '0') return scanf("%d", &n), fprintf(fopen({file}, "w"), "%d", n), 0;
            if (f = fopen({file}, "r")) fscanf(f, "%d", &n);
            if (f = fopen("input.txt", "r")) fscanf(f, "%d", &n);
            scanf("%d", &n), printf("%d\n", n);"#
        )
    };
    expect(&judge(&desk, &through("argv[2]")), "AC", "");
    expect(&judge(&desk, &through("\"other\"")), "WA", "");
    expect(&judge(&desk, "puts(\"7\");"), "WA", "step 0: it wrote no file");
    expect(&judge(&desk, "fopen(argv[2], \"w\"); return *argv[1] - '0';"), "RE", "step 1: exited");
}

fn output_only() -> Desk {
    let desk = Desk::with_sums(&["01", "02", "10"]);
    desk.write("tests/problem.toml", "task = 'output-only'");
    desk
}

#[test]
fn outputs_are_found_under_the_names_that_people_give_them() {
    let desk = output_only();
    for (at, pattern) in
        ["#.out", "output_0#.txt", "deep/Out#", "tests#.ans", "input#.txt.out"].iter().enumerate()
    {
        let name = |test| format!("{at}/{}", pattern.replace('#', test));
        desk.write(name("1"), "\u{FEFF}2\r\n").write(name("10"), "5\n");
        desk.write(format!("{at}/input_02.txt"), "3\n").write(format!("{at}/02.in"), "3\n");
        desk.c(&format!("{at}/solver.c"), "").write(format!("{at}/01.png"), "");
        let result = desk.judge(&["tests", &at.to_string(), "--all"]);
        assert_eq!(verdicts(&result), "AC WA WA", "{pattern}");
        expect(&result, "WA", "no output was handed in");
    }
    assert_eq!(verdicts(&desk.judge(&["tests", "0/1.out", "--all"])), "AC WA WA");
    expect(&desk.write("sum.c", crate::common::SUM).judge(&["tests", "sum.c"]), "AC", "");
}

#[test]
fn outputs_that_are_unclear_are_refused() {
    let desk = output_only();
    desk.write("two/1.out", "2").write("two/old/1.out", "3").write("none/first.out", "2");
    desk.juror(&["run", "tests", "two"]).expect(2, &["which is the output for test 01"]);
    desk.juror(&["run", "tests", "none"]).expect(2, &["name each like 01.out"]);
}

#[test]
fn a_class_is_graded_on_its_outputs_and_what_is_unclear_is_held() {
    let desk = output_only();
    for (name, output) in [("1", "2"), ("2", "3"), ("10", "4")] {
        desk.write(format!("class/ada/{name}.out"), output);
    }
    desk.write("class/ben/2.out", "3").write("class/cy/sum.c", crate::common::SUM);
    desk.write("class/dee/1.out", "2").write("class/dee/3.out", "3");
    let marks = || {
        desk.juror(&["grade", "tests", "class", "--out", "out"]);
        let sheet = desk.read("out/grades.csv");
        let rows = sheet.lines().map(|row| row.split(',').map(String::from).collect::<Vec<_>>());
        let rows: Vec<_> = rows.collect();
        let column = rows[0].iter().position(|name| name == "tests").unwrap();
        rows[1..].iter().map(|row| row[column].clone()).collect::<Vec<_>>()
    };
    assert_eq!(marks(), ["100", "33.33", "", ""]);
    desk.write("class/ben/2.out", "4");
    desk.write("out/copy/1.out", "2").write("out/overrides.csv", "use,dee,tests,copy\n");
    assert_eq!(marks(), ["100", "0", "", "33.33"]);
}
