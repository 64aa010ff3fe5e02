//! The `results.json` of a Gradescope autograder. Students read it, so hidden tests stay hidden.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::plain;
use super::suites::{explained, standing};
use crate::model::disclosure::{group_name, hidden_test_name, hidden_usage};
use crate::model::text::{visible, visible_lines};
use crate::model::units::{show_size, show_time};
use crate::model::{Cause, Error, Points, SubmissionResult, Test, TestResult, Usage, Verdict};
use crate::report::detail::teachers_hint;
use crate::report::{Judgement, json_line};

/// The default at the top, `simple_format`, would render a program's output as HTML.
const PLAIN: &str = "text";

#[derive(Serialize)]
struct Results {
    /// It overrides the sum of the entries' scores, each of which is rounded.
    score: Points,
    execution_time: f64,
    output: String,
    output_format: &'static str,
    /// juror's own report shows hidden tests' data.
    stdout_visibility: &'static str,
    tests: Vec<TestEntry>,
}

#[derive(Serialize)]
struct TestEntry {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Points>,
    output: String,
    output_format: &'static str,
}

/// `None` if the judge failed or may be why points were lost, which must not become a mark.
pub fn total(judgements: &[Judgement]) -> Option<Points> {
    // A driver also crashes on a wrong result, and there is no class here to tell which it was.
    let is_held = |result: &SubmissionResult| {
        result.doubt.as_ref().is_some_and(|it| it.cause != Cause::Driver || result.tests.is_empty())
    };
    let results = judgements.iter().map(|it| it.result);
    results.map(|it| it.score.points.as_ref().filter(|_| !is_held(it))).sum()
}

pub fn write(judgements: &[Judgement], total: Points, out: &mut dyn Write) -> io::Result<()> {
    let tests = judgements.iter().flat_map(|it| it.problem.tests.iter().zip(&it.result.tests));
    let time: Duration = tests.map(|(test, result)| usage(test, result).wall).sum();
    let lines = judgements
        .iter()
        .map(|it| format!("{}: {}", visible(&it.problem.name), standing(&it.result.score)));
    let results = Results {
        score: total,
        execution_time: time.as_secs_f64(),
        output: lines.collect::<Vec<_>>().join("\n"),
        output_format: PLAIN,
        stdout_visibility: "hidden",
        tests: judgements.iter().flat_map(|it| entries(it, judgements.len() > 1)).collect(),
    };
    json_line::write(&results, out)
}

/// For a hand-in that holds no program, which its student can mend and hand in again.
pub fn write_refusal(why: &Error, out: &mut dyn Write) -> io::Result<()> {
    // The help is for whoever calls juror.
    let cause = visible_lines(why.clone().changed(|it| it.help = None).to_string());
    let output =
        format!("The submission could not be judged:\n{cause}\nHand in the source of one program.");
    json_line::write(&json!({"score": 0, "output": output, "output_format": PLAIN}), out)
}

/// The problem's own entry has its score; those of its tests have none, so that all add up.
fn entries(&Judgement { problem, result, .. }: &Judgement, is_one_of_many: bool) -> Vec<TestEntry> {
    let (score, name) = (&result.score, visible(&problem.name));
    let groups = score.groups.iter().filter(|_| !result.tests.is_empty()).enumerate();
    let groups = groups.map(|(at, group)| {
        let hidden = problem.tests.iter().filter(|test| !test.visible).map(|test| &*test.name);
        let name = visible(group_name(at, &group.name, hidden));
        let score = group.points.clone().unwrap_or_default();
        let most = group.max_points.iter().map(|most| format!("/{most}")).collect::<String>();
        format!("\ngroup {name}: {} {score}{most}", group.verdict)
    });
    let warnings = result.warnings.iter().map(|it| format!("\ncompiler warning: {it}"));
    let lines: String = groups.chain(warnings).collect();
    let output = format!("{}{lines}\n{}", standing(score), result.message);
    let whole = TestEntry {
        score: score.points.clone(),
        max_score: score.max_points.clone(),
        ..entry(name.clone(), score.verdict, output.trim_end().into())
    };
    let prefix = if is_one_of_many { format!("{name}: ") } else { String::new() };
    let tests = problem.tests.iter().zip(&result.tests).enumerate().map(|(at, (test, result))| {
        let name = if test.visible { visible(&test.name) } else { hidden_test_name(at) };
        entry(format!("{prefix}{name}"), result.verdict, feedback(test, result))
    });
    [whole].into_iter().chain(tests).collect()
}

fn entry(name: String, verdict: Verdict, output: String) -> TestEntry {
    let status = if verdict == Verdict::Accepted { "passed" } else { "failed" };
    TestEntry { name, status, score: None, max_score: None, output, output_format: PLAIN }
}

fn feedback(test: &Test, result: &TestResult) -> String {
    // The reason for a skip may name a hidden test.
    if result.verdict == Verdict::Skipped {
        return format!("{}: not run, since it could no longer change the score", result.verdict);
    }
    let Usage { cpu, memory, .. } = usage(test, result);
    let said = if test.visible {
        explained(test, result)
    } else {
        plain([result.verdict.to_string()].into_iter().chain(teachers_hint(test, result.verdict)))
    };
    format!("{said}\n{}, {}", show_time(cpu), show_size(memory))
}

fn usage(test: &Test, result: &TestResult) -> Usage {
    if test.visible { result.usage } else { hidden_usage(result.usage) }
}
