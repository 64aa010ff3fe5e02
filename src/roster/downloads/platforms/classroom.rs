//! The repositories of a GitHub Classroom assignment, as `gh classroom clone` leaves them.

use crate::roster::downloads::platform::{Label, Platform, is_table_or_settings};
use crate::submission::listing::Child;

pub const PLATFORM: Platform =
    Platform { is_download, ..Platform::new("GitHub Classroom repositories", label) };

/// In `lab-1-ada-1`, only a roster can tell the assignment from the login, and the login from the
/// number that is added to a name that is taken. So the whole name is the key.
fn label(entry: &str) -> Option<Label> {
    let is_slug = entry.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let label = || Label { key: entry.into(), name: entry.into(), ..Label::default() };
    (is_slug && entry.contains('-')).then(label)
}

fn is_download(labels: &[Label], level: &[Child]) -> bool {
    let assignment = |label: &Label| label.key.split('-').next().map(str::to_owned);
    let mut entries = level.iter().filter(|it| it.kind.is_dir() || !is_table_or_settings(it));
    labels.len() > 1
        && labels.iter().all(|label| assignment(label) == assignment(&labels[0]))
        && entries.all(|it| it.path.join(".git").symlink_metadata().is_ok())
}
