//! JUnit, GitHub Actions and Gradescope.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use crate::common::{Desk, JUROR, Outcome, SUM};

/// Prints what could end or steer each format, on both streams.
const UNRULY: &str = r#"const char *text = "]]></failure>&\"\x01\x1b[2J\xff\xef\xbf\xbf 100%0A\r::warning::x\n"
"::error::planted\n ::stop-commands::x\n##[error]planted\n```\n````\n<script>\n";
fputs(text, stdout); fputs(text, stderr);"#;

#[derive(Deserialize)]
struct Suites {
    #[serde(rename = "@tests")]
    tests: usize,
    #[serde(rename = "@failures")]
    failures: usize,
    testsuite: Vec<Suite>,
}

#[derive(Deserialize)]
struct Suite {
    testcase: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(rename = "@name")]
    name: String,
    failure: Option<String>,
    error: Option<String>,
    skipped: Option<String>,
}

/// Each case as `name:status`, after checking the totals and that XML allows every character.
fn junit(xml: &str) -> String {
    assert!(
        xml.chars().all(|c| c == '\n' || c >= ' ' && !matches!(c, '\u{FFFE}' | '\u{FFFF}')),
        "{xml}"
    );
    let suites: Suites = quick_xml::de::from_str(xml).unwrap();
    let cases: Vec<_> = suites.testsuite.iter().flat_map(|suite| &suite.testcase).collect();
    assert_eq!(suites.tests, cases.len());
    assert_eq!(suites.failures, cases.iter().filter(|case| case.failure.is_some()).count());
    let described = cases.iter().map(|Case { name, failure, error, skipped }| {
        let kinds = [(failure, "failure"), (error, "error"), (skipped, "skipped")];
        format!(
            "{name}:{}",
            kinds.iter().find(|(found, _)| found.is_some()).map_or("ok", |it| it.1)
        )
    });
    described.collect::<Vec<_>>().join(" ")
}

fn on_github(desk: &Desk, arguments: &[&str]) -> Outcome {
    let mut command = desk.command(arguments);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", desk.path(""));
    command.env("GITHUB_STEP_SUMMARY", desk.path("summary.md")).output().unwrap().into()
}

/// The lines that GitHub's runner would obey.
fn commands(outcome: &Outcome) -> Vec<&str> {
    let lines =
        [&outcome.stdout, &outcome.stderr].into_iter().flat_map(|text| text.split(['\r', '\n']));
    lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn junit_of_a_run_tells_failures_from_the_judges_errors_whatever_is_printed() {
    let desk = Desk::with_sums(&["<1>", "2"]);
    desk.c("unruly.c", UNRULY)
        .write("sum.c", SUM)
        .write("typo.c", "int main(")
        .c("crash.c", "abort();");
    let cases = |arguments: &[&str]| {
        junit(&desk.juror(&[&["run", "tests", "--junit", "-"], arguments].concat()).stdout)
    };
    assert_eq!(cases(&["sum.c"]), "2:ok <1>:ok");
    assert_eq!(cases(&["unruly.c", "--fail-fast"]), "2:failure <1>:skipped");
    assert_eq!(cases(&["typo.c"]), "build:failure");
    assert_eq!(cases(&["sum.c", "--checker", "crash.c"]), "2:error <1>:skipped");
    desk.juror(&["run", "tests", "sum.c", "--junit", "-", "--json", "-"])
        .expect(2, &["only one report"]);
}

#[test]
fn junit_of_verify_has_a_case_for_each_check() {
    let desk = Desk::new();
    desk.test("1", "1 2 \n", "3\n").write("sum.c", SUM);
    let verify = ["verify", "tests", "--reference", "sum.c", "--junit", "out/v.xml", "--strict"];
    let rest = "inputs:skipped answers:ok solutions:skipped time limit:ok strength:skipped";
    desk.juror(&verify[..6]).expect(0, &[]);
    assert_eq!(junit(&desk.read("out/v.xml")), format!("files:ok {rest}"));
    desk.juror(&verify).expect(1, &[]);
    assert_eq!(junit(&desk.read("out/v.xml")), format!("files:failure {rest}"));
}

#[test]
fn junit_of_a_class_has_a_case_for_each_student_and_a_low_mark_is_no_annotation() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("class/ada/sum.c", SUM).c("class/bo & co/sum.c", UNRULY);
    let outcome =
        on_github(&desk, &["grade", "tests", "class", "--out", "out", "--junit", "g.xml"]);
    assert_eq!(commands(outcome.expect(0, &[])), [""; 0]);
    assert_eq!(junit(&desk.read("g.xml")), "ada:ok bo & co:failure");
    assert!(desk.read("summary.md").contains("1 of 2 students accepted"));
}

