//! The moment after which work is late.

use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

/// The value of `--deadline`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline(pub(super) Timestamp);

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let local = || {
            let end_of_day = text.parse::<Date>().ok().filter(|_| !text.contains([' ', 'T', 't']));
            let time = end_of_day.map(|day| day.at(23, 59, 59, 0));
            TimeZone::system().to_timestamp(time.or(text.parse::<DateTime>().ok())?).ok()
        };
        let zoned = text.parse::<ZonedDateTime>().ok().map(|time| time.timestamp());
        let moment = zoned.or(text.parse().ok()).or_else(local);
        moment.map(Self).ok_or_else(|| {
            "write it as 2026-03-14, \"2026-03-14 18:00\" or 2026-03-14T18:00+01:00".into()
        })
    }
}
