//! A line for each check, and below it each finding with its file and its fix.

use anstyle::Style;

use super::matrix;
use crate::audit::verify::{Check, Finding, Level, Report, Topic};
use crate::model::units::count;
use crate::report::detail;
use crate::report::style::{ADVICE, BAD, BOLD, CAUTION, DIM, GOOD, paint};

/// Each check shows this many findings, unless all are asked for.
const FINDINGS_SHOWN: usize = 10;
const DIFFS_SHOWN: usize = 3;
const INDENT: &str = "      ";

pub fn draw_check(check: &Check, is_verbose: bool) -> String {
    let mut lines = vec![heading(check)];
    let shown = if is_verbose { usize::MAX } else { FINDINGS_SHOWN };
    for (at, finding) in check.findings.iter().enumerate().take(shown) {
        let own = explain(finding, is_verbose || at < DIFFS_SHOWN);
        lines.extend(own.iter().map(|line| format!("{INDENT}{line}")));
    }
    if let Some(more @ 1..) = check.findings.len().checked_sub(shown) {
        lines.push(paint(DIM, format!("{INDENT}and {more} more, which --verbose lists")));
    }
    joined(&lines)
}

/// What follows a problem's checks.
pub fn draw_end(report: &Report, is_verbose: bool) -> String {
    let mut lines = Vec::new();
    if report.checks.iter().any(|check| check.topic == Topic::Solutions && !check.is_skipped) {
        lines.extend(matrix::draw(report, is_verbose));
    }
    let results = report.runs.iter().flat_map(|run| &run.result.tests);
    if let reused @ 1.. = results.filter(|test| test.is_cached).count() {
        let reused = count(reused, "result");
        let note = format!("  {reused} came from earlier runs; --no-cache runs everything again");
        lines.extend([String::new(), paint(DIM, note)]);
    }
    joined(&lines) + "\n"
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The last line, which sums up all problems.
pub fn conclusion(reports: &[Report], is_strict: bool) -> String {
    let passed = reports.iter().filter(|report| report.passes(is_strict)).count();
    let of =
        |level| reports.iter().flat_map(Report::findings).filter(|it| it.level == level).count();
    let mut counts = vec![count(of(Level::Error), "error"), count(of(Level::Warning), "warning")];
    counts.extend((of(Level::JudgeError) > 0).then(|| count(of(Level::JudgeError), "judge error")));
    let style = if passed == reports.len() { GOOD } else { BAD };
    let verdict =
        paint(style.bold(), format!("{passed} of {} passed", count(reports.len(), "problem")));
    format!("{verdict}: {}\n", counts.join(", "))
}

/// The lines of a finding. The first has the level, the file and the message.
pub fn explain(finding: &Finding, has_detail: bool) -> Vec<String> {
    let (first, rest) = finding.message.split_once('\n').unwrap_or((&finding.message, ""));
    let level = paint(style(finding.level).bold(), format!("{}:", finding.level.name()));
    let mut below: Vec<_> = detail::quoted(rest).collect();
    below.extend(finding.detail.iter().filter(|_| has_detail).flat_map(|it| detail::lines(it)));
    below.push(format!("{} {}", paint(DIM, "fix:"), finding.fix));
    let first = format!("{level} {}: {first}", paint(BOLD, finding.place()));
    [first].into_iter().chain(below.iter().map(|line| format!("  {line}"))).collect()
}

fn heading(check: &Check) -> String {
    let mark = match check.level() {
        Some(level @ (Level::Error | Level::JudgeError)) => paint(style(level).bold(), "✗"),
        Some(Level::Warning) => paint(CAUTION.bold(), "!"),
        _ if check.is_skipped => paint(DIM, "-"),
        _ => paint(GOOD.bold(), "✓"),
    };
    let summary = if check.is_skipped { paint(DIM, &check.summary) } else { check.summary.clone() };
    format!("  {mark} {} {summary}", paint(BOLD, format!("{:<11}", check.topic)))
}

fn style(level: Level) -> Style {
    match level {
        Level::Advice => ADVICE,
        Level::Warning => CAUTION,
        Level::Error | Level::JudgeError => BAD,
    }
}
