//! Pieces of messages.

use std::path::Path;

use crate::model::Error;
use crate::model::Fault;
use crate::model::text::{listed, visible};

const MOST_LISTED: usize = 10;
const LONGEST_LINE: usize = 1000;

/// For formats that leave limits to their judge's web site.
pub const DEFAULT_LIMITS: &str =
    "the package leaves limits to its judge's site, so juror's defaults apply; see -t and -m";

/// A path on one line, from the current folder if it lies below that.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    let below = here.and_then(|here| path.strip_prefix(here).ok());
    let shown = below.filter(|below| !below.as_os_str().is_empty()).unwrap_or(path);
    visible(shown.as_os_str().as_encoded_bytes())
}

/// The first few items, each on a line of its own.
pub fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    let lines = items.iter().take(MOST_LISTED).map(|item| format!("\n  {}", show(item)));
    let more = items.len().saturating_sub(MOST_LISTED);
    lines.chain((more > 0).then(|| format!("\n  and {more} more"))).collect()
}

/// The first few paths, on one line.
pub fn paths(all: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    listed(&all.into_iter().map(|one| path(one.as_ref())).collect::<Vec<_>>())
}

/// A line without its middle, if it quotes too much.
pub fn abridged(line: &str) -> String {
    let start = line.char_indices().nth(LONGEST_LINE / 2);
    match start.zip(line.char_indices().nth_back(LONGEST_LINE / 2)) {
        Some(((start, _), (end, _))) if start < end => {
            format!("{}…{}", &line[..start], &line[end..])
        }
        _ => line.into(),
    }
}

/// The choice that `word` is most like, and how alike they are, from 0 to 1.
pub fn nearest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, f64)> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let rated = choices.into_iter().map(|it| (it, strsim::jaro_winkler(&word, &it.to_lowercase())));
    rated.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// One error that holds them all, so that one attempt shows all there is to mend.
pub fn joined(errors: impl IntoIterator<Item = Error>) -> Option<Error> {
    errors.into_iter().reduce(|all, next| match (all, next) {
        (Error::Interrupted, _) | (_, Error::Interrupted) => Error::Interrupted,
        (error, _) | (_, error) if error.is(Fault::Judge) => error,
        (all, next) => Error::unusable(format!("{all}\n{next}")),
    })
}
