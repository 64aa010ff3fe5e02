//! The outputs for CI that `run`, `verify` and `grade` share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::model::{Error, Result};
use crate::report::ci::{Suite, github, gradescope, junit};
use crate::report::progress::Screen;
use crate::report::terminal::warning;
use crate::report::{Judgement, file};

#[derive(Clone, clap::Args)]
pub struct CiFlags {
    /// Write the results as JUnit XML; - is standard output
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

impl CiFlags {
    /// Whether this or one of the `other` reports goes to standard output. Only one can.
    pub fn takes_stdout(&self, others: &[&Option<PathBuf>]) -> Result<bool> {
        let all = others.iter().copied().chain([&self.junit]).flatten();
        match all.filter(|path| *path == file::STDOUT).count() {
            takers @ 0..=1 => Ok(takers == 1),
            _ => Err(Error::unusable("only one report can go to standard output (-)")),
        }
    }

    /// Writes JUnit if asked to, and annotations and a step summary on GitHub Actions.
    pub fn report(
        &self,
        command: &str,
        is_stdout_taken: bool,
        suites: impl FnOnce() -> Vec<Suite>,
    ) -> Result<()> {
        if self.junit.is_none() && !github::is_running() {
            return Ok(());
        }
        let suites = suites();
        annotate(command, is_stdout_taken, &suites);
        self.junit.iter().try_for_each(|path| file::write(path, |out| junit::write(&suites, out)))
    }
}

/// On GitHub Actions, writes annotations and a step summary. Neither is worth failing a run for.
pub fn annotate(command: &str, is_stdout_taken: bool, suites: &[Suite]) {
    if !github::is_running() {
        return;
    }
    // The runner reads both streams.
    let commands = github::annotations(suites);
    let _ = match is_stdout_taken {
        true => io::stderr().write_all(commands.as_bytes()),
        false => io::stdout().write_all(commands.as_bytes()),
    };
    if let Err(cause) = github::add_summary(command, suites) {
        Screen::new(true).print(&warning(&format!("cannot write the step summary: {cause}")));
    }
}

/// Without a file, Gradescope reports that the autograder failed, and gives no mark.
pub fn write_gradescope(path: &Path, judgements: &[Judgement]) -> Result<()> {
    match gradescope::total(judgements) {
        Some(total) => file::write(path, |out| gradescope::write(judgements, total, out)),
        None => {
            if path != file::STDOUT && path.symlink_metadata().is_ok_and(|it| it.is_file()) {
                let removed = std::fs::remove_file(path);
                removed
                    .map_err(|cause| Error::cannot(format!("remove {}", path.display()), cause))?;
            }
            Screen::new(true)
                .print(&warning("no results for Gradescope, since the judge may be at fault"));
            Ok(())
        }
    }
}
