//! What `grade` says of students who fail only on prompts, case, spacing or rounding.

use serde_json::Value;

use crate::common::Desk;

/// Each student, what comes before the reading, and how the result is printed.
const CLASS: [(&str, &str, &str); 9] = [
    ("right", "", r#""Third: %.4f\n", n / 3"#),
    ("asks", r#"printf("n? ");"#, r#""Third: %.4f\n", n / 3"#),
    ("begs", r#"puts("A number");"#, r#""Third: %.4f\n", n / 3"#),
    ("shouts", "", r#""THIRD: %.4f\n", n / 3"#),
    ("spaces", "", r#""Third:  %.4f\n", n / 3"#),
    ("rounds", "", r#""Third: %.2f\n", n / 3"#),
    ("both", r#"printf("n? ");"#, r#""third: %.4f\n", n / 3"#),
    ("close", "", r#""Third: %.4f\n", n * 0.333"#),
    ("once", r#"printf("n? ");"#, r#""Third: %.4f\n", 1.0 / 3"#),
];
const NOTES: [&str; 5] = [
    "2 students fail only on prompts (asks and begs), and would pass with --prompts ignore, or",
    "prompts and letter case (both), and would pass with --prompts ignore --ignore-case, or",
    "1 student fails only on letter case (shouts), and would pass with --ignore-case, or",
    "spacing (spaces), and would pass with --compare tokens, or compare = \"tokens\" in",
    "rounding (rounds), and would pass with --compare float:1e-2, or",
];

fn class() -> Desk {
    let desk = Desk::new();
    desk.test("1", "1\n", "Third: 0.3333\n").test("2", "20\n", "Third: 6.6667\n");
    // The second test is skipped for those who fail the first.
    desk.write("tests/problem.toml", "[[groups]]\ntests = ['*']");
    for (name, before, print) in CLASS {
        let body = format!(r#"double n; {before} scanf("%lf", &n); printf({print});"#);
        desk.c(&format!("class/{name}/a.c"), &body);
    }
    desk
}

fn grade(desk: &Desk, flags: &[&str]) -> String {
    desk.juror(&[&["grade", "tests", "class"], flags].concat()).expect(0, &[]).stdout.clone()
}

fn results(desk: &Desk, out: &str) -> Value {
    serde_json::from_str(&desk.read(format!("{out}/results.json"))).unwrap()
}

fn passed(desk: &Desk, out: &str) -> String {
    let results = results(desk, out);
    let students = results["students"].as_array().unwrap().iter();
    let passed = students.filter(|it| it["total"] == 100).map(|it| it["student"].as_str().unwrap());
    passed.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_advice_is_true_changes_no_mark_and_is_the_same_by_every_route() {
    let desk = class();
    assert!(grade(&desk, &["--out", "out"]).contains("fail only on prompts"));
    assert!(desk.read("out/report.html").contains("fail only on prompts"));
    assert_eq!(passed(&desk, "out"), "right");
    let attention = results(&desk, "out")["attention"].take();
    assert_eq!(attention.as_array().unwrap().len(), NOTES.len(), "{attention:#}");
    for (entry, note) in attention.as_array().unwrap().iter().zip(NOTES) {
        assert!(entry["reason"].as_str().unwrap().contains(note), "{entry}");
    }

    assert!(grade(&desk, &["--out", "out", "--strict"]).contains("Ran 0 tests"));
    assert_eq!(results(&desk, "out")["attention"], attention);
    desk.juror(&["report", "out"]).expect(0, &["fail only on prompts"]);
    for shard in ["1/2", "2/2"] {
        grade(&desk, &["--out", "shards", "--shard", shard]);
    }
    desk.juror(&["merge", "shards", "--out", "merged"]).expect(0, &[]);
    assert_eq!(results(&desk, "merged")["attention"], attention);

    grade(&desk, &["--out", "out", "--prompts", "ignore"]);
    assert_eq!(passed(&desk, "out"), "asks begs right");
    grade(&desk, &["--out", "out", "--prompts", "ignore", "--ignore-case", "--compare", "tokens"]);
    assert_eq!(passed(&desk, "out"), "asks begs both right shouts spaces");
}

#[test]
fn hidden_tests_are_shown_in_feedback_only_when_asked() {
    let desk = Desk::new();
    desk.test("secret-case", "1\n2\n", "4\n").c("class/ada/a.c", crate::prompts::ASKS);
    let is_shown = |settings, flags: &[&str]| {
        desk.write("tests/problem.toml", format!("prompts = 'ignore'\n{settings}"));
        grade(&desk, &[&["--out", "out"], flags].concat());
        let page = desk.read("out/feedback/ada.html");
        assert_eq!(page.contains("secret-case"), page.contains("Number 1: 1"));
        page.contains("secret-case")
    };
    let group = "visible = true\n[[groups]]\ntests = ['*']\nvisible = false";
    assert!(!is_shown("", &[]) && !is_shown(group, &[]));
    assert!(is_shown("visible = true", &[]) && is_shown(group, &["--show-tests"]));
}
