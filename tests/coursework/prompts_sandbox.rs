//! A terminal gives a program nothing new. Each attempt prints whether it got its way.

use rustix::pty::{self, OpenptFlags};

use crate::common::{Desk, expect};

/// Faking a key needs privileges even outside the sandbox, so resizing serves as the control.
const STEERS: &str = r#"
    int ioctl(int, unsigned long, ...);
    unsigned short size[4] = {1, 1};
    int typed = ioctl(0, TIOCSTI, "x"), resized = ioctl(0, TIOCSWINSZ, size);
    puts(typed == 0 || resized == 0 ? "escaped" : "blocked");"#;

fn attempt(body: &str, flags: &[&str], word: &str) {
    let desk = Desk::new();
    desk.test("1", "1\n", format!("{word}\n"));
    desk.c("a.c", &format!("#include <asm/ioctls.h>\n{body}"));
    expect(&desk.judge(&[&["tests", "a.c", "--prompts", "ignore"], flags].concat()), "AC", "");
}

fn all_attempts(flags: &[&str], word: &str) {
    attempt(STEERS, flags, word);
    let other =
        pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&other).unwrap();
    let path = pty::ptsname(&other, Vec::new()).unwrap();
    let opens = format!(r#"puts(open({path:?}, O_RDWR | O_NOCTTY) >= 0 ? "escaped" : "blocked");"#);
    attempt(&opens, flags, word);
}

#[test]
fn a_program_can_steer_no_terminal_and_open_no_other() {
    all_attempts(&[], "blocked");
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn that_holds_in_both_tiers_where_its_own_terminal_still_opens() {
    for tier in ["a", "b"] {
        all_attempts(&["--sandbox-tier", tier], "blocked");
        let own = r#"puts(isatty(open("/dev/stdin", O_RDONLY)) ? "opened" : "blocked");"#;
        attempt(own, &["--sandbox-tier", tier], "opened");
    }
}

#[test]
fn unconfined_it_gets_its_way() {
    all_attempts(&["--no-sandbox"], "escaped");
}

#[test]
fn endless_output_is_stopped_and_reaches_no_later_test() {
    let desk = Desk::new();
    desk.test("1", "1 and more\n", "1\n").test("2", "2\n", "2\n");
    desk.c("a.c", r#"char c; read(0, &c, 1); while (c == '1') puts("1111111"); putchar(c);"#);
    let flags = ["--prompts", "ignore", "--output-limit", "64K", "--all", "-j1"];
    let result = desk.judge(&[&["tests", "a.c"], &flags[..]].concat());
    assert_eq!(crate::common::verdicts(&result), "OLE AC");
}
