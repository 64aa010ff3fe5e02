//! What one student may see. The template gets only what is picked out here.

use askama::Template;

use crate::marks::{Mark, MarkedClass, MarkedStudent};
use crate::model::disclosure::{group_name, hidden_test_name, hidden_usage};
use crate::model::units::{show_size, show_time};
use crate::model::{Attempt, GradedProblem, GradedTest, SourceText, TestResult, Verdict};
use crate::report::html::BASE_STYLE;
use crate::report::html::words::{self, out_of, standing};

/// How every page starts, which tells it from a teacher's own files.
pub const SIGNATURE: &str = "<!doctype html>\n<!-- juror feedback -->";
const STYLES: [&str; 2] = [BASE_STYLE, include_str!("../assets/feedback.css")];

#[derive(Template)]
#[template(path = "feedback.html", config = "src/report/html/askama.toml", whitespace = "minimize")]
struct Page<'a> {
    name: &'a str,
    total: String,
    parts: Vec<ProblemPart<'a>>,
}

/// What the page says of one problem.
#[derive(Default)]
struct ProblemPart<'a> {
    title: &'a str,
    status: String,
    standing: &'static str,
    score: String,
    /// What changed or withheld the mark.
    notices: Vec<String>,
    late: bool,
    compiler_output: &'a str,
    warnings: String,
    groups: Vec<(String, Verdict, String)>,
    tests: Vec<TestRow<'a>>,
    sources: &'a [SourceText],
}

struct TestRow<'a> {
    name: String,
    verdict: Verdict,
    time: String,
    memory: String,
    /// It is present only for a visible test that the program failed.
    failure: Option<(&'a GradedTest, &'a TestResult)>,
    /// The teacher's, if the program failed the test, whether that is visible or not.
    hint: &'a str,
}

pub fn render(class: &MarkedClass, student: &MarkedStudent) -> askama::Result<String> {
    let parts = class.problems.iter().zip(&student.cells).map(|(of, mark)| part(of, mark));
    let total = out_of(&student.total(), &class.max_total);
    Page { name: &student.name, total, parts: parts.collect() }.render()
}

fn part<'a>(problem: &'a GradedProblem, mark: &'a Mark) -> ProblemPart<'a> {
    let outline = ProblemPart {
        title: problem.title.as_ref().unwrap_or(&problem.name),
        status: mark.standing().to_string(),
        standing: standing(mark.standing()),
        score: out_of(&mark.points(), &problem.max_score),
        notices: [mark.for_student(), mark.comments.clone()].concat(),
        ..ProblemPart::default()
    };
    let Some(attempt @ Attempt { result, .. }) = mark.shown_attempt() else { return outline };
    let mut tests: Vec<_> = problem.tests.iter().zip(&result.tests).enumerate().collect();
    tests.sort_by_key(|(_, (test, _))| !test.visible);
    let is_compile_error = result.score.verdict == Verdict::CompileError;
    ProblemPart {
        late: mark.is_late(),
        compiler_output: if is_compile_error { &result.message } else { "" },
        warnings: result.warnings.join("\n"),
        groups: groups(problem, attempt),
        tests: tests.into_iter().map(row).collect(),
        sources: &attempt.sources,
        ..outline
    }
}

fn groups(problem: &GradedProblem, attempt: &Attempt) -> Vec<(String, Verdict, String)> {
    let groups = attempt.result.score.groups.iter().enumerate().map(|(at, group)| {
        let hidden = problem.tests.iter().filter(|test| !test.visible).map(|test| &*test.name);
        let name = group_name(at, &group.name, hidden);
        (name, group.verdict, out_of(&group.points, &group.max_points))
    });
    groups.collect()
}

fn row<'a>((at, (test, run)): (usize, (&'a GradedTest, &'a TestResult))) -> TestRow<'a> {
    let was_run = !matches!(run.verdict, Verdict::Skipped | Verdict::JudgeError);
    let usage = if test.visible { run.usage } else { hidden_usage(run.usage) };
    TestRow {
        name: if test.visible { test.name.clone() } else { hidden_test_name(at) },
        verdict: run.verdict,
        time: if was_run { show_time(usage.cpu) } else { String::new() },
        memory: if was_run { show_size(usage.memory) } else { String::new() },
        failure: (test.visible && was_run && run.verdict.is_failure()).then_some((test, run)),
        hint: if run.verdict.is_programs_failure() { &test.hint } else { "" },
    }
}
