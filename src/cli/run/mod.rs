//! `juror run`: one submission, or each problem's reference, on its tests.

mod submission;
mod unanswered;
mod watch;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Component, Path, PathBuf};

use globset::Glob;

use self::watch::Watcher;
use super::ci::{self, CiFlags};
use super::exit::Status;
use super::files::OutputKind;
use super::flags::{MachineFlags, ProblemFlags, named_submission};
use crate::engine::{BatchOptions, Entry, Settled, Skipping, judge_all, settle};
use crate::model::text::visible;
use crate::model::{
    Error, Fault, NameFilter, Package, Result, Submission, Task, Test, Verdict, visible_path,
};
use crate::report::ci::{gradescope, suites};
use crate::report::progress::Screen;
use crate::report::style::{DIM, paint};
use crate::report::terminal::{Heading, Terminal, warning};
use crate::report::{self, Judgement, diagnostic};
use crate::sandbox::Tier;
use crate::{audit, package};

/// Judge a program on a folder of tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror run tests sum.cpp -t 500ms   # build it, and run it in the sandbox
  juror run tests sum.cpp --watch    # again each time that you save
  juror run tests -- python3 sum.py  # your own command, not confined
  juror run testdata                 # each problem's reference solution")]
pub struct Args {
    /// A folder of tests, a problem, a package of another judge, an archive, or a folder of these
    tests: PathBuf,
    /// A source file, a folder of sources or an executable [default: the problem's reference]
    submission: Option<PathBuf>,
    /// Your own command, run in the current folder under the same limits
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID", requires = "submission", help_heading = "Building")]
    language: Option<String>,
    /// Run only the tests whose names match, and show the output of one with no answer; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Tests")]
    filter: Vec<Glob>,
    /// Skip a problem's tests after the first that fails
    #[arg(long, help_heading = "Tests")]
    fail_fast: bool,
    /// Also run the tests that can no longer change the score
    #[arg(long, conflicts_with = "fail_fast", help_heading = "Tests")]
    all: bool,
    /// Run again whenever a file changes, with the last failures first
    #[arg(long, conflicts_with = "gradescope", help_heading = "Tests")]
    watch: bool,
    /// Build with sanitizers and warnings, and show each error with its line
    #[arg(long, conflicts_with_all = ["command", "gradescope"], help_heading = "Building")]
    debug: bool,
    /// Save the whole output of each failed test there, as NAME.got
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    keep_output: Option<PathBuf>,
    /// Write the results as JSON; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Output")]
    ci: CiFlags,
    /// Write the mark and feedback as Gradescope's results.json
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    gradescope: Option<PathBuf>,
    /// Explain every failure, not only the first three
    #[arg(short, long, help_heading = "Output")]
    verbose: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

/// The names of a problem and a test, for each that failed.
type Failures = HashSet<(String, String)>;

pub fn run(args: &Args) -> Result<Status> {
    let mut failures = Failures::new();
    if !args.watch {
        return run_once(args, &mut failures);
    }
    let mut watcher = args.watcher()?;
    loop {
        match run_once(args, &mut failures) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => diagnostic::print(&error),
            Ok(_) => {}
        }
        if !args.command.is_empty() {
            // The user's own command may write anywhere.
            watcher.forget_changes();
        }
        let mut screen = Screen::new(true);
        screen.print(&format!("\n{}\n", paint(DIM, "Waiting for a change; Ctrl-C stops.")));
        let changed = visible_path(&watcher.wait()?);
        screen.print(&format!("{}\n\n", paint(DIM, format!("{changed} changed."))));
    }
}

