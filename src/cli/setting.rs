//! What the commands for problem setters share.

use std::path::{Path, PathBuf};

use super::exit::Status;
use super::flags::{MachineFlags, ProblemFlags};
use crate::audit::{self, Chore, Fate, Rewriter, Validators, Workshop};
use crate::model::text::visible;
use crate::model::{Error, Package, Result, Source, Submission, Validator};
use crate::package::{self, Found};
use crate::report::chores;
use crate::report::progress::Screen;
use crate::report::style::{BOLD, paint};
use crate::report::terminal::warning;

const BUILT_IN: &str = "builtin:word-chain";
pub const ASSUMED: &str =
    "no reference is named, and the inputs are word chain's, so the built-in solver serves";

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
    /// For each problem, whether the built-in solver is only assumed to be its reference.
    pub is_assumed: Vec<bool>,
}

impl ProgramFlags {
    pub fn load(&self, path: &Path, options: &package::Options) -> Result<Loaded> {
        let mut found = package::load_unfinished(path, options)?;
        let mut problems = std::mem::take(&mut found.problems);
        for problem in &mut problems {
            match &self.reference {
                Some(path) if path == BUILT_IN => {
                    problem.authoring.reference = Some(Submission::WordChain)
                }
                Some(path) => problem.authoring.reference = Some(Submission::Source(source(path)?)),
                None => {}
            }
            if let Some(path) = &self.validator {
                problem.authoring.validators =
                    vec![Validator { source: source(path)?, success: 0 }];
                problem.task.tests.iter_mut().for_each(|test| test.validator_args.clear());
            }
        }
        let is_assumed = problems.iter_mut().map(audit::assume_word_chain).collect();
        Ok(Loaded { found, problems, is_assumed })
    }

    /// These flags and those in `options` that decide what is right, as a command line has them.
    pub fn words(&self, options: &package::Options) -> Vec<String> {
        let text = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let flags = [
            ("--reference", text(&self.reference)),
            ("--validator", text(&self.validator)),
            ("--checker", text(&options.overrides.checker)),
            ("--compare", options.overrides.comparison.map(|rule| rule.to_string())),
        ];
        let words = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        words.flatten().chain(options.one_problem.then(|| "--one-problem".into())).collect()
    }
}

pub fn source(path: &Path) -> Result<Source> {
    path.canonicalize().map(Source::at).map_err(|cause| Error::unreadable(path, cause))
}

/// The arguments of a command that writes a problem's files.
#[derive(clap::Args)]
pub struct Writing {
    /// A problem, a folder of tests, or a folder of these
    #[arg(value_name = "PROBLEM")]
    pub path: PathBuf,
    #[command(flatten)]
    pub problem: ProblemFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

/// Does a problem's chores. It gets a function to call as each is done.
pub type Work<'a> =
    &'a dyn Fn(Workshop, &Package, &Rewriter, &(dyn Fn() + Sync)) -> Result<Vec<Chore>>;

impl Writing {
    /// Works on the problems for which `steps` is not 0, and returns what became of their files.
    pub fn work_on(
        &self,
        loaded: &Loaded,
        steps: fn(&Package) -> usize,
        work: Work,
    ) -> Result<Vec<Fate>> {
        let Loaded { found, problems, is_assumed } = loaded;
        let builder = self.machine.builder(problems)?;
        let shop = Workshop { builder: &builder, found, jobs: self.machine.jobs(problems) };
        let mut screen = Screen::new(false);
        let mut fates = Vec::new();
        for (problem, &is_assumed) in
            problems.iter().zip(is_assumed).filter(|(it, _)| steps(it) > 0)
        {
            let rewriter = Rewriter::new(found, problem)?;
            screen.print(&format!("{}\n", paint(BOLD, visible(&problem.task.name))));
            if is_assumed {
                screen.print(&format!("  {ASSUMED}\n"));
            }
            screen.start_bar(steps(problem), "writing");
            let done = work(shop, problem, &rewriter, &screen.stepper());
            screen.end_bar();
            done.iter().for_each(|done| screen.print(&chores::draw(done, found)));
            tell_of_backup(&mut screen, found, rewriter);
            fates.extend(done?.iter().map(|chore| chore.fate));
        }
        Ok(fates)
    }
}

pub fn warn_of_unusable_validators(shop: Workshop, problem: &Package) -> Result<()> {
    for path in Validators::build(shop.builder, problem)?.unusable {
        let path = shop.found.shown(&path);
        Screen::new(true).print(&warning(&format!(
            "juror cannot run the validator {path}, so it checks nothing; add its language with --languages"
        )));
    }
    Ok(())
}

pub fn tell_of_backup(screen: &mut Screen, found: &Found, rewriter: Rewriter) {
    for folder in rewriter.backups() {
        screen.print(&format!("  the old files are kept in {}\n", found.shown(&folder)));
    }
}

pub fn status_of(fates: &[Fate]) -> Status {
    let has_failed = fates.iter().any(|fate| matches!(fate, Fate::Differs | Fate::Failed));
    if has_failed { Status::Failed } else { Status::Passed }
}
