//! What one student may see. The template gets only what is picked out here.

use std::time::Duration;

use askama::Template;

use crate::marks::{Mark, MarkStep, MarkedClass, MarkedStudent};
use crate::model::disclosure::{group_name, hidden_usage};
use crate::model::units::{show_size, show_time};
use crate::model::{
    Attempt, GradedProblem, GradedTest, Points, Score, SourceText, TestResult, Verdict,
};
use crate::report::html::BASE_STYLE;
use crate::report::html::groups::GroupRow;
use crate::report::html::words::{self, hidden_names, out_of, standing};

/// How every page starts, which tells it from a teacher's own files.
pub const SIGNATURE: &str = "<!doctype html>\n<!-- juror feedback -->";
const STYLES: [&str; 2] = [BASE_STYLE, include_str!("../assets/feedback.css")];

#[derive(Template)]
#[template(path = "feedback.html", config = "src/report/html/askama.toml", whitespace = "minimize")]
struct Page<'a> {
    name: &'a str,
    /// A team whose members have different marks has none.
    total: Option<String>,
    /// The teacher's, on the whole work.
    comments: &'a [String],
    parts: Vec<Part<'a>>,
}

/// What the page says of one problem, or of a manual column.
#[derive(Default)]
struct Part<'a> {
    title: &'a str,
    status: String,
    standing: &'static str,
    score: String,
    /// How the mark came about, unless the tests say it all.
    account: Vec<String>,
    comments: &'a [String],
    late: bool,
    /// Whether the tests gave all the points, although some failed.
    loses_nothing: bool,
    compiler_output: &'a str,
    warnings: String,
    groups: Vec<GroupRow>,
    tests: Vec<TestRow<'a>>,
    sources: &'a [SourceText],
}

struct TestRow<'a> {
    name: String,
    groups: Vec<String>,
    verdict: Verdict,
    time: String,
    memory: String,
    remarks: Vec<String>,
    /// It is present only for a visible test that the program failed.
    failure: Option<(&'a GradedTest, &'a TestResult)>,
    /// The teacher's, if the program failed the test, whether that is visible or not.
    hint: &'a str,
}

pub fn render(class: &MarkedClass, student: &MarkedStudent) -> askama::Result<String> {
    page(class, student).render()
}

/// All members get the one page, so it has the teacher's marks and comments only if theirs are alike.
pub fn render_for_team<'a>(
    class: &MarkedClass,
    name: &str,
    members: impl Iterator<Item = &'a MarkedStudent<'a>>,
) -> askama::Result<String> {
    let members: Vec<_> = members.collect();
    let pages = members.iter().map(|member| Page { name, ..page(class, member) }.render());
    let mut pages = pages.collect::<askama::Result<Vec<_>>>()?;
    pages.dedup();
    if pages.len() == 1 {
        return Ok(pages.remove(0));
    }
    let as_judged = members[0].cells.iter().map(|mark| {
        let attempt = mark.shown_attempt();
        let score = attempt.and_then(|attempt| attempt.result.score.points.clone());
        let steps = mark
            .steps
            .iter()
            .take(1)
            .filter(|it| matches!(it, MarkStep::Missing | MarkStep::Held(_)));
        Mark { attempt, score, steps: steps.cloned().collect(), comments: Vec::new() }
    });
    let team = members[0].with_cells(as_judged).into();
    Page { name, total: None, ..page(class, &team) }.render()
}

fn page<'a>(class: &MarkedClass<'a>, student: &'a MarkedStudent) -> Page<'a> {
    let problems = class.problems.iter().zip(&student.cells).map(|(of, mark)| problem(of, mark));
    let manual = class.manual.iter().zip(&student.manual);
    let manual = manual.map(|(of, mark)| outline(&of.name, &Some(of.max_score.clone()), mark));
    let total = Some(out_of(&student.total(), &class.max_total));
    let parts = problems.chain(manual).collect();
    Page { name: &student.name, total, comments: &student.comments, parts }
}

