//! Kills, full disks, damage and other jurors lose no result and change no mark.

use std::fs;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Desk, Outcome, verdicts};
use crate::{GRADE, slow_class, small_class, wait_until};

fn start(desk: &Desk, more: &[&str]) -> Child {
    let mut command = desk.command(&[&GRADE, more].concat());
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn expect_full_marks(desk: &Desk) {
    let results = desk.results("out");
    assert!(results["students"].as_array().unwrap().iter().all(|row| row["total"] == 100));
}

#[test]
fn after_a_kill_the_same_command_carries_on() {
    for signal in [Signal::KILL, Signal::INT] {
        let desk = slow_class(2, 15, 0.05);
        let mut juror = start(&desk, &["-j1"]);
        wait_until(|| desk.stored("out") >= 3);
        kill_process(Pid::from_child(&juror), signal).unwrap();
        assert!(!juror.wait().unwrap().success());
        assert!(!desk.path("out/grades.csv").exists());
        desk.juror(&["report", "out"]).expect(2, &["did not finish"]);

        let kept = desk.stored("out");
        desk.write("out/.juror-draft-a1b2c3", "student,stud");
        desk.grade(&[]).expect(0, &[&format!("Ran {} tests and reused {kept} ", 30 - kept)]);
        expect_full_marks(&desk);
        assert!(!desk.path("out/.juror-draft-a1b2c3").exists());
    }
}

#[test]
fn a_failure_just_before_an_interruption_is_not_kept() {
    let desk = Desk::with_sums(&["1", "2", "3"]);
    desk.write(
        "class/Ada/a.sh",
        "read a b\n[ $a = 1 ] && exit 143\n[ $a = 2 ] && sleep 30\necho 2",
    );
    let mut juror = start(&desk, &["-j1", "-t", "30"]);
    wait_until(|| desk.stored("out") == 2);
    kill_process(Pid::from_child(&juror), Signal::TERM).unwrap();
    assert_eq!(juror.wait().unwrap().code(), Some(130));
    assert_eq!(desk.stored("out"), 1);
}

/// A limit on the size of files fails writes midway, as a full disk does, and needs no root.
fn grade_with_room_for(desk: &Desk, blocks: u32) -> Outcome {
    let juror = desk.command(&GRADE);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit -S -f {blocks}; exec \"$@\""), "sh"]);
    shell.arg(juror.get_program()).args(juror.get_args()).current_dir(desk.path(""));
    shell.envs(juror.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.output().unwrap().into()
}

#[test]
fn a_full_disk_stops_the_run_and_leaves_every_report_whole() {
    let desk = slow_class(2, 15, 0.0);
    desk.grade(&["-t", "5"]).expect(0, &[]);
    let before = desk.read("out/results.json");
    grade_with_room_for(&desk, 2).expect(3, &["cannot store results", "same command carries on"]);
    let kept = desk.stored("out") - 30;
    assert!((1..30).contains(&kept));
    assert_eq!(desk.read("out/results.json"), before);
    assert!(!desk.grade(&[]).expect(0, &[]).stdout.contains("reused 0"));
    expect_full_marks(&desk);

    let files = || {
        let all = walkdir::WalkDir::new(desk.path("out")).sort_by_file_name().into_iter().flatten();
        all.map(|file| (file.path().to_owned(), fs::read(file.path()).ok())).collect::<Vec<_>>()
    };
    let before = files();
    grade_with_room_for(&desk, 2).expect(3, &["cannot write out/"]);
    assert!(files() == before);
}

#[test]
fn a_second_run_on_one_folder_waits_for_the_first() {
    let desk = slow_class(2, 15, 0.05);
    let first = start(&desk, &["-j1"]);
    wait_until(|| desk.stored("out") >= 1);
    desk.grade(&[]).expect(0, &["Ran 0 tests and reused 30", "No mark changed"]);
    Outcome::from(first.wait_with_output().unwrap()).expect(0, &["Ran 30 tests"]);
    expect_full_marks(&desk);
}

#[test]
fn a_damaged_result_is_judged_again() {
    let desk = small_class();
    desk.grade(&[]).expect(0, &[]);
    let log = fs::read_dir(desk.path("out/stored/results")).unwrap().next().unwrap().unwrap();
    desk.write(log.path(), desk.read(log.path()).replace("\"WA\"", "\"AC\""));
    desk.write("out/stored/class.json", "{\"problems\": [");
    desk.juror(&["report", "out"]).expect(2, &["class.json is damaged"]);
    desk.grade(&[]).expect(0, &["Ran 1 test and reused 7", "changes are not listed"]);
    assert_eq!(verdicts(&desk.result_of("Ben")), "AC WA AC AC");
}

#[test]
fn a_test_that_is_edited_during_a_run_gives_no_mark_and_spoils_nothing() {
    let desk = slow_class(1, 30, 0.05);
    let juror = start(&desk, &["-j1"]);
    wait_until(|| desk.stored("out") >= 1);
    let answer = desk.read("tests/30.ans");
    desk.write("tests/30.ans", "0\n");
    Outcome::from(juror.wait_with_output().unwrap()).expect(3, &["30.ans changed during grading"]);
    desk.write("tests/30.ans", answer).grade(&[]).expect(0, &["Ran 1 test "]);
    expect_full_marks(&desk);
}

#[test]
fn a_cache_that_is_deleted_during_a_run_costs_nobody_a_mark() {
    let desk = slow_class(1, 30, 0.05);
    let juror = start(&desk, &["-j1"]);
    wait_until(|| desk.stored("out") >= 1);
    fs::rename(desk.path(".cache"), desk.path("bin")).unwrap();
    fs::remove_dir_all(desk.path("bin")).unwrap();
    Outcome::from(juror.wait_with_output().unwrap()).expect(3, &["the cache was emptied"]);
    desk.grade(&[]).expect(0, &[]);
    expect_full_marks(&desk);
}

#[test]
fn grading_is_refused_where_answers_cannot_be_kept_secret() {
    let desk = small_class();
    desk.grade(&["--sandbox-tier", "c"]).expect(2, &["cannot keep the answers", "--no-sandbox"]);
    assert!(!desk.path("out").exists());
    desk.grade(&["--sandbox-tier", "c", "--no-sandbox"]).expect(0, &["sandbox off"]);
}

#[test]
fn a_program_sees_neither_other_submissions_nor_the_output_folder() {
    let desk = Desk::with_sums(&["1"]);
    for (name, target) in [("Ada", "class/Ben/a.sh"), ("Ben", "out/stored/format")] {
        let script = format!("cat '{}' >&2 && echo 2", desk.path(target).display());
        desk.write(format!("class/{name}/a.sh"), script);
    }
    for (flags, score) in [(&[][..], 0), (&["--no-sandbox"], 100)] {
        desk.grade(flags).expect(0, &[]);
        assert_eq!(["Ada", "Ben"].map(|name| desk.result_of(name)["score"].take()), [score; 2]);
    }
}

#[test]
fn the_output_folder_must_not_lie_among_the_submissions() {
    let desk = small_class();
    for out in ["class", "class/new/out", "tests/../class/out"] {
        desk.juror(&["grade", "tests", "class", "-o", out]).expect(2, &["among the submissions"]);
    }
    desk.juror(&["grade", "tests", "class", "-o", "class/../out"]).expect(0, &[]);
}
