//! A report that was edited by hand is kept, and one that was not is simply replaced.

use std::fs;

use super::{RIGHT, files_in, quick_class, words};
use crate::common::Desk;

const COPIES: &str = "--gradebook worksheet.csv --json copy.json --junit ci/copy.xml";

/// Returns what the file then holds.
fn edit(desk: &Desk, name: &str) -> Vec<u8> {
    let remark = format!("appeal {} granted", files_in(desk, "out/edited").len());
    let content = [fs::read(desk.path(name)).unwrap(), remark.into()].concat();
    desk.write(name, &content);
    content
}

#[test]
fn every_edited_report_is_kept_by_grade_report_and_merge() {
    let desk = quick_class();
    desk.grade(&words("--gradebook worksheet.csv --shard 1/1")).expect(0, &[]);
    let commands =
        ["merge out -o out", "merge out -o out", "report out", "grade tests class -o out"];
    let run = |command| desk.juror(&[words(command), words(COPIES)].concat());
    run(commands[0]).expect(0, &[]);
    for (round, command) in commands.into_iter().enumerate().skip(1) {
        let in_out = files_in(&desk, "out").into_keys().filter(|path| {
            !["out/stored", "out/edited"].iter().any(|it| path.starts_with(desk.path(it)))
        });
        let reports: Vec<_> =
            in_out.chain(["copy.json", "ci/copy.xml"].map(|it| desk.path(it))).collect();
        assert_eq!(reports.len(), 11);
        let edits: Vec<_> = reports.iter().map(|it| edit(&desk, it.to_str().unwrap())).collect();
        let named = format!("out/grades.csv → out/edited/grades-{round}.csv");
        run(command).expect(0, &["kept 11 files edited by hand", &named]);
        let kept: Vec<_> = files_in(&desk, "out/edited").into_values().collect();
        assert!(kept.len() == 11 * round && edits.iter().all(|edit| kept.contains(edit)));
        assert!(!desk.read("out/grades.csv").contains("appeal"));
    }
}

#[test]
fn reports_that_nobody_edited_are_not_kept_even_after_a_move() {
    let desk = quick_class();
    desk.grade(&words(COPIES)).expect(0, &[]);
    desk.grade(&words("--gradebook worksheet.csv")).expect(0, &[]);
    fs::rename(desk.path("out"), desk.path("moved")).unwrap();
    desk.write("class/Ben/sum.sh", RIGHT);
    let outcome = desk.juror(&[words("grade tests class -o moved"), words(COPIES)].concat());
    assert!(!outcome.expect(0, &["Marks changed"]).stdout.contains("edited"));
    assert!(!desk.path("moved/edited").exists());
}

#[test]
fn an_edited_file_is_kept_when_juror_removes_it() {
    let desk = quick_class();
    desk.grade(&words("--gradebook worksheet.csv")).expect(0, &[]);
    let names = ["out/feedback/Ben_2.html", "out/feedback/moodle.zip", "out/gradebook.csv"];
    let mut edits = names.map(|name| edit(&desk, name)).to_vec();
    desk.grade(&words("--forget gradebook")).expect(0, &["kept 3 files"]);
    assert!(names.iter().all(|name| !desk.path(name).exists()));
    let mut kept: Vec<_> = files_in(&desk, "out/edited").into_values().collect();
    kept.sort();
    edits.sort();
    assert!(kept == edits);
}

#[test]
fn without_checksums_the_stored_class_tells_what_was_edited() {
    let desk = quick_class();
    desk.grade(&words(COPIES)).expect(0, &[]);
    fs::remove_file(desk.path("out/stored/checksums")).unwrap();
    let edited = edit(&desk, "out/grades.csv");
    desk.write("class/Ben/sum.sh", RIGHT).grade(&words(COPIES)).expect(0, &["kept 1 file "]);
    assert_eq!(files_in(&desk, "out/edited").into_values().collect::<Vec<_>>(), [edited]);

    let workbook = fs::read(desk.path("out/grades.xlsx")).unwrap();
    desk.write("class/Ben/sum.sh", "echo 2").grade(&words(COPIES)).expect(0, &[]);
    fs::remove_file(desk.path("out/stored/checksums")).unwrap();
    desk.write("out/grades.xlsx", workbook).grade(&words(COPIES)).expect(0, &["grades-1.xlsx"]);
}

#[test]
fn an_edit_that_cannot_be_kept_stays_where_it_is() {
    let desk = quick_class();
    desk.grade(&[]).expect(0, &[]);
    desk.write("out/grades.csv", "mine").write("out/edited", "");
    desk.grade(&[]).expect(3, &["cannot keep a copy of out/grades.csv"]);
    assert_eq!(desk.read("out/grades.csv"), "mine");
}

#[test]
fn a_filled_gradebook_lasts_only_as_long_as_its_marks() {
    let desk = quick_class();
    desk.grade(&[]).expect(0, &[]);
    desk.juror(&words("report out --gradebook worksheet.csv")).expect(0, &[]);
    desk.grade(&[]).expect(0, &["No mark changed"]);
    assert!(desk.path("out/gradebook.csv").exists());
    desk.write("class/Ben/sum.sh", RIGHT).grade(&[]).expect(0, &["Removed out/gradebook.csv"]);
    assert!(!desk.path("out/gradebook.csv").exists() && !desk.path("out/edited").exists());
}
