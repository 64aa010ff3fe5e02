//! `juror answers`: answer files from the reference solution.

use super::exit::Status;
use super::setting::{ProgramFlags, Writing, status_of, warn_of_unusable_validators};
use crate::audit::{FileStatus, answers};
use crate::model::text::visible;
use crate::model::{Error, Package, Result};
use crate::report::progress::Screen;

/// Write missing answers with the reference solution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror answers problems/sum           # write the missing ones
  juror answers problems/sum --update  # also replace those that differ")]
pub struct Args {
    /// Also replace the answers that differ, keeping the old ones in .juror-backup
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(Args { update, programs, writing }: &Args) -> Result<Status> {
    let loaded = programs.load(&writing.path, &writing.problem.options(false))?;
    if loaded.problems.iter().all(|problem| problem.task.tests.is_empty()) {
        let path = writing.path.display();
        return Err(Error::unusable(format!("{path}: no inputs found; name them like 1.in")));
    }
    let is_suite = |problem: &Package| problem.task.kind.suite().is_some();
    if loaded.problems.iter().all(is_suite) {
        let name = visible(&loaded.problems[0].task.name);
        let error = Error::unusable(format!("{name} has unit tests, which need no answers"));
        return Err(error.help("`juror verify` tries its solutions"));
    }
    let mut screen = Screen::new(false);
    for problem in loaded.problems.iter().filter(|problem| !problem.task.has_plain_answers()) {
        let name = visible(&problem.task.name);
        let what = if is_suite(problem) {
            "has unit tests"
        } else {
            "is interactive or has several passes"
        };
        screen.print(&format!("{name} {what}, so outputs are no answers\n"));
    }
    let steps = |problem: &Package| {
        if problem.task.has_plain_answers() { problem.task.tests.len() } else { 0 }
    };
    let statuses = writing.work_on(&loaded, steps, &|workspace, problem, rewriter, on_step| {
        warn_of_unusable_validators(workspace, problem)?;
        answers::write_answers(workspace, problem, (rewriter, *update), on_step)
    })?;
    if statuses.contains(&FileStatus::Differs) {
        screen.print("if the reference is right, --update replaces the stale answers\n");
    }
    Ok(status_of(&statuses))
}
