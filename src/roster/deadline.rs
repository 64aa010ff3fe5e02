//! The moment after which work is late, as teachers and their spreadsheets write it.

use std::str::FromStr;
use std::{env, fmt};

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::model::Delay;
use crate::os::local_zone;

const USAGE: &str = "write it as 2026-03-14, \"2026-03-14 18:00\", \
    \"2026-03-14 18:00 Europe/Berlin\" or 2026-03-14T18:00+01:00";
const END_OF_DAY: Time = Time::constant(23, 59, 59, 0);

/// The value of `--deadline` or of an `extend` line. Days after it are counted in its zone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deadline(pub ZonedDateTime);

impl Deadline {
    /// A time without a zone is in that of `usual`, or else in this machine's.
    pub fn parse(text: &str, usual: Option<&Self>) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(exact) = text.parse() {
            return Ok(Self(exact));
        }
        let (text, named) = split_zone(text)?;
        let (date, time, written) = match Pieces::parse(text) {
            Ok(iso) => {
                let annotated = iso.to_time_zone().map_err(|cause| cause.to_string())?;
                (iso.date(), iso.time(), iso.to_numeric_offset().map(TimeZone::fixed).or(annotated))
            }
            Err(_) => {
                let (date, time) = text.split_once(' ').unzip();
                (local_date(date.unwrap_or(text))?, time.map(local_time).transpose()?, None)
            }
        };
        let zone = written.or(named).or(usual.map(|usual| usual.0.time_zone().clone()));
        let zone = zone.map_or_else(system_zone, Ok)?;
        let moment = later_reading(date.to_datetime(time.unwrap_or(END_OF_DAY)), &zone);
        Ok(Self(ZonedDateTime::new(moment.ok_or(USAGE)?, zone)))
    }

    pub fn is_midnight(&self) -> bool {
        self.0.time() == Time::midnight()
    }

    /// How long after it `time` lies, if it does. Parts of a second do not count.
    pub fn delay(&self, time: Timestamp) -> Option<Delay> {
        let (due, zone) = (self.0.timestamp().as_second(), self.0.time_zone());
        let seconds = u64::try_from(time.as_second() - due).ok().filter(|&seconds| seconds > 0)?;
        let is_within = |days: &u64| {
            let end =
                Span::new().try_days(*days as i64).and_then(|it| self.0.datetime().checked_add(it));
            let end = end.ok().and_then(|end| later_reading(end, zone));
            end.is_none_or(|end| time.as_second() <= end.as_second())
        };
        // A change of the clocks moves the count by less than a day.
        let days = ((seconds / 86_400).max(1)..).find(is_within)?;
        Some(Delay { seconds, days })
    }
}

impl From<Timestamp> for Deadline {
    fn from(moment: Timestamp) -> Self {
        Self(ZonedDateTime::new(moment, local_zone()))
    }
}

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, None)
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.strftime("%a %F %T %:z"))?;
        self.0.time_zone().iana_name().map_or(Ok(()), |name| write!(f, " ({name})"))
    }
}

/// Where the clocks change, a time may come twice or never. Students get the later moment.
fn later_reading(time: DateTime, zone: &TimeZone) -> Option<Timestamp> {
    zone.to_ambiguous_timestamp(time).later().ok()
}

fn system_zone() -> Result<TimeZone, String> {
    TimeZone::try_system().or_else(|_| match env::var("TZ") {
        Ok(name) => Err(format!("TZ is `{name}`, which is no time zone that this machine knows")),
        // A container may have no zone at all, and its clock then shows UTC.
        Err(_) => Ok(TimeZone::UTC),
    })
}

/// Abbreviations are refused, since `EST` is often written for New York's summer time too.
fn split_zone(text: &str) -> Result<(&str, Option<TimeZone>), String> {
    match text.rsplit_once(' ') {
        Some((time, "UTC" | "utc")) => Ok((time.trim_end(), Some(TimeZone::UTC))),
        Some((time, name)) if name.starts_with(char::is_alphabetic) && name.contains('/') => {
            let unknown = |_| format!("`{name}` is no time zone that this machine knows");
            Ok((time.trim_end(), Some(TimeZone::get(name).map_err(unknown)?)))
        }
        _ => Ok((text, None)),
    }
}

