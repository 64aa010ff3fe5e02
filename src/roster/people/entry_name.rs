//! Takes a name such as `hw1_ada_2026-03-01_main.c` apart.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::char::is_combining_mark;

use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::TopEntry;
use crate::submission::names::{ATTEMPTS, ProblemNames, file_stem};

/// A number that stands alone, or after a word such as `attempt`.
static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
    let words = ATTEMPTS.replace(' ', "|");
    let form = format!(r"(?i)^(?:(?:{words}|sub|rev|revision)[-_ .]?)?([0-9]{{1,18}})(?:[\W_]+|$)");
    Regex::new(&form).expect("the pattern is valid")
});

/// What an entry's name holds besides the student.
pub struct EntryName {
    pub date: Option<DateInText>,
    /// The numbers that start the name, or follow the student or the date.
    pub numbers: Vec<u64>,
    /// The path that is left, such as `hw1/main.c`.
    pub inner: PathBuf,
}

impl EntryName {
    /// `places` says where a name has the student in it.
    pub fn of(
        top: &TopEntry,
        places: impl Fn(&str) -> Vec<Range<usize>>,
        problems: &ProblemNames,
    ) -> Self {
        let (folder, name) = top.folder_and_name();
        let stem = if top.is_folder() { name.to_owned() } else { file_stem(name) };
        let ending = name.strip_prefix(&stem).or(name.rfind('.').map(|at| &name[at..]));
        let date = DateInText::find(&stem);
        let mut cuts = places(&stem);
        cuts.extend(date.as_ref().map(|date| date.span.clone()));
        let (mut numbers, mut left) = (Vec::new(), Vec::new());
        for piece in without(&stem, cuts) {
            let claim = |text: &str| problems.claim(Path::new(&format!("{text}.x")), "").problems;
            let mut rest = piece;
            // In `2_ada.c`, the number may be the problem.
            while let Some((taken, [number])) = COUNTER.captures(rest).map(|it| it.extract())
                && claim(&rest[taken.len()..]) == claim(rest)
            {
                numbers.extend(number.parse::<u64>());
                rest = &rest[taken.len()..];
            }
            left.extend(Some(rest).filter(|rest| !rest.is_empty()));
        }
        let inner = match ending.unwrap_or_default() {
            _ if left.is_empty() && !top.is_folder() => name.to_owned(),
            ending => left.join("/") + ending,
        };
        Self { date, numbers, inner: folder.join(inner) }
    }
}

/// What stands around the cuts, without the separators next to them.
pub fn without(text: &str, mut cuts: Vec<Range<usize>>) -> Vec<&str> {
    cuts.sort_by_key(|cut| cut.start);
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([text.len()]);
    let pieces = starts.zip(ends).map(|(start, end)| text.get(start..end).unwrap_or_default());
    let trimmed = |piece| {
        str::trim_start_matches(piece, |c: char| !c.is_alphanumeric())
            .trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')')
    };
    pieces.map(trimmed).collect()
}

/// Where the words are. A script without case, which needs no spaces, starts a new one.
pub fn words_in(text: &str) -> Vec<Range<usize>> {
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices() {
        let goes_on = |word: &Range<usize>| {
            let is_alike = text[word.start..].starts_with(is_caseless) == is_caseless(c);
            word.end == at && (is_combining_mark(c) || (c.is_alphanumeric() && is_alike))
        };
        match words.last_mut() {
            Some(word) if goes_on(word) => word.end = at + c.len_utf8(),
            _ if c.is_alphanumeric() => words.push(at..at + c.len_utf8()),
            _ => {}
        }
    }
    words
}
