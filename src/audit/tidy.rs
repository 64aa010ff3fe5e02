//! Byte order marks, CRs and trailing blanks in test files: finding and mending them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::programs::{Validators, read_test_file};
use super::rewrite::links_last;
use super::{Rewriter, Workspace};
use crate::compare::{has_byte_order_mark, is_binary};
use crate::engine::WorkerPool;
use crate::model::{Comparison, Error, LineEnds, Package, Result, Test};

/// A file that `--fix` would change.
pub struct Untidy<'a> {
    pub file: &'a Path,
    /// Such as "a byte order mark".
    pub kinds: Vec<&'static str>,
    pub first_line: usize,
    blanks: Blanks,
}

/// What the blanks at a file's line ends are.
#[derive(Clone, Copy, PartialEq)]
enum Blanks {
    Stray,
    /// The validator wants them, as in a grid that is drawn with spaces.
    Meant,
}

pub fn find<'a>(workspace: Workspace, problem: &'a Package) -> Result<Vec<Untidy<'a>>> {
    let found =
        WorkerPool::new(workspace.engine).map(text_files(problem), |worker, (test, file)| {
            let untidy = inspect(file, Blanks::Stray)?;
            if untidy.is_none() || file != test.input {
                return Ok(untidy);
            }
            // The check of the inputs tells of a validator that does not build.
            let Ok(validators) = Validators::build(&workspace.engine.builder, problem) else {
                return Ok(untidy);
            };
            let mut is_legal = |blanks| {
                Ok::<_, Error>(
                    validators.objection(worker, test, &mended(file, blanks)?)?.is_none(),
                )
            };
            if !is_legal(Blanks::Stray)? && is_legal(Blanks::Meant)? {
                return inspect(file, Blanks::Meant);
            }
            Ok(untidy)
        })?;
    Ok(found.into_iter().flatten().collect())
}

/// Returns how many files were mended.
pub fn mend(workspace: Workspace, problem: &Package, rewriter: &Rewriter) -> Result<usize> {
    let mut count = 0;
    let rounds = links_last(find(workspace, problem)?, |untidy| untidy.file);
    for Untidy { file, blanks, .. } in rounds.into_iter().flatten() {
        workspace.engine.builder.sandbox.interrupt.check()?;
        if inspect(file, blanks)?.is_some() {
            rewriter.replace(file, &mended(file, blanks)?)?;
            count += 1;
        }
    }
    Ok(count)
}

/// Whether a file holds `text`, as it is or tidied.
pub fn holds(path: &Path, text: &[u8]) -> Result<bool> {
    if fs::read(path).map_err(|cause| Error::unreadable(path, cause))? == text {
        return Ok(true);
    }
    let seen = read_test_file(path, LineEnds::Normalised)?;
    Ok(seen == text || seen == tidied(text))
}

/// The inputs and answers, without any that serves a test in which every byte may be meant.
fn text_files(problem: &Package) -> Vec<(&Test, &Path)> {
    let counts_blanks = |test: &Test| match test.comparison {
        Comparison::Exact | Comparison::HydroStrict | Comparison::LemonLines => true,
        Comparison::Icpc(flags) => flags.space_change_sensitive,
        _ => false,
    };
    let tests = problem.task.tests.iter().filter(|_| problem.task.kind.suite().is_none());
    let all = tests.filter(|test| !test.is_in_settings()).flat_map(|test| {
        [&test.input].into_iter().chain(&test.answer).map(move |file| (test, file.as_path()))
    });
    let exact = all.clone().filter(|(test, _)| counts_blanks(test));
    let exact: HashSet<_> = exact.flat_map(|(_, file)| file.canonicalize()).collect();
    let mut seen = HashSet::new();
    let is_text = |file: &Path| file.canonicalize().is_ok_and(|real| !exact.contains(&real));
    all.filter(|(_, file)| is_text(file) && seen.insert(*file)).collect()
}

fn inspect(file: &Path, blanks: Blanks) -> Result<Option<Untidy<'_>>> {
    let raw = fs::read(file).map_err(|cause| Error::unreadable(file, cause))?;
    if is_binary(&raw) {
        return Ok(None);
    }
    let has_mark = has_byte_order_mark(&raw);
    let decoded = has_mark.then(|| read_test_file(file, LineEnds::Normalised)).transpose()?;
    let text = decoded.as_ref().unwrap_or(&raw);
    let lines = || text.split(|&byte| byte == b'\n');
    let has_blanks = |line: &[u8]| matches!(line, [.., b' ' | b'\t'] | [.., b' ' | b'\t', b'\r']);
    let has_crs = match blanks {
        Blanks::Stray => raw.contains(&b'\r'),
        Blanks::Meant => memchr::memmem::find(&raw, b"\r\n").is_some(),
    };
    let places = [
        ("a byte order mark", has_mark.then_some(0)),
        ("CRs", has_crs.then(|| lines().position(|it| it.contains(&b'\r')).unwrap_or(0))),
        ("trailing blanks", lines().position(has_blanks).filter(|_| blanks == Blanks::Stray)),
    ];
    let kinds = places.iter().filter(|(_, line)| line.is_some()).map(|(kind, _)| *kind).collect();
    let first = places.iter().filter_map(|(_, line)| *line).min();
    Ok(first.map(|line| Untidy { file, kinds, first_line: line + 1, blanks }))
}

fn mended(file: &Path, blanks: Blanks) -> Result<Vec<u8>> {
    let text = read_test_file(file, LineEnds::Normalised)?;
    Ok(if blanks == Blanks::Stray { tidied(&text) } else { text })
}

/// With LF between lines, and no blanks at their ends. A lone CR ends a line too.
fn tidied(text: &[u8]) -> Vec<u8> {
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

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn tidying_keeps_the_tokens_and_leaves_nothing_to_find(text in "[ab \t\r\n]{0,20}") {
            let tidy = String::from_utf8(tidied(text.as_bytes())).unwrap();
            assert!(tidy.split_whitespace().eq(text.split_whitespace()));
            let file = tempfile::NamedTempFile::new().unwrap();
            for (content, is_tidy) in [(&tidy, true), (&text, text == tidy)] {
                fs::write(&file, content).unwrap();
                assert_eq!(inspect(file.path(), Blanks::Stray).unwrap().is_none(), is_tidy, "{content:?}");
            }
        }
    }

    #[test]
    fn lines_stay_lines() {
        assert_eq!(tidied(b" a \r\n\r\nb\t\rc\r"), b" a\n\nb\nc\n");
        assert_eq!(tidied(b"a "), b"a");
    }
}
