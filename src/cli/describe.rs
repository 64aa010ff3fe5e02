//! `juror completions`, `man` and `schema`: juror described for other tools.

use std::fs;
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;

use super::exit::Status;
use super::grade;
use crate::model::{Error, Result};
use crate::report::file::{self, STDOUT};

/// Print a shell's completions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror completions bash > ~/.local/share/bash-completion/completions/juror
  juror completions fish > ~/.config/fish/completions/juror.fish")]
pub struct Completions {
    /// The shell that will read them
    shell: Shell,
}

/// Write the man pages
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror man ~/.local/share/man/man1  # then: man juror, man juror-run
  juror man | man -l -")]
pub struct Man {
    /// Where a page for juror and for each command goes [default: print juror's own]
    folder: Option<PathBuf>,
}

/// Print the JSON Schema of the settings or the results
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror schema problem > problem.schema.json")]
pub struct Schema {
    /// problem.toml, grade.toml, or the JSON that `run` and `grade` write
    #[arg(value_name = "SUBJECT")]
    of: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    Problem,
    Grade,
    Results,
}

pub fn completions(args: &Completions, mut juror: Command) -> Result<Status> {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut juror, "juror", &mut script);
    print(&script)
}

pub fn man(args: &Man, juror: Command) -> Result<Status> {
    match &args.folder {
        None => file::write(STDOUT.as_ref(), |out| clap_mangen::Man::new(juror).render(out))?,
        Some(folder) => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(juror, folder))
            .map_err(|cause| Error::cannot(format!("write to {}", folder.display()), cause))?,
    }
    Ok(Status::Passed)
}

pub fn schema(args: &Schema) -> Result<Status> {
    print(match args.of {
        Subject::Problem => include_bytes!("../../docs/schema/problem.json"),
        Subject::Grade => return print(grade::schema().as_bytes()),
        Subject::Results => include_bytes!("../../docs/schema/results.json"),
    })
}

fn print(bytes: &[u8]) -> Result<Status> {
    file::write(STDOUT.as_ref(), |out| out.write_all(bytes)).map(|()| Status::Passed)
}
