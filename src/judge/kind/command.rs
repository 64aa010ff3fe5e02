//! One pass over a test that is a shell command, or that checks more than an answer and a status.

use std::fs::File;
use std::io;

use super::batch::from_named_file;
use super::shell::{Session, in_shell};
use crate::judge::case::Case;
use crate::judge::checker::{Pass, from_start};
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
        let stdin = stdin(runner, command, named, pass)
            .map_err(|cause| Error::cannot("write the input", cause))?;
        let limits = allowed.run_limits(case.is_retry);
        let left = match shell {
            Some(shell) => shell.run(runner, &stdin, limits)?,
            None => {
                let run = case.program.run(runner.scratch.path_inside(), &case.test.args, limits);
                Left::of_run(runner, run, &stdin, None, command)?
            }
        };
        let mut result = match &named.output {
            Some(name) => from_named_file(runner, name, left.facts.clone()),
            None => left.stdout.try_clone().map(|output| PassResult {
                output: Some(output),
                ..PassResult::accepted(left.facts.clone())
            }),
        }
        .map_err(|cause| Error::cannot("read the output", cause))?;
        if let Some(fault) = case.fault(&result.facts, allowed) {
            result.opinion = fault;
        }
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

fn stdin(
    runner: &mut Runner,
    command: &TestCommand,
    named: &NamedFiles,
    pass: &Pass,
) -> io::Result<File> {
    if let Some(name) = &named.input {
        runner.scratch.put(name, from_start(&pass.input)?)?;
    } else if !command.shell.as_ref().is_some_and(|shell| shell.names_input) {
        return from_start(&pass.input)?.try_clone();
    }
    sandbox::sealed_copy(io::empty())
}
