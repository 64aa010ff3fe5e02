//! Work is late only by a time that means something.

use std::io::Cursor;

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::*;

#[test]
fn a_deadline_is_a_day_a_local_time_or_a_moment() {
    let parsed = |text: &str| text.parse::<Deadline>();
    assert_eq!(parsed("2026-03-14").unwrap(), parsed("2026-03-14 23:59:59").unwrap());
    assert_eq!(parsed("2026-03-14T18:00+01:00").unwrap(), parsed("2026-03-14 17:00Z").unwrap());
    assert!(parsed("03/04/2026").unwrap_err().contains("2026-03-14"));
}

#[test]
fn files_are_late_by_their_own_times() {
    let course = Course::new("sum", &["ada/a.c", "bob/b.c", "cy/c.c", "cy/.git/HEAD"])
        .changed("ada/a.c", "2026-03-14T18:00:00.5Z")
        .changed("bob/b.c", "2026-03-15T09:00Z")
        .changed("cy/c.c", "2026-03-20T09:00Z");
    let course = course.due("2026-03-14T18:00Z");
    assert_eq!(course.rows(), ["ada: a.c", "bob: b.c!", "cy: c.c"]);
    assert!(course.reasons().starts_with("--deadline was not applied to 1 student,"));
    assert_eq!(course.overrides("on-time,bob").rows()[1], "bob: b.c");
}

#[test]
fn a_zip_keeps_its_files_times() {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, day) in [("ada/a.c", 10), ("bob/b.c", 20)] {
        let time = DateTime::from_date_and_time(2026, 3, day, 12, 0, 0).unwrap();
        writer.start_file(name, SimpleFileOptions::default().last_modified_time(time)).unwrap();
    }
    let course = Course::new("sum", &[]).beside("in.zip", writer.finish().unwrap().into_inner());
    assert_eq!(course.due("2026-03-14").rows(), ["ada: a.c", "bob: b.c!"]);
}

#[test]
fn the_time_of_a_copy_or_a_download_makes_nobody_late() {
    let copy = Course::new("sum", &["ada/a.c", "bob/b.c"]).due("2020-01-01");
    assert_eq!(copy.rows(), ["ada: a.c", "bob: b.c"]);
    assert!(copy.reasons().contains("not applied to 2 students"));
    let download = Course::new("sum", &["Al_1_assignsubmission_file/a.c"]).due("2020-01-01");
    assert_eq!(download.rows(), ["1: a.c"]);
}

#[test]
fn a_moodle_worksheet_has_the_real_times() {
    let files = ["Al_1_assignsubmission_file/a.c", "Bo_2_assignsubmission_file/b.c"];
    let course = Course::new("sum", &files).gradebook(
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n\
         Participant 1,Al,Submitted for grading - 2 mins late,,10,\"Monday, 2 March 2026, 6:02 AM\"\n\
         Participant 2,Bo,Submitted for grading,,10,\"Monday, 2 March 2026, 6:02 PM\"\n",
    );
    assert_eq!(course.rows(), ["1: a.c!", "2: b.c"]);
    assert_eq!(course.due("2026-03-02 18:00").rows(), ["1: a.c", "2: b.c!"]);
}

#[test]
fn an_extension_beats_the_deadline_and_a_draft_is_pointed_out() {
    let files = ["Al_1_assignsubmission_file/a.c", "Bo_2_assignsubmission_file/b.c"];
    let time = "\"Monday, 2 March 2026, 6:02 PM\"";
    let course = Course::new("sum", &files).gradebook(format!(
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n\
         Participant 1,Al,Submitted for grading - Extension granted until: 9 March,,10,{time}\n\
         Participant 2,Bo,Draft (not submitted),,10,{time}\n",
    ));
    let course = course.due("2026-03-01");
    assert_eq!(course.rows(), ["1: a.c", "2: b.c!"]);
    assert_eq!(course.reasons(), "Moodle shows the work as a draft; it is graded all the same\n");
}

#[test]
fn a_students_own_due_date_or_extension_is_their_deadline() {
    let files = ["Al", "Bo", "Cy"].into_iter().zip(1..);
    let files: Vec<_> =
        files.map(|(name, id)| format!("{name}_{id}_assignsubmission_file/a.c")).collect();
    let headers = [
        "Identifier,Full name,Status,From,Due date,Cut-off date,Grade,Maximum grade,Changeable,Last modified (submission)",
        "ID,Name,Stand,Beginn,Fällig,Ende,Bewertung,Bestwertung,Änderbar,Abgabe",
    ];
    for header in headers {
        let course = Course::new("sum", &files.iter().map(String::as_str).collect::<Vec<_>>());
        let course = course.gradebook(format!(
            "{header}\nP 1,Al,In,,6 March 2026 18:00,,,10,Yes,5 March 2026 9:00\n\
             P 2,Bo,In,,1 March 2026 18:00,,,10,Yes,5 March 2026 9:00\n\
             P 3,Cy,In - until: 4 March 2026 18:00,,6 March 2026 18:00,,,10,Yes,5 March 2026 9:00"
        ));
        assert_eq!(course.rows(), ["1: a.c", "2: a.c!", "3: a.c!"]);
        let course = course.due("2026-03-01");
        assert_eq!(course.rows(), ["1: a.c", "2: a.c!", "3: a.c!"]);
        assert_eq!(course.due("2026-03-09").rows(), ["1: a.c", "2: a.c", "3: a.c"]);
    }
}

#[test]
fn an_absent_student_is_held_while_their_extension_runs() {
    let course = || Course::new("sum", &["ada/a.c"]).roster("id,name\n1,ada\n002,bob");
    assert_eq!(course().overrides("extend,2,2099-01-01").rows()[1], "002: ?");
    assert_eq!(course().overrides("extend,2,2020-01-01").rows()[1], "002: -");
}

#[test]
fn a_file_that_is_added_to_a_copy_makes_nobody_late() {
    let course = |times: [&str; 3]| {
        let files = ["ada/a.c", "bob/b.c", "cy/c.c"];
        let course = Course::new("sum", &files).due("2026-03-14T18:00Z");
        files
            .iter()
            .zip(times)
            .fold(course, |it, (file, at)| it.changed(file, &format!("2026-03-{at}Z")))
    };
    let added = course(["20T09:00", "20T09:01", "20T14:00"]);
    assert_eq!(added.rows(), ["ada: a.c", "bob: b.c", "cy: c.c"]);
    assert!(added.reasons().contains("not applied to 3 students"));
    let real = course(["20T09:00", "20T09:01", "14T10:00"]);
    assert_eq!(real.rows(), ["ada: a.c!", "bob: b.c!", "cy: c.c"]);
}

#[test]
fn an_extension_to_the_start_of_a_day_is_in_doubt_unless_the_deadline_is_one() {
    let course = || Course::new("sum", &["ada/a.c"]).overrides("extend,ada,2026-03-16 00:00:00");
    assert!(course().due("2026-03-14").reasons().contains("ends as that day starts"));
    assert_eq!(course().due("2026-03-14 00:00").reasons(), "");
}
