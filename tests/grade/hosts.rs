//! A mark that may depend on which machine judged it waits for the teacher.

use super::*;

/// Grades two shards and merges them, as if the second had run on another processor.
fn merge_unequal_shards(desk: &Desk, more: &[&str]) -> Outcome {
    for shard in ["1/2", "2/2"] {
        desk.grade(&[&["-t", "200ms", "--shard", shard], more].concat()).expect(0, &[]);
    }
    let path = "out/stored/shards/2-of-2.json";
    let mut record: Value = serde_json::from_str(&desk.read(path)).unwrap();
    record["frame"]["hosts"][0]["processor"] = "slower".into();
    desk.write(path, record.to_string()).juror(&["merge", "out", "--out", "out", "--strict"])
}

#[test]
fn a_time_limit_on_unequal_processors_is_held_until_it_is_accepted() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("class/Ada/sum.c", SUM).c("class/Ben/sum.c", "for (;;);");
    let held = ["1 of 2 students graded", "different processors", "accept,Ben,tests"];
    merge_unequal_shards(&desk, &[]).expect(1, &held);
    desk.juror(&["report", "out", "--strict"]).expect(1, &held);
    desk.write("overrides.csv", "accept,Ben,tests");
    merge_unequal_shards(&desk, &["--overrides", "overrides.csv"]).expect(0, &["0 TLE", "2 of 2"]);
}
