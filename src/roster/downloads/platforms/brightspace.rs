//! Brightspace's download of an assignment's files, with or without folders.

use std::collections::HashSet;

use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::{Label, Platform, TopEntry, number};

pub const PLATFORM: Platform = Platform {
    complete,
    own_files: "index.html",
    ..Platform::new("a Brightspace download", label)
};

/// Reads `123-456 - Ada Byron - Mar 2, 2026 900 PM`, which ` - ` and a file's name may follow.
fn label(entry: &str) -> Option<Label> {
    let mut parts: Vec<_> = entry.split(" - ").collect();
    let (user, assignment) = parts[0].split_once('-')?;
    let key = number(assignment).and(number(user))?.to_string();
    let is_date = |part: &str| {
        let mut numbers = part.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        numbers.clone().count() > 2 && numbers.any(|it| it.len() == 4 && it.starts_with("20"))
    };
    let at = (1..parts.len()).find(|&at| is_date(parts[at]))?;
    // Some sites leave out the space after the name: `Ada Byron- Mar 2, 2026 900 PM`.
    let at = match parts[at].rsplit_once("- ").filter(|(_, date)| is_date(date)) {
        Some((name, date)) => {
            parts.splice(at..=at, [name, date]);
            at + 1
        }
        None => at,
    };
    // Before the name of whoever uploaded it may stand a student number, or a group.
    let is_id = |part: &&str| part.bytes().filter(u8::is_ascii_digit).count() > 3;
    let (ids, names): (Vec<_>, Vec<_>) = parts[1..at].iter().copied().partition(is_id);
    let attempt = DateInText::find(parts[at]).filter(|date| date.has_clock).map(Into::into);
    Some(Label {
        key,
        name: (*names.first().or(ids.first())?).to_owned(),
        aliases: ids.into_iter().map(str::to_owned).collect(),
        is_team: names.len() > 1,
        attempt,
        file: format!("{}/{}", parts[at], parts[at + 1..].join(" - ")),
        ..Label::default()
    })
}

/// Takes the date out of each path. But if one of a student's dates cannot be read, none of their
/// attempts is known to be the latest, so they stay side by side for the teacher to choose from.
fn complete(mut tops: Vec<TopEntry>) -> Vec<TopEntry> {
    let undated = tops.iter().filter(|top| top.attempt.is_none()).flat_map(|top| &top.label);
    let unordered: HashSet<_> = undated.map(|label| label.key.clone()).collect();
    for top in &mut tops {
        let folder = top.folder_and_name().0.to_owned();
        let Some(label) = &mut top.label else { continue };
        if unordered.contains(&label.key) {
            (top.attempt, label.attempt) = (None, None);
            label.file.truncate(label.file.trim_end_matches('/').len());
        } else if let Some((_date, file)) = label.file.split_once('/') {
            label.file = file.to_owned();
        }
        top.inner = folder.join(&label.file);
    }
    tops
}
