//! A regrade runs what changed, and nothing else.

use std::fs;

use crate::common::{Desk, SUM, verdicts};
use crate::{SLIP, small_class};

const ALL: &str = "1 2 3 4";

#[test]
fn an_unchanged_regrade_neither_runs_nor_builds() {
    let desk = small_class();
    desk.grade(&[]).expect(0, &["Ran 8 tests and reused 0"]);
    let failure = desk.result_of("Ben")["tests"][1].take();
    fs::remove_dir_all(desk.path(".cache")).unwrap();
    desk.grade(&[]).expect(0, &["Ran 0 tests and reused 8", "No mark changed"]);
    let again = desk.result_of("Ben")["tests"][1].take();
    assert_eq!((&again["stderr"], &again["cpu_ms"]), (&failure["stderr"], &failure["cpu_ms"]));
    let mut cached = walkdir::WalkDir::new(desk.path(".cache")).into_iter().flatten();
    assert!(!cached.any(|file| file.file_name() == "program"));

    desk.grade(&["--no-cache"]).expect(0, &["Ran 8 tests and reused 0"]);
    assert_ne!(desk.result_of("Ben")["tests"][1]["stderr"], failure["stderr"]);
}

#[test]
fn a_mended_test_is_rerun_alone_and_the_changes_are_listed() {
    let desk = small_class();
    desk.write("tests/3.ans", "5\n").grade(&[]).expect(0, &[]);
    // Neither its size nor its time gives the change away.
    let time = desk.path("tests/3.ans").metadata().unwrap().modified().unwrap();
    desk.write("tests/3.ans", "4\n");
    fs::File::open(desk.path("tests/3.ans")).unwrap().set_modified(time).unwrap();
    desk.grade(&[]).expect(0, &["Ada: tests 75 → 100, total 75 → 100", "Ben: tests 50 → 75"]);
    assert_eq!([desk.tests_run_for("Ada"), desk.tests_run_for("Ben")], ["3", "3"]);
    desk.write("tests/4.in", "2 3\n").grade(&[]).expect(0, &["No mark changed"]);
    assert_eq!(desk.tests_run_for("Ada"), "4");
}

#[test]
fn a_change_of_points_or_names_reruns_nothing() {
    let desk = small_class();
    desk.write("check.c", "int main(void) { return 0; }");
    for settings in ["", "checker = '../check.c'\n"] {
        desk.write("tests/problem.toml", settings).grade(&[]).expect(0, &["Ran 8 tests"]);
        desk.write("tests/problem.toml", format!("{settings}points = 10"));
        desk.grade(&[]).expect(0, &["Ran 0 tests", "Ada: tests 100 → 10,"]);
    }
    for end in ["in", "ans"] {
        let [from, to] = ["4", "last"].map(|name| desk.path(format!("tests/{name}.{end}")));
        fs::rename(from, to).unwrap();
    }
    fs::rename(desk.path("class/Ben"), desk.path("class/Benjamin")).unwrap();
    desk.grade(&[]).expect(0, &["Ran 0 tests", "Ben: gone, had 10", "Benjamin: new, total 10"]);
}

#[test]
fn a_roster_that_gives_other_ids_and_names_hides_no_change() {
    let desk = small_class();
    desk.grade(&[]).expect(0, &[]);
    desk.write("roster.csv", "id,name,login\n1,Ada Byron,ada\n2,Ben,ben")
        .write("class/Ben/sum.c", SUM);
    let outcome = desk.grade(&["--roster", "roster.csv"]);
    outcome.expect(0, &["Marks changed for 1 student", "Ben (2): tests 75 → 100"]);
}

#[test]
fn an_output_folder_among_the_tests_is_not_taken_for_answers() {
    let desk = small_class();
    for done in ["Ran 8 tests", "Ran 0 tests"] {
        let outcome = desk.juror(&["grade", "tests", "class", "--out", "tests/out"]);
        assert!(!outcome.expect(0, &[done]).stdout.contains("warning"), "{}", outcome.stdout);
    }
}

#[test]
fn whatever_else_decides_a_result_reruns_it() {
    let desk = small_class();
    desk.write("yes.c", "int main(void) { return 0; }")
        .write("no.c", "int main(void) { return 1; }");
    desk.write("slow.toml", "[c]\ntime_multiplier = 3");
    desk.write("flags.toml", "[c]\ncompile = '{tool} -O0 {sources} -o program'");
    desk.grade(&[]).expect(0, &[]);
    let changes: [&[&str]; 9] = [
        &["-t", "3"],
        &["-m", "128"],
        &["--output-limit", "1"],
        &["--compare", "tokens"],
        &["--checker", "yes.c"],
        &["--checker", "no.c"],
        &["--languages", "slow.toml"],
        &["--languages", "flags.toml"],
        &["--no-sandbox"],
    ];
    for change in changes {
        desk.grade(&["--forget", "checker"]).expect(0, &[]);
        desk.grade(change).expect(0, &[]);
        assert_eq!(desk.tests_run_for("Ada"), ALL, "{change:?}");
    }
    desk.grade(&[]).expect(0, &[]);
    desk.write("class/Ben/sum.c", format!("{SUM}\n// mended"));
    desk.grade(&[]).expect(0, &["Marks changed for 1 student", "Ben: tests 75 → 100"]);
    assert_eq!([desk.tests_run_for("Ada"), desk.tests_run_for("Ben")], ["", ALL]);
}

