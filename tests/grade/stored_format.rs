//! `format-1/` holds an invented class as juror stored it. It is never to be written anew.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::common::{Desk, verdicts};
use crate::small_class;

/// With a copy of the sample's store in `out`.
fn desk_with_sample() -> (Desk, String) {
    let (desk, sample) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grade/format-1"));
    for file in walkdir::WalkDir::new(sample.join("stored")).into_iter().flatten() {
        if let Ok(content) = fs::read(file.path()) {
            desk.write(Path::new("out").join(file.path().strip_prefix(&sample).unwrap()), content);
        }
    }
    (desk, fs::read_to_string(sample.join("grades.csv")).unwrap())
}

#[test]
fn the_kept_class_and_its_shards_still_give_their_reports() {
    for command in [&["report", "out"][..], &["merge", "out", "--out", "out"]] {
        let (desk, grades) = desk_with_sample();
        desk.juror(command).expect(3, &["2 of 4 students graded", "missing,3,sum"]);
        assert_eq!(desk.read("out/grades.csv"), grades);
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

#[test]
fn a_folder_of_another_version_is_refused_and_left_alone() {
    let desk = small_class();
    desk.write("out/stored/format", "2\n");
    for outcome in [desk.grade(&[]), desk.juror(&["report", "out"])] {
        outcome.expect(2, &["in format 2", "reads format 1"]);
    }
    assert_eq!(walkdir::WalkDir::new(desk.path("out")).into_iter().count(), 3);
}