/// Starts with the `failures`, and replaces them with its own.
fn run_once(args: &Args, failures: &mut Failures) -> Result<Status> {
    let given = args.given_submission();
    // A mark must not leave a problem out.
    let load = if args.gradescope.is_some() { package::load } else { package::load_usable };
    let options = package::Options {
        may_lack_answers: !args.filter.is_empty() && !args.writes_verdicts(),
        ..args.problem.options(given.is_some())
    };
    let found = load(&args.tests, &options);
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
    let submissions = found
        .problems
        .iter()
        .map(|problem| submission::for_problem(problem, given.as_ref(), builder));
    let submissions = submissions.collect::<Result<Vec<_>>>();
    if let (Err(why), Some(path), Some(submission)) =
        (&submissions, &args.gradescope, &args.submission)
        && submission.exists()
        && why.is(Fault::User)
    {
        report::file::write(path, |out| gradescope::write_refusal(why, out))?;
    }
    let mut errors = Vec::from_iter(found.check_whole().err());
    let (mut settled, mut unanswered) = (Vec::new(), Vec::new());
    for (mut problem, (submission, bundle)) in found.problems.drain(..).zip(submissions?) {
        unanswered
            .extend(unanswered::split_off(&mut problem.task, &filter).zip(Some(bundle.clone())));
        if !problem.task.tests.iter().any(|test| filter.takes(&test.name)) {
            continue;
        }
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
        let task = &mut problem.package.task;
        if !filter.takes_all() {
            task.retain_tests(|test| filter.takes(&test.name));
        }
        if args.debug {
            submission::build_for_debugging(task, &bundle);
        }
        if !failures.is_empty() {
            let name = task.name.clone();
            task.move_first(|test| failures.contains(&(name.clone(), test.name.clone())));
        }
        settled.push((problem, submission, bundle));
    }
    if settled.is_empty() && unanswered.is_empty() {
        Error::all(errors.drain(..))?;
    }

    let (mut entries, mut headings) = (Vec::new(), Vec::new());
    for (Settled { package: problem, origin }, submission, bundle) in &settled {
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
        headings.push(Heading { problem, submission: submission.name(), bundle, notes });
        entries.push(Entry::new(&problem.task, bundle.clone()));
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
    let mut verdicts: Vec<_> = results.iter().map(|result| result.score.verdict).collect();
    for (mut task, bundle) in unanswered {
        if args.debug {
            submission::build_for_debugging(&mut task, &bundle);
        }
        verdicts.extend(unanswered::show_outputs(&engine, &task, &bundle, &mut screen)?);
    }
    for (Entry { task, .. }, result) in entries.iter().zip(&results) {
        for (test, result) in task.tests.iter().zip(&result.tests) {
            let names = (task.name.clone(), test.name.clone());
            match result.verdict {
                Verdict::Skipped => false,
                Verdict::Accepted => failures.remove(&names),
                _ => failures.insert(names),
            };
        }
    }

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
    let statuses = verdicts.iter().map(|verdict| match verdict {
        Verdict::Accepted => Status::Passed,
        Verdict::JudgeError => Status::JudgeFailed,
        _ => Status::Failed,
    });
    statuses.max().unwrap_or(Status::Passed).unless(Error::all(errors))
}

impl Args {
    fn writes_verdicts(&self) -> bool {
        [&self.json, &self.ci.junit, &self.gradescope].iter().any(|path| path.is_some())
    }

    fn watcher(&self) -> Result<Watcher> {
        let mut watcher = Watcher::new()?;
        watcher.ignore([&self.json, &self.ci.junit, &self.keep_output].into_iter().flatten());
        for path in [&self.tests].into_iter().chain(&self.submission) {
            path.metadata().map_err(|cause| Error::at(path, cause))?;
            watcher.watch(path);
        }
        self.submission
            .iter()
            .filter(|it| it.is_file())
            .for_each(|it| watcher.watch_headers_of(it));
        let words = self.command.iter().map(Path::new).filter(|word| word.is_file());
        words.chain(self.problem.checker.as_deref()).for_each(|file| watcher.watch(file));
        watcher.forget_changes();
        Ok(watcher)
    }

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
        named_submission(self.submission.as_deref(), &self.language, &self.command)
    }
}

fn save(mut output: File, path: &Path) -> Result<()> {
    let saved = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| output.rewind())
        .and_then(|()| io::copy(&mut output, &mut File::create(path)?));
    saved.map(drop).map_err(|cause| Error::cannot(format!("write {}", path.display()), cause))
}