#[test]
fn a_checker_that_is_told_the_points_is_asked_again_when_they_change() {
    let desk = small_class();
    desk.c("tests/check.c", r#"fputs("5", fopen(argv[5], "w"));"#);
    for points in [40, 80] {
        let settings = format!("checker = 'check.c'\nchecker_style = 'lemon'\npoints = {points}");
        desk.write("tests/problem.toml", settings).grade(&[]).expect(0, &[]);
        assert_eq!(desk.result_of("Ada")["score"], 20);
    }
}

#[test]
fn identical_submissions_run_once_and_keep_their_own_names() {
    let desk = Desk::with_sums(&["1", "2", "3", "4"]);
    desk.c("class/Ada.c", SLIP).c("class/Ben.c", SLIP).c("class/Cy.c", SLIP);
    desk.grade(&["-j3"]).expect(0, &["Ran 4 tests and reused 8"]);
    let said = |name| desk.result_of(name)["tests"][1]["stderr"].as_str().unwrap().to_owned();
    assert!(said("Ada").starts_with("Ada.c at "));
    assert_eq!(said("Cy"), said("Ada").replace("Ada.c", "Cy.c"));
}

#[test]
fn tests_that_were_skipped_are_run_once_they_count() {
    let desk = small_class();
    let group =
        |how| format!("[[groups]]\nname = 'a'\ntests = ['*']\npoints = 8\nscoring = '{how}'");
    desk.write("tests/problem.toml", group("all")).grade(&["-j1"]).expect(0, &[]);
    desk.grade(&["-j1"]).expect(0, &["Ran 0 tests"]);
    assert_eq!(verdicts(&desk.result_of("Ben")), "AC WA SKIP SKIP");
    desk.write("tests/problem.toml", group("sum")).grade(&[]).expect(0, &["Ben: tests 0 → 6"]);
    assert_eq!(desk.tests_run_for("Ben"), "3 4");
}

#[test]
fn a_judge_error_is_never_stored() {
    let desk = small_class();
    desk.c("check.c", "abort();");
    for _ in 0..2 {
        desk.grade(&["--checker", "check.c"]).expect(3, &["check.c", "for Ada and 1 other"]);
        assert_eq!((desk.tests_run_for("Ada").as_str(), desk.stored("out")), ("1", 0));
    }
    desk.grade(&[]).expect(0, &["Ada: tests JE → 100, total none → 100"]);
}

#[test]
fn a_derived_time_limit_stays_the_same() {
    let desk = Desk::new();
    // With so fine a resolution, two timings would hardly ever give one limit.
    let settings = "problem_format_version: 2023-07-draft\nname: Sum\nlimits:\n  \
                    time_resolution: 0.001\n  time_multipliers:\n    ac_to_time_limit: 100\n";
    desk.write("tests/problem.yaml", settings).write("class/Ada/sum.c", SUM);
    desk.test("data/secret/1", "1 2\n", "3\n");
    let work = |millis| format!("while (clock() < {millis} * 1000); puts(\"3\");");
    desk.c("tests/submissions/accepted/a.c", &work(20));
    let limit = || {
        let said = desk.grade(&[]).expect(0, &["time limit derived"]).stdout.clone();
        let class: serde_json::Value =
            serde_json::from_str(&desk.read("out/stored/class.json")).unwrap();
        (class["problems"][0]["tests"][0]["time_limit_ns"].as_u64().unwrap(), said)
    };
    let (first, _) = limit();
    for _ in 0..3 {
        let (again, said) = limit();
        assert_eq!(again, first);
        assert!(said.contains("Ran 0 tests"), "{said}");
    }
    desk.c("tests/submissions/accepted/a.c", &work(200));
    assert!(limit().0 >= 20_000_000_000);
}

#[test]
fn results_that_are_no_longer_used_do_not_pile_up() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("class/Ada/a.sh", "echo 2");
    for seconds in 1..=17 {
        desk.grade(&["-t", &seconds.to_string()]).expect(0, &["Ran 1 test "]);
        assert_eq!(desk.stored("out"), if seconds < 17 { seconds } else { 1 });
    }
    desk.grade(&["-t", "17"]).expect(0, &["Ran 0 tests"]);
}

#[test]
fn an_absent_student_who_is_given_a_folder_is_told_as_a_change() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("class/ada/a.sh", crate::RIGHT).write("class/coder99/a.sh", crate::RIGHT);
    desk.write("roster.txt", "ada\nAbsent Andy\n")
        .grade(&["--roster", "roster.txt"])
        .expect(0, &[]);
    desk.write("out/overrides.csv", "same,coder99,Absent Andy");
    desk.grade(&["--roster", "roster.txt"])
        .expect(0, &["none → 100", "coder99: is now Absent Andy"]);
}
