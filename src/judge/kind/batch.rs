//! One pass of a program that reads its input and writes its output, with nobody to talk to.

use std::fs::File;
use std::io;

use crate::judge::case::Case;
use crate::judge::checker::{Pass, from_start};
use crate::judge::limits::TestLimits;
use crate::judge::outcome::PassResult;
use crate::judge::runners::{Runners, start};
use crate::judge::verdict::Opinion;
use crate::model::text::visible;
use crate::model::{Error, NamedFiles, Result, Verdict};
use crate::sandbox::{self, Facts, Runner};

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    named: &NamedFiles,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    run(runners, case, named, pass, allowed)?.checked(runners, case, pass)
}

/// Accepts any output that comes of a run without fault.
fn run(
    runners: &mut Runners,
    case: &Case,
    named: &NamedFiles,
    pass: &Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    runners.with(case.program, |_, runner| {
        case.stage_files(&mut runner.scratch)?;
        let stdin = give_input(runner, named, pass)?;
        let limits = allowed.run_limits(case.is_retry);
        let stdout = start(runner, case.program, &case.test.args, &stdin, limits)?;
        case.unwanted.map_or(Ok(()), |it| runner.wait_unless(it))?;
        let facts = runner.finish()?;
        let mut result = take_output(runner, case, facts, stdout, allowed)?;
        if result.facts.output == 0 && named.output.is_none() {
            let written = stray_files(runner, named.input.as_deref(), case);
            result.hints.extend(written.map(|name| {
                format!("it wrote the file {name}; the output belongs on standard output")
            }));
        }
        Ok(result)
    })
}

/// Puts the input into its named file, if it has one, and returns what is to be standard input.
pub(super) fn give_input(runner: &mut Runner, named: &NamedFiles, pass: &Pass) -> Result<File> {
    let stdin = from_start(&pass.input).and_then(|input| match &named.input {
        None => input.try_clone(),
        Some(name) => {
            runner.scratch.put(name, input).and_then(|()| sandbox::sealed_copy(io::empty()))
        }
    });
    stdin.map_err(|cause| Error::cannot("write the input", cause))
}

/// The output of a run that has ended, wherever it belongs, and what was wrong with the run.
pub(super) fn take_output(
    runner: &Runner,
    case: &Case,
    facts: Facts,
    stdout: File,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let mut result = match &case.task.kind.named_files().output {
        None => PassResult { output: Some(stdout), ..PassResult::accepted(facts) },
        Some(name) => from_named_file(runner, name, facts)
            .map_err(|cause| Error::cannot("read the output", cause))?,
    };
    if let Some(fault) = case.fault(&result.facts, allowed) {
        result.opinion = fault;
    }
    Ok(result)
}

fn from_named_file(runner: &Runner, name: &str, mut facts: Facts) -> io::Result<PassResult> {
    let output: Option<File> = runner.scratch.open(name)?;
    let has_printed = facts.output > 0;
    if let Some(file) = &output {
        facts.output = facts.output.max(file.metadata()?.len());
        return Ok(PassResult { output, ..PassResult::accepted(facts) });
    }
    let name = visible(name);
    let mut result = PassResult::accepted(facts);
    result.opinion = Opinion::new(
        Verdict::WrongAnswer,
        format!("the output belongs in the file {name}, which was not written"),
    );
    if has_printed {
        result
            .hints
            .push(format!("it printed to standard output; open {name} for writing instead"));
    }
    Ok(result)
}

/// The first file that the program made.
fn stray_files(runner: &Runner, input_file: Option<&str>, case: &Case) -> Option<String> {
    let mut names = runner.scratch.names();
    names.retain(|name| {
        input_file != name.to_str() && !case.files().any(|file| file.name.starts_with(name))
    });
    names.iter().min().map(|name| visible(name.as_os_str().as_encoded_bytes()))
}
