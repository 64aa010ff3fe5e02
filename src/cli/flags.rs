//! The flags that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::Files;
use crate::build::Builder;
use crate::engine::{Engine, default_jobs};
use crate::language::Languages;
use crate::model::units::{parse_size, parse_time};
use crate::model::{Comparison, Error, Package, Result, Source, Submission};
use crate::os::{self, Interrupt};
use crate::package;
use crate::sandbox::{Sandbox, Tier};
use crate::store::{Cache, config_file};

const MAX_JOBS: i64 = 1024;

/// What overrides the problems' own settings.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Problem settings")]
pub struct ProblemFlags {
    /// CPU time for each test, such as 2, 2s or 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for each test, such as 256, 256M or 1G
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Output for each test [default: 64M, or twice the answer]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    /// How outputs are compared: lines, tokens, exact, float[:EPS] or numbers[:EPS]
    #[arg(long, value_name = "RULE")]
    compare: Option<Comparison>,
    /// Ignore letter case, under any rule
    #[arg(long, conflicts_with = "checker")]
    ignore_case: bool,
    /// With ignore, input is typed on a terminal and prompts are not output [default: count]
    #[arg(long, value_name = "RULE", value_parser = ["ignore", "count"])]
    prompts: Option<String>,
    /// A program that judges outputs, called with INPUT OUTPUT ANSWER as testlib's are
    #[arg(long, value_name = "FILE", conflicts_with = "compare")]
    pub checker: Option<PathBuf>,
    /// Programs read NAME.in and write NAME.out, instead of standard input and output
    #[arg(long, value_name = "NAME", value_parser = file_stem)]
    file_io: Option<String>,
    /// Let feedback show every test, as after a deadline
    #[arg(long)]
    show_tests: bool,
    /// Take a bare folder as one problem, whatever its subfolders are called
    #[arg(long)]
    one_problem: bool,
}

/// How programs are built and run.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineFlags {
    /// How many programs run at once [default: as many as cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,
    /// Reuse nothing from earlier runs
    #[arg(long)]
    pub no_cache: bool,
    /// Do not confine programs; only for code that you trust
    #[arg(long)]
    no_sandbox: bool,
    /// Use this sandbox tier or fail [default: a, or else b]
    #[arg(long, value_name = "TIER", env = "JUROR_SANDBOX_TIER", ignore_case = true)]
    sandbox_tier: Option<Tier>,
    /// A TOML file that adds or changes languages [default: ~/.config/juror/languages.toml]
    #[arg(long, value_name = "FILE", env = "JUROR_LANGUAGES")]
    languages: Option<PathBuf>,
}

impl ProblemFlags {
    pub fn options(&self, has_submission: bool) -> package::Options {
        let overrides = package::Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            comparison: self.compare,
            checker: self.checker.clone(),
            ignore_case: self.ignore_case,
            ignores_prompts: self.prompts.as_ref().map(|rule| rule == "ignore"),
            show_tests: self.show_tests,
            is_generating: false,
            file_io: self.file_io.clone(),
        };
        package::Options {
            one_problem: self.one_problem,
            has_submission,
            may_lack_answers: false,
            overrides,
        }
    }
}

/// The program at `path`, or else the `command` that followed `--`.
pub fn named_submission(
    path: Option<&Path>,
    language: &Option<String>,
    command: &[OsString],
) -> Option<Submission> {
    let source =
        |path| Submission::Source(Source { language: language.clone(), ..Source::at(path) });
    path.map(source).or_else(|| (!command.is_empty()).then(|| Submission::Command(command.into())))
}

/// Either file's whole name does as well.
fn file_stem(name: &str) -> Result<String, &'static str> {
    let stem = name.strip_suffix(".in").or(name.strip_suffix(".out")).unwrap_or(name);
    let is_plain = !stem.is_empty() && !stem.contains(['/', '\\']);
    is_plain.then(|| stem.into()).ok_or("give a name without a folder, such as sum")
}

impl MachineFlags {
    /// Sets up the sandbox, with the problems' folders hidden. From here on, Ctrl-C is caught.
    ///
    /// A tier that leaves the user's files open to programs is used only if it is asked for.
    pub fn engine(&self, problems: &[Package]) -> Result<Engine> {
        let engine = self.engine_in_any_tier(problems)?;
        if engine.builder.sandbox.tier == Tier::C && self.sandbox_tier.is_none() {
            return Err(Error::unusable(
                "this machine cannot keep your files from the programs that juror runs; \
                 `juror doctor` says why\nFor code that you trust, pass --sandbox-tier c or set \
                 JUROR_SANDBOX_TIER=c.",
            ));
        }
        Ok(engine)
    }

    /// For a command that confines nobody's program, or has a stricter rule of its own.
    pub fn engine_in_any_tier(&self, problems: &[Package]) -> Result<Engine> {
        let languages = Languages::load(self.languages_file().as_deref())?;
        os::raise_open_file_limit();
        let interrupt =
            Interrupt::catch().map_err(|cause| Error::cannot("catch signals", cause))?;
        let tiers = match self.sandbox_tier {
            _ if self.no_sandbox => &[Tier::Unconfined][..],
            Some(ref tier) => std::slice::from_ref(tier),
            None => &[Tier::A, Tier::B, Tier::C],
        };
        let mut sandbox = Sandbox::new(tiers, interrupt)?;
        sandbox.hide(problems.iter().flat_map(|problem| problem.task.folders.clone()));
        let cache = if self.no_cache { Cache::temporary() } else { Cache::open() }?;
        let tasks = problems.iter().map(|problem| &problem.task);
        let jobs = self.jobs.map_or_else(|| default_jobs(tasks), usize::from);
        Ok(Engine::new(Builder::new(sandbox, cache, languages), jobs))
    }

    /// The file that was named, or else the user's own if there is one.
    pub fn languages_file(&self) -> Option<PathBuf> {
        let own = || config_file("languages.toml").filter(|file| file.exists());
        self.languages.clone().or_else(own)
    }

    /// What every command that judges these problems reads.
    pub fn files(&self, problems: &[Package]) -> Files {
        let mut files = Files::default();
        files.reads(self.languages_file()).reads_problems(problems);
        files
    }
}
