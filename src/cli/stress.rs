//! `juror stress`: a small input on which a submission fails.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::exit::Status;
use super::files::{OutputKind, resolved};
use super::flags::{MachineFlags, ProblemFlags, named_submission};
use super::setting::{Loaded, ProgramFlags, source, tell_of_assumed, warn_of_unusable_validators};
use crate::audit::stress::{self, Counterexample, MAX_SEED, Search, SearchPlan, StressTest};
use crate::audit::{Rewriter, Workspace};
use crate::engine::settle;
use crate::model::text::visible;
use crate::model::units::{count, parse_time};
use crate::model::{Error, Package, Result};
use crate::package::Found;
use crate::report::progress::Screen;
use crate::report::terminal::warning;
use crate::report::{file, stress as wording};

const DEFAULT_DURATION: Duration = Duration::from_secs(30);
/// For a user who stands in the problem's folder, where any other place would make it a test.
const HIDDEN_FOLDER: &str = ".juror-stress";

/// Find a small input on which a submission fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror stress problems/sum mine.cpp
  juror stress problems/sum mine.cpp --save overflow  # keep it as a test
  juror stress tests mine.cpp --generator gen.py --reference slow.py")]
pub struct Args {
    /// A problem, or any folder if --generator and --reference are given
    #[arg(value_name = "PROBLEM")]
    path: PathBuf,
    /// A source file, a folder of sources or an executable
    #[arg(required_unless_present = "command")]
    submission: Option<PathBuf>,
    /// Your own command, run in the current folder under the same limits
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID", requires = "submission", help_heading = "Building")]
    language: Option<String>,
    /// Where counterexample.in and .ans go [default: the current folder]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Also add the counterexample to the problem, as a test of this name
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    save: Option<String>,
    /// The first input's seed; the same one repeats a search [default: random]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_SEED), help_heading = "Search")]
    seed: Option<u64>,
    /// The largest size given to the generator [default: the largest in problem.toml, or 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = "Search")]
    max_size: Option<u64>,
    /// Give up after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = "Search")]
    cases: Option<u64>,
    /// Give up after this long [default: 30s, unless --cases is given]
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = "Search")]
    duration: Option<Duration>,
    /// The longest time spent on shrinking
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "30s", help_heading = "Search")]
    shrink_time: Duration,
    /// Keep the counterexample as it was generated
    #[arg(long, conflicts_with = "shrink_time", help_heading = "Search")]
    no_shrink: bool,
    /// Write the outcome as JSON; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    /// A program that is called with SEED SIZE, and prints an input
    #[arg(long, value_name = "FILE", help_heading = "The problem's programs")]
    generator: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let Loaded { found, mut problems, assumed } = args.load()?;
    args.check_outputs(&problems[0])?;
    let engine = args.machine.engine(&problems)?;
    let mut screen = Screen::new(args.json.as_ref().is_some_and(|path| path == file::STDOUT));
    screen.start_spinner("building");
    let problem = &settle(&engine, problems.remove(0), None, None)?.package;
    let workspace = Workspace { engine: &engine, found: &found };
    let new_test = args
        .save
        .as_ref()
        .map(|name| Ok((Rewriter::new(&found, problem)?, stress::new_test_files(problem, name)?)));
    let new_test = new_test.transpose()?;
    let submission = named_submission(args.submission.as_deref(), &args.language, &args.command)
        .expect("the parser requires one of the two");
    let stress_test = StressTest::build(workspace, problem, &submission)?;
    let plan = args.plan(problem);
    screen.print(&wording::heading(problem, &submission, plan));
    tell_of_assumed(&mut screen, assumed[0]);
    warn_of_unusable_validators(workspace, problem)?;

    let mut search = search(&mut screen, workspace, &stress_test, plan)?;
    if let Some(best) = &mut search.found {
        let shrunk = args.shrink(&mut screen, workspace, &stress_test, best);
        screen.print(&wording::counterexample(best));
        args.write(&mut screen, &found, problem, best)?;
        shrunk?;
        if let Some((rewriter, files)) = new_test {
            if let Some(twin) = best.twin(problem) {
                let twin = found.shown(&twin.input);
                screen.print(&format!("added no test, since {twin} has this very input\n"));
            } else {
                best.save(&rewriter, &files)?;
                screen.print(&format!("added the test {}\n", found.shown(&files[0])));
                args.check_added(&mut screen, &files[0]);
            }
        }
    } else if search.is_seed_unused {
        screen.print(&warning(
            "each size always gave the same input; the generator should use its first argument \
             as the seed of its random numbers",
        ));
    }
    if let Some(path) = &args.json {
        file::write(path, |out| wording::write_json(plan, &search, out))?;
    }
    Ok(if search.found.is_some() { Status::Failed } else { Status::Passed })
}

fn search(
    screen: &mut Screen,
    workspace: Workspace,
    stress_test: &StressTest,
    plan: SearchPlan,
) -> Result<Search> {
    screen.start_counter("inputs tried");
    let (start, step, tried) = (Instant::now(), screen.stepper(), AtomicUsize::new(0));
    let search = stress::search(workspace, stress_test, plan, &|| {
        tried.fetch_add(1, Ordering::Relaxed);
        step();
    });
    screen.end_bar();
    match &search {
        Ok(search) => screen.print(&wording::search(search, start.elapsed())),
        Err(Error::Interrupted) => {
            screen.print(&format!("  stopped after {}\n", count(tried.into_inner(), "input")));
        }
        Err(_) => {}
    }
    search
}

