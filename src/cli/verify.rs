//! `juror verify`: whether problems' tests are right, and catch wrong solutions.

use std::path::PathBuf;

use globset::Glob;

use super::ci::CiFlags;
use super::exit::Status;
use super::files::OutputKind;
use super::flags::{MachineFlags, ProblemFlags};
use super::setting::{Loaded, ProgramFlags, tell_of_assumed, tell_of_backup};
use crate::audit::verify::{Level, Report, Scope, Subject, VerifyEvent};
use crate::audit::{self, Rewriter, Workspace};
use crate::builtin::BuiltIn;
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Error, Fault, NameFilter, Package, Result, Shard};
use crate::package::Unusable;
use crate::report::ci::suites;
use crate::report::diagnostic::render;
use crate::report::file;
use crate::report::progress::Screen;
use crate::report::terminal::describe;
use crate::report::verify::{checklist, json};

/// Check problems' tests, programs and labelled solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror verify problems --strict          # all problems; warnings fail too
  juror verify problems/sum --mutate      # slips that no test catches
  juror verify tests --reference sum.cpp  # a bare folder of tests")]
pub struct Args {
    /// Problems, folders of tests, packages of other judges, archives, or folders of these
    #[arg(required = true)]
    problems: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long, help_heading = "Checks")]
    strict: bool,
    /// First mend byte order marks, CRs and trailing blanks, keeping the old files
    #[arg(long, help_heading = "Checks")]
    fix: bool,
    /// Make small changes to an accepted solution, and list those that the tests accept
    #[arg(long, help_heading = "Checks")]
    mutate: bool,
    /// The most changes that are tried on one problem
    #[arg(
        long,
        value_name = "N",
        default_value_t = 50,
        requires = "mutate",
        help_heading = "Checks"
    )]
    max_mutants: usize,
    /// Judge only the solutions whose names match; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Scope")]
    solution: Vec<Glob>,
    /// Use only the tests whose names match; may be repeated
    #[arg(long, value_name = "GLOB", conflicts_with = "mutate", help_heading = "Scope")]
    filter: Vec<Glob>,
    /// Run wrong solutions on every test, also after a TLE
    #[arg(long, help_heading = "Scope")]
    all: bool,
    /// Verify only share K of N of the problems, as one job of several in CI
    #[arg(long, value_name = "K/N", help_heading = "Scope")]
    shard: Option<Shard>,
    /// Write the findings as JSON; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Output")]
    ci: CiFlags,
    /// List every finding, and give each test its own row
    #[arg(short, long, help_heading = "Output")]
    verbose: bool,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let is_stdout_taken = args.ci.takes_stdout(&[&args.json])?;
    let mut screen = Screen::new(is_stdout_taken);
    let (mut all, unusable) = args.load()?;
    let mut files = args.machine.files(&[]);
    for loaded in &all {
        files.reads_problems(&loaded.problems);
    }
    files
        .reads(&args.problems)
        .writes("--json", OutputKind::Report, &args.json)
        .writes("--junit", OutputKind::Report, &args.ci.junit)
        .check()?;
    let scope = args.scope();
    all.iter_mut().for_each(|loaded| retain(loaded, |problem| scope.concerns(problem)));
    if !scope.is_whole() && all.iter().all(|loaded| loaded.problems.is_empty()) {
        return Err(Error::unusable("no problem has a test and a solution that match")
            .help("`juror verify` without --filter and --solution shows their names"));
    }
    if let Some(shard) = args.shard {
        let own = audit::verify::share(shard, all.iter().flat_map(|loaded| &loaded.problems));
        all.iter_mut()
            .for_each(|loaded| retain(loaded, |problem| own.contains(&problem.task.name)));
        screen.print(&format!("Shard {shard} takes {}\n", count(own.len(), "problem")));
    }
    let problems: Vec<_> = all.iter().flat_map(|loaded| loaded.problems.clone()).collect();
    let engine = args.machine.engine(&problems)?;
    if args.fix {
        for Loaded { found, problems, .. } in &all {
            let workspace = Workspace { engine: &engine, found };
            problems.iter().try_for_each(|problem| args.mend(&mut screen, workspace, problem))?;
        }
    }
    let mut reports = Vec::new();
    for Loaded { found, problems, assumed } in &all {
        let workspace = Workspace { engine: &engine, found };
        for (problem, &assumed) in problems.iter().zip(assumed) {
            reports.push(args.verify(&mut screen, workspace, problem, assumed, &scope)?);
        }
    }
    for (name, why) in &unusable {
        screen.print(&format!(
            "{}\nerror: {}\n\n",
            visible(name),
            render(&why.clone().into_error()).trim_end()
        ));
        reports.push(Report::of_unusable(name, why));
    }
    screen.print(&checklist::conclusion(&reports, args.strict));
    if let Some(path) = &args.json {
        file::write(path, |out| json::write(&reports, args.strict, out))?;
    }
    let suites =
        || reports.iter().map(|report| suites::of_verification(report, args.strict)).collect();
    args.ci.report("verify", is_stdout_taken, suites)?;
    Ok(match reports.iter().filter_map(Report::level).max() {
        Some(Level::JudgeError) => Status::JudgeFailed,
        _ if !unusable.is_empty() => Status::Unusable,
        Some(level) if level.fails(args.strict) => Status::Failed,
        _ => Status::Passed,
    })
}

