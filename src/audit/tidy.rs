//! Byte order marks, CRs and trailing blanks in test files: finding and mending them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Rewriter;
use super::programs::read_test_file;
use crate::model::{Comparison, Error, LineEnds, Problem, Result, Test};

const MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// What is untidy in a file.
pub struct Untidiness {
    /// Such as "a byte order mark".
    pub kinds: Vec<&'static str>,
    pub first_line: usize,
}

/// The inputs and answers, without those of tests in which every byte may be meant.
pub fn text_files(problem: &Problem) -> impl Iterator<Item = &PathBuf> {
    let counts_blanks = |test: &&Test| match test.comparison {
        _ if !problem.checkers.is_empty() => false,
        Comparison::Exact | Comparison::HydroStrict | Comparison::LemonLines => true,
        Comparison::Icpc(flags) => flags.space_change_sensitive,
        _ => false,
    };
    let mut seen = HashSet::new();
    let tests = problem.tests.iter().filter(move |test| !counts_blanks(test));
    let files = tests.flat_map(|test| [&test.input].into_iter().chain(&test.answer));
    files.filter(move |file| file.exists() && seen.insert(*file))
}

pub fn inspect(path: &Path) -> Result<Option<Untidiness>> {
    let raw = fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
    let has_mark = MARKS.iter().any(|mark| raw.starts_with(mark));
    let decoded = has_mark.then(|| read_test_file(path, LineEnds::Normalised)).transpose()?;
    let text = decoded.as_ref().unwrap_or(&raw);
    if text.contains(&0) {
        return Ok(None);
    }
    let lines = || text.split(|&byte| byte == b'\n');
    let has_blanks = |line: &[u8]| matches!(line, [.., b' ' | b'\t'] | [.., b' ' | b'\t', b'\r']);
    let places = [
        ("a byte order mark", has_mark.then_some(0)),
        (
            "CRs",
            raw.contains(&b'\r').then(|| lines().position(|it| it.contains(&b'\r')).unwrap_or(0)),
        ),
        ("trailing blanks", lines().position(has_blanks)),
    ];
    let kinds = places.iter().filter(|(_, line)| line.is_some()).map(|(kind, _)| *kind).collect();
    let first = places.iter().filter_map(|(_, line)| *line).min();
    Ok(first.map(|line| Untidiness { kinds, first_line: line + 1 }))
}

/// With LF between lines, and no blanks at their ends. A lone CR ends a line too.
pub fn tidied(text: &[u8]) -> Vec<u8> {
    fn trimmed(line: &[u8]) -> &[u8] {
        &line[..line.iter().rposition(|byte| !b" \t\r".contains(byte)).map_or(0, |last| last + 1)]
    }
    let mut tidy = Vec::with_capacity(text.len());
    let lines = text.split(|&byte| byte == b'\n');
    for line in lines.flat_map(|line| trimmed(line).split(|&byte| byte == b'\r')) {
        tidy.extend(trimmed(line));
        tidy.push(b'\n');
    }
    if !text.ends_with(b"\r") {
        tidy.pop();
    }
    tidy
}

/// Whether a file holds `text`, as it is or tidied.
pub fn holds(path: &Path, text: &[u8]) -> Result<bool> {
    if fs::read(path).map_err(|cause| Error::unreadable(path, cause))? == text {
        return Ok(true);
    }
    let seen = read_test_file(path, LineEnds::Normalised)?;
    Ok(seen == text || seen == tidied(text))
}

/// Returns how many files were mended.
pub fn mend(problem: &Problem, rewriter: &Rewriter) -> Result<usize> {
    let mut mended = 0;
    for file in text_files(problem) {
        if inspect(file)?.is_some() {
            rewriter.replace(file, &tidied(&read_test_file(file, LineEnds::Normalised)?))?;
            mended += 1;
        }
    }
    Ok(mended)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn tidying_keeps_the_tokens_and_leaves_nothing_to_find(text in "[ab \t\r\n]{0,20}") {
            let tidy = String::from_utf8(tidied(text.as_bytes())).unwrap();
            assert!(tidy.split_whitespace().eq(text.split_whitespace()));
            let file = tempfile::NamedTempFile::new().unwrap();
            for (content, is_tidy) in [(&tidy, true), (&text, text == tidy)] {
                fs::write(&file, content).unwrap();
                assert_eq!(inspect(file.path()).unwrap().is_none(), is_tidy, "{content:?}");
            }
        }
    }

    #[test]
    fn lines_stay_lines() {
        assert_eq!(tidied(b" a \r\n\r\nb\t\rc\r"), b" a\n\nb\nc\n");
        assert_eq!(tidied(b"a "), b"a");
    }
}
