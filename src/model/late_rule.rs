//! How late work is, and what that costs.

use std::fmt;
use std::str::FromStr;

use jiff::{Span, SpanRelativeTo};
use serde::{Deserialize, Serialize};

use super::points::{Points, exact};
use super::units::count;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// How a hand-in stands to its student's deadline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    /// Its time or its deadline is not known.
    #[default]
    Unknown,
    /// It came by the deadline, or within the grace.
    OnTime,
    /// A platform may say that work is late, and not by how much.
    Late(Option<Delay>),
}

/// A stretch of time after a deadline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay {
    pub seconds: u64,
    /// The days that have begun, by the clock: one with a change of daylight saving is not 24 hours.
    pub days: u64,
}

/// What the teacher asks for late work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LateRule {
    pub penalty: Option<Penalty>,
    pub grace_seconds: u64,
    pub attempt: AttemptRule,
}

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptRule {
    #[default]
    Latest,
    OnTime,
    Best,
}

/// The value of `--late-penalty`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Penalty {
    #[serde(with = "exact")]
    amount: Points,
    /// Whether the amount is a percentage of the earned points.
    is_percent: bool,
    /// Without it, the penalty is taken once.
    per: Option<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Period {
    Hour,
    Day,
}

impl Timing {
    pub fn is_late(self) -> bool {
        matches!(self, Self::Late(_))
    }
}

impl LateRule {
    /// Whether a mark depends on when its work came.
    pub fn needs_times(&self) -> bool {
        self.penalty.is_some() || self.attempt == AttemptRule::OnTime
    }
}

impl Penalty {
    /// What late work loses of `earned`, or `None` if that depends on a delay that is not known.
    pub fn of(&self, earned: &Points, delay: Option<Delay>) -> Option<Points> {
        let times = match self.per {
            None => 1,
            Some(Period::Hour) => delay?.seconds.div_ceil(HOUR),
            Some(Period::Day) => delay?.days,
        };
        let unit = if self.is_percent { earned.shared_by(100) } else { 1.into() };
        let lost = &(&self.amount * &unit) * &Points::from(times as i64);
        Some(lost.min(earned.clone()).max(Points::default()))
    }
}

impl FromStr for Penalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = || "write it as 10%/day, 2%/hour, 5/day (points) or 20% (once)".to_owned();
        let text = text.to_lowercase();
        let (amount, per) = match text.split_once('/').map(|(amount, per)| (amount, per.trim())) {
            None => (&text[..], None),
            Some((amount, "day" | "d")) => (amount, Some(Period::Day)),
            Some((amount, "hour" | "h")) => (amount, Some(Period::Hour)),
            Some(_) => return Err(usage()),
        };
        let percent = amount.trim().strip_suffix('%');
        let amount = Points::typed(percent.unwrap_or(amount)).filter(|it| !it.is_negative());
        match (amount.ok_or_else(usage)?, percent.is_some()) {
            (amount, true) if amount > 100.into() => Err("a share is at most 100%".into()),
            (amount, is_percent) => Ok(Self { amount, is_percent, per }),
        }
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.is_percent {
            true => "%",
            false if self.amount == 1.into() => " point",
            false => " points",
        };
        let per = match self.per {
            None => "",
            Some(Period::Hour) => " for each started hour",
            Some(Period::Day) => " for each started day",
        };
        write!(f, "{}{unit}{per}", self.amount)
    }
}

impl FromStr for Delay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let span = if text.trim() == "0" { Some(Span::new()) } else { text.trim().parse().ok() };
        let time = span.and_then(|it| it.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
        let seconds = time.and_then(|time| u64::try_from(time.as_secs()).ok());
        let seconds = seconds.ok_or("write it with a unit, as 15m, 1h30m or 2d")?;
        Ok(Self { seconds, days: seconds.div_ceil(DAY) })
    }
}

/// It names every unit down to the minute, so that a reader can count the started days or hours.
impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.seconds;
        let seconds = if all % HOUR < MINUTE { all % MINUTE } else { 0 };
        let parts = [
            (all / DAY, "day"),
            (all % DAY / HOUR, "hour"),
            (all % HOUR / MINUTE, "minute"),
            (seconds, "second"),
        ];
        let parts = parts.iter().filter(|(number, _)| *number > 0);
        let parts: Vec<_> = parts.map(|&(number, unit)| count(number as usize, unit)).collect();
        f.write_str(&parts.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_penalty_is_taken_for_each_started_period_down_to_zero() {
        let cases = [
            ("10%/day", "1s", "8"),
            ("10 % / Day", "1d", "8"),
            ("10%/day", "1d1s", "16"),
            ("10%/day", "11d", "80"),
            ("2,5%/hour", "1h30m", "4"),
            ("5/day", "3d", "15"),
            ("5/h", "3d", "80"),
            ("20%", "9d", "16"),
            ("7.5", "9d", "7.5"),
        ];
        for (penalty, delay, lost) in cases {
            let parsed: Penalty = penalty.parse().unwrap();
            let found = parsed.of(&80.into(), Some(delay.parse().unwrap()));
            assert_eq!(found, Points::parse(lost), "{penalty} {delay}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for text in ["", "%", "-10%/day", "101%", "10%/week", "10%day", "ten", "10%/day/day"] {
            assert!(text.parse::<Penalty>().is_err(), "{text}");
        }
        for text in ["", "15", "-5m", "1 month", "soon"] {
            assert!(text.parse::<Delay>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_delay_shows_that_a_period_has_begun() {
        let shown =
            ["24h1s", "49h5m7s", "90 min"].map(|it| it.parse::<Delay>().unwrap().to_string());
        assert_eq!(shown, ["1 day 1 second", "2 days 1 hour 5 minutes", "1 hour 30 minutes"]);
    }
}
