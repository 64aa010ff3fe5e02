//! `juror generate`: the inputs that `problem.toml` lists.

use super::exit::Status;
use super::setting::{ProgramFlags, Writing, status_of};
use crate::audit::{FileStatus, generate};
use crate::model::{Error, Result};
use crate::report::progress::Screen;

/// Write and validate the inputs that problem.toml or a Polygon package lists
#[derive(clap::Args)]
#[command(after_help = "\
In problem.toml:
  generator = \"generate.c\"
  generated = [{ name = \"random-1\", seed = 1, size = 10 }]

Examples:
  juror generate problems/sum && juror answers problems/sum")]
pub struct Args {
    #[command(flatten)]
    writing: Writing,
}

pub fn run(Args { writing }: &Args) -> Result<Status> {
    let loaded = ProgramFlags::default().load(&writing.path, &writing.problem.options(false))?;
    if loaded.problems.iter().all(|problem| problem.authoring.recipes.is_empty()) {
        return Err(Error::unusable(
            "no inputs are listed; name a generator and its inputs in problem.toml:\n\
             generator = \"generate.c\"\n\
             generated = [{ name = \"random-1\", seed = 1, size = 10 }]",
        ));
    }
    let statuses = writing.work_on(
        &loaded,
        |problem| problem.authoring.recipes.len(),
        &generate::write_inputs,
    )?;
    if statuses.iter().any(|status| matches!(status, FileStatus::Written | FileStatus::Replaced)) {
        Screen::new(false).print("`juror answers` writes the answers to new inputs\n");
    }
    Ok(status_of(&statuses))
}
