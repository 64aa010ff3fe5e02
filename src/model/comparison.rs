//! The rules by which an output can be compared with its answer.

use std::fmt;
use std::str::FromStr;

/// When an output counts as equal to the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Comparison {
    /// Equal apart from blanks at line ends and empty lines at the end.
    #[default]
    Lines,
    /// Equal whitespace-separated tokens.
    Tokens,
    /// Tokens, with numbers within this absolute or relative tolerance; two integers must be equal.
    Float(f64),
    /// The same bytes.
    Exact,
}

const DEFAULT_TOLERANCE: f64 = 1e-6;

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            None if text == "lines" => Ok(Self::Lines),
            None if text == "tokens" => Ok(Self::Tokens),
            None if text == "exact" => Ok(Self::Exact),
            None if text == "float" => Ok(Self::Float(DEFAULT_TOLERANCE)),
            Some(("float", tolerance)) => match tolerance.trim().parse::<f64>() {
                Ok(value) if value.is_finite() && value >= 0.0 => Ok(Self::Float(value)),
                _ => Err(format!("`{tolerance}` is not a tolerance; write one like float:1e-9")),
            },
            _ => Err(format!(
                "`{text}` is not a comparison; use lines, tokens, exact, float or float:1e-9"
            )),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines => f.write_str("lines"),
            Self::Tokens => f.write_str("tokens"),
            Self::Float(tolerance) => write!(f, "float:{tolerance:e}"),
            Self::Exact => f.write_str("exact"),
        }
    }
}
