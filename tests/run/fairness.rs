//! Load does not change verdicts.

use std::process::{Child, Command};
use std::thread;

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use serde_json::Value;

use crate::common::{Desk, verdicts};

/// Uses as many milliseconds of CPU time as its input says.
const BURN: &str =
    r#"long millis; scanf("%ld", &millis); while (clock() < millis * 1000) {} puts("ok");"#;

struct Load(Vec<Child>);

impl Drop for Load {
    fn drop(&mut self) {
        for child in &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Judges `a.c` on a core that it shares with four busy processes. Other tests keep the other cores.
fn judge_under_load(desk: &Desk, flags: &[&str]) -> Value {
    // The kernel may share a core among sessions, so each process has its own.
    desk.c("busy.c", "setsid(); alarm(60); for (;;) {}");
    let built = desk.program("cc").args(["busy.c", "-pthread", "-o", "busy"]).status();
    assert!(built.unwrap().success());
    // The build is not what is tested, so it is made first.
    desk.write("idle/1.in", "0").write("idle/1.ans", "ok").judge(&["idle", "a.c"]);
    let judge = || {
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();
        let _load =
            Load((0..4).map(|_| Command::new(desk.path("busy")).spawn().unwrap()).collect());
        desk.judge(&[&["tests", "a.c"], flags].concat())
    };
    thread::scope(|scope| scope.spawn(judge).join().unwrap())
}

#[test]
fn a_near_miss_is_retried_alone_and_the_report_says_so() {
    let desk = Desk::new();
    desk.test("near", "201", "ok").c("a.c", BURN);
    // A busy machine may charge any one run for more than it aimed at, which is then no near miss.
    for _ in 0..20 {
        let outcome = desk.juror(&["run", "tests", "a.c", "-t", "200ms", "--json", "-"]);
        let result = outcome.result();
        assert_eq!(verdicts(&result), "TLE");
        let test = &result["tests"][0];
        if test["retried"].as_str().is_some_and(|why| why.contains("missed the time limit")) {
            outcome.expect(1, &["retried alone, since it"]);
            return;
        }
        assert!(test["retried"].is_string() || test["cpu_ms"].as_f64() >= Some(220.0), "{test}");
    }
    panic!("no run was a near miss");
}

#[test]
fn four_busy_processes_on_its_core_change_no_verdict() {
    let desk = Desk::new();
    desk.test("half", "200", "ok").test("twice", "800", "ok").c("a.c", BURN);
    assert_eq!(verdicts(&judge_under_load(&desk, &["-t", "400ms"])), "AC TLE");
}

#[test]
#[ignore = "needs Landlock"]
fn a_program_that_makes_thousands_of_files_is_not_blamed_for_the_runners_work() {
    let desk = Desk::new();
    let body = r#"int count = 0; char name[9];
        for (scanf("%d", &count); count; count--) { sprintf(name, "%d", count); fclose(fopen(name, "w")); }
        puts("ok");"#;
    desk.test("1", "5000", "ok").c("a.c", body);
    assert_eq!(verdicts(&judge_under_load(&desk, &["-t", "1", "--sandbox-tier", "b"])), "AC");
}
