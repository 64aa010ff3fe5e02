//! The commands for problem setters, and the outputs for CI, from the outside.

#[path = "../common/mod.rs"]
mod common;

mod ci;
mod contests;
mod export;
mod export_peers;
mod files;
mod programs;
mod repeating;
mod solutions;
mod stress;
mod subtasks;
mod writing;

use common::Desk;
use serde_json::Value;

/// Reads two numbers, for a `main` that goes on from there.
const READ: &str = r#"long a, b; scanf("%ld %ld", &a, &b);"#;

impl Desk {
    /// With the problem of `juror init` in `p`.
    fn with_template() -> Self {
        let desk = Self::new();
        desk.juror(&["init", "p"]).expect(0, &["juror verify p"]);
        desk
    }

    /// Writes a program that prints `expression` of the two numbers `a` and `b`.
    fn prints(&self, name: &str, expression: &str) -> &Self {
        self.c(name, &format!(r#"{READ} printf("%ld\n", (long)({expression}));"#))
    }

    fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in {name}");
        self.write(name, text.replace(old, new))
    }

    /// The only problem in the JSON of `juror verify ARGUMENTS`.
    fn verified(&self, arguments: &[&str]) -> Value {
        let outcome = self.juror(&[&["verify", "--json", "-"], arguments].concat());
        let mut json: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
        assert_eq!(json["passed"], outcome.status == 0);
        json["problems"][0].take()
    }

    /// The text of the one file of this name among the backups in `folder`.
    fn backup(&self, folder: &str, name: &str) -> String {
        let all = walkdir::WalkDir::new(self.path(folder).join(".juror-backup")).into_iter();
        let found: Vec<_> = all.flatten().filter(|file| file.path().ends_with(name)).collect();
        assert_eq!(found.len(), 1, "{found:?}");
        self.read(found[0].path())
    }
}

/// Asserts that a check's findings, written as `level file: message`, start with these.
#[track_caller]
fn expect_findings(problem: &Value, check: &str, expected: &[&str]) {
    let checks = problem["checks"].as_array().unwrap();
    let check = checks.iter().find(|it| it["name"] == check).expect("no such check");
    let findings = check["findings"].as_array().unwrap();
    assert_eq!(findings.len(), expected.len(), "{check:#}");
    for (finding, start) in findings.iter().zip(expected) {
        let [level, file, message, fix] =
            ["level", "file", "message", "fix"].map(|key| finding[key].as_str().unwrap());
        assert!(
            format!("{level} {file}: {message}").starts_with(start),
            "no `{start}` in {check:#}"
        );
        assert!(!fix.is_empty());
    }
}