fn outline<'a>(title: &'a str, max: &Option<Points>, mark: &'a Mark) -> Part<'a> {
    Part {
        title,
        status: words::status(mark),
        standing: if mark.is_blank() { words::NOT_MARKED } else { standing(mark.standing()) },
        score: out_of(&mark.points(), max),
        account: mark.for_student(),
        comments: &mark.comments,
        ..Part::default()
    }
}

fn problem<'a>(problem: &'a GradedProblem, mark: &'a Mark) -> Part<'a> {
    let title = problem.title.as_ref().unwrap_or(&problem.name);
    let outline = outline(title, &problem.max_score, mark);
    let Some(attempt @ Attempt { result, .. }) = mark.shown_attempt() else { return outline };
    let Score { verdict, points, max_points, groups } = &result.score;
    let names = groups.iter().enumerate().map(|(at, group)| {
        let hidden = problem.tests.iter().filter(|test| !test.visible).map(|test| &*test.name);
        group_name(at, &group.name, hidden)
    });
    let names: Vec<_> = names.collect();
    let tests = problem.tests.iter().zip(&result.tests).zip(hidden_names(problem));
    let mut tests: Vec<_> = tests.collect();
    tests.sort_by_key(|((test, _), _)| !test.visible);
    let rows = tests.into_iter().map(|((test, run), hidden_name)| TestRow {
        name: hidden_name.unwrap_or_else(|| test.name.clone()),
        groups: test.groups.iter().filter_map(|&at| names.get(at).cloned()).collect(),
        ..row(test, run, attempt)
    });
    Part {
        late: mark.is_late(),
        loses_nothing: verdict.is_programs_failure() && points.is_some() && points == max_points,
        compiler_output: if *verdict == Verdict::CompileError { &result.message } else { "" },
        warnings: result.warnings.join("\n"),
        groups: GroupRow::all(result, &names),
        tests: rows.collect(),
        sources: &attempt.sources,
        ..outline
    }
}

fn row<'a>(test: &'a GradedTest, run: &'a TestResult, attempt: &Attempt) -> TestRow<'a> {
    let was_run = !matches!(run.verdict, Verdict::Skipped | Verdict::JudgeError);
    let usage = if test.visible { run.usage } else { hidden_usage(run.usage) };
    let has_failed = run.verdict.is_programs_failure();
    let is_free = has_failed && test.is_unscored;
    let free =
        is_free.then(|| "This test carries no points, so it does not change your mark.".into());
    TestRow {
        name: String::new(),
        groups: Vec::new(),
        verdict: run.verdict,
        time: if was_run { show_time(usage.cpu) } else { String::new() },
        memory: if was_run { show_size(usage.memory) } else { String::new() },
        remarks: remark(test, run.verdict, attempt).into_iter().chain(free).collect(),
        failure: (test.visible && has_failed).then_some((test, run)),
        hint: if has_failed { &test.hint } else { "" },
    }
}

/// It stands in for the run's own message, which may quote a hidden test or name one.
fn remark(test: &GradedTest, verdict: Verdict, attempt: &Attempt) -> Option<String> {
    match verdict {
        Verdict::Skipped if attempt.result.score.verdict == Verdict::JudgeError => {
            Some("Not run, because the judge had failed.".into())
        }
        Verdict::Skipped => {
            Some("Not run: after an earlier failure, it could not change your mark.".into())
        }
        Verdict::TimeLimit if !test.visible => {
            let seconds = test.time_limit.as_secs_f64() * attempt.time_factor;
            let limit = show_time(Duration::try_from_secs_f64(seconds).ok()?);
            Some(format!("The time limit is {limit}."))
        }
        Verdict::MemoryLimit if !test.visible => {
            let limit = show_size((test.memory_limit as f64 * attempt.memory_factor) as u64);
            Some(format!("The memory limit is {limit}."))
        }
        _ => None,
    }
}
