//! The lines that explain a failure in a terminal.

use super::style::{ADVICE, BAD, DIM, GOOD, paint};
use crate::model::{Detail, DiffLine, Side, Test, Verdict};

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
