//! What late work costs, and which attempt counts.

use std::fs::File;
use std::time::SystemTime;

use crate::common::{Desk, Outcome};
use crate::{HALF, RIGHT};

const DUE: [&str; 2] = ["--deadline", "2026-03-10 18:00Z"];

/// Each file has its text and its time in March 2026.
fn handed_in(files: &[(&str, &str, &str)]) -> Desk {
    let desk = Desk::with_sums(&["1", "2"]);
    for (name, text, time) in files {
        let (path, time) = (format!("class/{name}"), format!("2026-03-{time}Z"));
        let time = SystemTime::try_from(time.parse::<jiff::Timestamp>().unwrap()).unwrap();
        File::open(desk.write(&path, text).path(&path)).unwrap().set_modified(time).unwrap();
    }
    desk
}

fn totals(desk: &Desk, flags: &[&str]) -> String {
    desk.grade(&[&DUE, flags, &["--forget", "late-penalty,grace,attempt"]].concat()).expect(0, &[]);
    desk.totals_in("out")
}

#[test]
fn each_started_day_costs_its_share_after_the_grace_and_any_extension() {
    let desk = handed_in(&[
        ("ada/sum.sh", RIGHT, "10T18:00"),
        ("bob/sum.sh", RIGHT, "10T18:10"),
        ("cy/sum.sh", HALF, "11T18:01"),
        ("dee/sum.sh", RIGHT, "13T10:00"),
        ("eve/sum.sh", RIGHT, "28T10:00"),
    ]);
    assert_eq!(totals(&desk, &["--late-penalty", "10%/day"]), "100 90 40 70 0");
    desk.write("out/overrides.csv", "extend,dee,2026-03-11\nextend,dee,12.03.2026\nlate,eve,2d");
    assert_eq!(totals(&desk, &["--late-penalty", "15/day", "--grace", "10m"]), "100 100 20 85 70");
    let (cy, page) = (desk.result_of("cy"), desk.read("out/feedback/cy.html"));
    assert!(
        cy["judged_score"] == 50 && cy["late"] == true && desk.result_of("bob")["late"] == false
    );
    assert!(page.contains("The tests gave 50") && page.contains("1 day 1 minute late"), "{page}");
    desk.write("out/overrides.csv", "extend,dee,2025-03-12");
    desk.grade(&[&DUE[..], &["--dry-run"]].concat()).expect(0, &["ends before --deadline"]);
    desk.grade(&DUE).expect(2, &["--late-penalty 15/day", "cy"]);
}

#[test]
fn the_attempt_that_counts_is_the_latest_the_last_on_time_or_the_best_after_the_penalty() {
    let desk = handed_in(&[
        ("ada/sum.sh", HALF, "09T10:00"),
        ("ada/sum (2).sh", RIGHT, "11T10:00"),
        ("bob/sum.sh", RIGHT, "08T10:00"),
        ("bob/sum (2).sh", HALF, "09T10:00"),
        ("bob/sum (3).sh", RIGHT, "17T10:00"),
        ("cy/sum.sh", RIGHT, "12T10:00"),
    ]);
    let penalised = |attempt| totals(&desk, &["--late-penalty", "10%/day", "--attempt", attempt]);
    assert_eq!(["latest", "on-time", "best"].map(penalised), ["90 30 80", "50 50 80", "90 100 80"]);
    assert_eq!(desk.result_of("bob")["file"], "bob/sum.sh");
    assert_eq!(totals(&desk, &["--attempt", "on-time"]), "50 50 null");

    for shard in ["1/2", "2/2"] {
        let flags = ["--late-penalty", "10%/day", "--attempt", "best", "--shard", shard];
        desk.juror(&[&["grade", "tests", "class", "--out", "parts"][..], &DUE, &flags].concat())
            .expect(0, &[]);
    }
    desk.juror(&["merge", "parts", "--out", "parts"]).expect(0, &[]);
    desk.juror(&["report", "parts"]).expect(0, &[]);
    assert_eq!(desk.totals_in("parts"), "90 100 80");
}

#[test]
fn a_mark_is_held_while_the_time_that_its_penalty_needs_is_unknown() {
    let copy = ["ada", "bob", "cy", "dee"].map(|name| format!("{name}/sum.sh"));
    let desk = handed_in(&copy.each_ref().map(|name| (&name[..], RIGHT, "20T10:00")));
    desk.grade(&["--late-penalty", "20%"]).expect(2, &["--deadline"]);
    assert_eq!(totals(&desk, &["--late-penalty", "20%"]), "null null null null");
    desk.write("out/overrides.csv", "on-time,ada\nlate,bob\naccept,cy,*\nmark,dee,tests,60");
    assert_eq!(totals(&desk, &["--late-penalty", "20%"]), "100 80 100 60");
    assert!(!desk.results("out")["attention"].to_string().contains("\"holds_mark\":true"));
    assert_eq!(totals(&desk, &["--late-penalty", "20%/day"]), "100 null 100 60");
}

#[test]
fn canvas_says_who_is_late_and_not_by_how_much() {
    let desk =
        handed_in(&[("al_1_11_a.sh", RIGHT, "20T10:00"), ("bo_LATE_2_12_a.sh", RIGHT, "20T10:00")]);
    for (penalty, wanted) in [("20%", "100 80"), ("20%/day", "100 null")] {
        desk.grade(&["--late-penalty", penalty]).expect(0, &[]);
        assert_eq!(desk.totals_in("out"), wanted);
    }
}

#[test]
fn a_worksheet_that_calls_nobody_late_does_not_waive_the_penalty() {
    let desk = handed_in(&[("Al_1_assignsubmission_file/a.sh", RIGHT, "20T10:00")]);
    desk.write(
        "book.csv",
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n\
         Participant 1,Al,Zur Bewertung abgegeben - 2 Tage zu spät,,10,\"2 March 2026, 6:02 AM\"\n",
    );
    desk.grade(&["--late-penalty", "20%", "--gradebook", "book.csv"]).expect(2, &["--deadline"]);
}

#[test]
#[ignore = "needs tzdata"]
fn a_downloads_times_are_read_at_the_place_that_the_deadline_names() {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("class/L_ada_attempt_2026-03-14-17-30-00_sum.sh", RIGHT);
    desk.write("class/L_bob_attempt_2026-03-14-18-30-00_sum.sh", RIGHT);
    let totals = |machine: &str, deadline: &str, said: &[&str]| {
        let flags = ["--out", "out", "--late-penalty", "20%", "--deadline", deadline];
        let mut command = desk.command(&[&["grade", "tests", "class"][..], &flags].concat());
        Outcome::from(command.env("TZ", machine).output().unwrap()).expect(0, said);
        desk.totals_in("out")
    };
    for machine in ["UTC", "America/New_York", "Asia/Tokyo"] {
        assert_eq!(totals(machine, "2026-03-14 18:00 Europe/Berlin", &[]), "100 80", "{machine}");
    }
    assert_eq!(totals("Europe/Berlin", "2026-03-14 17:00Z", &["this machine's, +01"]), "100 80");
}
