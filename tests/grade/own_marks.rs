//! The teacher's marks, additions and comments, and `grade.toml`.

use serde_json::json;

use crate::common::Desk;
use crate::{HALF, RIGHT};

fn class(overrides: &str) -> Desk {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("class/ada/a.sh", RIGHT).write("class/bob/a.sh", HALF).write("mine.csv", overrides);
    desk
}

const MINE: [&str; 2] = ["--overrides", "mine.csv"];

#[test]
fn marks_and_comments_reach_every_report_and_only_their_own_student() {
    let desk = class(
        "mark,bob,tests,80,Appeal granted\nadd,ada,tests,-5,No comments\nadd,ada,Style,7.5\n\
         comment,ada,tests,Use better <names>, please\ncomment,ada,*,=Well done",
    );
    desk.write(
        "book.csv",
        "Student,ID,Section,Sum (4)\nPoints Possible,,,11\nada,1,A,\nbob,2,A,\n",
    );
    let flags =
        ["--manual", "style=10", "--gradebook", "book.csv", "--junit", "junit.xml", "--strict"];
    desk.grade(&[&MINE[..], &flags].concat()).expect(1, &["style: no mark yet for bob"]);
    desk.juror(&["report", "out"]).expect(0, &[]);
    assert_eq!(desk.totals_in("out"), "102.5 80");
    let (results, bob) = (desk.results("out"), desk.result_of("bob"));
    assert_eq!(
        json!([bob["score"], bob["judged_score"], results["max_total"]]),
        json!([80, 50, 110])
    );
    assert_eq!(results["students"][0]["manual"][0]["score"], 7.5);
    let holds = |file: &str, text: &str| desk.read(file).contains(text);
    assert!(
        holds("out/grades.csv", "tests,style,total") && holds("out/grades.csv", ",95,7.5,102.5,")
    );
    assert!(holds("out/grades.csv", ",80,,80,") && holds("junit.xml", "Appeal granted"));
    assert!(holds("out/gradebook.csv", "ada,1,A,10.25\nbob,2,A,8\n"));
    let (ada, bob) = ("out/feedback/ada_1.html", "out/feedback/bob_2.html");
    assert!(holds(ada, "No comments") && holds(ada, ", please") && !holds(ada, "<names>"));
    assert!(holds(bob, "Appeal granted") && !holds(bob, "please") && !holds(ada, "Appeal"));
}

#[test]
fn a_mark_settles_a_missing_or_unsettled_cell() {
    let desk = class("mark,cy,tests,70\nmark,dee,tests,40,On paper");
    desk.write("class/cy/essay.pdf", "%PDF").write("roster.txt", "ada\nbob\ncy\ndee\n");
    desk.grade(&[&MINE[..], &["--roster", "roster.txt", "--strict"]].concat()).expect(0, &[]);
    assert_eq!(desk.totals_in("out"), "100 50 70 40");
    assert!(
        desk.result_of("cy")["verdict"] == "MARKED"
            && desk.results("out")["attention"] == json!([])
    );
}

#[test]
fn a_mark_is_listed_from_when_its_work_changes_until_it_is_written_again() {
    const CHANGED: &str = "the work has changed";
    let desk = class("mark,bob,tests,80,Appeal");
    let is_listed = || desk.grade(&MINE).expect(0, &[]).stdout.contains(CHANGED);
    assert!(!is_listed() && !is_listed());
    desk.write("class/bob/a.sh", RIGHT);
    assert!(is_listed() && is_listed());
    assert_eq!(desk.totals_in("out"), "100 80");
    desk.write("mine.csv", "mark,bob,tests,80,Appeal\n".repeat(2));
    assert!(!is_listed());
    // This one was made from a report that showed the earlier file.
    desk.write("mine.csv", "mark,ada,tests,90").write("class/ada/a.sh", HALF);
    assert!(is_listed());
}

#[test]
fn decisions_beside_the_report_count_only_in_a_folder_that_was_graded() {
    let desk = class("");
    desk.write("out/overrides.csv", "mark,bob,tests,80")
        .grade(&[])
        .expect(2, &["out/overrides.csv"]);
    desk.grade(&MINE).expect(0, &[]);
    desk.grade(&MINE).expect(0, &["out/overrides.csv is not read"]);
    desk.grade(&[]).expect(0, &["Your decisions are in out/overrides.csv", "50 → 80"]);
    desk.grade(&["--forget", "overrides"]).expect(0, &["80 → 50"]);
    desk.juror(&["report", "out"]).expect(0, &["lack what is new in out/overrides.csv"]);
}

#[test]
fn a_file_holds_the_whole_call_and_flags_override_it() {
    let desk = class("add,ada,talk,3\nadd,ada,style,1");
    desk.write(
        "hw/grade.toml",
        "\u{FEFF}problems = '..\\tests'\r\nsubmissions = \"../class\"\r\nout = \"graded\"\r\n\
         overrides = \"../mine.csv\"\r\ndeadline = 2099-01-01\r\ntime_limit = 2.5\r\nstrict = true\r\n\
         all = false\r\njson = \"copy.json\"\r\n[manual]\r\ntalk = 5\r\nstyle = 2.5\r\n",
    );
    let in_hw = |arguments: &[&str]| {
        let output = desk.command(arguments).current_dir(desk.path("hw")).output().unwrap();
        crate::Outcome::from(output)
    };
    in_hw(&["grade"]).expect(1, &["Settings are from grade.toml", "2099-01-01 23:59:59", "2.5 s"]);
    assert!(desk.read("hw/graded/grades.csv").contains("tests,talk,style,total"));
    desk.juror(&["grade", "hw/grade.toml", "--out", "other", "-t", "3"]).expect(1, &["3 s"]);
    assert_eq!([desk.totals_in("hw/graded"), desk.totals_in("other")], ["104 50", "104 50"]);
    assert!(desk.path("hw/copy.json").exists());
    in_hw(&["grade", "../tests", "../class", "--dry-run"]).expect(1, &["Settings are from"]);
    desk.write("hw/sum/1.in", "1 1").write("hw/sum/1.ans", "2");
    in_hw(&["grade", "sum", "../class", "--dry-run"]).expect(0, &["grade.toml is not read"]);
}

#[test]
fn a_file_among_the_submissions_sets_nothing() {
    let desk = class("");
    desk.write("class/grade.toml", "checker = 'ada/a.sh'\nnot TOML");
    let mut command = desk.command(&["grade", "../tests", ".", "--dry-run"]);
    assert!(command.current_dir(desk.path("class")).output().unwrap().status.success());
}

#[test]
fn a_slip_in_the_file_is_shown_at_its_line() {
    let cases = [
        ("late-penalti = '5'", "did you mean `late-penalty`"),
        ("late-penalty = 10%/day", "needs quotes"),
        ("grace = 15", "with a unit"),
        ("attempt = 'first'", "latest, on-time, best"),
        ("strict = 'yes'", "true or false"),
        ("manual = { style = 10, jobs = 2 }", "move it above"),
        ("manual.style = -1", "style=10"),
    ];
    for (line, help) in cases {
        let desk = Desk::new();
        desk.write("grade.toml", format!("out = 'out'\n{line}"));
        desk.juror(&["grade"]).expect(2, &["grade.toml:2", help]);
    }
}

#[test]
fn the_schema_has_the_choices_of_a_flag() {
    let schema = Desk::new().juror(&["schema", "grade"]).stdout;
    let parsed: serde_json::Value = serde_json::from_str(&schema).unwrap();
    assert_eq!(parsed["properties"]["attempt"]["enum"], json!(["latest", "on-time", "best"]));
}
