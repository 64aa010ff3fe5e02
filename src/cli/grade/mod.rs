//! `juror grade`: a whole class, from its submissions to its reports.

mod call_file;
mod grading;
pub mod keys;
pub mod marking;
pub mod omitted_flags;
pub mod outputs;
pub mod overlap;
mod slurm;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use call_file::Call;
use clap::{ArgMatches, Command};
use grading::{Grading, tasks};
use marking::MarkingFlags;
use omitted_flags::{ForgetFlags, MarkFlags};
use outputs::{OutputFlags, Outputs};

use super::exit::Status;
use super::files::OutputKind;
use super::flags::{MachineFlags, ProblemFlags};
use super::similar::BackgroundFlags;
use crate::class::Plan;
use crate::class::background::BackgroundReader;
use crate::engine::{Contents, Skipping};
use crate::marks::MarkedClass;
use crate::model::units::count;
use crate::model::{Error, MAX_SHARDS, Marking, Package, Result, Shard, visible_path};
use crate::report::class::terminal;
use crate::report::terminal::warning;
use crate::roster::{self, Class};
use crate::sandbox::Tier;
use crate::{audit, os, package};

/// Grade a class from a folder or an archive of submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror grade problems class.zip --dry-run     # see which file goes where
  juror grade problems class.zip --out graded  # grade, regrade or carry on
  juror grade                                  # take the call from grade.toml
  juror grade problems class --out graded --slurm 8 -- --time=30")]
pub struct Args {
    /// A folder of tests, a problem, a package of another judge, an archive, or a folder of these
    problems: PathBuf,
    /// A folder or a file for each student, or a platform's download
    submissions: PathBuf,
    /// Where the reports and the stored results go
    #[arg(
        short,
        long,
        value_name = "DIR",
        required_unless_present = "dry_run",
        help_heading = "Grading"
    )]
    out: Option<PathBuf>,
    /// Show which file goes with which problem, and judge nothing
    #[arg(long, conflicts_with_all = ["shard", "slurm", "json", "junit"], help_heading = "Grading")]
    dry_run: bool,
    /// The list of students, so that those who handed in nothing get a row
    #[arg(long, value_name = "FILE", help_heading = "Grading")]
    roster: Option<PathBuf>,
    /// Also run the tests that can no longer change a score
    #[arg(long, help_heading = "Grading")]
    all: bool,
    #[command(flatten)]
    marking: MarkingFlags,
    #[command(flatten)]
    forget: ForgetFlags,
    #[command(flatten)]
    outputs: OutputFlags,
    #[command(flatten)]
    background: BackgroundFlags,
    /// Do not look for programs that are alike
    #[arg(long, conflicts_with_all = ["starter", "past"], help_heading = "Similarity")]
    no_similarity: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
struct ClusterFlags {
    /// Judge only share K of N, for `juror merge` to join
    #[arg(long, value_name = "K/N", conflicts_with_all = ["slurm", "json", "junit"])]
    shard: Option<Shard>,
    /// Judge in a Slurm job array of N shards, and merge them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    slurm: Option<u32>,
    /// Set by the job array: this is the process for that shard.
    #[arg(long, hide = true, requires = "slurm")]
    slurm_task: Option<u32>,
    /// More options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
}

pub fn command() -> Command {
    <Args as clap::Args>::augment_args(Command::new("grade"))
}

/// The JSON Schema of `grade.toml`.
pub fn schema() -> String {
    keys::schema(&command())
}

