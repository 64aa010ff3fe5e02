//! `juror export`: a problem for another judge, or for students.

use std::cell::LazyCell;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::exit::Status;
use super::flags::{MachineFlags, ProblemFlags};
use crate::engine::{BatchOptions, Skipping, judge_each, settle};
use crate::model::units::count;
use crate::model::{Package, Result, Solution, Submission, visible_path};
use crate::package::{self, TARGETS, Target};
use crate::report::progress::Screen;
use crate::report::terminal::warning;

/// Write a problem for another judge, or a kit for students
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror export problems/sum --to icpc-legacy --out sum.zip  # for DOMjudge
  juror export problems --to students --out kit             # for practice")]
pub struct Args {
    /// A problem, or a folder of problems
    #[arg(value_name = "PROBLEM")]
    path: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORMAT", value_parser = target_parser())]
    to: Target,
    /// A new folder, or a zip if the name ends so
    #[arg(short, long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let names =
        PossibleValuesParser::new(TARGETS.map(|it| PossibleValue::new(it.name).help(it.purpose)));
    names.map(|name| TARGETS.into_iter().find(|it| it.name == name).expect("it is one of theirs"))
}

pub fn run(args: &Args) -> Result<Status> {
    let found = package::load(&args.path, &args.problem.options(false))?;
    package::check_place(&args.out, &found.problems)?;
    let mut screen = Screen::new(true);
    // Most exports run no program, and need no sandbox.
    let engine = LazyCell::new(|| args.machine.engine(&found.problems));
    let engine = || engine.as_ref().map_err(Clone::clone);
    let mut problems = Vec::new();
    for mut problem in found.problems.iter().cloned() {
        if problem.derived_time_limit.is_some() {
            problem = settle(engine()?, problem, None, None)?.package;
        }
        problem.flaws.warnings.iter().for_each(|it| screen.print(&warning(it)));
        problems.push(problem);
    }
    let judge = |problem: &Package, solution: &Solution| {
        let submission = (Submission::Source(solution.source.clone()), None);
        let options = BatchOptions { skipping: Skipping::Needless, ..Default::default() };
        let result = judge_each(engine()?, &problem.task, [submission], options)?.remove(0);
        Ok(result.ok().map(|it| it.score))
    };
    let notes = package::export(&problems, &args.to, &args.out, &judge)?;
    notes.iter().for_each(|note| screen.print(&warning(note)));
    let (number, out) = (count(problems.len(), "problem"), visible_path(&args.out));
    Screen::new(false).print(&format!("wrote {number} to {out}\n"));
    Ok(Status::Passed)
}
