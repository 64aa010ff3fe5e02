//! Canvas's "Download submissions".

use std::collections::HashMap;

use crate::model::Account;
use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::{Label, Platform, is_table_or_settings, number};
use crate::submission::listing::Child;

pub const PLATFORM: Platform =
    Platform { is_download, ..Platform::new("a Canvas download", label) };

/// Reads `byronada_LATE_123_4567_main.c`, `anon_Xy12z_4567_main.c` or `byronada_123_text.html`.
pub fn label(entry: &str) -> Option<Label> {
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
        Some(Label {
            key,
            name,
            account: account.map(Account::Canvas),
            upload,
            late,
            file,
            ..Label::default()
        })
    })
}

fn is_download(labels: &[Label], level: &[Child]) -> bool {
    // In `ada_2026_03_sum.c` and `bob_2026_03_sum.c`, 2026 is nobody's user id.
    let mut names = HashMap::new();
    // Nor is the day in `ada_20260301_1800_sum.c`.
    let has_date = |entry: &Child| {
        let date = DateInText::find(&entry.name).map_or("", |date| &entry.name[date.span]);
        label(&entry.name).is_some_and(|label| date.starts_with(&format!("{}_", label.key)))
    };
    labels.iter().all(|label| *names.entry(&label.key).or_insert(&label.name) == &label.name)
        && !level.iter().filter(|it| label(&it.name).is_some()).all(has_date)
        && 2 * labels.len() >= level.iter().filter(|it| !is_table_or_settings(it)).count()
}
