//! One worker's runners. They are kept from test to test, since starting one costs several runs.

use std::ffi::OsString;
use std::fs::File;

use crate::build::{MemoryReport, Program};
use crate::model::{Error, Result};
use crate::os::AsFd;
use crate::sandbox::{self, Facts, RunLimits, Runner, Sandbox};

/// Enough for a submission, an interactor and checkers.
const RUNNERS_KEPT: usize = 4;

pub struct Runners<'a> {
    pub sandbox: &'a Sandbox,
    /// The one used longest ago comes first.
    idle: Vec<Runner>,
    /// The first that a program with memory checks has left, since this was last taken.
    pub(super) memory_report: Option<MemoryReport>,
}

impl<'a> Runners<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        Self { sandbox, idle: Vec::new(), memory_report: None }
    }

    /// Lends a runner for `program` with an empty scratch folder.
    pub fn with<T>(
        &mut self,
        program: &Program,
        work: impl FnOnce(&mut Self, &mut Runner) -> Result<T>,
    ) -> Result<T> {
        self.lend(program, false, work)
    }

    /// The same, with a runner that has a terminal.
    pub fn with_terminal<T>(
        &mut self,
        program: &Program,
        work: impl FnOnce(&mut Self, &mut Runner) -> Result<T>,
    ) -> Result<T> {
        self.lend(program, true, work)
    }

    fn lend<T>(
        &mut self,
        program: &Program,
        has_terminal: bool,
        work: impl FnOnce(&mut Self, &mut Runner) -> Result<T>,
    ) -> Result<T> {
        let fits = |runner: &Runner| {
            runner.access == program.access && runner.terminal.is_some() == has_terminal
        };
        let mut runner = match self.idle.iter().position(fits) {
            Some(at) => self.idle.remove(at),
            None if has_terminal => self.sandbox.runner_with_terminal(&program.access)?,
            None => self.sandbox.runner(&program.access)?,
        };
        let outcome = work(self, &mut runner);
        self.memory_report =
            self.memory_report.take().or_else(|| program.memory_report(&runner.scratch));
        if !runner.clear() {
            return outcome;
        }
        if program.access.has_own_tmp {
            self.sandbox.retire(runner);
        } else {
            if self.idle.len() == RUNNERS_KEPT {
                self.sandbox.retire(self.idle.remove(0));
            }
            self.idle.push(runner);
        }
        outcome
    }
}

/// Runs `program` to its end, and returns its standard output too.
pub fn capture(
    runner: &mut Runner,
    program: &Program,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    stdin: &File,
    limits: RunLimits,
) -> Result<(Facts, File)> {
    let stdout = start(runner, program, arguments, stdin, limits)?;
    Ok((runner.finish()?, stdout))
}

/// Starts `program`, and returns the file that takes its standard output.
pub fn start(
    runner: &mut Runner,
    program: &Program,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    stdin: &File,
    limits: RunLimits,
) -> Result<File> {
    let stdout = sandbox::memory_file().map_err(|cause| Error::cannot("hold an output", cause))?;
    let run = program.run(runner.scratch.path_inside(), arguments, limits);
    runner.start(run, &[stdin.as_fd(), stdout.as_fd()])?;
    Ok(stdout)
}
