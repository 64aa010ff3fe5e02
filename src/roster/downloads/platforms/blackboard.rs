//! Blackboard's "Assignment File Download". Each attempt comes with a receipt in a text file.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::Account;
use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::{Label, Platform, TopEntry};
use crate::submission::names::tidied;

pub const PLATFORM: Platform =
    Platform { complete, ..Platform::new("a Blackboard download", label) };

/// A receipt's first line is shorter than this.
const START_OF_RECEIPT: u64 = 1024;

/// The word before the date is translated. In other languages, it is an unknown layout.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let form = r"^(.+_.+?)_(?:attempt|尝试)_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$";
    Regex::new(form).expect("the pattern is valid")
});

/// Reads `Lab 1_ada_attempt_2026-03-01-10-00-00_main.c`. The key still has the assignment in it.
fn label(entry: &str) -> Option<Label> {
    let found = entry.find("_20").and_then(|_| NAME.captures(entry))?;
    let file = found.get(3).map_or("", |file| file.as_str()).to_owned();
    let attempt = Some(DateInText::find(&found[2])?.into());
    Some(Label { key: found[1].to_owned(), attempt, file, ..Label::default() })
}

/// Both the assignment and the login may have `_` in them, so the receipts tell them apart.
fn complete(mut tops: Vec<TopEntry>) -> Vec<TopEntry> {
    let labels = || tops.iter().filter_map(|top| Some((top, top.label.as_ref()?)));
    let receipts = labels().filter(|(_, label)| label.file.is_empty());
    let receipts: HashMap<_, _> =
        receipts.map(|(top, label)| (label.key.clone(), student(top, &label.key))).collect();
    let uploads = labels().filter(|(_, label)| !label.file.is_empty());
    let uploads: HashSet<_> = uploads.map(|(_, it)| (it.key.clone(), it.attempt)).collect();
    let first = labels().next().map(|(_, label)| label.key.clone()).unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let leaves_login = |key: &str, start: &str| key.starts_with(start) && key != start;
    let assignment = starts.find(|start| labels().all(|(_, it)| leaves_login(&it.key, start)));

    tops.retain_mut(|top| {
        let Some(label) = &mut top.label else { return true };
        if label.file.is_empty() {
            if uploads.contains(&(label.key.clone(), label.attempt)) {
                return false;
            }
            // The answer may have been typed into it.
            top.inner = top.shown.clone().into();
        }
        let receipt = receipts.get(&label.key);
        let rest = &label.key[assignment.map_or(0, str::len)..];
        let (name, login) = receipt.cloned().flatten().unwrap_or((rest.into(), rest.into()));
        label.is_team = receipt == Some(&None) || login.contains(' ');
        label.account = (!label.is_team).then(|| Account::Blackboard(login.to_lowercase()));
        (label.aliases, label.key, label.name) = (vec![login.clone()], login, name);
        true
    });
    tops
}

/// The name and the login in `Name: Ada Byron (ada)`.
fn student(receipt: &TopEntry, key: &str) -> Option<(String, String)> {
    receipt.path.symlink_metadata().ok().filter(|found| found.is_file())?;
    let mut start = Vec::new();
    File::open(&receipt.path).ok()?.take(START_OF_RECEIPT).read_to_end(&mut start).ok()?;
    let line = tidied(String::from_utf8_lossy(&start).lines().next()?);
    let (name, login) = line.split_once([':', '：'])?.1.strip_suffix(')')?.rsplit_once('(')?;
    key.ends_with(&format!("_{login}")).then(|| (name.trim().to_owned(), login.to_owned()))
}
