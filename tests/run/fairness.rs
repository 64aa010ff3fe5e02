//! Load does not change verdicts.

use std::process::{Child, Command};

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

#[test]
fn a_near_miss_is_retried_alone_and_the_report_says_so() {
    let desk = Desk::new();
    desk.test("1", "1020", "ok").test("2", "1500", "ok").c("a.c", BURN);
    let outcome = desk.juror(&["run", "tests", "a.c", "-t", "1", "--json", "-"]);
    let result = outcome.expect(1, &["retried alone, since it"]).result();
    assert_eq!(verdicts(&result), "TLE TLE");
    assert!(result["tests"][0]["retried"].is_string());
}

#[test]
fn four_busy_processes_for_each_core_change_no_verdict() {
    let desk = Desk::new();
    desk.test("half", "500", "ok").test("twice", "2000", "ok").c("a.c", BURN);
    desk.c("busy.c", "alarm(60); for (;;) {}");
    assert!(
        Command::new("cc")
            .args(["busy.c", "-pthread", "-o", "busy"])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );
    let cores = std::thread::available_parallelism().unwrap().get();
    let _load =
        Load((0..4 * cores).map(|_| Command::new(desk.path("busy")).spawn().unwrap()).collect());
    assert_eq!(verdicts(&desk.judge(&["tests", "a.c", "-t", "1"])), "AC TLE");
}
