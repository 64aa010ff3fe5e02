//! What the commands for problem setters share.

use std::path::{Path, PathBuf};

use super::exit::Status;
use super::flags::{MachineFlags, ProblemFlags};
use crate::audit::{self, FileStatus, Rewriter, Validators, Workspace, WrittenFile};
use crate::builtin::{self, BuiltIn};
use crate::model::text::visible;
use crate::model::{Error, Package, Result, Source, Submission, Validator};
use crate::package::{self, Found};
use crate::report::progress::Screen;
use crate::report::style::{BOLD, paint};
use crate::report::terminal::warning;
use crate::report::written;

/// Programs that replace the problem's own, or serve a bare folder.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "The problem's programs")]
pub struct ProgramFlags {
    /// The solution that gives the right answers, or builtin:word-chain
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that reads an input, and exits 0 if it is legal
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
}

/// Problems that may be unfinished, and the temporary files that they need.
pub struct Loaded {
    pub found: Found,
    pub problems: Vec<Package>,
    /// For each problem, the built-in solver that is only assumed to be its reference.
    pub assumed: Vec<Option<&'static BuiltIn>>,
}

impl ProgramFlags {
    pub fn load(&self, path: &Path, options: &package::Options) -> Result<Loaded> {
        let mut found = package::load_unfinished(path, options)?;
        let mut problems = std::mem::take(&mut found.problems);
        for problem in &mut problems {
            if let Some(path) = &self.reference {
                problem.authoring.reference =
                    Some(match path.to_str().and_then(builtin::referred_to) {
                        Some(built_in) => built_in.solver(),
                        None => Submission::Source(source(path)?),
                    });
            }
            if let Some(path) = &self.validator {
                problem.authoring.validators =
                    vec![Validator { source: source(path)?, ..Validator::default() }];
                let tests = problem.task.tests.iter_mut();
                tests
                    .chain([&mut problem.authoring.blank_test])
                    .for_each(|it| it.validations = None);
            }
        }
        let assumed = problems.iter_mut().map(audit::assume_built_in).collect();
        Ok(Loaded { found, problems, assumed })
    }

    /// These flags and those in `options` that decide what is right, as a command line has them.
    pub fn words(&self, options: &package::Options) -> Vec<String> {
        let text = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let prompts = |is_ignored| if is_ignored { "ignore" } else { "count" }.into();
        let flags = [
            ("--reference", text(&self.reference)),
            ("--validator", text(&self.validator)),
            ("--checker", text(&options.overrides.checker)),
            ("--compare", options.overrides.comparison.map(|rule| rule.to_string())),
            ("--prompts", options.overrides.ignores_prompts.map(prompts)),
        ];
        let words = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        let switches = [
            options.overrides.ignore_case.then_some("--ignore-case"),
            options.one_problem.then_some("--one-problem"),
        ];
        words.flatten().chain(switches.into_iter().flatten().map(String::from)).collect()
    }
}

pub fn tell_of_assumed(screen: &mut Screen, assumed: Option<&BuiltIn>) {
    if let Some(BuiltIn { title, .. }) = assumed {
        screen.print(&format!(
            "  no reference is named, and the inputs are {title}'s, so the built-in solver serves\n"
        ));
    }
}

pub fn source(path: &Path) -> Result<Source> {
    path.canonicalize().map(Source::at).map_err(|cause| Error::unreadable(path, cause))
}

/// The arguments of a command that writes a problem's files.
#[derive(clap::Args)]
pub struct Writing {
    /// A problem, a folder of tests, or a folder of these
    #[arg(value_name = "PROBLEM", help_heading = None)]
    pub path: PathBuf,
    #[command(flatten)]
    pub problem: ProblemFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

/// Writes a problem's files. It gets a function to call as each is done.
pub type FileWriter<'a> =
    &'a dyn Fn(Workspace, &Package, &Rewriter, &(dyn Fn() + Sync)) -> Result<Vec<WrittenFile>>;

impl Writing {
    /// Works on the problems for which `steps` is not 0, and returns what became of their files.
    /// An error in one problem is returned after the others are done.
    pub fn work_on(
        &self,
        loaded: &Loaded,
        steps: fn(&Package) -> usize,
        work: FileWriter,
    ) -> Result<Vec<FileStatus>> {
        let Loaded { found, problems, assumed } = loaded;
        let engine = self.machine.engine(problems)?;
        let workspace = Workspace { engine: &engine, found };
        let mut screen = Screen::new(false);
        let (mut statuses, mut errors) = (Vec::new(), Vec::new());
        for (problem, &assumed) in problems.iter().zip(assumed).filter(|(it, _)| steps(it) > 0) {
            let rewriter = Rewriter::new(found, problem)?;
            screen.print(&format!("{}\n", paint(BOLD, visible(&problem.task.name))));
            tell_of_assumed(&mut screen, assumed);
            screen.start_bar(steps(problem), "writing");
            let done = work(workspace, problem, &rewriter, &screen.stepper());
            screen.end_bar();
            done.iter().for_each(|done| screen.print(&written::draw(done, found)));
            tell_of_backup(&mut screen, found, rewriter);
            match done {
                Ok(done) => statuses.extend(done.iter().map(|entry| entry.status)),
                Err(error) => errors.push(error.diagnostic()?.into_error()),
            }
        }
        Error::all(found.check_whole().err().into_iter().chain(errors)).map(|()| statuses)
    }
}

pub fn warn_of_unusable_validators(workspace: Workspace, problem: &Package) -> Result<()> {
    for path in Validators::build(&workspace.engine.builder, problem)?.unusable {
        let (remedy, path) = (Validators::remedy(&path), workspace.found.shown(&path));
        Screen::new(true).print(&warning(&format!(
            "juror cannot run the validator {path}, so it checks nothing; {remedy}"
        )));
    }
    Ok(())
}

pub fn tell_of_backup(screen: &mut Screen, found: &Found, rewriter: Rewriter) {
    for folder in rewriter.backups() {
        screen.print(&format!("  the old files are kept in {}\n", found.shown(&folder)));
    }
}

pub fn status_of(statuses: &[FileStatus]) -> Status {
    let has_failed =
        statuses.iter().any(|status| matches!(status, FileStatus::Differs | FileStatus::Failed));
    if has_failed { Status::Failed } else { Status::Passed }
}
