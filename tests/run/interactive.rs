//! A guessing game, with the same verdict whichever side stops first.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

/// Trips over the end of its input, as many interactors do.
const GAME: &str = r#"
    int secret, guess;
    fscanf(fopen(argv[1], "r"), "%d", &secret);
    for (int turn = 0; turn < 7; turn++) {
        if (scanf("%d", &guess) != 1) abort();
        if (guess < 1 || guess > 100) return fputs("out of range", stderr), 1;
        puts(guess < secret ? "<" : guess > secret ? ">" : "=");
        fflush(stdout);
        if (guess == secret) return 0;
    }
    return fputs("too many guesses", stderr), 1;"#;

const SEARCH: &str = r#"
    char reply = 0;
    for (int low = 1, high = 100; reply != '=';) {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        scanf(" %c", &reply);
        if (reply == '<') low = guess + 1; else high = guess - 1;
    }"#;

fn game(interactor: &str, settings: &str, tests: usize) -> Desk {
    let desk = Desk::new();
    (1..=tests).for_each(|n| _ = desk.write(format!("tests/{n}.in"), n.to_string()));
    desk.write(
        "tests/problem.toml",
        format!("interactor = 'game.c'\ntime_limit = '300ms'\n{settings}"),
    );
    desk.c("tests/game.c", interactor);
    desk
}

fn play(desk: &Desk, body: &str) -> Value {
    desk.c("a.c", body).judge(&["tests", "a.c", "--all", "-j3"])
}

#[test]
fn each_ending_gets_the_same_verdict_in_fifty_runs() {
    let desk = game(GAME, "", 49);
    for (body, verdict) in [
        (SEARCH, "AC"),
        (r#"puts("0"); fflush(stdout); if (getchar() == EOF) abort();"#, "WA"),
        (r#"puts("0"); fflush(stdout); abort();"#, "WA"),
        (r#"puts("100"); fflush(stdout); abort();"#, "RE"),
        (r#"puts("100");"#, "WA"),
        ("", "WA"),
        (r#"for (;;) puts("100");"#, "WA"),
        (&format!("{SEARCH} return 1;"), "RE"),
    ] {
        assert_eq!(verdicts(&play(&desk, body)), [verdict; 49].join(" "), "{body}");
    }
}

#[test]
fn an_interactor_that_pauses_is_not_taken_to_wait_for_more() {
    let hear = r#"scanf("%*d");"#;
    let pause = "usleep(50000);";
    let say = r#"puts("0"); fflush(stdout);"#;
    for (ending, body, verdict) in
        [("return 1;", format!("{say} abort();"), "WA"), ("abort();", say.to_owned(), "JE")]
    {
        let desk = game(&format!("{hear} {pause} {ending}"), "", 3);
        assert_eq!(verdicts(&play(&desk, &body)), [verdict; 3].join(" "), "{ending}");
    }
}

#[test]
fn an_interactor_sees_the_end_however_it_waits_for_more() {
    for wait in [
        "while (getchar() != EOF) {}",
        "fd_set in = {{1}}; while (select(1, &in, 0, 0, 0) && read(0, &argc, 1)) {}",
        "fcntl(0, F_SETFL, O_NONBLOCK); while (read(0, &argc, 1)) usleep(1000);",
    ] {
        assert_eq!(verdicts(&play(&game(wait, "", 3), r#"puts("0");"#)), "AC AC AC", "{wait}");
    }
}

#[test]
fn a_program_may_close_its_output_and_wait_for_a_last_word() {
    let desk = game(r#"while (getchar() != EOF) {} puts("!");"#, "", 3);
    let body = r#"puts("0"); fclose(stdout); return getchar() != '!';"#;
    assert_eq!(verdicts(&play(&desk, body)), "AC AC AC");
}

#[test]
fn a_failure_shows_the_dialogue_even_if_the_program_talks_on() {
    let lingering =
        GAME.replace(r#"return fputs("too"#, r#"close(1); usleep(50000); return fputs("too"#);
    for interactor in [GAME, &lingering] {
        let result = play(
            &game(interactor, "", 1),
            r#"for (;;) { puts("9"); fflush(stdout); getchar(); getchar(); }"#,
        );
        expect(&result, "WA", "too many guesses");
        let transcript = result["tests"][0]["transcript"].as_str().unwrap();
        assert!(transcript.starts_with("program: 9\n  judge: >\nprogram: 9"), "{transcript}");
    }
}

#[test]
fn a_deadlock_hits_the_wall_limit_and_a_busy_loop_the_time_limit() {
    let desk = game(GAME, "", 1);
    expect(&play(&desk, &SEARCH.replace("fflush(stdout);", "")), "TLE", "flush the output");
    expect(&play(&desk, "for (;;) {}"), "TLE", "the time limit is 300 ms");
}

#[test]
fn an_interactor_that_fails_by_itself_is_a_judge_error() {
    let desk = game("abort();", "", 10);
    for body in [SEARCH, "", "abort();"] {
        assert_eq!(verdicts(&play(&desk, body)), ["JE"; 10].join(" "), "{body}");
    }
    expect(&play(&game("sleep(60);", "", 1), SEARCH), "JE", "the interactor game.c hung");
}

#[test]
fn a_slow_interactor_costs_the_submission_nothing() {
    let desk = game(&format!("while (clock() < 2 * CLOCKS_PER_SEC) {{}} {GAME}"), "", 1);
    expect(&play(&desk, SEARCH), "AC", "");
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let desk = game(
        r#"int said; scanf("%d", &said); fprintf(fopen(argv[2], "w"), "%d", said);"#,
        "checker = 'check.c'",
        2,
    );
    desk.c("tests/check.c", r#"return fgetc(fopen(argv[1], "r")) != fgetc(fopen(argv[2], "r"));"#);
    assert_eq!(verdicts(&play(&desk, r#"puts("2");"#)), "WA AC");
}

#[test]
fn a_cms_manager_talks_through_named_pipes() {
    let manager = r#"
        FILE *from = fopen(argv[1], "r"), *to = fopen(argv[2], "w");
        int number, said = 0;
        scanf("%d", &number);
        fprintf(to, "%d\n", number);
        fflush(to);
        fscanf(from, "%d", &said);
        puts(said == 2 * number ? "1" : "0");"#;
    let desk = game(manager, "checker_style = 'cms'", 2);
    assert_eq!(verdicts(&play(&desk, r#"int n; scanf("%d", &n); printf("%d", n + 2);"#)), "WA AC");
}

#[test]
fn an_interactor_can_end_the_input_and_still_listen() {
    let interactor =
        r#"int sum = 0; puts("1 2 3"); fclose(stdout); scanf("%d", &sum); return sum != 6;"#;
    let add = r#"int n, sum = 0; while (scanf("%d", &n) == 1) sum += n; printf("%d\n", sum);"#;
    assert_eq!(verdicts(&play(&game(interactor, "", 3), add)), "AC AC AC");
}
