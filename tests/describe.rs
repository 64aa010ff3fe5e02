//! Help, completions, man pages and schemas.

mod common;

use std::fs;
use std::process::Command;

use common::{Desk, Outcome};
use serde_json::Value;

fn schema(of: &str) -> Value {
    serde_json::from_str(&Desk::new().juror(&["schema", of]).stdout).unwrap()
}

#[test]
fn each_command_has_examples_a_man_page_and_completions() {
    let desk = Desk::new();
    let help = desk.juror(&["--help"]).stdout;
    let groups = help.split_once("Usage:").unwrap().1.split_once("Options:").unwrap().0;
    let commands: Vec<_> =
        groups.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(groups.contains("For teachers:\n  grade "), "{help}");
    desk.juror(&["man", "pages"]).expect(0, &[]);
    let completions = desk.juror(&["completions", "bash"]);
    for command in commands {
        let help = desk.juror(&[command, "--help"]).stdout;
        assert_eq!(help.lines().nth(2), Some("Examples:"), "{help}");
        assert!(desk.read(format!("pages/juror-{command}.1")).contains(".SH SYNOPSIS"));
        completions.expect(0, &[&format!("juror,{command})")]);
    }
    desk.juror(&["--version"]).expect(0, &[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn the_problem_schema_has_the_keys_that_juror_reads() {
    let schema = schema("problem");
    let desk = Desk::with_sums(&["1"]);
    let lists = ["groups", "tests", "generated"]
        .map(|name| (format!("[[{name}]]\n"), &schema["properties"][name]["items"]));
    for (start, table) in lists.into_iter().chain([(String::new(), &schema)]) {
        // A key like no other makes juror list them all.
        let refusal = desk
            .write("tests/problem.toml", format!("{start}zzz = 1"))
            .juror(&["run", "tests"])
            .stderr;
        let mut known: Vec<_> =
            refusal.split_once("expected").unwrap().1.split('`').skip(1).step_by(2).collect();
        known.sort_unstable();
        let mut described: Vec<_> = table["properties"].as_object().unwrap().keys().collect();
        described.sort_unstable();
        assert_eq!(described, known, "mend docs/schema/problem.json, which is written by hand");
    }
}

/// Forbids unknown keys, so that a key which the schema lacks is found.
fn close(schema: &mut Value) {
    if let Some(object) = schema.as_object_mut() {
        object.values_mut().for_each(close);
        if object.contains_key("properties") {
            object.insert("additionalProperties".into(), false.into());
        }
    }
}

#[test]
#[ignore = "needs jsonschema"]
fn the_bundled_problems_and_real_results_fit_their_schemas() {
    let desk = Desk::with_sums(&["1", "2"]);
    let validate = |of, document: &str| {
        let mut schema = schema(of);
        close(&mut schema);
        desk.write("schema.json", schema.to_string()).write("document.json", document);
        let mut validator = Command::new("jsonschema");
        Outcome::from(
            validator
                .args(["-i", "document.json", "schema.json"])
                .current_dir(desk.path(""))
                .output()
                .unwrap(),
        )
    };
    for problem in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap() {
        let settings = fs::read_to_string(problem.unwrap().path().join("problem.toml")).unwrap();
        validate("problem", &toml::from_str::<Value>(&settings).unwrap().to_string())
            .expect(0, &[]);
    }
    validate("problem", r#"{"compare": "fuzzy"}"#).expect(1, &["fuzzy"]);

    desk.write("tests/problem.toml", "[[groups]]\ntests = ['*']").write("class/b/essay.pdf", "");
    desk.c("class/a/main.c", r#"fopen("in", "r"); fputs("note", stderr); puts("2");"#);
    validate("results", &desk.juror(&["run", "tests", "class/a", "--json", "-"]).stdout)
        .expect(0, &[]);
    desk.juror(&["grade", "tests", "class", "--out", "graded"]);
    validate("results", &desk.read("graded/results.json")).expect(0, &[]);
}
