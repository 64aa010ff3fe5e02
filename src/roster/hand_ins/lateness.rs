//! Which times can be held against a deadline, and which attempts count.

use jiff::Timestamp;

use super::work::HandIn;
use crate::model::units::count;
use crate::model::{AttemptRule, Attention, LateRule, Timing};
use crate::roster::deadline::Deadline;
use crate::roster::overrides::{Decision, OverridesFile};
use crate::roster::people::Person;
use crate::submission::attempts::COPYING_TIME;
use crate::submission::files::File;

/// Judges lateness for one class.
pub struct Lateness<'a> {
    deadline: Option<&'a Deadline>,
    pub rule: &'a LateRule,
    /// It is false where most files have about the same time, which is then that of a copy.
    trusts_files: bool,
    /// Whether the platform calls any work late, which shows that it has a deadline of its own.
    platform_has_deadline: bool,
}

impl<'a> Lateness<'a> {
    /// `files` has a list for each of the people.
    pub fn new(
        deadline: Option<&'a Deadline>,
        rule: &'a LateRule,
        people: &[Person],
        files: &[Vec<File>],
    ) -> Self {
        Self {
            deadline,
            rule,
            trusts_files: !is_late_copy(files, deadline),
            platform_has_deadline: people.iter().any(|person| person.status.marked_late)
                || files.iter().flatten().any(|file| file.marked_late),
        }
    }

