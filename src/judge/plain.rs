//! One pass of a program that reads its input and writes its output, with nobody to talk to.

use std::fs::File;
use std::io;

use super::allowance::Allowance;
use super::bench::{Bench, capture};
use super::checker::{Pass, Tools, from_start};
use super::verdict::Opinion;
use super::{Case, Round};
use crate::compare;
use crate::model::text::visible;
use crate::model::{Error, Mismatch, Result, Verdict};
use crate::sandbox::{self, Facts, Runner};

pub fn play(bench: &mut Bench, case: &Case, pass: &mut Pass, allowed: &Allowance) -> Result<Round> {
    let mut round = run(bench, case, pass, allowed)?;
    let (Verdict::Accepted, Some(output)) = (round.opinion.verdict, &round.output) else {
        return Ok(round);
    };
    (round.opinion, round.mismatch) = weigh(bench, case.tools, pass, output)?;
    Ok(round)
}

pub fn weigh(
    bench: &mut Bench,
    tools: &Tools,
    pass: &mut Pass,
    output: &File,
) -> Result<(Opinion, Option<Mismatch>)> {
    if let Some(opinion) = tools.check(bench, pass, output)? {
        return Ok((opinion, None));
    }
    let differs = |answer| {
        compare::compare(pass.test.comparison, answer, pass.problem.line_ends, output)
            .map_err(|cause| Error::unreadable(answer, cause))
    };
    let mismatch = pass.test.answer.as_deref().map(differs).transpose()?.flatten();
    let opinion = match &mismatch {
        Some(mismatch) => Opinion::new(Verdict::WrongAnswer, &mismatch.summary),
        None => Opinion::new(Verdict::Accepted, ""),
    };
    Ok((opinion, mismatch))
}

/// Accepts any output that comes of a run without fault.
fn run(bench: &mut Bench, case: &Case, pass: &Pass, allowed: &Allowance) -> Result<Round> {
    bench.with_runner(case.program, |_, runner| {
        case.stage_files(&mut runner.scratch)?;
        let empty;
        let stdin = match &case.problem.kind.named_files().input {
            None => &pass.input,
            Some(name) => {
                let put = from_start(&pass.input).and_then(|input| runner.scratch.put(name, input));
                empty = put
                    .and_then(|()| sandbox::sealed_copy(io::empty()))
                    .map_err(|cause| Error::cannot("write the input", cause))?;
                &empty
            }
        };
        let limits = allowed.run_limits(case.is_retry);
        let (facts, stdout) = capture(runner, case.program, &case.test.args, stdin, limits)?;
        let mut round = match &case.problem.kind.named_files().output {
            None => Round { output: Some(stdout), ..Round::accepted(facts) },
            Some(name) => from_named_file(runner, name, facts)
                .map_err(|cause| Error::cannot("read the output", cause))?,
        };
        if let Some(fault) = case.fault(&round.facts, allowed) {
            round.opinion = fault;
        }
        if round.facts.output == 0 && case.problem.kind.named_files().output.is_none() {
            let written =
                stray_files(runner, case.problem.kind.named_files().input.as_deref(), case);
            round.hints.extend(written.map(|name| {
                format!("it wrote the file {name}; the output belongs on standard output")
            }));
        }
        Ok(round)
    })
}

fn from_named_file(runner: &Runner, name: &str, mut facts: Facts) -> io::Result<Round> {
    let output: Option<File> = runner.scratch.open(name)?;
    let has_printed = facts.output > 0;
    if let Some(file) = &output {
        facts.output = facts.output.max(file.metadata()?.len());
        return Ok(Round { output, ..Round::accepted(facts) });
    }
    let name = visible(name);
    let mut round = Round::accepted(facts);
    round.opinion = Opinion::new(
        Verdict::WrongAnswer,
        format!("the output belongs in the file {name}, which was not written"),
    );
    if has_printed {
        round.hints.push(format!("it printed to standard output; open {name} for writing instead"));
    }
    Ok(round)
}

/// The first file that the program made.
fn stray_files(runner: &Runner, input_file: Option<&str>, case: &Case) -> Option<String> {
    let mut names = runner.scratch.names();
    names.retain(|name| {
        input_file != name.to_str() && !case.files().any(|file| file.name.starts_with(name))
    });
    names.iter().min().map(|name| visible(name.as_os_str().as_encoded_bytes()))
}
