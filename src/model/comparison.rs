//! The rules by which an output can be compared with its answer.

use std::fmt;
use std::str::FromStr;

use super::text::visible;

/// A comparison, and whether it sees letter case.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Rule {
    pub comparison: Comparison,
    pub ignore_case: bool,
}

/// When an output counts as equal to the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub enum Comparison {
    /// Equal apart from blanks at line ends and empty lines at the end. Also Luogu's rule.
    #[default]
    Lines,
    /// Equal whitespace-separated tokens.
    Tokens,
    /// Tokens, with numbers within this absolute or relative tolerance; two integers must be equal.
    Float(f64),
    /// The numbers alone, as for `Float`. An answer without any is compared by tokens.
    Numbers(f64),
    /// Tokens, where of two numbers one may be the other rounded. It only tells near misses.
    Rounded,
    /// The same bytes. With [`super::LineEnds::Universal`], this is DMOJ's `identical`.
    Exact,
    /// ICPC's default validator; see [`Comparison::icpc`].
    Icpc(IcpcFlags),
    /// Hydro's `default`: like `Lines`, but a final line of blanks is not an empty line.
    Hydro,
    /// Hydro's `strict`: equal apart from CRs at line ends and the last line's newline.
    HydroStrict,
    /// Lemon's mode 0: equal apart from the style of line ends.
    LemonLines,
    /// Lemon's mode 1: equal tokens, each on the same line.
    LemonTokens,
    /// Lemon's mode 3: numbers within 10^-precision, absolutely or relatively.
    LemonReals { precision: i32 },
    /// CMS's white diff: lines hold the same tokens, apart from blank lines at the end.
    WhiteDiff,
    /// DMOJ's `standard`: equal tokens, with line breaks between the same ones.
    DmojStandard,
    /// DMOJ's `floats`, `floatsabs` and `floatsrel`: line by line, numbers within 10^-precision.
    DmojFloats { precision: i32, error_mode: ErrorMode },
}

/// The arguments of ICPC's default validator.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct IcpcFlags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// Which error DMOJ's `floats` bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum ErrorMode {
    /// DMOJ's `default`.
    Either,
    Absolute,
    Relative,
}

const DEFAULT_TOLERANCE: f64 = 1e-6;

impl From<Comparison> for Rule {
    fn from(comparison: Comparison) -> Self {
        Self { comparison, ignore_case: false }
    }
}

impl Comparison {
    /// ICPC's default validator with these arguments. Setting a tolerance twice is an error.
    pub fn icpc(words: &[impl AsRef<str>]) -> Result<Self, String> {
        IcpcFlags::parse(words, false).map(Self::Icpc)
    }

    /// Like [`Self::icpc`] for legacy packages, where the last tolerance given wins.
    pub fn icpc_legacy(words: &[impl AsRef<str>]) -> Result<Self, String> {
        IcpcFlags::parse(words, true).map(Self::Icpc)
    }
}

impl IcpcFlags {
    fn parse(words: &[impl AsRef<str>], last_wins: bool) -> Result<Self, String> {
        let mut flags = Self::default();
        let mut words = words.iter().map(AsRef::as_ref);
        while let Some(flag) = words.next() {
            let mut set = |tolerances: &mut [&mut Option<f64>]| {
                let value = words.next().and_then(parse_tolerance).ok_or_else(|| {
                    format!("`{flag}` needs a tolerance after it, as in `{flag} 1e-6`")
                })?;
                for tolerance in tolerances {
                    if tolerance.replace(value).is_some() && !last_wins {
                        return Err(format!("`{flag}` sets a tolerance again; keep only one"));
                    }
                }
                Ok(())
            };
            let (absolute, relative) =
                (&mut flags.absolute_tolerance, &mut flags.relative_tolerance);
            match flag {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => set(&mut [absolute])?,
                "float_relative_tolerance" => set(&mut [relative])?,
                "float_tolerance" => set(&mut [absolute, relative])?,
                _ => {
                    return Err(format!(
                        "the default output validator has no flag `{}`; it knows case_sensitive, \
                         space_change_sensitive, float_tolerance, float_absolute_tolerance and \
                         float_relative_tolerance",
                        visible(flag)
                    ));
                }
            }
        }
        Ok(flags)
    }
}

