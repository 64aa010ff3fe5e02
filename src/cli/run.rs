//! `juror run`: one submission, or each problem's reference, on its tests.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Component, Path, PathBuf};

use std::sync::Arc;

use globset::Glob;

use super::ci::{self, CiFlags};
use super::exit::Status;
use super::files::OutputKind;
use super::flags::{MachineFlags, ProblemFlags};
use crate::build::Builder;
use crate::engine::{BatchOptions, Entry, Settled, Skipping, judge_all, settle};
use crate::model::text::visible;
use crate::model::{
    Error, Fault, NameFilter, Package, Result, Solution, Source, Submission, Task, Test, Verdict,
};
use crate::report::ci::{gradescope, suites};
use crate::report::progress::Screen;
use crate::report::terminal::{Heading, Terminal, warning};
use crate::report::{self, Judgement};
use crate::sandbox::Tier;
use crate::submission::Bundle;
use crate::{audit, builtin, package};

/// Judge a program on a folder of tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror run testdata                     each problem's reference solution
  juror run tests sum.cpp -t 500ms       a submission, built and run in the sandbox
  juror run tests -- python3 sum.py      your own command, not confined")]
pub struct Args {
    /// A folder of tests, a problem, a package of another judge, an archive, or a folder of these
    tests: PathBuf,
    /// A source file, a folder of sources or an executable [default: the problem's reference]
    submission: Option<PathBuf>,
    /// Your own command, run in the current folder under the same limits
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID", requires = "submission")]
    language: Option<String>,
    /// Run only the tests whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    filter: Vec<Glob>,
    /// Skip a problem's tests after the first that fails
    #[arg(long)]
    fail_fast: bool,
    /// Also run the tests that can no longer change the score
    #[arg(long, conflicts_with = "fail_fast")]
    all: bool,
    /// Save the whole output of each failed test there, as NAME.got
    #[arg(long, value_name = "DIR")]
    keep_output: Option<PathBuf>,
    /// Write the results as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    ci: CiFlags,
    /// Write the mark and feedback as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Explain every failure, not only the first three
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let given = args.given_submission();
    // A mark must not leave a problem out.
    let load = if args.gradescope.is_some() { package::load } else { package::load_usable };
    let found = load(&args.tests, &args.problem.options(given.is_some()));
    let mut found = found.map_err(|error| args.with_order_hint(error))?;
    args.check_outputs(&found.problems)?;
    let engine = match args.command.is_empty() && args.gradescope.is_none() {
        true => args.machine.engine(&found.problems)?,
        false => args.machine.engine_in_any_tier(&found.problems)?,
    };
    let builder = &engine.builder;
    let is_stdout_taken = args.ci.takes_stdout(&[&args.json, &args.gradescope])?;
    let mut screen = Screen::new(is_stdout_taken);
    if builder.sandbox.tier == Tier::C && args.command.is_empty() {
        if args.gradescope.is_some() {
            return Err(Error::unusable(
                "this machine cannot keep the answers from students' programs; `juror doctor` \
                 says why\nTo give marks all the same, pass --no-sandbox.",
            ));
        }
        screen.print(&warning(
            "programs can read the answers and change your files here; see `juror doctor`",
        ));
    }

    let filter = NameFilter::new(&args.filter);
    let example =
        found.problems[0].task.tests.first().map(|test| visible(&test.name)).unwrap_or_default();
    found.problems.retain(|problem| problem.task.tests.iter().any(|test| filter.takes(&test.name)));
    if found.problems.is_empty() {
        return Err(Error::unusable(format!(
            "no test matches --filter; names look like `{example}`"
        )));
    }
    let submissions =
        found.problems.iter().map(|problem| submission_for(problem, given.as_ref(), builder));
    let submissions = submissions.collect::<Result<Vec<_>>>();
    if let (Err(why), Some(path), Some(submission)) =
        (&submissions, &args.gradescope, &args.submission)
        && submission.exists()
        && why.is(Fault::User)
    {
        report::file::write(path, |out| gradescope::write_refusal(why, out))?;
    }
    let mut errors = Vec::from_iter(found.check_whole().err());
    let (mut settled, mut judged) = (Vec::new(), Vec::new());
    for (mut problem, submission) in found.problems.drain(..).zip(submissions?) {
        if args.gradescope.is_some() {
            audit::check_before_marking(&engine, &mut problem)?;
        }
        if problem.derived_time_limit.is_some() {
            screen.start_spinner("timing the accepted solutions");
        }
        let mut problem = match settle(&engine, problem, None, None) {
            Err(error) if args.gradescope.is_none() => {
                errors.push(error.diagnostic()?.into_error());
                continue;
            }
            outcome => outcome?,
        };
        if !filter.takes_all() {
            problem.package.task.retain_tests(|test| filter.takes(&test.name));
        }
        settled.push(problem);
        judged.push(submission);
    }
    if settled.is_empty() {
        Error::all(errors.drain(..))?;
    }