/// A spreadsheet rewrites a date in its country's order, which only some dates give away.
fn local_date(text: &str) -> Result<Date, String> {
    let parts: Vec<_> = text.trim_end_matches([',', '.']).split(['-', '/', '.']).collect();
    let [first, second, third] = parts[..] else { return Err(USAGE.into()) };
    let date = |year: &str, month: &str, day: &str| {
        let century = [(2, 2000), (4, 0)].into_iter().find(|it| it.0 == year.len())?.1;
        Date::new(century + year.parse::<i16>().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let readings = [
        date(first, second, third).filter(|_| first.len() == 4 || text.contains('-')),
        date(third, second, first),
        date(third, first, second).filter(|_| !text.contains('.')),
    ];
    let mut readings = readings.into_iter().flatten();
    let one = readings.next().ok_or(USAGE)?;
    readings.find(|other| *other != one).map_or(Ok(one), |other| {
        Err(format!(
            "`{text}` may be {one} or {other}; write it like 2026-03-14, \
             in a spreadsheet in a cell of text"
        ))
    })
}

fn local_time(text: &str) -> Result<Time, String> {
    let formats = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"];
    let time = formats.iter().find_map(|format| Time::strptime(format, text.trim()).ok());
    time.ok_or_else(|| USAGE.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Central Europe, without the machine's table of zones.
    fn in_berlin(text: &str) -> Result<Deadline, String> {
        let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        Deadline::parse(text, Some(&Deadline(ZonedDateTime::new(Timestamp::UNIX_EPOCH, zone))))
    }

    #[test]
    fn each_way_of_writing_gives_its_moment() {
        let days = ["2026-03-16", "16.03.2026", "16.3.26", "3/16/2026", "16/03/26", "2026/3/16"];
        let others = [
            ("2026-03-16 18:00", "2026-03-16T17:00Z"),
            ("3/16/2026 6:00 PM", "2026-03-16T17:00Z"),
            ("4.3.2026 9:30", "2026-03-04T08:30Z"),
            ("2026-07-01 18:00", "2026-07-01T16:00Z"),
            ("2026-03-16T18:00-05:00", "2026-03-16T23:00Z"),
            ("2026-03-16 18:00 UTC", "2026-03-16T18:00Z"),
            ("2026-10-25 02:30", "2026-10-25T01:30Z"),
        ];
        for (text, moment) in
            days.map(|day| (day, "2026-03-16T22:59:59Z")).into_iter().chain(others)
        {
            assert_eq!(
                in_berlin(text).map(|it| it.0.timestamp()),
                Ok(moment.parse().unwrap()),
                "{text}"
            );
        }
    }

    #[test]
    fn what_could_be_two_moments_or_none_is_refused() {
        assert!(in_berlin("3/4/2026").unwrap_err().contains("2026-04-03 or 2026-03-04"));
        for text in
            ["", "46097", "2026-02-30", "26-03-16", "2026-03-16 18:00 EST", "2026-03-16 No/Where"]
        {
            assert!(in_berlin(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_day_ends_at_the_same_time_on_the_clock() {
        let cases = [
            ("2026-03-28", "2026-03-28T23:59:59.9+01:00", None),
            ("2026-03-28", "2026-03-29T23:59:59+02:00", Some(1)),
            ("2026-03-28", "2026-03-30T00:30+02:00", Some(2)),
            ("2026-10-24", "2026-10-25T23:30+01:00", Some(1)),
            ("2026-10-24", "2026-10-26T00:00+01:00", Some(2)),
            ("2026-10-24", "2026-11-03T23:30+01:00", Some(10)),
        ];
        for (due, time, days) in cases {
            let delay = in_berlin(due).unwrap().delay(time.parse().unwrap());
            assert_eq!(delay.map(|delay| delay.days), days, "{time}");
        }
    }
}
