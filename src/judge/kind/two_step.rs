//! One pass of a program that is run twice, and can tell its second run only what it puts in a file.

use std::fs::File;
use std::io;

use super::communication::INPUT_FILE;
use crate::judge::case::Case;
use crate::judge::checker::{Pass, from_start};
use crate::judge::limits::TestLimits;
use crate::judge::outcome::PassResult;
use crate::judge::runners::{Runners, capture};
use crate::judge::verdict::Opinion;
use crate::model::{Error, Result, Verdict};
use crate::sandbox::{self, Facts};

const MESSAGE: &str = "message";

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let first = run_step(runners, case, 0, &pass.input, allowed)?;
    let (Verdict::Accepted, Some(message)) = (first.opinion.verdict, &first.output) else {
        return Ok(PassResult { output: None, ..first });
    };
    let mut second = run_step(runners, case, 1, message, allowed)?;
    if second.opinion.verdict == Verdict::Accepted {
        // Each step has the limits to itself, so the figures to show are the higher ones.
        let Facts { cpu, memory, .. } = &mut second.facts;
        (*cpu, *memory) = (first.facts.cpu.max(*cpu), first.facts.memory.max(*memory));
    }
    second.checked(runners, case, pass)
}

/// Step 0 is `given` the input, and its output is the message. Step 1 is given that.
fn run_step(
    runners: &mut Runners,
    case: &Case,
    step: u8,
    given: &File,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let failed = |cause| Error::cannot("pass on a step's files", cause);
    let is_first = step == 0;
    runners.with(case.program, |_, runner| {
        case.stage_files(&mut runner.scratch)?;
        let name = if is_first { INPUT_FILE } else { MESSAGE };
        from_start(given).and_then(|it| runner.scratch.put(name, it)).map_err(failed)?;
        let empty = sandbox::sealed_copy(io::empty()).map_err(failed)?;
        let stdin = if is_first { from_start(given).map_err(failed)? } else { &empty };
        let arguments =
            [step.to_string(), MESSAGE.into()].into_iter().chain(case.test.args.clone());
        let limits = allowed.run_limits(case.is_retry);
        let (facts, stdout) = capture(runner, case.program, arguments, stdin, limits)?;
        let output =
            if is_first { runner.scratch.open(MESSAGE).map_err(failed)? } else { Some(stdout) };
        let unwritten = || Opinion::new(Verdict::WrongAnswer, "it wrote no file for the next step");
        let fault = case.fault(&facts, allowed).or_else(|| output.is_none().then(unwritten));
        let mut result = PassResult { output, ..PassResult::accepted(facts) };
        if let Some(fault) = fault {
            let message = format!("step {step}: {}", fault.message);
            result.opinion = Opinion { message, ..fault };
        }
        Ok(result)
    })
}
