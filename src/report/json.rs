//! Results as JSON. Users' scripts depend on these names.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use super::Judgement;
use crate::model::units::KIB;
use crate::model::{Cell, Credit, GradedProblem, Points, SubmissionResult, TestResult, Verdict};

pub(super) const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    results: Vec<SubmissionJson<'a>>,
}

#[derive(Serialize)]
pub(super) struct SubmissionJson<'a> {
    problem: &'a str,
    submission: &'a str,
    verdict: String,
    score: Option<Points>,
    max_score: &'a Option<Points>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'a str>,
    groups: Vec<GroupJson<'a>>,
    tests: Vec<TestJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    verdict: Verdict,
    score: &'a Option<Points>,
    max_score: &'a Option<Points>,
}

#[derive(Serialize)]
struct TestJson<'a> {
    name: &'a str,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    cached: bool,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<&'a Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retried: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    stderr: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    transcript: &'a str,
}

pub fn write(judgements: &[Judgement], out: &mut dyn Write) -> io::Result<()> {
    let document =
        Document { schema: SCHEMA, results: judgements.iter().map(submission).collect() };
    super::json_line::write(&document, out)
}

fn submission<'a>(
    &Judgement { problem, submission, result }: &Judgement<'a>,
) -> SubmissionJson<'a> {
    let names = problem.tests.iter().map(|test| test.name.as_str());
    SubmissionJson::judged(&problem.name, submission, result, names)
}

impl<'a> SubmissionJson<'a> {
    fn judged(
        problem: &'a str,
        submission: &'a str,
        result: &'a SubmissionResult,
        test_names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let score = &result.score;
        let groups = score.groups.iter().map(|group| GroupJson {
            name: &group.name,
            verdict: group.verdict,
            score: &group.points,
            max_score: &group.max_points,
        });
        Self {
            problem,
            submission,
            verdict: score.verdict.to_string(),
            score: score.points.clone(),
            max_score: &score.max_points,
            message: &result.message,
            doubt: result.doubt.as_ref().map(|doubt| &*doubt.reason),
            groups: groups.collect(),
            tests: test_names.zip(&result.tests).map(test).collect(),
        }
    }

    pub(super) fn of_cell(problem: &'a GradedProblem, student: &'a str, cell: &'a Cell) -> Self {
        let message = match cell {
            Cell::Missing => "",
            Cell::Unsettled(reason) => reason,
            Cell::Judged(attempt) => {
                let names = problem.tests.iter().map(|test| test.name.as_str());
                return Self::judged(&problem.name, student, &attempt.result, names);
            }
        };
        Self {
            problem: &problem.name,
            submission: student,
            verdict: cell.status(),
            score: cell.score(),
            max_score: &problem.max_score,
            message,
            doubt: None,
            groups: Vec::new(),
            tests: Vec::new(),
        }
    }
}

fn test<'a>((name, result): (&'a str, &'a TestResult)) -> TestJson<'a> {
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    let detail = result.detail.as_deref();
    let (percent, score) = match &result.credit {
        Some(Credit::Fraction(share)) => (Some(share * &Points::from(100)), None),
        Some(Credit::Absolute(score)) => (None, Some(score)),
        None => (None, None),
    };
    TestJson {
        name,
        verdict: result.verdict,
        cpu_ms: millis(result.usage.cpu),
        wall_ms: millis(result.usage.wall),
        memory_kib: result.usage.memory / KIB,
        cached: result.is_cached,
        message: &result.message,
        percent,
        score,
        retried: result.retried.as_deref(),
        hints: detail.into_iter().flat_map(|detail| detail.all_hints()).collect(),
        stderr: detail.map_or("", |detail| &detail.stderr),
        transcript: detail.map_or("", |detail| &detail.transcript),
    }
}