    let (mut entries, mut headings) = (Vec::new(), Vec::new());
    for (Settled { package: problem, origin }, (submission, bundle)) in settled.iter().zip(judged) {
        let confinement = match submission {
            Submission::Command(_) => "not confined".into(),
            _ => format!("sandbox {}", builder.sandbox.tier),
        };
        let role = match (&given, &problem.authoring.reference) {
            (Some(_), _) => None,
            (None, Some(_)) => Some("the reference".into()),
            (None, None) => Some("the built-in solver, since no submission was named".into()),
        };
        let notes = role.into_iter().chain([confinement]).chain(origin.clone()).collect();
        headings.push(Heading { problem, submission: submission.name(), notes });
        entries.push(Entry::new(&problem.task, bundle));
    }
    let skipping = match (args.all, args.fail_fast) {
        (true, _) => Skipping::Nothing,
        (_, true) => Skipping::AfterFirstFailure,
        _ => Skipping::Needless,
    };
    let keep = |task: &Task, test: &Test, output: File| {
        let path = args.kept_output(task, test, settled.len());
        path.map_or(Ok(()), |path| save(output, &path))
    };
    let options = BatchOptions { skipping, keep_output: Some(&keep), ..Default::default() };
    let mut terminal = Terminal::new(&mut screen, &headings, args.verbose);
    let results =
        judge_all(&engine, &entries, options, &mut |entry, event| terminal.observe(entry, event))?;
    terminal.finish(&results);

    let judgements: Vec<_> = (headings.iter().zip(&results))
        .map(|(heading, result)| Judgement {
            problem: &heading.problem.task,
            submission: &heading.submission,
            result,
        })
        .collect();
    if let Some(path) = &args.json {
        report::file::write(path, |out| report::json::write(&judgements, out))?;
    }
    if let Some(path) = &args.gradescope {
        ci::write_gradescope(path, &judgements)?;
    }
    args.ci.report("run", is_stdout_taken, || {
        judgements.iter().map(|it| suites::of_run(it, args.submission.as_deref())).collect()
    })?;
    let statuses = results.iter().map(|result| match result.score.verdict {
        Verdict::Accepted => Status::Passed,
        Verdict::JudgeError => Status::JudgeFailed,
        _ => Status::Failed,
    });
    statuses.max().unwrap_or(Status::Passed).unless(Error::all(errors))
}

impl Args {
    /// A package may call a test anything, so only the plain parts of its name are used.
    fn kept_output(&self, task: &Task, test: &Test, problems: usize) -> Option<PathBuf> {
        let name = format!("{}/{}.got", if problems > 1 { &task.name[..] } else { "" }, test.name);
        let parts = Path::new(&name).components().filter(|it| matches!(it, Component::Normal(_)));
        Some(self.keep_output.as_ref()?.join(PathBuf::from_iter(parts)))
    }

    fn check_outputs(&self, problems: &[Package]) -> Result<()> {
        let kept = problems.iter().flat_map(|Package { task, .. }| {
            task.tests.iter().filter_map(|test| self.kept_output(task, test, problems.len()))
        });
        (self.machine.files(problems))
            .reads([&self.tests])
            .reads(&self.submission)
            .reads_words(&self.command)
            .writes("--json", OutputKind::Report, &self.json)
            .writes("--junit", OutputKind::Report, &self.ci.junit)
            .writes("--gradescope", OutputKind::Report, &self.gradescope)
            .writes("--keep-output", OutputKind::File, kept)
            .check()
    }

    fn with_order_hint(&self, error: Error) -> Error {
        let may_be_swapped =
            self.tests.is_file() && self.submission.as_ref().is_some_and(|path| path.is_dir());
        match error {
            why if why.is(Fault::User) && may_be_swapped => {
                let hint = String::from("The tests come first: juror run TESTS SUBMISSION");
                why.changed(|it| it.others.push(hint.into()))
            }
            error => error,
        }
    }

    fn given_submission(&self) -> Option<Submission> {
        match &self.submission {
            Some(path) => Some(Submission::Source(Source {
                language: self.language.clone(),
                ..Source::at(path)
            })),
            None => (!self.command.is_empty()).then(|| Submission::Command(self.command.clone())),
        }
    }
}

fn save(mut output: File, path: &Path) -> Result<()> {
    let saved = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| output.rewind())
        .and_then(|()| io::copy(&mut output, &mut File::create(path)?));
    saved.map(drop).map_err(|cause| Error::cannot(format!("write {}", path.display()), cause))
}

fn submission_for(
    problem: &Package,
    given: Option<&Submission>,
    builder: &Builder,
) -> Result<(Submission, Arc<Bundle>)> {
    let submission = match given.or(problem.authoring.reference.as_ref()) {
        Some(given) => as_the_problem_has_it(given, problem).unwrap_or_else(|| given.clone()),
        None => built_in_solver(&problem.task)?,
    };
    builder.resolve(&submission, &problem.task).map(|bundle| (submission, bundle))
}

/// A package may set the language, entry point and constants of its own solutions.
fn as_the_problem_has_it(submission: &Submission, problem: &Package) -> Option<Submission> {
    let Submission::Source(Source { path, language: None, .. }) = submission else { return None };
    let path = path.canonicalize().ok()?;
    let is_it = |solution: &&Solution| {
        path.ends_with(&solution.name)
            && problem.task.folders.iter().any(|folder| path.starts_with(folder))
    };
    Some(Submission::Source(problem.authoring.solutions.iter().find(is_it)?.source.clone()))
}

fn built_in_solver(task: &Task) -> Result<Submission> {
    let built_in = builtin::DEFAULT;
    for test in &task.tests {
        if let Some(why) = built_in.objection(task, test)? {
            let (problem, test, name) = (visible(&task.name), visible(&test.name), built_in.name);
            return Err(Error::unusable(format!(
                "name a submission to judge: juror run TESTS SUBMISSION\n\
                 {problem} has no reference solution, and test {test} is not for the built-in \
                 {name} solver: {why}"
            )));
        }
    }
    Ok(built_in.solver())
}
