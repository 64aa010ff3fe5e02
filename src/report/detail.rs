//! The lines that explain a failure in a terminal.

use std::io::Read;

use super::style::{ADVICE, BAD, DIM, GOOD, paint};
use crate::compare::open_test_file;
use crate::model::text::visible_lines;
use crate::model::{Detail, DiffLine, Hindrance, Side, SubmissionResult, Task, Test, Verdict};
use crate::submission::Bundle;

/// An input with more lines or bytes than this is not shown.
const SHORT_LINES: usize = 10;
const SHORT_BYTES: usize = 500;

/// The diff or the output, the dialogue, standard error and hints, as far as there are any.
pub fn lines(detail: &Detail) -> Vec<String> {
    let mut lines = detail.mismatch.as_ref().map_or_else(Vec::new, |mismatch| diff(&mismatch.diff));
    if let Some(output) = &detail.output {
        lines.push(paint(DIM, if output.is_empty() { "output: none" } else { "output:" }));
        lines.extend(quoted(output));
    }
    for (title, text) in [("dialogue", &detail.transcript), ("stderr", &detail.stderr)] {
        if !text.is_empty() {
            lines.push(paint(DIM, format!("{title}:")));
            lines.extend(quoted(text));
        }
    }
    lines.extend(detail.all_hints().map(|hint| format!("{} {hint}", paint(ADVICE, "hint:"))));
    lines
}

/// How the test starts the program, unless it is a plain one.
pub fn command(test: &Test) -> Vec<String> {
    let command = test.shown_command();
    let title = (!command.is_empty()).then(|| paint(DIM, "command:"));
    title.into_iter().chain(quoted(&command)).collect()
}

/// The test's input, if it can be read at a glance and no dialogue shows it.
pub fn short_input(task: &Task, test: &Test) -> Vec<String> {
    let mut bytes = Vec::new();
    if task.kind.suite().is_none() && !task.ignores_prompts {
        let file = open_test_file(&test.input, task.line_ends);
        _ = file.and_then(|file| file.take(SHORT_BYTES as u64 + 1).read_to_end(&mut bytes));
    }
    let text = visible_lines(&bytes);
    if bytes.len() > SHORT_BYTES || !(1..=SHORT_LINES).contains(&text.lines().count()) {
        return Vec::new();
    }
    [paint(DIM, "input:")].into_iter().chain(quoted(&text)).collect()
}

/// What the user may change in the call, after a run that failed.
pub fn advice(task: &Task, bundle: &Bundle, result: &SubmissionResult) -> Vec<String> {
    let details = result.tests.iter().flat_map(|test| &test.detail);
    let mut stems = details.flat_map(|it| &it.hindrances).filter_map(|it| match it {
        Hindrance::Unopened(path) => path.strip_suffix(".in").filter(|it| !it.contains('/')),
        _ => None,
    });
    let stem = stems.next().filter(|_| task.has_plain_answers());
    let files = stem
        .and_then(|stem| shlex::try_quote(stem).ok())
        .map(|stem| format!("it opens its input by name; to judge it so, pass --file-io {stem}"));
    let dialect = bundle.language().and_then(|language| language.dialect_of(result));
    let dialect = dialect.map(|name| format!("this is {name}, for which juror has no language"));
    files.into_iter().chain(dialect).map(|it| format!("{} {it}", paint(ADVICE, "hint:"))).collect()
}

/// The teacher's hint, if the program failed the test.
pub fn teachers_hint(test: &Test, verdict: Verdict) -> Vec<String> {
    let hint = if verdict.is_programs_failure() { test.shown_hint() } else { String::new() };
    hint.lines().map(|line| format!("{} {line}", paint(ADVICE, "hint:"))).collect()
}

/// With a bar before each line, so that a program's text is never taken for juror's own.
pub fn quoted(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| format!("{} {line}", paint(DIM, "│")))
}

pub fn diff(lines: &[DiffLine]) -> Vec<String> {
    let width = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    let draw = |line: &DiffLine| {
        let (label, style) = match line.side {
            Side::Both => ("", DIM),
            Side::Expected => ("expected", GOOD),
            Side::Got => ("got", BAD),
        };
        let spans = line.spans.iter().map(|span| {
            paint(if span.changed { style.bold().underline() } else { style }, &span.text)
        });
        let margin = paint(DIM, format!("{:>width$} │", line.number));
        format!("{} {margin} {}", paint(style, format!("{label:>8}")), spans.collect::<String>())
    };
    lines.iter().map(draw).collect()
}
