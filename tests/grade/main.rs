//! `juror grade`, `report`, `merge` and `cache`, from the outside. All students are invented.

mod archives;
mod cache;
#[path = "../common/mod.rs"]
mod common;
mod downloads;
mod hand_ins;
mod held;
mod hosts;
mod keeping;
mod late_work;
mod mishaps;
mod own_marks;
mod regrading;
mod reports;
mod secrecy;
mod shards;
mod slurm;
mod stored_format;
mod test_data;

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use common::{Desk, Outcome, SUM};
use serde_json::Value;

const GRADE: [&str; 5] = ["grade", "tests", "class", "--out", "out"];

/// Of two tests from [`Desk::with_sums`], these scripts pass both and one.
const RIGHT: &str = "read a b; echo $((a + b))\n";
const HALF: &str = "echo 2\n";

/// Right unless the first number is 1, as it is in the second of [`Desk::with_sums`]. Each run
/// says something else on standard error, which tells a stored result from a new one.
const SLIP: &str = r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a == 1 ? 0 : a + b);
struct timespec now; clock_gettime(CLOCK_REALTIME, &now);
fprintf(stderr, "%s at %ld.%ld", __FILE__, (long)now.tv_sec, now.tv_nsec);"#;

/// Four tests, which Ada passes and of which Ben fails the second.
fn small_class() -> Desk {
    let desk = Desk::with_sums(&["1", "2", "3", "4"]);
    desk.write("class/Ada/sum.c", SUM).c("class/Ben/sum.c", SLIP);
    desk
}

/// Shell scripts that are all right, and take `seconds` for each test.
fn slow_class(students: usize, tests: usize, seconds: f64) -> Desk {
    let names: Vec<_> = (1..=tests).map(|number| number.to_string()).collect();
    let desk = Desk::with_sums(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for student in 1..=students {
        let script = format!("# {student}\nread a b\nsleep {seconds}\necho $((a + b))\n");
        desk.write(format!("class/s{student}/sum.sh"), script);
    }
    desk
}

impl Desk {
    fn grade(&self, more: &[&str]) -> Outcome {
        self.juror(&[&GRADE, more].concat())
    }

    fn results(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(format!("{folder}/results.json"))).unwrap()
    }

    /// The students' totals, such as `100 null`.
    fn totals_in(&self, folder: &str) -> String {
        let all = self.results(folder);
        let totals = all["students"].as_array().unwrap().iter().map(|it| it["total"].to_string());
        totals.collect::<Vec<_>>().join(" ")
    }

    /// The student's result on the first problem.
    fn result_of(&self, student: &str) -> Value {
        let all = self.results("out");
        let mut results = all["results"].as_array().unwrap().iter();
        results.find(|result| result["submission"] == student).unwrap().clone()
    }

    /// The names of the student's tests that the last run did not take from the store.
    fn tests_run_for(&self, student: &str) -> String {
        let result = self.result_of(student);
        let tests = result["tests"].as_array().unwrap().iter();
        let run = tests.filter(|test| test["cached"] == false && test["verdict"] != "SKIP");
        run.map(|test| test["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    /// How many results the store in `folder` holds.
    fn stored(&self, folder: &str) -> usize {
        let files = fs::read_dir(self.path(folder).join("stored/results")).into_iter().flatten();
        let texts = files.filter_map(|file| fs::read_to_string(file.ok()?.path()).ok());
        texts.map(|text| text.matches("\"verdict\"").count()).sum()
    }

    /// Asserts that two folders have the same reports, apart from what differs from run to run.
    #[track_caller]
    fn expect_same_reports(&self, one: &str, other: &str) {
        let [first, second] = [one, other].map(|folder| {
            let mut all = self.results(folder);
            all["hosts"].take();
            for result in all["results"].as_array_mut().unwrap() {
                for test in result["tests"].as_array_mut().unwrap() {
                    let varying = ["cpu_ms", "wall_ms", "memory_kib", "cached", "stderr"];
                    test.as_object_mut().unwrap().retain(|key, _| !varying.contains(&&**key));
                }
            }
            (self.read(format!("{folder}/grades.csv")), all)
        });
        assert_eq!(first, second);
    }
}

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    assert!((0..12_000).any(|_| is_so() || (sleep(Duration::from_millis(10)), false).1));
}
