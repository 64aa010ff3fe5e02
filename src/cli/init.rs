//! `juror init`: a copy of a bundled problem to start from.

use std::fs;
use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use super::exit::Status;
use crate::model::text::visible;
use crate::model::{Error, Result};
use crate::report::progress::Screen;

/// Make a small problem to start from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror init sum && juror verify sum  # a contest problem
  juror init hw1 --kind unittest      # an assignment with unit tests in Python")]
pub struct Args {
    /// The folder to make; an empty one will do
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// How programs are tested
    #[arg(long, value_enum, default_value_t)]
    kind: Example,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Example {
    /// Inputs and answers, with a generator and a validator
    #[default]
    Contest,
    /// Arguments, exit status, standard error, files and shell commands
    #[value(alias = "command")]
    Commands,
    /// A program that asks its user for input
    Prompts,
    /// Unit tests in Python, for unittest or pytest
    #[value(aliases = ["pytest", "unit-tests", "suite"])]
    Unittest,
    /// Unit tests in Java
    Junit,
    /// Compiler flags, forbidden names and a check for leaks, in C
    #[value(aliases = ["make", "memory"])]
    Build,
}

impl Example {
    fn files(self) -> Dir<'static> {
        match self {
            Self::Contest => const { include_dir!("$CARGO_MANIFEST_DIR/problems/sum") },
            Self::Commands => const { include_dir!("$CARGO_MANIFEST_DIR/problems/shift") },
            Self::Prompts => const { include_dir!("$CARGO_MANIFEST_DIR/problems/average") },
            Self::Unittest => const { include_dir!("$CARGO_MANIFEST_DIR/problems/stats") },
            Self::Junit => const { include_dir!("$CARGO_MANIFEST_DIR/problems/box") },
            Self::Build => const { include_dir!("$CARGO_MANIFEST_DIR/problems/linked-list") },
        }
    }
}

pub fn run(&Args { ref folder, kind }: &Args) -> Result<Status> {
    let shown = visible(folder.as_os_str().as_encoded_bytes());
    // A fresh repository has hidden files, and none of the new files is hidden.
    let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_empty = fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_hidden));
    if folder.symlink_metadata().is_ok() && !is_empty {
        let message = format!("{shown} exists and is not an empty folder");
        return Err(Error::unusable(message).help("choose another name"));
    }
    let files = kind.files();
    fs::create_dir_all(folder)
        .and_then(|()| files.extract(folder))
        .map_err(|cause| Error::cannot(format!("write {shown}"), cause))?;

    let name = shlex::try_quote(&shown).unwrap_or_default();
    let wrong =
        files.get_dir("solutions/wrong_answer").or(files.get_dir("solutions/run_time_error"));
    let wrong = wrong.and_then(|folder| folder.entries().first()).expect("each example has one");
    let wrong = format!("{name}/{}", wrong.path().display());
    let steps = match kind {
        Example::Contest => [
            (format!("stress {name} {wrong}"), "finds an input that a solution fails"),
            (
                format!("generate {name} && juror answers {name}"),
                "writes the tests that problem.toml lists",
            ),
        ],
        _ => [
            (format!("run {name} {wrong}"), "shows how a failure is explained"),
            (format!("grade {name} SUBMISSIONS --out graded"), "grades a class"),
        ],
    };
    let mut text = format!("made {shown}: problem.toml, tests, and right and wrong solutions\n\n");
    for (command, purpose) in [(format!("verify {name}"), "checks it all")].into_iter().chain(steps)
    {
        text += &format!("  juror {command}\n      {purpose}\n");
    }
    Screen::new(false).print(&text);
    Ok(Status::Passed)
}
