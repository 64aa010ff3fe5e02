//! Each comparison in terms of the two engines, for lines and for tokens.

use std::io;

use super::lines;
use super::numbers::Tolerance;
use super::tokens::{Spacing, Tokens};
use super::window::{Offsets, Pair};
use crate::model::Comparison;

/// Compares the files from where they stand. `None` means equal.
pub fn first_difference(rule: Comparison, pair: &mut Pair) -> io::Result<Option<Offsets>> {
    let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
    match rule {
        Comparison::Exact => lines::exact(pair),
        Comparison::Lines => lines::trimmed(pair, is_blank, None),
        Comparison::Hydro => {
            lines::trimmed(pair, is_blank, Some(|byte| !matches!(byte, b'\r' | b'\n')))
        }
        Comparison::HydroStrict => lines::trimmed(pair, |byte| byte == b'\r', Some(|_| true)),
        Comparison::LemonLines => lines::lemon(pair),
        _ => as_tokens(rule).first_difference(pair),
    }
}

/// The rule itself if it goes by tokens. For one that goes by lines, how it treats words and
/// the whitespace between them.
pub fn as_tokens(rule: Comparison) -> Tokens {
    // Parsed, because that rounds correctly where `powi` need not.
    let power_of_ten = |precision: i32| {
        format!("1e{}", -i64::from(precision)).parse::<f64>().expect("1eN is a number")
    };
    let (spacing, tolerance) = match rule {
        Comparison::Exact
        | Comparison::Lines
        | Comparison::Hydro
        | Comparison::HydroStrict
        | Comparison::LemonLines => (Spacing::Identical, None),
        Comparison::Tokens | Comparison::Numbers(_) => (Spacing::Any, None),
        Comparison::Rounded => (Spacing::Any, Some(Tolerance::Rounded)),
        Comparison::Float(tolerance) => (Spacing::Any, Some(Tolerance::Float(tolerance))),
        Comparison::Icpc(flags) => {
            let (absolute, relative) = (flags.absolute_tolerance, flags.relative_tolerance);
            (
                if flags.space_change_sensitive { Spacing::Identical } else { Spacing::Any },
                absolute.or(relative).map(|_| Tolerance::Icpc { absolute, relative }),
            )
        }
        Comparison::LemonTokens => (Spacing::SameLines, None),
        Comparison::LemonReals { precision } => {
            (Spacing::Any, Some(Tolerance::Lemon(power_of_ten(precision))))
        }
        Comparison::WhiteDiff => (Spacing::AlwaysSameLines, None),
        Comparison::DmojStandard => (Spacing::SameFilledLines, None),
        Comparison::DmojFloats { precision, error_mode } => {
            (Spacing::SameNonEmptyLines, Some(Tolerance::Dmoj(power_of_ten(precision), error_mode)))
        }
    };
    let ignore_case = matches!(rule, Comparison::Icpc(flags) if !flags.case_sensitive);
    Tokens { spacing, ignore_case, tolerance }
}
