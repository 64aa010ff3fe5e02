//! The folders `format-1*/` hold invented classes as earlier releases stored and
//! reported them. They are never to be written anew.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Desk, verdicts};
use crate::small_class;

/// With a copy of the sample's store in `out`, and of its other files in `kept`.
fn desk_with_sample(name: &str) -> Desk {
    let desk = Desk::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grade").join(name);
    for file in walkdir::WalkDir::new(&sample).into_iter().flatten() {
        let Ok(content) = fs::read(file.path()) else { continue };
        let path = file.path().strip_prefix(&sample).unwrap();
        desk.write(
            Path::new(if path.starts_with("stored") { "out" } else { "kept" }).join(path),
            content,
        );
    }
    desk
}

#[test]
fn the_kept_class_and_its_shards_still_give_their_reports() {
    for command in [&["report", "out"][..], &["merge", "out", "--out", "out"]] {
        let desk = desk_with_sample("format-1");
        desk.juror(command).expect(3, &["2 of 4 students graded", "missing,3,sum"]);
        assert_eq!(desk.read("out/grades.csv"), desk.read("kept/grades.csv"));
        let results = desk.results("out");
        let (half, sum) = (&results["results"][1], &results["results"][2]);
        assert_eq!(verdicts(sum), "AC WA AC AC");
        let failed = &sum["tests"][1];
        assert_eq!(
            json!([
                half["tests"][0]["percent"],
                failed["stderr"],
                failed["cpu_ms"],
                failed["memory_kib"]
            ]),
            json!([50, "oops", 2.082, 13116])
        );
        assert_eq!(results["hosts"][1]["name"], "node2");
        assert!(desk.path("out/feedback/moodle.zip").exists());
    }
}

/// The sample has every verdict, late, missing, unsettled and held work, and two toolchains.
#[test]
fn every_kind_of_cell_keeps_its_mark_in_every_report() {
    for command in [&["report", "out"][..], &["merge", "out", "--out", "out"]] {
        let desk = desk_with_sample("format-1-every-cell");
        let flags = ["--gradebook", "kept/worksheet.csv", "--junit", "out/junit.xml"];
        desk.juror(&[command, &flags].concat())
            .expect(3, &["8 of 11 students graded", "use,8,sum,sum.c,one.c,two.c"]);
        for name in ["grades.csv", "gradebook.csv", "junit.xml"] {
            assert_eq!(desk.read(format!("out/{name}")), desk.read(format!("kept/{name}")));
        }
        assert_holds(&desk.results("out"), &desk.results("kept"));
        let page = desk.read("out/feedback/Ben Birch_2.html");
        assert!(page.contains("76.67 / 200") && page.contains("a == 2 ? 0"), "{page}");
    }
}

/// juror 0.1.0 graded the sample with these flags. It has late, missing and unsettled work, two
/// attempts, a compile error and an override.
#[test]
fn a_folder_of_the_first_release_regrades_with_the_same_marks() {
    let desk = desk_with_sample("format-1-with-inputs");
    let call = "grade kept/tests kept/class --out out --gradebook kept/worksheet.csv \
                --overrides kept/overrides.csv --deadline 2026-03-14";
    desk.juror(&call.split(' ').collect::<Vec<_>>())
        .expect(0, &["No mark changed since the last run", "5 of 6 students graded"]);
    for name in ["grades.csv", "gradebook.csv"] {
        assert_eq!(desk.read(format!("out/{name}")), desk.read(format!("kept/{name}")));
    }
    assert_eq!(desk.read("out/stored/format"), "2\n");
}

/// Asserts that `now` has all that `before` had. It may have further fields.
#[track_caller]
fn assert_holds(now: &Value, before: &Value) {
    match (now, before) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| assert_holds(&now[name], value));
        }
        (Value::Array(now), Value::Array(before)) if now.len() == before.len() => {
            now.iter().zip(before).for_each(|(now, before)| assert_holds(now, before));
        }
        _ => assert_eq!(now, before),
    }
}

#[test]
fn a_folder_takes_the_new_format_once_a_class_is_written_to_it_and_keeps_every_mark() {
    let desk = desk_with_sample("format-1-every-cell");
    for (command, format) in
        [("report out", "1\n"), ("merge out --out out", "2\n"), ("report out", "2\n")]
    {
        desk.juror(&command.split(' ').collect::<Vec<_>>()).expect(3, &[]);
        assert_eq!(desk.read("out/stored/format"), format);
        assert_eq!(desk.read("out/grades.csv"), desk.read("kept/grades.csv"));
    }
    assert!(!desk.read("out/stored/class.json").contains(r#""late":true"#));
}

#[test]
fn a_folder_of_another_version_is_refused_and_left_alone() {
    let desk = small_class();
    desk.write("out/stored/format", "3\n");
    for outcome in [desk.grade(&[]), desk.juror(&["report", "out"])] {
        outcome.expect(2, &["in format 3", "reads formats 1 and 2"]);
    }
    assert_eq!(walkdir::WalkDir::new(desk.path("out")).into_iter().count(), 3);
}
