//! `juror run`: one submission, or each problem's reference, on its tests.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use std::sync::Arc;

use globset::{Glob, GlobSetBuilder};

use super::ci::{self, CiFlags};
use super::exit::Status;
use super::files::Kind;
use super::flags::{MachineFlags, ProblemFlags};
use crate::batch::{self, Entry};
use crate::build::Builder;
use crate::compare::open_test_file;
use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{Error, Fault, Package, Result, Solution, Source, Submission, Verdict};
use crate::report::ci::{gradescope, suites};
use crate::report::progress::Screen;
use crate::report::terminal::{Heading, Terminal, warning};
use crate::report::{self, Judgement};
use crate::sandbox::Tier;
use crate::submission::Bundle;
use crate::{audit, package, solver};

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
    let found = package::load(&args.tests, &args.problem.options(given.is_some()));
    let mut found = found.map_err(|error| args.with_order_hint(error))?;
    args.check_outputs(&found.problems)?;
    let builder = match args.command.is_empty() && args.gradescope.is_none() {
        true => args.machine.builder(&found.problems)?,
        false => args.machine.builder_in_any_tier(&found.problems)?,
    };
    let jobs = args.machine.jobs(&found.problems);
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

    let filter = args.filter.iter().fold(GlobSetBuilder::new(), |mut all, glob| {
        all.add(glob.clone());
        all
    });
    let filter = filter.build().map_err(|cause| Error::unusable(cause.to_string()))?;
    let is_wanted = |name: &str| {
        filter.is_empty()
            || filter.is_match(name)
            || name.rsplit('/').next().is_some_and(|end| filter.is_match(end))
    };
    let example =
        found.problems[0].task.tests.first().map(|test| visible(&test.name)).unwrap_or_default();
    found.problems.retain(|problem| problem.task.tests.iter().any(|test| is_wanted(&test.name)));
    if found.problems.is_empty() {
        return Err(Error::unusable(format!(
            "no test matches --filter; names look like `{example}`"
        )));
    }
    let submissions =
        found.problems.iter().map(|problem| submission_for(problem, given.as_ref(), &builder));
    let submissions = submissions.collect::<Result<Vec<_>>>();
    if let (Err(why), Some(path), Some(submission)) =
        (&submissions, &args.gradescope, &args.submission)
        && submission.exists()
        && why.is(Fault::User)
    {
        report::file::write(path, |out| gradescope::write_refusal(why, out))?;
    }
    let submissions = submissions?;
    let mut notes = Vec::new();
    for problem in &mut found.problems {
        if args.gradescope.is_some() {
            audit::check_before_marking(&builder, problem, jobs)?;
        }
        if problem.derived_time_limit.is_some() {
            screen.start_spinner("timing the accepted solutions");
        }
        notes.push(batch::derive_time_limit(&builder, problem, jobs)?);
        if !filter.is_empty() {
            problem.task.retain_tests(|test| is_wanted(&test.name));
        }
    }

    let (mut entries, mut headings) = (Vec::new(), Vec::new());
    for ((problem, (submission, bundle)), note) in found.problems.iter().zip(submissions).zip(notes)
    {
        let confinement = match submission {
            Submission::Command(_) => "not confined".into(),
            _ => format!("sandbox {}", builder.sandbox.tier),
        };
        let role = match (&given, &problem.authoring.reference) {
            (Some(_), _) => None,
            (None, Some(_)) => Some("the reference".into()),
            (None, None) => Some("the built-in solver, since no submission was named".into()),
        };
        let notes = role.into_iter().chain([confinement]).chain(note).collect();
        headings.push(Heading { problem, submission: submission.name(), notes });
        entries.push(Entry { problem: &problem.task, bundle });
    }
    let options = batch::Options {
        jobs,
        runs_all: args.all,
        fails_fast: args.fail_fast,
        keep_output: args.keep_output.clone(),
    };
    let mut terminal = Terminal::new(&mut screen, &headings, args.verbose);
    let results = batch::judge_all(&builder, &entries, &options, &mut |entry, event| {
        terminal.observe(entry, event)
    })?;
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
    Ok(statuses.max().unwrap_or(Status::Passed))
}

impl Args {
    fn check_outputs(&self, problems: &[Package]) -> Result<()> {
        let kept = self.keep_output.iter().flat_map(|folder| {
            problems.iter().flat_map(move |problem| {
                let part = if problems.len() > 1 { &problem.task.name[..] } else { "" };
                problem.task.tests.iter().map(move |test| {
                    let name = format!("{part}/{}.got", test.name);
                    let parts = Path::new(&name).components();
                    folder.join(PathBuf::from_iter(
                        parts.filter(|it| matches!(it, Component::Normal(_))),
                    ))
                })
            })
        });
        (self.machine.files(problems))
            .reads([&self.tests])
            .reads(&self.submission)
            .reads_words(&self.command)
            .writes("--json", Kind::Report, &self.json)
            .writes("--junit", Kind::Report, &self.ci.junit)
            .writes("--gradescope", Kind::Report, &self.gradescope)
            .writes("--keep-output", Kind::File, kept)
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

fn submission_for(
    problem: &Package,
    given: Option<&Submission>,
    builder: &Builder,
) -> Result<(Submission, Arc<Bundle>)> {
    let submission = match given.or(problem.authoring.reference.as_ref()) {
        Some(given) => as_the_problem_has_it(given, problem).unwrap_or_else(|| given.clone()),
        None => check_word_chain(problem).map(|()| Submission::WordChain)?,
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

fn check_word_chain(problem: &Package) -> Result<()> {
    for test in &problem.task.tests {
        let mut input = Vec::new();
        open_test_file(&test.input, problem.task.line_ends)
            .and_then(|file| file.take(MIB).read_to_end(&mut input))
            .map_err(|cause| Error::unreadable(&test.input, cause))?;
        solver::check_input(&input).map_err(|why| {
            Error::unusable(format!(
                "name a submission to judge: juror run TESTS SUBMISSION\n\
                 {} has no reference solution, and test {} is not for the built-in word-chain solver: {why}",
                visible(&problem.task.name),
                visible(&test.name)
            ))
        })?;
    }
    Ok(())
}
