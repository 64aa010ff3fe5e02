//! Tests of comparing as a whole.

mod explanations;
mod leniency;
mod models;
mod verdicts;

use std::io::{self, Read};

use super::compare_readers;
use crate::model::{Comparison, ErrorMode, Mismatch, Rule};

/// Hands out at most `step` bytes a read, so that any token or line end can straddle two.
pub struct Trickle<'a> {
    pub bytes: &'a [u8],
    pub step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.step);
        self.bytes.read(&mut buffer[..len])
    }
}

fn mismatch_in_steps(
    rule: impl Into<Rule>,
    (answer, answer_step): (&[u8], usize),
    (output, output_step): (&[u8], usize),
) -> Option<Mismatch> {
    compare_readers(
        rule.into(),
        &|| Ok(Box::new(Trickle { bytes: answer, step: answer_step })),
        &|| Ok(Box::new(Trickle { bytes: output, step: output_step })),
    )
    .unwrap()
}

fn mismatch(
    rule: impl Into<Rule>,
    answer: impl AsRef<[u8]>,
    output: impl AsRef<[u8]>,
) -> Option<Mismatch> {
    mismatch_in_steps(rule, (answer.as_ref(), usize::MAX), (output.as_ref(), usize::MAX))
}

fn icpc(flags: &str) -> Comparison {
    Comparison::icpc(&flags.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn dmoj_floats(precision: i32, error_mode: ErrorMode) -> Comparison {
    Comparison::DmojFloats { precision, error_mode }
}

/// One of each kind, with tolerances of a tenth.
fn all_rules() -> Vec<Comparison> {
    vec![
        Comparison::Lines,
        Comparison::Tokens,
        Comparison::Float(0.1),
        Comparison::Exact,
        icpc(""),
        icpc("case_sensitive float_absolute_tolerance 0.1"),
        icpc("space_change_sensitive float_relative_tolerance 0.1"),
        icpc("case_sensitive space_change_sensitive"),
        Comparison::Hydro,
        Comparison::HydroStrict,
        Comparison::LemonLines,
        Comparison::LemonTokens,
        Comparison::LemonReals { precision: 1 },
        Comparison::WhiteDiff,
        Comparison::DmojStandard,
        dmoj_floats(1, ErrorMode::Either),
        dmoj_floats(1, ErrorMode::Absolute),
        dmoj_floats(1, ErrorMode::Relative),
    ]
}
