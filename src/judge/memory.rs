//! The second run of a test, with the build that looks for memory errors.
//!
//! The first run decides all else, so the checks' own time and memory cost a program nothing.

use std::time::Duration;

use super::case::Case;
use super::kind;
use super::outcome::Outcome;
use super::runners::Runners;
use crate::build::MemoryReport;
use crate::model::text::clipped;
use crate::model::units::GIB;
use crate::model::{Error, Limits, Result, Test, TestResult, Usage, Verdict};

/// Unoptimised and checked, C++ that leans on its library can be a hundred times slower.
const SLOWDOWN: u32 = 200;
const LEAST_TIME: Duration = Duration::from_secs(10);
const GROWTH: u64 = 16;
const LEAST_MEMORY: u64 = GIB;
const MESSAGE_WIDTH: usize = 300;

/// The outcome that stands after the check, if the test has one.
pub fn check_memory(runners: &mut Runners, case: &Case, plain: Outcome) -> Result<Outcome> {
    let TestResult { verdict, usage, .. } = plain.result;
    let sanitized = case.program.sanitized.as_deref().filter(|_| case.test.checks_memory);
    let may_tell = ran_to_its_end(verdict) || verdict == Verdict::RuntimeError;
    let Some(program) = sanitized.filter(|_| may_tell) else { return Ok(plain) };

    let test = Test { limits: ample(case.test.limits, usage), ..case.test.clone() };
    runners.memory_report = None;
    let second = Case { test: &test, program, is_retry: true, ..*case };
    let checked = kind::run(runners, &second).map(|outcome| outcome.result);
    runners.sandbox.interrupt.check()?;
    let why = match runners.memory_report.take() {
        Some(MemoryReport::Fault { message, trace }) => {
            let mut detail = plain.result.detail.unwrap_or_default();
            let trace = program.shown(trace.as_bytes());
            let lines: Vec<_> = trace.lines().map(|line| clipped(line, MESSAGE_WIDTH)).collect();
            detail.stderr = lines.join("\n");
            let message = clipped(&program.shown(message.as_bytes()), MESSAGE_WIDTH);
            let result = TestResult::new(Verdict::RuntimeError, message);
            return Ok(Outcome {
                result: TestResult { usage, detail: Some(detail), ..result },
                ..plain
            });
        }
        _ if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) => return Ok(plain),
        None => match checked? {
            result if ran_to_its_end(result.verdict) => return Ok(plain),
            result => result.message,
        },
        Some(MemoryReport::Unfinished) => "it ran out of stack or memory".into(),
    };
    Err(Error::judge(format!(
        "the program passes, but the check of its memory did not finish: {why}"
    ))
    .help("check memory only in a group of smaller tests"))
}

fn ran_to_its_end(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Accepted | Verdict::PartlyCorrect | Verdict::WrongAnswer)
}

fn ample(limits: Limits, used: Usage) -> Limits {
    Limits {
        time: LEAST_TIME + used.cpu * SLOWDOWN + used.wall,
        memory: LEAST_MEMORY + used.memory * GROWTH,
        ..limits
    }
}
