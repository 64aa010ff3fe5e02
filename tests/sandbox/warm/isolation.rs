//! Programs that aim at the interpreter of which they are copies.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use super::{IS_COPY, desk_with, pieces};
use crate::common::{Desk, expect};

const ATTEMPTS: &str = include_str!("attempts.txt");
/// The target is the other process that has this parent and this script.
const OPENING: &str = r#"import ctypes, os, resource, signal, sys
def c_call(name, *numbers):
    result = getattr(ctypes.CDLL(None), name)(*map(ctypes.c_long, numbers))
    if result < 0: raise OSError
    return result
def is_target(pid):
    try: parent, command = (open(f"/proc/{pid}/{it}", "rb").read() for it in ("stat", "cmdline"))
    except OSError: return False
    return sys.argv[0].encode() in command and int(parent.split()[3]) == os.getppid()
def attempt(code):
    [target] = {int(it) for it in os.listdir("/proc") if it.isdigit() and is_target(it)} - {os.getpid()}
    try: exec(code, {**globals(), "target": target})
    except OSError: return print("blocked")
    print("escaped")
"#;

fn scene() -> Desk {
    let desk = desk_with(OPENING);
    for (name, code) in pieces(ATTEMPTS) {
        desk.test(name, format!("attempt({code:?})"), "blocked\n");
    }
    desk.test("z_is_unharmed", format!("{IS_COPY}print(is_copy)"), "True\n");
    desk
}

#[test]
#[ignore = "needs Python, user namespaces and Landlock"]
fn every_attempt_is_stopped_in_both_tiers() {
    let desk = scene();
    for tier in ["a", "b"] {
        expect(&desk.judge(&["tests", "program", "-j1", "--sandbox-tier", tier]), "AC", "");
    }
}

#[test]
#[ignore = "needs Python, and root to trace a process"]
fn every_attempt_gets_its_way_unconfined() {
    let desk = scene();
    let python = || {
        let mut command = Command::new("python3");
        command.arg(desk.path("program/main.py")).stdout(Stdio::piped());
        command
    };
    let mut target = python().stdin(Stdio::piped()).process_group(0).spawn().unwrap();
    for (name, _) in pieces(ATTEMPTS) {
        let input = File::open(desk.path(format!("tests/{name}.in"))).unwrap();
        assert_eq!(python().stdin(input).output().unwrap().stdout, b"escaped\n", "{name}");
    }
    target.wait().unwrap();
}

#[test]
#[ignore = "needs Python"]
fn a_program_that_python_starts_without_the_script_cannot_pose_as_an_original() {
    let desk = Desk::new();
    let poses = "import ctypes\nprctl = ctypes.CDLL(None).prctl\n\
        if prctl(4, 0) == 0:\n    call = {'x86_64': 56}.get(__import__('os').uname().machine, 220)\n    \
        while ctypes.CDLL(None).syscall(call, 0x8011, 0, 0, 0, 0) > 0: pass\n    \
        prctl(4, 1), prctl(4, 1)\n";
    desk.write("main.py", format!("{poses}{IS_COPY}print(is_copy)")).test("1", "", "False\n");
    desk.write("isolated.toml", "python.run = '{tool} -I {folder}/{entry}'");
    expect(&desk.judge(&["tests", "main.py", "--languages", "isolated.toml"]), "AC", "");
}
