//! One student's work on each problem, from the latest files and those before them.

use super::earlier::Earlier;
use super::lateness::Lateness;
use super::matching::match_files;
use super::work::Work;
use crate::model::units::count;
use crate::model::{AttemptRule, Attention, Result, Timing};
use crate::roster::context::ClassContext;
use crate::roster::people::{Person, lookalikes};
use crate::roster::repository::Clones;
use crate::submission::files::File;
use crate::submission::unpacker::Unpacker;

/// Gives files in repositories the times of their commits, for each person who has a deadline.
pub fn date_by_commits(
    people: &[Person],
    files: &mut [Vec<File>],
    lateness: &Lateness,
    context: &ClassContext,
) -> Option<Attention> {
    let mut dated = 0;
    for (person, files) in people.iter().zip(files) {
        if lateness.deadline_of(person, &context.overrides).is_some() {
            let timing = |time| lateness.timing_at(person, Some(time), &context.overrides);
            let mut clones = Clones::among(&person.tops);
            clones.date(files, &|time| timing(time) == Timing::OnTime);
            dated += usize::from(files.iter().any(|it| it.handed_in.is_some() && clones.hold(it)));
        }
    }
    let reason = format!(
        "the times of {} are the dates of commits, which students can set; to be sure, clone at \
         the deadline",
        count(dated, "student")
    );
    (dated > 0).then(|| Attention::note(None, reason))
}

/// One [`Work`] for each problem, and what needs attention.
pub fn work_of(
    person: &Person,
    files: Vec<File>,
    lateness: &Lateness,
    context: &ClassContext,
    scratch: &mut Unpacker,
) -> Result<(Vec<Work>, Vec<Attention>)> {
    let problems = 0..context.code.names.all().len();
    if let Some(entry) = lookalikes::hold(person, &context.overrides) {
        let work = problems.clone().map(|_| Work::Unsettled(entry.reason.clone())).collect();
        return Ok((work, vec![entry.about(problems)]));
    }
    let has_deadline = lateness.deadline_of(person, &context.overrides).is_some();
    let looks_back = match lateness.rule.attempt {
        AttemptRule::Latest => false,
        AttemptRule::OnTime => has_deadline,
        AttemptRule::Best => true,
    };
    if !looks_back {
        return match_files(person, files, lateness, context, scratch);
    }
    let (work, attention) = match_files(person, files.clone(), lateness, context, scratch)?;
    let mut earlier = Earlier { person, lateness, context, work, attention };
    earlier.apply(&files, &mut Clones::among(&person.tops), scratch)?;
    Ok((earlier.work, earlier.attention))
}
