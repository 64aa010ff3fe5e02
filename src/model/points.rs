//! Exact scores.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::{Serialize, Serializer};

/// Enough for any double that a checker prints in full, and small enough to add up quickly.
const MOST_DIGITS: usize = 400;
const LARGEST_EXPONENT: u32 = 400;

/// An exact number of points, or a fraction of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(BigRational);

impl Points {
    /// Reads a decimal such as `12`, `-0.5`, `.5` or `2.5e-3`, of at most 400 digits.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i32 = exponent.parse().ok()?;
        let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
        let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, decimals].concat();
        if digits.len() > MOST_DIGITS
            || exponent.unsigned_abs() > LARGEST_EXPONENT
            || !digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let scale = Self::from(10).0.pow(exponent - decimals.len() as i32);
        let value = BigRational::from_integer(digits.parse().ok()?) * scale;
        Some(Self(if mantissa.starts_with('-') { -value } else { value }))
    }

    /// Reads a number as a person types it, also with a decimal comma. `1,000` could be two.
    pub fn typed(text: &str) -> Option<Self> {
        let groups = text.trim().trim_start_matches(['+', '-']).split_once(',');
        let may_be_thousands = groups.is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
        let plain = text.replace(',', ".").replace(['−', '–'], "-");
        Self::parse(&plain).filter(|_| !may_be_thousands && !text.contains(['e', 'E']))
    }

    /// One of `parts` equal shares; nothing if there are no parts.
    pub fn shared_by(&self, parts: usize) -> Self {
        self.over(&Self::from(parts as i64)).unwrap_or_default()
    }

    /// This as a fraction of `whole`, unless that is zero.
    pub fn over(&self, whole: &Self) -> Option<Self> {
        (!whole.is_zero()).then(|| Self(&self.0 / &whole.0))
    }

    pub fn floor(&self) -> Self {
        Self(self.0.floor())
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    /// The figure that is shown: rounded half up to two decimals.
    pub fn rounded(&self) -> Self {
        let hundred = Self::from(100).0;
        Self((&self.0 * &hundred).round() / hundred)
    }

    pub fn nearest_float(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    pub fn shown_as_float(&self) -> f64 {
        self.rounded().nearest_float()
    }
}

impl From<i64> for Points {
    fn from(whole: i64) -> Self {
        Self(BigRational::from_integer(whole.into()))
    }
}

impl Add for &Points {
    type Output = Points;

    fn add(self, other: Self) -> Points {
        Points(&self.0 + &other.0)
    }
}

impl Sub for &Points {
    type Output = Points;

    fn sub(self, other: Self) -> Points {
        Points(&self.0 - &other.0)
    }
}

impl Mul for &Points {
    type Output = Points;

    fn mul(self, other: Self) -> Points {
        Points(&self.0 * &other.0)
    }
}

impl<'a> Sum<&'a Points> for Points {
    fn sum<I: Iterator<Item = &'a Points>>(all: I) -> Self {
        Self(all.map(|points| &points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (&self.rounded() * &Self::from(100)).0.to_integer();
        let sign = if hundredths.is_negative() { "-" } else { "" };
        let digits = format!("{:03}", hundredths.abs());
        let (whole, decimals) = digits.split_at(digits.len() - 2);
        let decimals = decimals.trim_end_matches('0');
        let point = if decimals.is_empty() { "" } else { "." };
        f.pad(&format!("{sign}{whole}{point}{decimals}"))
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Keys are hashed from a binary form, and must tell apart what reports round alike.
        if !serializer.is_human_readable() {
            return exact::serialize(self, serializer);
        }
        let rounded = self.rounded().0;
        match rounded.to_i64().filter(|_| rounded.is_integer()) {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(rounded.to_f64().unwrap_or(f64::NAN)),
        }
    }
}

/// For `#[serde(with)]`: stores points without rounding, as a fraction such as `"100/3"`.
pub mod exact {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Points;

    pub fn serialize<S: Serializer>(points: &Points, to: S) -> Result<S::Ok, S::Error> {
        points.0.to_string().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Points, D::Error> {
        String::deserialize(from)?.parse().map(Points).map_err(Error::custom)
    }

    pub mod option {
        use super::*;

        pub fn serialize<S: Serializer>(points: &Option<Points>, to: S) -> Result<S::Ok, S::Error> {
            points.as_ref().map(|points| points.0.to_string()).serialize(to)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Points>, D::Error> {
            let text = Option::<String>::deserialize(from)?;
            text.map(|text| text.parse().map(Points)).transpose().map_err(Error::custom)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_exactly() {
        let eighth = Points::from(1).shared_by(8);
        for text in ["0.125", "+.125", " 125e-3\n", "0.0125E+1"] {
            assert_eq!(Points::parse(text), Some(eighth.clone()), "{text}");
        }
        assert_eq!(Points::parse("-5."), Some(Points::from(-5)));
        let long = "1".repeat(401);
        for text in ["", ".", "-", "1,5", "1_0", "--1", "1.-5", "nan", "inf", "1e", "1e999", &long]
        {
            assert_eq!(Points::parse(text), None, "{text}");
        }
    }

    #[test]
    fn text_and_json_show_the_same_figure_rounded_half_up() {
        let cases = [("58", "58"), ("33.333", "33.33"), ("1.005", "1.01"), ("0.5", "0.5")];
        let edges = [("99.995", "100"), ("0.05", "0.05"), ("-0.001", "0"), ("-0.25", "-0.25")];
        for (exact, shown) in cases.into_iter().chain(edges) {
            let points = Points::parse(exact).unwrap();
            assert_eq!(points.to_string(), shown);
            assert_eq!(serde_json::to_string(&points).unwrap(), shown);
        }
    }
}