fn parse_tolerance(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0)
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tolerance = |name, value| {
            parse_tolerance(value)
                .ok_or_else(|| format!("`{value}` is not a tolerance; write one like {name}:1e-9"))
        };
        match text.split_once(':') {
            None if text == "lines" => Ok(Self::Lines),
            None if text == "tokens" => Ok(Self::Tokens),
            None if text == "exact" => Ok(Self::Exact),
            None if text == "float" => Ok(Self::Float(DEFAULT_TOLERANCE)),
            None if text == "numbers" => Ok(Self::Numbers(DEFAULT_TOLERANCE)),
            Some((name @ "float", value)) => tolerance(name, value).map(Self::Float),
            Some((name @ "numbers", value)) => tolerance(name, value).map(Self::Numbers),
            _ => Err(format!(
                "`{text}` is not a comparison; use lines, tokens, exact, numbers, float or float:1e-9"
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
            Self::Numbers(tolerance) => write!(f, "numbers:{tolerance:e}"),
            Self::Rounded => f.write_str("rounded"),
            Self::Exact => f.write_str("exact"),
            Self::Icpc(flags) => write!(f, "ICPC default{flags}"),
            Self::Hydro => f.write_str("Hydro default"),
            Self::HydroStrict => f.write_str("Hydro strict"),
            Self::LemonLines => f.write_str("Lemon line by line"),
            Self::LemonTokens => f.write_str("Lemon ignoring spaces"),
            Self::LemonReals { precision } => write!(f, "Lemon reals, precision {precision}"),
            Self::WhiteDiff => f.write_str("CMS white diff"),
            Self::DmojStandard => f.write_str("DMOJ standard"),
            Self::DmojFloats { precision, error_mode } => {
                let suffix = match error_mode {
                    ErrorMode::Either => "",
                    ErrorMode::Absolute => "abs",
                    ErrorMode::Relative => "rel",
                };
                write!(f, "DMOJ floats{suffix}, precision {precision}")
            }
        }
    }
}

/// Each flag that is set, after a space.
impl fmt::Display for IcpcFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.case_sensitive {
            f.write_str(" case_sensitive")?;
        }
        if self.space_change_sensitive {
            f.write_str(" space_change_sensitive")?;
        }
        match (self.absolute_tolerance, self.relative_tolerance) {
            (Some(both), relative) if relative == Some(both) => {
                write!(f, " float_tolerance {both:e}")
            }
            (absolute, relative) => [("absolute", absolute), ("relative", relative)]
                .into_iter()
                .filter_map(|(kind, value)| Some((kind, value?)))
                .try_for_each(|(kind, value)| write!(f, " float_{kind}_tolerance {value:e}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<&str> {
        text.split_whitespace().collect()
    }

    #[test]
    fn own_rules_are_shown_as_they_are_written() {
        for text in ["lines", "tokens", "exact", "float:1e-9", "numbers:1e-2"] {
            assert_eq!(text.parse::<Comparison>().unwrap().to_string(), text);
        }
        assert_eq!("float".parse(), Ok(Comparison::Float(1e-6)));
        for text in ["line", "float:", "float:-1", "float:nan", "lines:1"] {
            assert!(text.parse::<Comparison>().is_err(), "{text}");
        }
    }

    #[test]
    fn icpc_flags_are_shown_as_they_are_written() {
        for text in [
            "",
            " case_sensitive space_change_sensitive float_tolerance 1e-6",
            " float_absolute_tolerance 5e-1 float_relative_tolerance 0e0",
        ] {
            let shown = Comparison::icpc(&words(text)).unwrap().to_string();
            assert_eq!(shown, format!("ICPC default{text}"));
        }
    }

    #[test]
    fn a_bad_icpc_flag_is_refused_by_name() {
        for (text, name) in [
            ("case_sensitive ignore_order", "`ignore_order`"),
            ("float_tolerance", "`float_tolerance`"),
            ("float_absolute_tolerance small", "`float_absolute_tolerance`"),
            ("float_tolerance 1 float_relative_tolerance 2", "`float_relative_tolerance`"),
        ] {
            assert!(Comparison::icpc(&words(text)).unwrap_err().contains(name), "{text}");
        }
    }

    #[test]
    fn in_a_legacy_package_the_last_tolerance_wins() {
        assert_eq!(
            Comparison::icpc_legacy(&words("float_tolerance 1 float_relative_tolerance 2")),
            Comparison::icpc(&words("float_absolute_tolerance 1 float_relative_tolerance 2"))
        );
    }
}
