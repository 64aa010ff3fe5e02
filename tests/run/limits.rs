//! Each limit has its own verdict, and a message that says which tripped.

use serde_json::Value;

use crate::common::{Desk, expect};

/// Judges a C `main` on one test whose answer is `ok`.
fn judge(body: &str, flags: &[&str]) -> Value {
    let desk = Desk::new();
    desk.test("1", "", "ok\n").c("a.c", body);
    desk.judge(&[&["tests", "a.c"], flags].concat())
}

#[test]
fn a_busy_loop_passes_the_cpu_limit() {
    expect(&judge("for (;;) {}", &["-t", "100ms"]), "TLE", "of CPU time; the time limit is 100 ms");
}

#[test]
fn the_time_of_all_threads_is_added_up() {
    let desk = Desk::new();
    let source = r#"#include <pthread.h>
        #include <stdio.h>
        #include <time.h>
        void *work(void *none) {
            struct timespec used = {0};
            while (used.tv_nsec < 150000000) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
            return none;
        }
        int main(void) {
            pthread_t threads[4];
            for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, 0);
            for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
            puts("ok");
        }"#;
    desk.test("1", "", "ok\n").write("a.c", source);
    expect(&desk.judge(&["tests", "a.c", "-t", "300ms"]), "TLE", "of CPU time");
    expect(&desk.judge(&["tests", "a.c", "-t", "2"]), "AC", "");
}

#[test]
fn a_sleeper_hits_the_wall_limit() {
    expect(&judge("sleep(60);", &["-t", "100ms"]), "TLE", "wall-clock limit of 1.2 s");
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    let array = r#"volatile char local[30 << 20]; for (int i = 0; i < 30 << 20; i += 512) local[i] = 1; puts("ok");"#;
    expect(&judge(array, &[]), "AC", "");
    let desk = Desk::new();
    let source = r#"#include <stdio.h>
        int dive(long left) { volatile char frame[64] = {1}; return left ? dive(left - 1) + frame[0] : 0; }
        int main(void) { long depth; scanf("%ld", &depth); printf("%d\n", dive(depth)); }"#;
    desk.test("1", "1000000", "1000000").test("2", "-1", "0").write("a.c", source);
    assert_eq!(crate::common::verdicts(&desk.judge(&["tests", "a.c", "-t", "10"])), "AC MLE");
}

#[test]
fn a_filled_global_array_is_over_the_limit_with_a_believable_figure() {
    let result = judge(
        "static volatile char all[200 << 20]; for (int i = 0; i < 200 << 20; i += 512) all[i] = 1;",
        &["-m64"],
    );
    expect(&result, "MLE", "the memory limit is 64 MiB");
    assert!((64 << 10..220 << 10).contains(&result["tests"][0]["memory_kib"].as_u64().unwrap()));
}

#[test]
fn the_supervisors_own_size_is_not_counted() {
    expect(&judge(r#"puts("ok");"#, &["-m3"]), "AC", "");
    let fills = "static volatile char all[5 << 20]; for (int i = 0; i < 5 << 20; i += 512) all[i] = 1; sleep(1);";
    expect(&judge(fills, &["-m3"]), "MLE", "");
}

#[test]
fn memory_used_after_the_last_sample_is_shown() {
    let late = r#"static volatile char all[3 << 20]; usleep(30000);
        for (int i = 0; i < 3 << 20; i += 512) all[i] = 1; puts("ok");"#;
    assert!(judge(late, &[])["tests"][0]["memory_kib"].as_u64().unwrap() >= 3 << 10);
}

#[test]
fn memory_that_is_never_touched_is_not_counted() {
    expect(
        &judge(r#"static volatile char all[400 << 20]; all[7] = 1; puts("ok");"#, &["-m64"]),
        "AC",
        "",
    );
}

#[test]
fn what_no_machine_could_grant_is_a_lack_of_memory() {
    expect(
        &judge("volatile char *all = malloc(1L << 45); *all = 1;", &[]),
        "MLE",
        "asked for 32768 GiB",
    );
    expect(
        &judge(r#"char *volatile all = malloc(1L << 45); puts(all ? "odd" : "no");"#, &[]),
        "MLE",
        "asked for",
    );
    expect(&judge("volatile char local[1L << 36]; local[argc] = 1;", &["-m64"]), "MLE", "");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_global_array_too_large_to_load_is_a_lack_of_memory() {
    let body =
        "static volatile char all[1L << 44]; for (long i = 0; i < 1L << 44; i += 512) all[i] = 1;";
    expect(&judge(body, &["-m64"]), "MLE", "");
}

#[test]
fn endless_output_passes_the_output_limit() {
    expect(
        &judge(r#"for (;;) puts("again");"#, &["--output-limit", "1M"]),
        "OLE",
        "the output limit is 1 MiB",
    );
}

#[test]
#[ignore = "needs Landlock"]
fn files_past_the_limit_are_found_even_after_the_last_sample() {
    let body = r#"char name[9];
        for (int i = 0; i <= 10000; i++) { sprintf(name, "%d", i); close(creat(name, 0666)); }
        puts("ok");"#;
    expect(&judge(body, &["-t", "20", "--sandbox-tier", "b"]), "OLE", "more than 10000 files");
}

#[test]
fn long_output_on_both_streams_never_blocks() {
    let desk = Desk::new();
    let answer: String = (1..=200_000).map(|number| format!("{number}\n")).collect();
    let body =
        r#"for (int i = 1; i <= 200000; i++) { printf("%d\n", i); fprintf(stderr, "%d\n", i); }"#;
    desk.test("1", "", answer).c("a.c", body);
    expect(&desk.judge(&["tests", "a.c", "-t", "20"]), "AC", "");
}

#[test]
fn a_crash_names_the_signal_or_status_and_shows_the_end_of_stderr() {
    expect(&judge("*(volatile int *)8 = 1;", &[]), "RE", "SIGSEGV");
    expect(&judge("abort();", &[]), "RE", "SIGABRT");
    expect(&judge("raise(SIGKILL);", &[]), "RE", "SIGKILL");
    let result = judge(
        r#"for (int i = 0; i < 9999; i++) fprintf(stderr, "step %d\n", i); puts("ok"); return 3;"#,
        &[],
    );
    expect(&result, "RE", "exited with status 3");
    assert!(result["tests"][0]["stderr"].as_str().unwrap().ends_with("step 9998"));
}

#[test]
fn a_program_may_use_its_own_folder_timers_and_standard_names() {
    let body = r#"
        FILE *note = fopen("note", "w"), *in = fopen("/dev/stdin", "r"), *out = fopen("/dev/stdout", "w");
        signal(SIGALRM, SIG_IGN);
        alarm(5);
        if (note && in && fopen("/dev/stderr", "w") && !raise(SIGALRM)) fputs("ok\n", out);"#;
    expect(&judge(body, &[]), "AC", "");
}

#[test]
fn a_language_can_be_given_more_time() {
    let desk = Desk::new();
    desk.test("1", "", "ok").c("a.c", r#"while (clock() < CLOCKS_PER_SEC / 4) {} puts("ok");"#);
    desk.write(".config/juror/languages.toml", "\u{feff}[c]\r\ntime_multiplier = 10\r\n");
    desk.juror(&["run", "tests", "a.c", "-t", "100ms"]).expect(0, &["C gets 10 × the time"]);
}
