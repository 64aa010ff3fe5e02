//! Results as JSON. Users' scripts depend on these names.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use super::Judgement;
use crate::marks::Mark;
use crate::model::units::KIB;
use crate::model::{Credit, GradedProblem, GroupScore, Points, TestResult, Verdict};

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
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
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
    let document = Document {
        schema: SCHEMA,
        results: judgements.iter().map(SubmissionJson::of_run).collect(),
    };
    super::json_line::write(&document, out)
}

impl<'a> SubmissionJson<'a> {
    fn of_run(&Judgement { problem, submission, result }: &Judgement<'a>) -> Self {
        let names = problem.tests.iter().map(|test| test.name.as_str());
        Self {
            problem: &problem.name,
            submission,
            verdict: result.score.verdict.to_string(),
            score: result.score.points.clone(),
            max_score: &result.score.max_points,
            message: &result.message,
            doubt: result.doubt.as_ref().map(|doubt| &*doubt.reason),
            warnings: &result.warnings,
            groups: result.score.groups.iter().map(group).collect(),
            tests: names.zip(&result.tests).map(test).collect(),
        }
    }

    pub(super) fn of_mark(problem: &'a GradedProblem, student: &'a str, mark: &'a Mark) -> Self {
        let names = problem.tests.iter().map(|test| test.name.as_str());
        let result = mark.shown_attempt().map(|attempt| &attempt.result);
        Self {
            problem: &problem.name,
            submission: student,
            verdict: mark.standing().to_string(),
            score: mark.points(),
            max_score: &problem.max_score,
            message: mark.message(),
            doubt: None,
            warnings: result.map_or(&[], |result| &result.warnings),
            groups: result.iter().flat_map(|result| &result.score.groups).map(group).collect(),
            tests: names.zip(result.iter().flat_map(|result| &result.tests)).map(test).collect(),
        }
    }
}

fn group(GroupScore { name, verdict, points, max_points, .. }: &GroupScore) -> GroupJson<'_> {
    GroupJson { name, verdict: *verdict, score: points, max_score: max_points }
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
