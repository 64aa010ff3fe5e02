//! Moodle's "Download all submissions".

use crate::model::Account;
use crate::roster::downloads::platform::{Label, Platform, number};

pub const PLATFORM: Platform = Platform {
    cannot_join: Some("Moodle numbers students afresh in each assignment; grade each alone"),
    ..Platform::new("a Moodle download", label)
};

/// Reads `Ada Byron_123_assignsubmission_file`, which `_` and a file's name may follow.
pub fn label(entry: &str) -> Option<Label> {
    let (who, rest) = entry.split_once("_assignsubmission_")?;
    let file = rest.split_once('_').map_or("", |(_plugin, file)| file).to_owned();
    let numbered = who.rsplit_once('_').and_then(|(name, id)| Some((name, number(id)?)));
    // Only the default team has no number.
    let (name, key) = numbered.map_or((who, who.to_owned()), |(name, id)| (name, id.to_string()));
    let account = numbered.map(|(_, id)| Account::Moodle(id));
    // A team's name is escaped for HTML, and then loses the `&` that no file's name may have.
    let name = name.replace("amp;", "&").replace("lt;", "<").replace("gt;", ">");
    Some(Label { key, name, account, file, ..Label::default() })
}
