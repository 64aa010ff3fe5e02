//! Applies `--attempt` to the earlier versions of a student's files.

use jiff::Timestamp;

use super::lateness::Lateness;
use super::matching::match_files;
use super::versions;
use super::work::{HandIn, Work};
use crate::model::{AttemptRule, Attention, Result, Timing, override_line};
use crate::roster::context::ClassContext;
use crate::roster::overrides::Decision;
use crate::roster::people::Person;
use crate::roster::repository::{Clones, Unreadable};
use crate::submission::files::{File, FileKind};
use crate::submission::unpacker::Unpacker;

/// How many of a student's latest attempts or commits `best` judges, besides the last on time.
const MOST_JUDGED: usize = 50;

/// One student's work, while earlier versions are still to be looked at.
pub struct Earlier<'a> {
    pub person: &'a Person,
    pub lateness: &'a Lateness<'a>,
    pub context: &'a ClassContext<'a>,
    pub work: Vec<Work>,
    pub attention: Vec<Attention>,
}

impl Earlier<'_> {
    /// `latest` are the files that the work was found in.
    pub fn apply(
        &mut self,
        latest: &[File],
        clones: &mut Clones,
        scratch: &mut Unpacker,
    ) -> Result<()> {
        let (person, context) = (self.person, self.context);
        if clones.is_empty() {
            let marks = versions::marks(person);
            let times: Vec<_> = marks.iter().map(|mark| mark.time).collect();
            let mut open = self.open_problems(times.first().copied().flatten(), false);
            for at in self.wanted(&times).into_iter().filter(|&at| at > 0) {
                if !open.is_empty() {
                    let files = versions::files_after(Some(marks[at]), person, context, scratch)?;
                    self.consider(files, &mut open, clones, scratch)?;
                }
            }
            return Ok(());
        }
        let times = clones.times();
        let mut open = self.open_problems(times.iter().flatten().next().copied(), true);
        let times: Vec<_> = match times {
            Ok(times) => times.into_iter().map(Some).collect(),
            Err(why) => {
                self.hold_unread(&open, &why);
                return Ok(());
            }
        };
        let mut wanted = self.wanted(&times);
        wanted.truncate(if self.is_best() { usize::MAX } else { open.len().min(1) });
        for time in wanted.into_iter().filter_map(|at| times[at]) {
            let tops = match clones.check_out(time, &context.code.names, scratch)? {
                Ok(tops) => tops,
                Err(why) => {
                    self.hold_unread(&open, &why);
                    return Ok(());
                }
            };
            let mut files =
                versions::list(tops.iter().map(|it| it.listed()), person, context, scratch)?;
            clones.date(&mut files, &|time| self.timing(Some(time)) == Timing::OnTime);
            files.extend(latest.iter().filter(|file| !clones.hold(file)).cloned());
            self.consider(files, &mut open, clones, scratch)?;
        }
        Ok(())
    }

    fn is_best(&self) -> bool {
        self.lateness.rule.attempt == AttemptRule::Best
    }

    fn timing(&self, time: Option<Timestamp>) -> Timing {
        self.lateness.timing_at(self.person, time, &self.context.overrides)
    }

    /// The problems for which an earlier version may count. Changes that were never committed
    /// have no time, so a commit that is on time goes before them.
    fn open_problems(&self, last: Option<Timestamp>, is_clone: bool) -> Vec<usize> {
        let is_open = |problem: &usize| match &self.work[*problem] {
            Work::Unsettled(_) if self.is_best() => false,
            _ if self.is_best() => true,
            Work::HandedIn(it) if it.timing == Timing::Unknown => is_clone,
            Work::HandedIn(it) => it.timing.is_late(),
            _ => self.timing(last).is_late(),
        };
        (0..self.work.len()).filter(is_open).collect()
    }

    /// Which of the versions with these times are worth a look.
    fn wanted(&mut self, times: &[Option<Timestamp>]) -> Vec<usize> {
        let on_time = (0..times.len()).filter(|&at| !self.timing(times[at]).is_late());
        if !self.is_best() {
            return on_time.collect();
        }
        let last_on_time = on_time.take(1).filter(|&at| at >= MOST_JUDGED);
        let wanted: Vec<_> = (0..times.len().min(MOST_JUDGED)).chain(last_on_time).collect();
        if wanted.len() < times.len() {
            let reason = format!(
                "of {} attempts or commits, the last {MOST_JUDGED} and the last on time were judged",
                times.len()
            );
            self.attention.push(Attention::note(Some(&self.person.id), reason));
        }
        wanted
    }

    /// Takes from one version what counts, and closes the problems that need no earlier one.
    fn consider(
        &mut self,
        files: Vec<File>,
        open: &mut Vec<usize>,
        clones: &Clones,
        scratch: &mut Unpacker,
    ) -> Result<()> {
        // A `use` line that names a file which this version lacks says nothing about the version.
        let mut person = self.person.clone();
        let mut skipped = Vec::new();
        person.rule_indices.retain(|&index| match &self.context.overrides.rules[index].decision {
            Decision::Use { problem, files: names } => {
                let is_there =
                    |name: &String| files.iter().any(|it| it.is_code() && it.is_called(name));
                skipped.extend((!names.iter().all(is_there)).then_some(*problem));
                names.iter().all(is_there)
            }
            _ => true,
        });
        let has_work =
            files.iter().any(|it| it.is_code() || matches!(it.kind, FileKind::Sealed(_)));
        let (work, _) = match_files(&person, files, self.lateness, self.context, scratch)?;
        for (problem, work) in work.into_iter().enumerate() {
            if !open.contains(&problem) || skipped.contains(&problem) {
                continue;
            }
            let is_closed = match work {
                Work::HandedIn(mut found) => {
                    if let Some(commit) = clones.commit_of(&found.shown) {
                        found.shown += &format!(" in commit {commit}");
                    }
                    self.take(problem, found)
                }
                Work::Unsettled(why) if has_work && !self.is_best() => {
                    self.hold(problem, &format!("in the last version that is on time, {why}"));
                    true
                }
                _ => false,
            };
            open.retain(|&other| other != problem || !is_closed);
        }
        Ok(())
    }

    /// Returns whether the problem needs no earlier version.
    fn take(&mut self, problem: usize, mut found: HandIn) -> bool {
        let is_best = self.is_best();
        match &mut self.work[problem] {
            Work::HandedIn(latest) if is_best => {
                let before = std::mem::take(&mut found.earlier);
                for attempt in [found].into_iter().chain(before) {
                    if !latest.earlier.iter().chain([&*latest]).any(|it| it.repeats(&attempt)) {
                        latest.earlier.push(attempt);
                    }
                }
            }
            work if is_best => *work = Work::HandedIn(found),
            _ if found.timing.is_late() => return false,
            work => {
                let (id, name) = (&self.person.id, &self.context.code.names.all()[problem]);
                let reason = format!("{name}: took {} as the last attempt on time", found.shown);
                // What was said of this problem was said of a version that does not count.
                self.attention.retain_mut(|entry| {
                    let was_about_it = entry.problems.contains(&problem);
                    entry.problems.retain(|&other| other != problem);
                    !was_about_it || !entry.problems.is_empty()
                });
                self.attention.push(Attention::note(Some(id), reason).about([problem]));
                *work = Work::HandedIn(HandIn { has_later: true, ..found });
            }
        }
        !is_best
    }

    fn hold_unread(&mut self, open: &[usize], why: &Unreadable) {
        let reason = format!("the repository's history cannot be read: {why}");
        open.iter().for_each(|&problem| self.hold(problem, &reason));
    }

    /// `accept` lets the latest version stand.
    fn hold(&mut self, problem: usize, reason: &str) {
        if matches!(&self.work[problem], Work::HandedIn(latest) if !latest.is_accepted) {
            let (id, name) = (&self.person.id, &self.context.code.names.all()[problem]);
            let entry = Attention::hold(id, format!("{name}: {reason}")).about([problem]);
            self.attention.push(entry.offering([override_line(&["accept", id, name])]));
            self.work[problem] = Work::Unsettled(reason.into());
        }
    }
}
