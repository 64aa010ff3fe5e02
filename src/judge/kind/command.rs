//! One pass over a test that is a shell command, or that checks more than an answer and a status.

use super::batch::{give_input, take_output};
use super::shell::{Session, in_shell};
use crate::judge::case::Case;
use crate::judge::checker::Pass;
use crate::judge::expectations::{self, Left};
use crate::judge::limits::TestLimits;
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::model::{Error, NamedFiles, Result, TestCommand, Verdict};
use crate::sandbox::{self, Runner};

pub fn run_pass(
    runners: &mut Runners,
    (case, command): (&Case, &TestCommand),
    named: &NamedFiles,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let mut attempt = |runners: &mut Runners, runner: &mut Runner, shell: Option<&mut Session>| {
        let mut stdin = give_input(runner, named, pass)?;
        if command.shell.as_ref().is_some_and(|shell| shell.names_input) {
            stdin = sandbox::file_of(b"")?;
        }
        let limits = allowed.run_limits(case.is_retry);
        let left = match shell {
            Some(shell) => shell.run(runner, &stdin, limits)?,
            None => {
                let run = case.program.run(runner.scratch.path_inside(), &case.test.args, limits);
                Left::of_run(runner, run, &stdin, None, command)?
            }
        };
        let stdout = left.stdout.try_clone().map_err(|it| Error::cannot("read the output", it))?;
        let mut result = take_output(runner, case, left.facts.clone(), stdout, allowed)?;
        if result.opinion.verdict == Verdict::Accepted {
            expectations::check(runners, (case, command), pass, &left, &mut result, allowed)?;
        }
        Ok(result)
    };
    match &command.shell {
        Some(shell) => in_shell(runners, case, (command, shell), &mut attempt),
        None => runners.with(case.program, |runners, runner| {
            case.stage_files(&mut runner.scratch)?;
            attempt(runners, runner, None)
        }),
    }
}
