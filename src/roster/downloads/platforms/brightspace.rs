//! Brightspace's download of an assignment's files, with or without folders.

use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::{Label, Platform, number};

pub const PLATFORM: Platform =
    Platform { own_files: "index.html", ..Platform::new("a Brightspace download", label) };

/// Reads `123-456 - Ada Byron - Mar 2, 2026 900 PM`, which ` - ` and a file's name may follow.
fn label(entry: &str) -> Option<Label> {
    let parts: Vec<_> = entry.split(" - ").collect();
    let (user, assignment) = parts[0].split_once('-')?;
    let key = number(assignment).and(number(user))?.to_string();
    let is_date = |part: &str| {
        let mut numbers = part.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        numbers.clone().count() > 2 && numbers.any(|it| it.len() == 4 && it.starts_with("20"))
    };
    let at = (2..parts.len()).find(|&at| is_date(parts[at]))?;
    // Before the name of whoever uploaded it may stand a student number, or a group.
    let is_id = |part: &&str| part.bytes().filter(u8::is_ascii_digit).count() > 3;
    let (ids, names): (Vec<_>, Vec<_>) = parts[1..at].iter().copied().partition(is_id);
    let attempt = DateInText::find(parts[at]).filter(|date| date.has_clock).map(Into::into);
    let file = parts[at + 1..].join(" - ");
    Some(Label {
        key,
        name: (*names.first().or(ids.first())?).to_owned(),
        aliases: ids.into_iter().map(str::to_owned).collect(),
        is_team: names.len() > 1,
        attempt,
        // Attempts whose dates cannot be read stay side by side, for the teacher to choose from.
        file: match attempt {
            Some(_) => file,
            None => format!("{}/{file}", parts[at]).trim_end_matches('/').to_owned(),
        },
        ..Label::default()
    })
}
