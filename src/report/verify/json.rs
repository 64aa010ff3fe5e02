//! What `verify` found, as JSON. Users' scripts depend on these names.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::audit::verify::{Check, Finding, Report, SolutionRun};
use crate::report::json_line;

const SCHEMA: u32 = 1;

pub fn write(reports: &[Report], is_strict: bool, out: &mut dyn Write) -> io::Result<()> {
    let passes = |report: &Report| report.passes(is_strict);
    let problems = reports.iter().map(|report| {
        json!({
            "problem": report.problem,
            "passed": passes(report),
            "checks": report.checks.iter().map(check).collect::<Value>(),
            "tests": report.tests,
            "solutions": report.runs.iter().map(|run| solution(report, run)).collect::<Value>(),
        })
    });
    let problems: Value = problems.collect();
    let document =
        json!({"schema": SCHEMA, "passed": reports.iter().all(passes), "problems": problems});
    json_line::write(&document, out)
}

fn check(check: &Check) -> Value {
    json!({
        "name": check.topic.to_string(),
        "status": check.status(),
        "summary": check.summary,
        "findings": check.findings.iter().map(finding).collect::<Value>(),
    })
}

fn finding(Finding { level, file, line, message, fix, .. }: &Finding) -> Value {
    json!({"level": level.name(), "file": file, "line": line, "message": message, "fix": fix})
}

fn solution(report: &Report, run: &SolutionRun) -> Value {
    let (score, tests) = (&run.result.score, &run.result.tests);
    json!({
        "name": run.name,
        "label": run.label,
        "verdict": score.verdict,
        "score": score.points,
        "verdicts": tests.iter().map(|test| test.verdict).collect::<Vec<_>>(),
        "cpu_ms": tests.iter().map(|test| test.usage.cpu.as_micros() as f64 / 1000.0).collect::<Value>(),
        "caught_by": run.caught_by().map(|test| &*report.tests[test]).collect::<Value>(),
    })
}