fn is_among_tests(folder: &Path, problem: &Package) -> bool {
    let folder = resolved(folder);
    let mut below = problem.task.folders.iter().filter_map(|top| folder.strip_prefix(top).ok());
    !problem.task.tests.is_empty()
        && below.any(|path| !path.iter().any(|part| part.as_encoded_bytes().starts_with(b".")))
}

impl Args {
    fn load(&self) -> Result<Loaded> {
        let mut loaded = self.programs.load(&self.path, &self.problem.options(true))?;
        loaded.found.check_whole()?;
        let [problem] = &mut loaded.problems[..] else {
            let (path, first) = (self.path.display(), visible(&loaded.problems[0].task.name));
            return Err(Error::unusable(format!(
                "{path} holds several problems; name one, such as {first}"
            )));
        };
        if problem.task.kind.suite().is_some() {
            let name = visible(&problem.task.name);
            let error =
                Error::unusable(format!("{name} has unit tests, which take no generated inputs"));
            return Err(error.help("`juror verify --mutate` finds slips that they miss"));
        }
        if let Some(path) = &self.generator {
            problem.authoring.generator = Some(source(path)?);
        }
        Ok(loaded)
    }

    fn check_outputs(&self, problem: &Package) -> Result<()> {
        let (mut problem, outputs) = (problem.clone(), self.counterexample_files(problem));
        // In a folder without tests, the last search's counterexample is found as one.
        if problem.task.tests.iter().all(|test| resolved(&test.input) == resolved(&outputs[0])) {
            problem.task.tests.clear();
        }
        (self.machine.files(std::slice::from_ref(&problem)))
            .reads([&self.path])
            .reads(&self.submission)
            .reads_words(&self.command)
            .writes("--out", OutputKind::File, outputs)
            .writes("--json", OutputKind::Report, &self.json)
            .check()?;
        match self.out.as_ref().filter(|out| is_among_tests(out, &problem)) {
            Some(out) => Err(Error::unusable(format!(
                "--out {} lies in the problem's folder, where the counterexample would become a \
                 test; choose another, and use --save NAME to add a test",
                out.display()
            ))),
            None => Ok(()),
        }
    }

    /// For its input, its answer and the submission's output.
    fn counterexample_files(&self, problem: &Package) -> [PathBuf; 3] {
        let default = if is_among_tests(".".as_ref(), problem) { HIDDEN_FOLDER } else { "" };
        let folder = self.out.as_deref().unwrap_or(default.as_ref());
        ["in", "ans", "got"].map(|end| folder.join("counterexample").with_extension(end))
    }

    fn plan(&self, problem: &Package) -> SearchPlan {
        SearchPlan {
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % MAX_SEED),
            max_size: self.max_size.unwrap_or_else(|| stress::default_size(problem)),
            cases: self.cases,
            duration: self.duration.or(self.cases.is_none().then_some(DEFAULT_DURATION)),
        }
    }

    fn shrink(
        &self,
        screen: &mut Screen,
        workspace: Workspace,
        stress_test: &StressTest,
        best: &mut Counterexample,
    ) -> Result<()> {
        if self.no_shrink {
            return Ok(());
        }
        screen.start_spinner("shrinking; Ctrl-C keeps the smallest so far");
        let (before, start) = (best.input.clone(), Instant::now());
        let is_done = stress::shrink(workspace, stress_test, best, self.shrink_time);
        screen.end_bar();
        screen.print(&wording::shrinking(&before, best, start.elapsed()));
        if !is_done? {
            screen.print("  the time ran out; a longer --shrink-time may get further\n");
        } else if !stress_test.has_validator() {
            screen.print(
                "  only smaller sizes were tried; with a --validator that it can run, juror also edits the input\n",
            );
        }
        Ok(())
    }

    fn write(
        &self,
        screen: &mut Screen,
        found: &Found,
        problem: &Package,
        best: &Counterexample,
    ) -> Result<()> {
        let contents = [Some(&best.input), best.answer.as_ref(), best.output.as_ref()];
        let mut written = Vec::new();
        for (path, bytes) in self.counterexample_files(problem).into_iter().zip(contents) {
            match bytes {
                Some(bytes) => file::write(&path, |out| out.write_all(bytes))?,
                // One from an earlier search would not belong to this input.
                None => {
                    let _ = std::fs::remove_file(&path);
                    continue;
                }
            }
            written.push(found.shown(&path));
        }
        screen.print(&format!("\nwrote {}\n", written.join(", ")));
        Ok(())
    }

    /// Some formats list their tests, and a test outside the groups earns nothing.
    fn check_added(&self, screen: &mut Screen, input: &Path) {
        let problem = match self.load() {
            Ok(mut loaded) => loaded.problems.remove(0),
            Err(error) => return screen.print(&warning(&error.to_string())),
        };
        let groups = &problem.task.scoring.groups;
        match problem.task.tests.iter().position(|test| test.input == input) {
            None => {
                screen.print(&warning("the problem lists its tests; add this one to its settings"))
            }
            Some(new)
                if !groups.is_empty()
                    && !groups.iter().any(|it| it.tests().any(|test| test == new)) =>
            {
                screen.print(&warning("the new test is in no group, so it earns nothing yet"));
            }
            Some(_) => {}
        }
    }
}
