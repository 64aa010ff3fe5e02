//! Solutions against tests: a numbered column for each solution, and a row for each test.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use crate::audit::verify::{Report, SolutionRun};
use crate::model::Verdict;
use crate::model::text::visible;
use crate::model::units::{count, show_time};
use crate::report::style::{DIM, of_verdict, padded, paint};
use crate::report::terminal::badge;

/// More solutions go into a further table.
const COLUMNS: usize = 18;
/// In a longer table, tests with the same verdicts share a row.
const ROWS_APART: usize = 40;

pub fn draw(report: &Report, is_verbose: bool) -> Vec<String> {
    let numbered: Vec<_> = (1..).zip(&report.runs).collect();
    let width = report.runs.iter().map(|run| run.name.width()).max().unwrap_or(0);
    let mut lines = vec![String::new()];
    lines.extend(numbered.iter().map(|&(number, run)| {
        let (verdict, name) = (badge(run.result.score.verdict), padded(&run.name, width));
        format!("  {number:>3} {verdict} {name}  {}", paint(DIM, facts(run)))
    }));
    let judged: Vec<_> =
        numbered.into_iter().filter(|(_, run)| !run.result.tests.is_empty()).collect();
    // A table of nothing but dots would say no more than the lines above.
    let is_clean = |run: &SolutionRun| {
        run.result.score.verdict == Verdict::Accepted && run.caught_by().count() == 0
    };
    if !is_verbose && judged.iter().all(|(_, run)| is_clean(run)) {
        return lines;
    }
    for columns in judged.chunks(COLUMNS) {
        let rows = rows(report, columns, !is_verbose && report.tests.len() > ROWS_APART);
        let width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
        let numbers: String = columns.iter().map(|(number, _)| format!("{number:>4}")).collect();
        lines.extend([String::new(), format!("    {}{}", padded("", width), paint(DIM, numbers))]);
        lines.extend(rows.iter().map(|(name, verdicts)| {
            format!("    {}{}", padded(name, width), verdicts.iter().map(cell).collect::<String>())
        }));
    }
    lines
}

fn facts(run: &SolutionRun) -> String {
    let Some(slowest) = run.result.tests.iter().map(|test| test.usage.cpu).max() else {
        return "not run".into();
    };
    let score = run.result.score.points.iter().map(|score| format!("{score} points · "));
    let fails = match run.caught_by().count() {
        0 => String::new(),
        tests => format!("fails {} · ", count(tests, "test")),
    };
    format!("{}{fails}{}", score.collect::<String>(), show_time(slowest))
}

fn rows(
    report: &Report,
    columns: &[(usize, &SolutionRun)],
    merges: bool,
) -> Vec<(String, Vec<Verdict>)> {
    let mut rows: Vec<(&str, usize, Vec<Verdict>)> = Vec::new();
    let mut known = HashMap::new();
    for (test, name) in report.tests.iter().enumerate() {
        let verdicts: Vec<_> =
            columns.iter().map(|(_, run)| run.result.tests[test].verdict).collect();
        match *known.entry(verdicts.clone()).or_insert(rows.len()) {
            row if merges && row < rows.len() => rows[row].1 += 1,
            _ => rows.push((name, 0, verdicts)),
        }
    }
    let named = rows.into_iter().map(|(name, more, verdicts)| match more {
        0 => (visible(name), verdicts),
        _ => (format!("{} and {more} more", visible(name)), verdicts),
    });
    named.collect()
}

fn cell(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Accepted => paint(DIM, "   ·"),
        Verdict::Skipped => paint(DIM, "   -"),
        _ => paint(of_verdict(*verdict), format!("{verdict:>4}")),
    }
}