#[test]
fn a_program_cannot_issue_workflow_commands_or_leave_its_block_in_the_summary() {
    let desk = Desk::with_sums(&["sample"]);
    desk.c("a,b:c%.c", UNRULY).write("summary.md", "earlier\n");
    let outcome = on_github(&desk, &["run", "tests", "a,b:c%.c"]);
    let [command] = commands(&outcome)[..] else { panic!("{}", outcome.stdout) };
    assert!(
        command.starts_with("::error file=a%2Cb%3Ac%25.c,title=tests%3A sample::WA: "),
        "{command}"
    );
    assert!(command.contains("100%250A") && !command.contains("##["), "{command}");
    let summary = desk.read("summary.md");
    assert!(summary.starts_with("earlier\n\n### juror run\n"), "{summary}");
    let parts: Vec<_> = summary.split("`````").collect();
    assert!(
        matches!(parts[..], [before, block, "\n"] if !before.contains('<') && block.contains("<script>")),
        "{summary}"
    );
    for flags in [&[][..], &["--json", "-"], &["--junit", "-"], &["--gradescope", "-"]] {
        let outcome = desk.juror(&[&["run", "tests", "a,b:c%.c"], flags].concat());
        assert_eq!(commands(outcome.expect(1, &[])), [""; 0]);
    }
}

#[test]
fn findings_are_annotated_at_their_lines_and_stay_out_of_json() {
    let desk = Desk::new();
    (1..=12)
        .for_each(|number| _ = desk.test(&number.to_string(), format!("{number}\n0 \n"), "0\n"));
    desk.write("tests/lone.in", "0\n");
    let outcome = on_github(&desk, &["verify", "tests", "--json", "-"]);
    serde_json::from_str::<Value>(&outcome.stdout).unwrap();
    let commands = commands(&outcome);
    assert_eq!(commands.len(), 1 + 10);
    assert!(commands[0].starts_with("::error file=tests/lone.in,title="));
    assert!(commands[1].starts_with("::warning file=tests/1.in,line=2,title="));
    assert!(desk.read("summary.md").contains("| tests | 1 error\\, 12 warnings |"));
}

#[test]
fn a_files_name_cannot_steer_the_log_from_an_annotation() {
    let desk = Desk::with_sums(&["1"]);
    let outcome = on_github(desk.c("\x1b[8m.c", ""), &["run", "tests", "\x1b[8m.c"]);
    assert!(!outcome.expect(1, &["::error title="]).stdout.contains('\x1b'));
}

#[test]
fn an_error_that_ends_juror_is_annotated() {
    let desk = Desk::new();
    desk.write("p/problem.toml", "'##[error]' = 1");
    let outcome = on_github(&desk, &["verify", "p"]);
    let [command] = commands(outcome.expect(2, &[]))[..] else { panic!("{}", outcome.stderr) };
    assert!(command.starts_with("::error title=juror::") && command.contains("p/problem.toml"));
    assert!(!command.contains("##["), "{command}");
}

/// Runs the recipe of the manual in a folder that is laid out as Gradescope's.
fn autograde(desk: &Desk) -> Option<Value> {
    let _ = symlink(JUROR, desk.path("source/juror"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/ci/gradescope/run_autograder");
    fs::copy(script, desk.path("run_autograder")).unwrap();
    let mut command = Command::new("bash");
    command.arg(desk.path("run_autograder")).env("JUROR_CACHE_DIR", desk.path(".cache"));
    let ending = command.env_remove("GITHUB_ACTIONS").output().unwrap().status;
    assert_eq!(ending.success(), desk.path("results/results.json").exists());
    ending.success().then(|| serde_json::from_str(&desk.read("results/results.json")).unwrap())
}

#[test]
fn gradescope_gets_the_mark_and_no_hidden_data() {
    let desk = Desk::new();
    for (name, input, answer) in
        [("1", "0 0", "0"), ("2", "31337 1", "31338"), ("sample", "5 6", "11")]
    {
        desk.write(format!("source/problem/{name}.in"), input)
            .write(format!("source/problem/{name}.ans"), answer);
    }
    desk.c(
        "submission/main.c",
        r#"int a; scanf("%d", &a); printf("%d\n", a); fprintf(stderr, "<b>%d", a);"#,
    );
    let results = autograde(&desk).unwrap();
    assert_eq!([&results["score"], &results["tests"][0]["score"]], [33.33, 33.33]);
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(
        tests[1..].iter().map(|it| it["status"].as_str().unwrap()).collect::<Vec<_>>(),
        ["passed", "failed", "failed"]
    );
    assert!(tests.iter().chain([&results]).all(|it| it["output_format"] == "text"));
    assert!(tests[3]["output"].as_str().unwrap().contains("expected `11`"));
    assert!(tests.iter().all(|it| !it["output"].to_string().contains("3133")), "{results:#}");

    desk.write("submission/main.c", "int main(");
    let results = autograde(&desk).unwrap();
    assert!(results["score"] == 0 && results.to_string().contains("main.c"), "{results:#}");
}

#[test]
fn gradescope_gets_no_mark_from_a_judge_that_failed_and_zero_for_no_source() {
    let desk = Desk::new();
    desk.write("source/problem/1.in", "1 2")
        .write("source/problem/problem.toml", "checker = 'check.c'");
    desk.c("source/problem/check.c", "abort();").write("submission/essay.pdf", "%PDF");
    let results = autograde(&desk).unwrap();
    assert!(
        results["score"] == 0 && results.to_string().contains("cannot tell the language"),
        "{results:#}"
    );
    assert!(!results.to_string().contains("--language"), "{results:#}");
    desk.write("submission/main.c", SUM);
    assert_eq!(autograde(&desk), None);
}
