//! The results of `run`, `verify` and `grade` as suites of cases.

use std::path::Path;
use std::time::Duration;

use super::{Annotation, CaseStatus, Severity, Suite, SuiteCase, plain};
use crate::audit::verify::{Check, Level, Report};
use crate::marks::{Mark, MarkedClass, MarkedStudent, Standing};
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Attempt, GradedProblem, Score, Test, TestResult, Verdict};
use crate::report::terminal::out_of;
use crate::report::verify::checklist::explain;
use crate::report::{Judgement, detail};

/// A suite or a check explains this many failures, since GitLab drops a report of over 30 MB.
const MOST_EXPLAINED: usize = 100;

/// A case for each test. `source` is the submission's file, if it has one.
pub fn of_run(judgement: &Judgement, source: Option<&Path>) -> Suite {
    let Judgement { problem, submission, result } = *judgement;
    let mut cases = Vec::new();
    let mut failures = 0;
    for (test, result) in problem.tests.iter().zip(&result.tests) {
        let mut case = judged(visible(&test.name), result.verdict, &result.message);
        case.time = result.usage.cpu;
        if result.verdict.is_failure() && failures < MOST_EXPLAINED {
            failures += 1;
            case.body = explained(test, result);
            case.annotate(
                source
                    .or(Some(&*test.input).filter(|_| test.has_input() && !test.is_in_settings())),
            );
        }
        cases.push(case);
    }
    if result.tests.is_empty() {
        let mut case = judged("build".into(), result.score.verdict, &result.message);
        case.annotate(source);
        cases.push(case);
    }
    let summary = format!("{}: {}", visible(submission), standing(&result.score));
    Suite { name: visible(&problem.name), summary, cases }
}

/// A case for each check.
pub fn of_verification(report: &Report, is_strict: bool) -> Suite {
    let case = |check: &Check| {
        let findings = || check.findings.iter().take(MOST_EXPLAINED);
        let annotations = findings().map(|finding| Annotation {
            severity: match finding.level {
                level if level.fails(is_strict) => Severity::Error,
                Level::Warning => Severity::Warning,
                _ => Severity::Notice,
            },
            file: Some(finding.file.clone().into()),
            line: finding.line,
            text: plain(explain(finding, true)),
        });
        let status = match check.level() {
            Some(Level::JudgeError) => CaseStatus::Broken,
            Some(level) if level.fails(is_strict) => CaseStatus::Failed,
            _ if check.is_skipped => CaseStatus::Skipped,
            _ => CaseStatus::Passed,
        };
        SuiteCase {
            name: check.topic.to_string(),
            time: Duration::ZERO,
            status,
            message: check.summary.clone(),
            body: plain(findings().flat_map(|finding| explain(finding, true))),
            annotations: annotations.collect(),
        }
    };
    let of = |level| report.findings().filter(|finding| finding.level >= level).count();
    let (errors, warnings) = (of(Level::Error), of(Level::Warning) - of(Level::Error));
    Suite {
        name: visible(&report.problem),
        summary: format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        cases: report.checks.iter().map(case).collect(),
    }
}

/// A suite for each problem, with a case for each student.
pub fn of_class(class: &MarkedClass) -> Vec<Suite> {
    let suite = |(column, problem): (usize, &GradedProblem)| {
        let cases =
            class.students.iter().map(|student| of_mark(problem, student, &student.cells[column]));
        let cases: Vec<_> = cases.collect();
        let accepted = cases.iter().filter(|case| case.status == CaseStatus::Passed).count();
        let summary = format!("{accepted} of {} accepted", count(cases.len(), "student"));
        Suite { name: problem.name.clone(), summary, cases }
    };
    class.problems.iter().enumerate().map(suite).collect()
}

/// A low mark is no fault of the run, so only a cell without a mark is annotated.
fn of_mark(problem: &GradedProblem, student: &MarkedStudent, mark: &Mark) -> SuiteCase {
    let name = student.label();
    let (points, account) = (out_of(&mark.points(), &problem.max_score), mark.for_teacher());
    let mut case = match (mark.standing(), mark.shown_attempt()) {
        (Standing::Unsettled, _) => {
            new_case(name, CaseStatus::Broken, &format!("UNSETTLED: {}", mark.message()))
        }
        (_, Some(Attempt { result, .. })) => {
            let verdict = result.score.verdict;
            let mut tests = problem.tests.iter().zip(&result.tests);
            let reason = match tests.find(|(_, it)| it.verdict == verdict && verdict.is_failure()) {
                Some((test, result)) => format!("on {}: {}", test.name, result.message),
                None => result.message.lines().take(10).collect::<Vec<_>>().join("\n"),
            };
            let account = if mark.is_judge_error() { String::new() } else { account.join("\n") };
            let text = format!("{verdict} {points}\n{reason}\n{account}");
            SuiteCase {
                time: result.tests.iter().map(|test| test.usage.cpu).sum(),
                ..new_case(name, status(verdict), text.trim_end())
            }
        }
        (Standing::Missing, None) => {
            new_case(name, CaseStatus::Failed, "MISSING: nothing was handed in")
        }
        (standing, None) => {
            let is_full = mark.points() >= problem.max_score;
            let status = if is_full { CaseStatus::Passed } else { CaseStatus::Failed };
            new_case(name, status, &format!("{standing} {points}\n{}", account.join("\n")))
        }
    };
    if case.status == CaseStatus::Broken {
        case.annotate(None);
    }
    case
}

/// The verdict, its reason and all that is known of it.
pub(super) fn explained(test: &Test, result: &TestResult) -> String {
    let details = result.detail.iter().flat_map(|it| detail::lines(it));
    let command = detail::command(test).into_iter().filter(|_| result.verdict.is_failure());
    let lines = command.chain(details).chain(detail::teachers_hint(test, result.verdict));
    plain([with_verdict(result.verdict, &result.message)].into_iter().chain(lines))
}

pub(super) fn standing(score: &Score) -> String {
    format!("{} {}", score.verdict, out_of(&score.points, &score.max_points))
}

fn judged(name: String, verdict: Verdict, message: &str) -> SuiteCase {
    new_case(name, status(verdict), &with_verdict(verdict, message))
}

fn new_case(name: String, status: CaseStatus, text: &str) -> SuiteCase {
    let message = text.lines().next().unwrap_or_default().into();
    let body = if matches!(status, CaseStatus::Failed | CaseStatus::Broken) { text } else { "" };
    SuiteCase {
        name,
        time: Duration::ZERO,
        status,
        message,
        body: body.into(),
        annotations: Vec::new(),
    }
}

fn with_verdict(verdict: Verdict, message: &str) -> String {
    if message.is_empty() { verdict.to_string() } else { format!("{verdict}: {message}") }
}

fn status(verdict: Verdict) -> CaseStatus {
    match verdict {
        Verdict::Accepted => CaseStatus::Passed,
        Verdict::Skipped => CaseStatus::Skipped,
        Verdict::JudgeError => CaseStatus::Broken,
        _ => CaseStatus::Failed,
    }
}
