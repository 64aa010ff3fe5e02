//! The names that Moodle and Canvas give to what is in their downloads.

use crate::model::Account;
use crate::submission::names::is_number;

/// What a platform put before a student's own file name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The same on all of one student's files.
    pub key: String,
    pub name: String,
    pub account: Option<Account>,
    /// Canvas's file id, which grows with each upload.
    pub upload: Option<u64>,
    pub late: bool,
    /// The student's own name for the file; empty for Moodle's folders.
    pub file: String,
}

/// Reads `Ada Byron_123_assignsubmission_file`, which `_` and a file's name may follow.
pub fn moodle(entry: &str) -> Option<Label> {
    let (who, rest) = entry.split_once("_assignsubmission_")?;
    let file = rest.split_once('_').map_or("", |(_plugin, file)| file).to_owned();
    let numbered = who.rsplit_once('_').and_then(|(name, id)| Some((name, number(id)?)));
    // Only the default team has no number.
    let (name, key) = numbered.map_or((who, who.to_owned()), |(name, id)| (name, id.to_string()));
    let account = numbered.map(|(_, id)| Account::Moodle(id));
    Some(Label { key, name: name.to_owned(), account, file, ..Label::default() })
}

/// Reads `byronada_LATE_123_4567_main.c`, `anon_Xy12z_4567_main.c` or `byronada_123_text.html`.
pub fn canvas(entry: &str) -> Option<Label> {
    let parts: Vec<_> = entry.split('_').collect();
    (1..parts.len()).find_map(|at| {
        let (upload, file) = match &parts[at + 1..] {
            [page @ ("text.html" | "link.html")] => (None, (*page).to_owned()),
            [id, file @ ..] if !file.is_empty() => (Some(number(id)?), file.join("_")),
            _ => return None,
        };
        let (name, account, late) = match &parts[..at] {
            [late @ .., "anon"] if matches!(late, [] | ["LATE"]) => {
                (format!("anon_{}", parts[at]), None, !late.is_empty())
            }
            before => {
                let late = matches!(before, [_, .., "LATE" | "late"]);
                let name = before[..at - usize::from(late)].join("_");
                if name.contains(|c: char| c.is_ascii_uppercase() || c == ' ') {
                    return None;
                }
                (name, Some(number(parts[at])?), late)
            }
        };
        let key = account.map_or_else(|| name.clone(), |id| id.to_string());
        let name = if name.is_empty() { key.clone() } else { name };
        Some(Label { key, name, account: account.map(Account::Canvas), upload, late, file })
    })
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| is_number(text))
}
