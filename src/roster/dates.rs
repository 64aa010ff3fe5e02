//! Dates as platforms write them into the names of files, and into worksheets.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use regex::{Captures, Regex};

use crate::os::local_zone;
use crate::submission::names::plain;

/// In English, Dutch, French, German, Spanish, Portuguese and Italian. Any start of one will do.
const MONTHS: [&str; 12] = [
    "january januari janvier janner enero janeiro gennaio",
    "february februari fevrier febrero fevereiro febbraio",
    "march maart mrt mars marz mrz marzo marco",
    "april avril abril aprile",
    "may mei mai mayo maio maggio",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august augustus aout agosto",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dezembro dicembre",
];

/// `03-04-2026` is left out, since it may be in March or in April.
static DAYS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let (year, day, word) = ("(?<y>20[0-9]{2})", "(?<d>[0-9]{1,2})", r"(?<m>[^\W\d_]{3,})");
    [
        format!("{year}[-_.](?<m>[0-9]{{1,2}})[-_.]{day}"),
        format!("{year}(?<m>[0-9]{{2}})(?<d>[0-9]{{2}})(?<packed>)"),
        format!(r"{day}\.(?<m>[0-9]{{1,2}})\.{year}"),
        format!(r"{day}\.?[-_ ](?:de )?{word}\.?,?[-_ ](?:de )?{year}"),
        format!(r"{word}\.?[-_ ]{day},?[-_ ]{year}"),
    ]
    .map(|form| Regex::new(&form).expect("the pattern is valid"))
});

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"(?<h>[0-9]{1,2})(?:[-_.:h]|\sh\s)?(?<m>[0-9]{2})(?:[-_.:]?(?<s>[0-9]{2}))?";
    let half = r"[-_\s]?(?<half>[ap])\.?\s?m\.?";
    // A dash and four digits may be a counter, so only offsets that exist are taken.
    let offset = "(?<sign>[-+])(?<zh>0[0-9]|1[0-4])[-_:]?(?<zm>00|30|45)";
    let zone =
        format!(r"(?:\.[0-9]{{1,9}})?(?<zone>Z|[-_ ]?(?:UTC|GMT)?{offset}|[-_ ]?(?:UTC|GMT))");
    let form = format!(r"(?i)^(?<all>[-_\s,T]{{0,3}}{digits}(?:{half})?(?:{zone})?)(?:[\W_]|$)");
    Regex::new(&form).expect("the pattern is valid")
});

/// A date within some text.
#[derive(Clone, Debug)]
pub struct DateInText {
    pub span: Range<usize>,
    /// It is midnight if no time of day is given.
    pub local: DateTime,
    pub has_clock: bool,
    offset: Option<Offset>,
}

impl DateInText {
    /// The first date in the text, with the time of day that follows it.
    pub fn find(text: &str) -> Option<Self> {
        // Most classes have no year in any name, and then no pattern has to be compiled.
        text.find("20")?;
        let all = DAYS.iter().flat_map(|form| form.captures_iter(text));
        all.filter_map(|found| Self::of(text, &found)).min_by_key(|date| date.span.start)
    }

    fn of(text: &str, found: &Captures) -> Option<Self> {
        let mut span = found.get(0)?.range();
        let month = found["m"].parse().ok().or_else(|| month(&found["m"]))?;
        let day = Date::new(found["y"].parse().ok()?, month, found["d"].parse().ok()?).ok()?;
        let clock = clock(&text[span.end..]);
        span.end += clock.map_or(0, |it| it.length);
        let is_digit = |c: char| c.is_ascii_digit();
        // Eight digits alone are as often a student number.
        let is_number = text[..span.start].ends_with(is_digit)
            || text[span.end..].starts_with(is_digit)
            || (found.name("packed").is_some() && clock.is_none());
        let local = day.to_datetime(clock.map_or(Time::midnight(), |it| it.time));
        let offset = clock.and_then(|it| it.offset);
        (!is_number).then_some(Self { span, local, has_clock: clock.is_some(), offset })
    }

    /// The moment, if the time of day is given.
    pub fn moment(&self) -> Option<Timestamp> {
        let zone = self.offset.map_or_else(local_zone, TimeZone::fixed);
        zone.to_timestamp(self.local).ok().filter(|_| self.has_clock)
    }
}

fn month(word: &str) -> Option<i8> {
    let word = plain(word);
    let fits = |(_, names): &(i8, &str)| names.split(' ').any(|name| name.starts_with(&word));
    let mut fitting = (1..).zip(MONTHS).filter(fits);
    fitting.next().filter(|_| fitting.next().is_none()).map(|(number, _)| number)
}

/// A time of day as it is written.
#[derive(Clone, Copy)]
struct Clock {
    time: Time,
    offset: Option<Offset>,
    /// How many bytes it takes.
    length: usize,
}

/// The time of day at the start of the text.
fn clock(text: &str) -> Option<Clock> {
    let found = CLOCK.captures(text)?;
    let number = |name| found.name(name).map_or(Some(0), |it| it.as_str().parse::<i8>().ok());
    let hour = match found.name("half") {
        Some(half) => number("h")? % 12 + 12 * i8::from(half.as_str().eq_ignore_ascii_case("p")),
        None => number("h")?,
    };
    let sign = if found.name("sign").is_some_and(|it| it.as_str() == "-") { -1 } else { 1 };
    let minutes = i32::from(number("zh")?) * 60 + i32::from(number("zm")?);
    Some(Clock {
        time: Time::new(hour, number("m")?, number("s")?, 0).ok()?,
        offset: found.name("zone").and(Offset::from_seconds(sign * minutes * 60).ok()),
        length: found["all"].len(),
    })
}
