//! Annotations and the step summary of GitHub Actions.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Annotation, CaseStatus, Severity, Suite, SuiteCase};
use crate::report::progress::defused;

/// GitHub shows no more of one level for a step.
const ANNOTATIONS_PER_LEVEL: usize = 10;
/// A step's summary is dropped whole if it has more.
const LARGEST_SUMMARY: u64 = 1 << 20;
const CUT_NOTE: &str = "\n\nThe rest is in the log.\n\n";
const CASES_EXPLAINED: usize = 10;

pub fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Workflow commands, one to a line.
pub fn annotations(suites: &[Suite]) -> String {
    let workspace = env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let workspace = workspace.unwrap_or(".".into()).canonicalize().unwrap_or_default();
    let levels =
        [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Notice, "notice")];
    let mut commands = String::new();
    for (severity, level) in levels {
        let cases =
            suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
        let annotations = cases
            .flat_map(|(suite, case)| case.annotations.iter().map(move |it| (suite, case, it)));
        let annotations = annotations.filter(|(.., annotation)| annotation.severity == severity);
        commands.extend(annotations.take(ANNOTATIONS_PER_LEVEL).map(
            |(suite, case, annotation)| {
                let title = property(&format!("{}: {}", suite.name, case.name));
                let (place, text) = (place(annotation, &workspace), data(&annotation.text));
                format!("::{level} {place}title={title}::{text}\n")
            },
        ));
    }
    commands
}

/// The command for an error that ends juror.
pub fn fatal(text: &str) -> String {
    format!("::error title=juror::{}\n", data(text))
}

/// Appends to the file that GitHub names, if it names one.
pub fn add_summary(command: &str, suites: &[Suite]) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    let room = LARGEST_SUMMARY.saturating_sub(file.metadata()?.len());
    file.write_all(summary(command, suites, room as usize).as_bytes())
}

/// Only a file of the repository can carry an annotation.
fn place(annotation: &Annotation, workspace: &Path) -> String {
    let file = annotation.file.as_ref().and_then(|file| file.canonicalize().ok());
    let Some(file) = file.as_ref().and_then(|file| file.strip_prefix(workspace).ok()) else {
        return String::new();
    };
    // A property has no escape for these.
    if file.to_string_lossy().contains(char::is_control) {
        return String::new();
    }
    let line = annotation.line.map(|line| format!("line={line},")).unwrap_or_default();
    format!("file={},{line}", property(&file.to_string_lossy()))
}

fn data(text: &str) -> String {
    defused(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

fn summary(command: &str, suites: &[Suite], room: usize) -> String {
    let head = format!(
        "\n### juror {command}\n\n| problem | result | passed | failed | skipped |\n|-|-|-|-|-|\n"
    );
    let rows = suites.iter().map(|suite| {
        let failed = suite.count(CaseStatus::Failed) + suite.count(CaseStatus::Broken);
        let (passed, skipped) = (suite.count(CaseStatus::Passed), suite.count(CaseStatus::Skipped));
        let (name, summary) = (text(&suite.name), text(&suite.summary));
        format!("| {name} | {summary} | {passed} | {failed} | {skipped} |\n")
    });
    let explanations = suites.iter().flat_map(|suite| {
        let cases = suite.cases.iter().filter(|case| !case.annotations.is_empty());
        cases.take(CASES_EXPLAINED).map(|case| explanation(suite, case))
    });
    let mut all = String::new();
    for block in [head].into_iter().chain(rows).chain(explanations) {
        if all.len() + block.len() + CUT_NOTE.len() > room {
            return if all.is_empty() { all } else { all + CUT_NOTE };
        }
        all += &block;
    }
    all
}

fn explanation(suite: &Suite, case: &SuiteCase) -> String {
    // Only a fence as long as its own ends a block of code.
    let longest = case.body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let (suite, name) = (text(&suite.name), text(&case.name));
    format!("\n#### {suite}: {name}\n\n{fence}text\n{}\n{fence}\n", case.body)
}

/// Markdown that shows just this.
fn text(plain: &str) -> String {
    let escaped =
        plain.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c]));
    escaped.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_is_cut_between_blocks_to_fit() {
        let suite =
            |name: &str| Suite { name: name.into(), summary: "ok".into(), cases: Vec::new() };
        let suites = [suite("a|<b>"), suite(&"x".repeat(500))];
        let cut = summary("run", &suites, 200);
        assert!(cut.ends_with(&format!("| a\\|\\<b\\> | ok | 0 | 0 | 0 |\n{CUT_NOTE}")), "{cut}");
        assert_eq!(summary("run", &suites, 20), "");
    }
}
