//! Nothing that a run started outlives it, or juror.

use std::fs;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Desk, verdicts};

/// A script that waits for a child, and the command line that only that child has.
fn waiting_script(desk: &Desk, tag: u32) -> String {
    let seconds = format!("60.{}{tag}", std::process::id());
    desk.write("a.sh", format!("sleep {seconds} &\nwait\n"));
    format!("sleep\0{seconds}\0")
}

fn is_running(command_line: &str) -> bool {
    let mut all = fs::read_dir("/proc").unwrap().flatten();
    all.any(|entry| {
        fs::read(entry.path().join("cmdline")).is_ok_and(|line| line == command_line.as_bytes())
    })
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    assert!((0..3000).any(|_| is_so() || (sleep(Duration::from_millis(10)), false).1));
}

#[test]
fn a_timeout_ends_every_process_of_the_test() {
    for (tag, how) in [&["a.sh"][..], &["--", "sh", "a.sh"]].into_iter().enumerate() {
        let desk = Desk::with_sums(&["1", "2", "3"]);
        let child = waiting_script(&desk, tag as u32);
        assert_eq!(
            verdicts(&desk.judge(&[&["tests", "-t", "100ms", "-j3"], how].concat())),
            "TLE TLE TLE"
        );
        assert!(!is_running(&child));
    }
}

#[test]
fn a_command_cannot_leave_a_process_in_another_session() {
    let desk = Desk::with_sums(&["1"]);
    let child = waiting_script(&desk, 2);
    let seconds = child.split('\0').nth(1).unwrap();
    let has_started = format!("grep -qsz '^{seconds}$' /proc/[0-9]*/cmdline");
    let script = format!("setsid sh a.sh & until {has_started}; do :; done; echo 2");
    desk.juror(&["run", "tests", "-t", "30", "--", "sh", "-c", &script]).expect(0, &[]);
    assert!(!is_running(&child));
}

#[test]
fn juror_leaves_no_process_or_folder_however_it_is_ended() {
    for (tag, signal, status) in
        [(3, Signal::INT, Some(130)), (4, Signal::TERM, Some(130)), (5, Signal::KILL, None)]
    {
        for how in [&["a.sh"][..], &["--", "sh", "a.sh"]] {
            let desk = Desk::with_sums(&["1"]);
            let child = waiting_script(&desk, tag);
            fs::create_dir(desk.path("temp")).unwrap();
            let mut command = desk.command(&[&["run", "tests", "-t", "30"], how].concat());
            let mut juror = command
                .env("TMPDIR", desk.path("temp"))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            wait_until(|| is_running(&child));
            kill_process(Pid::from_child(&juror), signal).unwrap();
            assert_eq!(juror.wait().unwrap().code(), status);
            wait_until(|| {
                !is_running(&child) && fs::read_dir(desk.path("temp")).unwrap().count() == 0
            });
        }
    }
}

#[test]
fn a_later_run_removes_what_a_killed_one_unpacked_and_spares_a_live_one() {
    let desk = Desk::new();
    let mut zip = zip::ZipWriter::new(fs::File::create(desk.path("tests.zip")).unwrap());
    for name in ["1.in", "1.ans"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    }
    zip.finish().unwrap();
    let child = waiting_script(&desk, 6);
    fs::create_dir(desk.path("temp")).unwrap();
    let juror = |arguments: &[&str]| {
        let mut command = desk.command(arguments);
        command.env("TMPDIR", desk.path("temp")).stdout(Stdio::null()).spawn().unwrap()
    };
    let is_unpacked_after_a_run = || {
        assert!(juror(&["cache"]).wait().unwrap().success());
        let mut files = walkdir::WalkDir::new(desk.path("temp")).into_iter().flatten();
        files.any(|file| file.file_name() == "1.ans")
    };
    let mut first = juror(&["run", "tests.zip", "a.sh", "-t", "30"]);
    wait_until(|| is_running(&child));
    assert!(is_unpacked_after_a_run());
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(!is_unpacked_after_a_run());
}
