//! When two tokens are the same number, in each judge's sense.

use crate::model::ErrorMode;

/// A longer token is a word, whatever it is made of.
pub const LONGEST_NUMBER: usize = 32 * 1024;

/// The error that comes of computing with C's `float`.
const SINGLE_PRECISION: f64 = 1e-6;

/// How close a number must be to the answer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// Absolute or relative; two integers must be equal.
    Float(f64),
    /// Either tolerance suffices.
    Icpc {
        absolute: Option<f64>,
        relative: Option<f64>,
    },
    Lemon(f64),
    Dmoj(f64, ErrorMode),
    /// The numbers are close enough to suspect rounding. Only hints use this.
    Nearly,
    /// One number is the other, rounded to fewer decimals.
    Rounded,
}

impl Tolerance {
    /// Whether `got` is close enough, or `None` if `expected` is not a number.
    pub fn accepts(self, expected: &[u8], got: &[u8]) -> Option<bool> {
        if matches!(self, Self::Float(_) | Self::Nearly | Self::Rounded)
            && let Some(expected) = integer(expected)
            && let Some(got) = integer(got)
        {
            return Some(expected == got);
        }
        let value = self.parse(expected)?;
        let rounding = if self == Self::Rounded { rounding_error(expected, got) } else { 0.0 };
        Some(self.parse(got).is_some_and(|got| self.is_close(value, got, rounding)))
    }

    pub fn parse(self, token: &[u8]) -> Option<f64> {
        // Rust reads decimals as C and Python do, and also `inf`, `infinity` and `nan`.
        let text = str::from_utf8(token).ok()?;
        match self {
            Self::Lemon(_) => text.parse().ok(),
            Self::Dmoj(..) => text.parse().ok().or_else(|| without_separators(text)?.parse().ok()),
            _ => text.parse().ok().filter(|value: &f64| value.is_finite()),
        }
    }

    /// Other judges' formulas are kept as they are, since their rounding decides at the edge.
    fn is_close(self, expected: f64, got: f64, rounding: f64) -> bool {
        let (error, size) = ((got - expected).abs(), expected.abs());
        match self {
            Self::Float(tolerance) => {
                // 0.4 is within 0.1 of 0.3, although the nearest doubles are not.
                let allowed = tolerance * size.max(1.0);
                error <= allowed + (2.0 * f64::EPSILON * (size + allowed)).min(allowed)
            }
            Self::Icpc { absolute, relative } => {
                absolute.is_some_and(|tolerance| error <= tolerance)
                    || relative.is_some_and(|tolerance| error <= tolerance * size)
            }
            Self::Lemon(_) if !expected.is_finite() || !got.is_finite() => {
                (expected.is_nan(), expected.is_infinite()) == (got.is_nan(), got.is_infinite())
            }
            Self::Lemon(tolerance) => error <= tolerance || error <= tolerance * size,
            Self::Dmoj(tolerance, ErrorMode::Absolute) => error <= tolerance,
            Self::Dmoj(tolerance, ErrorMode::Relative) => {
                let (one, other) = (expected * (1.0 - tolerance), expected * (1.0 + tolerance));
                (one.min(other)..=one.max(other)).contains(&got)
            }
            Self::Dmoj(tolerance, ErrorMode::Either) => {
                error <= tolerance || size >= tolerance && (1.0 - got / expected).abs() <= tolerance
            }
            Self::Nearly => error <= (0.02 * size).max(1e-4),
            Self::Rounded => error <= rounding + SINGLE_PRECISION * size.max(1.0),
        }
    }
}

/// Half a unit in the last decimal of the shorter number. A whole number counts as exact.
fn rounding_error(one: &[u8], other: &[u8]) -> f64 {
    let decimals = |token: &[u8]| {
        let fraction = token.iter().skip_while(|&&byte| byte != b'.').skip(1);
        fraction.take_while(|byte| byte.is_ascii_digit()).count()
    };
    match decimals(one).min(decimals(other)) {
        0 => 0.0,
        fewest => 0.5 * 0.1f64.powi(fewest as i32),
    }
}

pub fn is_integer(token: &[u8]) -> bool {
    integer(token).is_some()
}

/// Whether it is below zero, and its digits without leading zeros.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    Some((token[0] == b'-' && !digits.is_empty(), digits))
}

/// Python allows an underscore between two digits.
fn without_separators(text: &str) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut separators = text.match_indices('_');
    separators
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
        .then(|| text.replace('_', ""))
}
