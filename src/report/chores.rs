//! The report of `generate` and `answers`: a line for each file that is not as it was or should be.

use super::detail;
use super::style::{BAD, CAUTION, GOOD, paint};
use crate::audit::{Chore, Fate};
use crate::package::Found;

const DIFFS_SHOWN: usize = 3;
const FATES: [(Fate, &str); 5] = [
    (Fate::Written, "written"),
    (Fate::Replaced, "replaced"),
    (Fate::Unchanged, "unchanged"),
    (Fate::Differs, "stale"),
    (Fate::Failed, "failed"),
];

pub fn draw(chores: &[Chore], found: &Found) -> String {
    let mut text = String::new();
    let mut diffs = 0;
    for Chore { file, fate, note, detail } in chores {
        let style = match fate {
            Fate::Unchanged => continue,
            Fate::Written | Fate::Replaced => GOOD,
            Fate::Differs => CAUTION,
            Fate::Failed => BAD,
        };
        let word = FATES.iter().find(|(own, _)| own == fate).map_or("", |(_, word)| word);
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
    let counts = FATES.iter().filter_map(|(fate, word)| {
        let number = chores.iter().filter(|chore| chore.fate == *fate).count();
        (number > 0).then(|| format!("{number} {word}"))
    });
    format!("{text}  {}\n", counts.collect::<Vec<_>>().join(", "))
}
