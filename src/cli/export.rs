//! `juror export`: a problem for another judge, or for students.

use std::cell::OnceCell;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::exit::Status;
use super::flags::{MachineFlags, ProblemFlags};
use crate::compare::open_test_file;
use crate::engine::{BatchOptions, Engine, Skipping, WorkerPool, judge_each, settle};
use crate::model::units::count;
use crate::model::{
    Error, Group, Package, Result, Score, Scoring, Source, Submission, Task, Test, Verdict,
    visible_path,
};
use crate::package::{self, Host, TARGETS, Target};
use crate::report::progress::Screen;
use crate::report::terminal::warning;
use crate::sandbox;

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
    /// Drop groups and points: a program must pass every test
    #[arg(long)]
    pass_fail: bool,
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
    let host = LazyEngine { args, problems: &found.problems, engine: OnceCell::new() };
    let mut problems = Vec::new();
    for mut problem in found.problems.iter().cloned() {
        if problem.derived_time_limit.is_some() {
            problem = settle(host.engine()?, problem, None, None)?.package;
        }
        if args.pass_fail {
            let task = &mut problem.task;
            task.scoring = Scoring::of(vec![Group::all(0..task.tests.len(), &100.into())]);
            task.checking.grader = None;
        }
        problem.flaws.warnings.iter().for_each(|it| screen.print(&warning(it)));
        problems.push(problem);
    }
    let notes = package::export(&problems, &args.to, &args.out, &host)?;
    notes.iter().for_each(|note| screen.print(&warning(note)));
    let (number, out) = (count(problems.len(), "problem"), visible_path(&args.out));
    Screen::new(false).print(&format!("wrote {number} to {out}\n"));
    Ok(Status::Passed)
}

/// Many exports run no program, and need no sandbox.
struct LazyEngine<'a> {
    args: &'a Args,
    problems: &'a [Package],
    engine: OnceCell<Result<Engine>>,
}

impl LazyEngine<'_> {
    fn engine(&self) -> Result<&Engine> {
        let engine = self.engine.get_or_init(|| self.args.machine.engine(self.problems));
        engine.as_ref().map_err(Clone::clone)
    }
}

impl Host for LazyEngine<'_> {
    fn score(&self, task: &Task, solution: &Source) -> Result<Option<Score>> {
        let submission = (Submission::Source(solution.clone()), None);
        let options = BatchOptions { skipping: Skipping::Needless, ..Default::default() };
        let result = judge_each(self.engine()?, task, [submission], options)?.remove(0);
        Ok(result.ok().map(|it| it.score))
    }

    fn try_judge(&self, task: &Task, test: &Test) -> Result<Vec<Verdict>> {
        let tools = self.engine()?.tools(task)?;
        if tools.checkers.is_empty() {
            return Ok(Vec::new());
        }
        WorkerPool::new(self.engine()?).map([test.answer.as_ref(), None], |worker, file| {
            let output = match file {
                Some(file) => open_test_file(file, task.line_ends).and_then(sandbox::sealed_copy),
                None => sandbox::memory_file(),
            };
            let output = output.map_err(|cause| Error::cannot("prepare an output", cause))?;
            match worker.check_output((task, &tools), test, &output) {
                Ok(result) => Ok(result.verdict),
                Err(error) => error.diagnostic().map(|_| Verdict::JudgeError),
            }
        })
    }

    fn executable(&self, source: &Source, what: &str) -> Result<PathBuf> {
        self.engine()?.builder.portable_tool(source, what)
    }
}