    /// An `extend` line, or else the later of `--deadline` and the one that the gradebook gives.
    pub fn deadline_of<'b>(
        &'b self,
        person: &'b Person,
        overrides: &'b OverridesFile,
    ) -> Option<&'b Deadline> {
        let own = person.status.due.as_ref();
        // Only Moodle knows how long an extension lasts whose date cannot be read.
        let usual = self.deadline.filter(|_| own.is_some() || !person.status.has_extension);
        extension(person, overrides)
            .or(own.into_iter().chain(usual).max_by_key(|it| it.0.timestamp()))
    }

    /// Whether the student's own deadline lies ahead, or is that of an extension of unknown length.
    pub fn has_time_left(&self, person: &Person, overrides: &OverridesFile) -> bool {
        let own = extension(person, overrides).or(person.status.due.as_ref());
        own.map_or(person.status.has_extension, |due| due.delay(Timestamp::now()).is_none())
    }

    /// The teacher's word counts first, then a real time against the deadline, then the platform's.
    pub fn timing<'b>(
        &self,
        person: &Person,
        files: impl Iterator<Item = &'b File> + Clone,
        overrides: &OverridesFile,
    ) -> Timing {
        let is_marked = person.status.marked_late || files.clone().any(|file| file.marked_late);
        let is_on_canvas = files.clone().any(|file| file.upload.is_some());
        let is_on_platform = is_on_canvas || person.status.handed_in_at.is_some();
        // A worksheet that calls nobody late may be in a language whose statuses are not read.
        let has_platforms_deadline = self.platform_has_deadline
            || person.status.has_extension
            || is_on_canvas && self.deadline_of(person, overrides).is_none();
        match self.timing_at(person, self.time(person, files), overrides) {
            Timing::Unknown if is_marked && extension(person, overrides).is_some() => {
                Timing::Unknown
            }
            // It may be late by less than the grace.
            Timing::Unknown
                if is_marked && self.rule.grace_seconds > 0 && self.rule.needs_times() =>
            {
                Timing::Unknown
            }
            Timing::Unknown if is_marked => Timing::Late(None),
            Timing::Unknown if is_on_platform && has_platforms_deadline => Timing::OnTime,
            known => known,
        }
    }

    /// How work that came at `time` stands, by the teacher's word and the student's deadline.
    pub fn timing_at(
        &self,
        person: &Person,
        time: Option<Timestamp>,
        overrides: &OverridesFile,
    ) -> Timing {
        let delay = self.deadline_of(person, overrides).zip(time).map(|(due, at)| due.delay(at));
        let timed =
            delay.map(|delay| match delay.filter(|it| it.seconds > self.rule.grace_seconds) {
                None => Timing::OnTime,
                delay => Timing::Late(delay),
            });
        let told = person.rules(overrides).fold(None, |earlier, rule| match rule.decision {
            Decision::Late(Some(delay)) if delay.seconds <= self.rule.grace_seconds => {
                Some(Timing::OnTime)
            }
            Decision::Late(None) if timed.is_some_and(Timing::is_late) => timed,
            Decision::Late(delay) => Some(Timing::Late(delay)),
            Decision::OnTime => Some(Timing::OnTime),
            Decision::Extend(_) if timed.is_some() => timed,
            _ => earlier,
        });
        told.or(timed).unwrap_or_default()
    }

    /// Applies `--attempt` to one student's attempts at a problem, of which the latest comes first.
    /// Those after the first are made only if the rule needs them.
    pub fn counted(&self, attempts: impl IntoIterator<Item = HandIn>) -> HandIn {
        let mut attempts = attempts.into_iter();
        let latest = attempts.next().expect("there is an attempt");
        match self.rule.attempt {
            AttemptRule::OnTime if latest.timing.is_late() => attempts
                .find(|attempt| !attempt.timing.is_late())
                .map_or(latest, |attempt| HandIn { has_later: true, ..attempt }),
            AttemptRule::Best => HandIn { earlier: attempts.collect(), ..latest },
            AttemptRule::Latest | AttemptRule::OnTime => latest,
        }
    }

    fn time<'b>(
        &self,
        person: &Person,
        files: impl Iterator<Item = &'b File>,
    ) -> Option<Timestamp> {
        let time = |file: &File| file.handed_in.or(file.received.filter(|_| self.trusts_files));
        // A change that was never committed may have been made at any time.
        let times =
            files.map(|file| (file.is_code(), time(file))).filter(|it| it.0 || it.1.is_some());
        let of_files = times.map(|(_, time)| time).collect::<Option<Vec<_>>>();
        person.status.handed_in_at.or(of_files.into_iter().flatten().max())
    }

    /// Says so if the deadline could not be applied to everybody.
    pub fn attention(&self, people: &[Person], files: &[Vec<File>]) -> Option<Attention> {
        self.deadline?;
        let untimed = people.iter().zip(files).filter(|(person, files)| {
            files.iter().any(File::is_code) && self.time(person, files.iter()).is_none()
        });
        let students = Some(untimed.count()).filter(|&students| students > 0)?;
        let reason = format!(
            "--deadline was not applied to {}, whose files have the time of a download or \
             a copy, or were not committed; Moodle's times are in its worksheet (--gradebook)",
            count(students, "student")
        );
        Some(Attention::note(None, reason))
    }
}

/// Whether most students' files have about one time, and none is older. The others were added or
/// mended since. A copy that was made before the deadline still shows that the work was on time.
fn is_late_copy(files: &[Vec<File>], deadline: Option<&Deadline>) -> bool {
    let spans = files.iter().filter_map(|files| {
        let times = || files.iter().filter(|it| it.is_code()).filter_map(|it| it.received);
        times().min().zip(times().max())
    });
    let mut spans: Vec<_> = spans.collect();
    spans.sort();
    let Some(&(first, _)) = spans.first() else { return false };
    let ends = spans.iter().map(|&(_, last)| last);
    let copied: Vec<_> = ends.filter(|end| end.duration_since(first) <= COPYING_TIME).collect();
    let is_late = |&end: &Timestamp| deadline.is_none_or(|deadline| deadline.delay(end).is_some());
    copied.len() > 1 && 2 * copied.len() > spans.len() && copied.iter().any(is_late)
}

fn extension<'a>(person: &'a Person, overrides: &'a OverridesFile) -> Option<&'a Deadline> {
    person.rules(overrides).rev().find_map(|rule| match &rule.decision {
        Decision::Extend(deadline) => Some(deadline),
        _ => None,
    })
}
