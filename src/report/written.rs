//! The report of `generate` and `answers`: a line for each file that is not as it was or should be.

use super::detail;
use super::style::{BAD, CAUTION, GOOD, paint};
use crate::audit::{FileStatus, WrittenFile};
use crate::package::Found;

const DIFFS_SHOWN: usize = 3;
const FATES: [(FileStatus, &str); 6] = [
    (FileStatus::Written, "written"),
    (FileStatus::Replaced, "replaced"),
    (FileStatus::Removed, "removed"),
    (FileStatus::Unchanged, "unchanged"),
    (FileStatus::Differs, "stale"),
    (FileStatus::Failed, "failed"),
];

pub fn draw(written: &[WrittenFile], found: &Found) -> String {
    let mut text = String::new();
    let mut diffs = 0;
    for WrittenFile { file, status, note, detail } in written {
        let style = match status {
            FileStatus::Unchanged => continue,
            FileStatus::Written | FileStatus::Replaced => GOOD,
            FileStatus::Differs | FileStatus::Removed => CAUTION,
            FileStatus::Failed => BAD,
        };
        let word = FATES.iter().find(|(own, _)| own == status).map_or("", |(_, word)| word);
        let colon = if note.is_empty() { "" } else { ": " };
        text += &format!(
            "  {} {}{colon}{note}\n",
            paint(style, format!("{word:<8}")),
            found.shown(file)
        );
        if let Some(detail) = detail.as_ref().filter(|_| diffs < DIFFS_SHOWN) {
            text.extend(detail::lines(detail).iter().map(|line| format!("           {line}\n")));
            diffs += 1;
        }
    }
    let counts = FATES.iter().filter_map(|(status, word)| {
        let number = written.iter().filter(|entry| entry.status == *status).count();
        (number > 0).then(|| format!("{number} {word}"))
    });
    format!("{text}  {}\n", counts.collect::<Vec<_>>().join(", "))
}
