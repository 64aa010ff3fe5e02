//! A student as a roster or a gradebook lists them, and the forms that their name may take.

use jiff::Timestamp;

use crate::model::Account;
use crate::roster::deadline::Deadline;
use crate::submission::names::folded;

/// A row of a roster or a gradebook.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The name is empty in an anonymous worksheet.
    pub name: String,
    pub id: Option<String>,
    /// Student numbers, logins and mail addresses.
    pub aliases: Vec<String>,
    pub account: Option<Account>,
    /// Cells of which one may be the student's team.
    pub teams: Vec<String>,
    pub status: HandInStatus,
}

/// What a gradebook says of a hand-in.
#[derive(Clone, Debug, Default)]
pub struct HandInStatus {
    pub has_handed_in: bool,
    pub handed_in_at: Option<Timestamp>,
    /// The student's own deadline: an extension, or else the due date in their row.
    pub due: Option<Deadline>,
    pub marked_late: bool,
    pub has_extension: bool,
    pub is_draft: bool,
}

/// A team's download has its name beside a number that is, or may be, one student's.
pub fn names_agree(name: &str, entry: &Listing) -> bool {
    let found = folded(name);
    let is_alike = |listed: &String| {
        found.contains(listed) || strsim::normalized_levenshtein(&found, listed) > 0.7
    };
    // A Canvas quiz leaves out the letters that are not ASCII.
    let is_stripped = || found == folded(&entry.name.replace(|c: char| !c.is_ascii(), ""));
    entry.name.is_empty() || is_stripped() || rotations(&entry.name).iter().any(is_alike)
}

pub fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(folded);
    words.filter(|word| !word.is_empty()).collect()
}

/// Gives `Byron, Ada King` as `byronadaking`, `adakingbyron` and `kingbyronada`.
pub fn rotations(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len().min(8)).map(|at| [&words[at..], &words[..at]].concat().concat()).collect()
}

pub fn alias_keys(aliases: &[String]) -> Vec<String> {
    let mailboxes = aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
    aliases.iter().map(String::as_str).chain(mailboxes).map(folded).collect()
}
