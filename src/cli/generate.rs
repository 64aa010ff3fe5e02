//! `juror generate`: the tests that a problem has recipes for.

use super::exit::Status;
use super::setting::{ProgramFlags, Writing, status_of, warn_of_unusable_validators};
use crate::audit::{FileStatus, generate};
use crate::model::{Error, Package, Result};
use crate::report::progress::Screen;

/// Write and validate the tests that a problem lists
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror generate problems/sum && juror answers problems/sum

The key `generated` in problem.toml lists the tests.")]
pub struct Args {
    #[command(flatten)]
    writing: Writing,
}

pub fn run(Args { writing }: &Args) -> Result<Status> {
    let mut options = writing.problem.options(false);
    options.overrides.is_generating = true;
    let loaded = ProgramFlags::default().load(&writing.path, &options)?;
    if loaded.problems.iter().all(|problem| problem.authoring.recipes.is_empty()) {
        loaded.found.check_whole()?;
        return Err(Error::unusable(
            "no inputs are listed; name them and their generators in problem.toml:\n\
             generated = [{ name = \"tree-1\", generator = \"tree.cpp\", args = \"100 line\" }]",
        ));
    }
    let statuses = writing.work_on(
        &loaded,
        |problem| problem.authoring.recipes.len(),
        &|workspace, problem, rewriter, on_step| {
            let written = generate::write_tests(workspace, problem, rewriter, on_step)?;
            warn_of_unusable_validators(workspace, problem).map(|()| written)
        },
    )?;
    let is_new = |status: &FileStatus| matches!(status, FileStatus::Written | FileStatus::Replaced);
    let leaves_answers =
        |it: &Package| it.authoring.recipes.iter().all(|recipe| recipe.solver.is_none());
    if statuses.iter().any(is_new) && loaded.problems.iter().any(leaves_answers) {
        Screen::new(false).print("`juror answers` writes the answers to new inputs\n");
    }
    Ok(status_of(&statuses))
}
