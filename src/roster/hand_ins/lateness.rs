//! The moment after which work is late, and which times can be held against it.

use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::model::Attention;
use crate::model::units::count;
use crate::roster::overrides::{Decision, OverridesFile};
use crate::roster::people::Person;
use crate::submission::attempts::COPYING_TIME;
use crate::submission::files::File;

/// The value of `--deadline`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline(Timestamp);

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

/// Judges lateness for one class.
pub struct Lateness {
    deadline: Option<Timestamp>,
    /// It is false where every file has about the same time, which is then that of a copy.
    trusts_files: bool,
}

impl Lateness {
    /// `files` has a list for each student.
    pub fn new(deadline: Option<Deadline>, files: &[Vec<File>]) -> Self {
        let deadline = deadline.map(|deadline| deadline.0);
        let times =
            || files.iter().flatten().filter(|it| it.is_code()).filter_map(|it| it.received);
        let timed = files.iter().filter(|files| files.iter().any(|file| file.received.is_some()));
        // A copy that was made before the deadline still shows that the work was on time.
        let is_late_copy = times().min().zip(times().max()).is_some_and(|(first, last)| {
            last.duration_since(first) <= COPYING_TIME && Some(last) > deadline
        });
        Self { deadline, trusts_files: !is_late_copy || timed.count() < 2 }
    }

    /// The teacher's word counts first, then a real time against the deadline, then the platform's.
    /// Only Moodle knows how long an extension lasts.
    pub fn is_late<'a>(
        &self,
        person: &Person,
        files: impl Iterator<Item = &'a File> + Clone,
        overrides: &OverridesFile,
    ) -> bool {
        let told = person.rules(overrides).filter_map(|rule| match rule.decision {
            Decision::Late(late) => Some(late),
            _ => None,
        });
        let timed = self
            .deadline
            .filter(|_| !person.status.has_extension)
            .zip(self.time(person, files.clone()))
            .map(|(due, at)| at.as_second() > due.as_second());
        let marked = || person.status.marked_late || files.clone().any(|file| file.marked_late);
        told.last().or(timed).unwrap_or_else(marked)
    }

    fn time<'a>(
        &self,
        person: &Person,
        files: impl Iterator<Item = &'a File>,
    ) -> Option<Timestamp> {
        let of_files = files.filter_map(|file| file.received).max().filter(|_| self.trusts_files);
        person.status.handed_in_at.or(of_files)
    }

    /// Says so if the deadline could not be applied to everybody.
    pub fn attention(&self, people: &[Person], files: &[Vec<File>]) -> Option<Attention> {
        self.deadline?;
        let untimed = people.iter().zip(files).filter(|(person, files)| {
            files.iter().any(File::is_code) && self.time(person, files.iter()).is_none()
        });
        let students = Some(untimed.count()).filter(|&students| students > 0)?;
        let reason = format!(
            "--deadline was not applied to {}, whose files have the time of a download, a clone \
             or a copy; Moodle's times are in its worksheet (--gradebook)",
            count(students, "student")
        );
        Some(Attention::note(None, reason))
    }
}
