//! "Download submissions" and "Download all submissions" of Moodle's Virtual Programming Lab.

use std::path::Path;

use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::{AttemptMark, Label, Platform, TopEntry, number};
use crate::submission::listing::{Child, children};

pub const PLATFORM: Platform = Platform {
    is_download,
    complete,
    own_files: "Report.txt",
    ..Platform::new("a Moodle VPL download", label)
};

/// Reads `Byron Ada 311 ada`, or a team's `Red Group 7`.
fn label(entry: &str) -> Option<Label> {
    let (rest, last) = entry.rsplit_once(' ')?;
    if let Some(team) = rest.strip_suffix(" Group").filter(|_| number(last).is_some()) {
        let (key, name) = (last.to_owned(), team.to_owned());
        return Some(Label { key, name, is_team: true, ..Label::default() });
    }
    let (name, _) = rest.rsplit_once(' ').filter(|(_, id)| number(id).is_some())?;
    let (key, name) = (last.to_owned(), name.to_owned());
    Some(Label { aliases: vec![key.clone()], key, name, ..Label::default() })
}

fn is_download(_: &[Label], level: &[Child]) -> bool {
    let mut own = level.iter().filter(|it| it.kind.is_dir() && label(&it.name).is_some());
    own.clone().any(|folder| attempts(&folder.path).is_some_and(|all| !all.is_empty()))
        && own.all(|folder| attempts(&folder.path).is_some())
}

/// Each attempt becomes an entry of its own.
fn complete(tops: Vec<TopEntry>) -> Vec<TopEntry> {
    let split = |top: TopEntry| match top.is_folder().then(|| attempts(&top.path)).flatten() {
        Some(attempts) => (attempts.into_iter())
            .map(|(folder, mark)| TopEntry {
                inner: top.inner.clone(),
                attempt: Some(mark),
                ..top.child(folder)
            })
            .collect(),
        None => vec![top],
    };
    tops.into_iter().flat_map(split).collect()
}

/// The folders such as `2026-03-10-09-15-02`, if there is nothing else but VPL's own results.
fn attempts(student: &Path) -> Option<Vec<(Child, AttemptMark)>> {
    let all = children(student).ok()?.into_iter().filter(|child| !child.name.ends_with(".ceg"));
    all.map(|child| {
        let date = DateInText::find(&child.name).filter(|it| it.span == (0..child.name.len()))?;
        Some((child, AttemptMark { is_whole: true, ..date.into() }))
    })
    .collect()
}