pub fn run(args: &Args, matches: &ArgMatches, call: &Call) -> Result<Status> {
    // This comes first, since the gradebook has times too.
    args.marking.deadline.iter().for_each(|deadline| os::adopt_zone_of(&deadline.0));
    let mut outputs = Outputs::new(&args.outputs)?;
    outputs.screen.print(&call.notice);
    let (overrides, late_rule) = (args.overrides(), args.marking.late_rule());
    let found_files =
        [("overrides", overrides.clone()), ("languages", args.machine.languages_file())];
    let given = omitted_flags::given(matches, found_files);
    outputs.mark_flags = MarkFlags::new(given, &args.forget);
    let mut found = package::load(&args.problems, &args.problem.options(false))?;
    overlap::check_tests_are_apart(&found.problems, &args.problems, &args.submissions)?;
    let mut engine = args.machine.engine_in_any_tier(&found.problems)?;
    let judges_here = !args.dry_run && (args.cluster.slurm.is_none() || args.shard().is_some());
    if judges_here && engine.builder.sandbox.tier == Tier::C {
        return Err(Error::unusable(
            "this machine cannot keep the answers and your files from students' programs; \
             `juror doctor` says why\nIf you trust every submission, pass --no-sandbox.",
        ));
    }

    outputs.screen.start_spinner("reading the submissions");
    let options = roster::ClassOptions {
        roster: args.roster.as_deref(),
        gradebook: outputs.gradebook.as_ref(),
        overrides: overrides.as_deref(),
        deadline: args.marking.deadline.as_ref(),
        late_rule: &late_rule,
        manual: &args.marking.manual,
        holds_lookalikes: true,
        languages: &engine.builder.languages,
    };
    let tasks = tasks(&found.problems);
    args.marking.check_columns(&tasks)?;
    let class = roster::read(&args.submissions, &tasks, &options)?;
    args.check_outputs(&found.problems, &class, call)?;
    outputs.screen.start_spinner("trying the checkers");
    found.problems.iter_mut().try_for_each(|it| audit::check_before_marking(&engine, it))?;
    let lasting_out = args.out.as_deref().filter(|_| !args.dry_run && args.cluster.shard.is_none());
    let marking = Marking {
        late_rule,
        manual: args.marking.manual.clone(),
        cells: class.ruled.clone(),
        overrides: args.marking.overrides_text(lasting_out, class.overrides_text.clone()),
    };
    let mut plan = Plan::new(&engine.builder, &tasks, &class.students, &class.attention, marking)?;
    plan.background.is_off = args.no_similarity;
    if !args.no_similarity {
        let reader = BackgroundReader { tasks: &tasks, languages: &engine.builder.languages };
        let apart =
            Vec::from_iter(args.out.iter().chain([&args.submissions]).map(PathBuf::as_path));
        plan.background = args.background.read(&reader, &found.problems, &apart)?;
    }
    args.marking.check_deadline(plan.hand_ins().map(|(.., hand_in)| hand_in.timing))?;
    let mut frame = plan.frame(&tasks);
    frame.attention.extend(grading::doubts(&found.problems));
    let frame = MarkedClass::of(&frame);
    outputs.gradebook_for(&frame)?;
    outputs.screen.end_bar();
    outputs.screen.print(&format!(
        "{}: {}, {}, {}\n",
        visible_path(&args.submissions),
        class.layout,
        count(class.students.len(), "student"),
        count(plan.hand_ins().count(), "program")
    ));
    outputs.screen.print(&args.marking.notices(args.folder_of_decisions()));
    for problem in &mut found.problems {
        problem.flaws.warnings.drain(..).for_each(|text| outputs.screen.print(&warning(&text)));
    }
    let Some(out) = args.out.as_ref().filter(|_| !args.dry_run) else {
        let (matching, attention) =
            (terminal::matching(&frame, plan.hand_ins()), terminal::attention(&frame, usize::MAX));
        outputs.screen.print(&format!("\n{matching}{attention}"));
        return Ok(outputs.status_of_matching(&frame));
    };

    args.marking.check_new_folder(out)?;
    let store = overlap::store_in(out)?;
    outputs.mark_flags.notice(&store)?.inspect(|notice| outputs.screen.print(&warning(notice)));
    args.shard()
        .iter()
        .try_for_each(|&it| store.save_shard_flags(it, &outputs.mark_flags.given))?;
    let secrets = [&args.problems, &args.submissions, out].map(PathBuf::clone);
    engine.builder.sandbox.hide(args.background.past.clone());
    engine
        .builder
        .sandbox
        .hide(secrets.into_iter().chain(class.temporary_folder().map(Path::to_owned)));
    engine.builder.expects_many = true;
    outputs.screen.start_spinner("reading the tests");
    let contents = Contents::read(&engine.builder, &found.problems)?;
    let grading = Grading {
        engine: &engine,
        problems: std::mem::take(&mut found.problems),
        contents,
        plan,
        skipping: if args.all { Skipping::Nothing } else { Skipping::Needless },
        starts_afresh: args.machine.no_cache && args.cluster.slurm_task.is_none(),
        store,
        outputs,
    };
    match (args.shard(), args.cluster.slurm) {
        (Some(shard), _) => grading.shard(shard),
        (None, Some(count)) => slurm::run(grading, count, call, &args.cluster.sbatch),
        (None, None) => grading.whole(),
    }
}

impl Args {
    fn overrides(&self) -> Option<PathBuf> {
        self.marking.overrides_file(self.folder_of_decisions())
    }

    fn folder_of_decisions(&self) -> Option<&Path> {
        self.out.as_deref().filter(|_| !self.forget.has("overrides"))
    }

    fn check_outputs(&self, problems: &[Package], class: &Class, call: &Call) -> Result<()> {
        // The process that submitted the job array has checked them, and writes the reports.
        let Some(out) = self.out.as_ref().filter(|_| self.cluster.slurm_task.is_none()) else {
            return Ok(());
        };
        let mut files = self.machine.files(problems);
        self.outputs.declare(out, &mut files);
        files
            .reads([&self.problems].into_iter().chain(&self.roster).chain(&self.overrides()))
            .reads_class(&self.submissions)
            .reads(class.copies.iter().chain(&call.file))
            .reads(self.background.paths())
            .writes(
                "--out",
                OutputKind::Folder,
                self.cluster.slurm.map(|_| out.join(slurm::LOGS_FOLDER)),
            )
            .check()
    }

    fn shard(&self) -> Option<Shard> {
        let ClusterFlags { shard, slurm, slurm_task, .. } = self.cluster;
        shard.or(slurm_task.zip(slurm).map(|(number, count)| Shard { number, count }))
    }
}