impl Args {
    fn scope(&self) -> Scope {
        Scope {
            tests: NameFilter::new(&self.filter),
            solutions: NameFilter::new(&self.solution),
            runs_all: self.all,
            most_mutants: self.mutate.then_some(self.max_mutants),
            flags: self.programs.words(&self.problem.options(false)),
        }
    }

    /// Each problem once, however often it is named, and under a name of its own. Those that cannot
    /// be used come apart, unless there are no others.
    fn load(&self) -> Result<(Vec<Loaded>, Vec<Unusable>)> {
        let (mut all, mut unusable) = (Vec::<Loaded>::new(), Vec::new());
        for path in &self.problems {
            let mut loaded = match self.programs.load(path, &self.problem.options(false)) {
                Ok(loaded) => loaded,
                Err(error) if error.is(Fault::User) => {
                    unusable.push((path.display().to_string(), error.diagnostic()?));
                    continue;
                }
                Err(error) => return Err(error),
            };
            unusable.append(&mut loaded.found.unusable);
            let earlier = || all.iter().flat_map(|loaded| &loaded.problems);
            let is_new = |own: &Package| {
                !earlier()
                    .any(|it| it.task.name == own.task.name && it.task.folders == own.task.folders)
            };
            retain(&mut loaded, is_new);
            for problem in &mut loaded.problems {
                if earlier().any(|other| other.task.name == problem.task.name) {
                    problem.task.name = loaded.found.shown(&problem.task.folders[0]);
                }
            }
            all.push(loaded);
        }
        if all.is_empty() {
            Error::all(unusable.drain(..).map(|(_, why)| why.into_error()))?;
        }
        Ok((all, unusable))
    }

    fn mend(&self, screen: &mut Screen, workspace: Workspace, problem: &Package) -> Result<()> {
        let name = visible(&problem.task.name);
        // The comparison that is overruled may be one under which blanks count.
        let is_overruled = self.problem.options(false).overrides.comparison.is_some();
        if is_overruled && problem.settings_file.is_some() {
            return Err(Error::unusable(format!(
                "--fix goes by the comparison in the settings of {name}; leave out --compare"
            )));
        }
        let rewriter = Rewriter::new(workspace.found, problem)?;
        screen.start_spinner("mending");
        let mended = audit::mend(workspace, problem, &rewriter);
        if let Ok(files @ 1..) = mended {
            screen.print(&format!("mended {} of {name}\n", count(files, "file")));
        }
        tell_of_backup(screen, workspace.found, rewriter);
        mended.map(drop)
    }

    fn verify(
        &self,
        screen: &mut Screen,
        workspace: Workspace,
        problem: &Package,
        assumed: Option<&BuiltIn>,
        scope: &Scope,
    ) -> Result<Report> {
        screen.start_spinner("timing the accepted solutions");
        let subject = Subject::prepare(workspace, problem, scope)?;
        screen.print(&describe(&subject.problem()));
        tell_of_assumed(screen, assumed);
        screen.print("\n");
        let report = subject.examine(&mut |event| match event {
            VerifyEvent::Activity(activity) => screen.set_activity(activity),
            VerifyEvent::Checked(check) => {
                screen.print(&checklist::draw_check(check, self.verbose))
            }
        })?;
        screen.end_bar();
        screen.print(&checklist::draw_end(&report, self.verbose));
        Ok(report)
    }
}

fn retain(loaded: &mut Loaded, keep: impl Fn(&Package) -> bool) {
    let pairs = loaded.problems.drain(..).zip(loaded.assumed.drain(..));
    (loaded.problems, loaded.assumed) = pairs.filter(|(problem, _)| keep(problem)).unzip();
}
