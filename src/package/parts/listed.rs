//! Tests that a file of settings lists.

use std::path::{Path, PathBuf};

use super::samples;
use crate::model::{Result, Test};
use crate::package::files::{Folder, TemporaryFiles, as_text};

/// The name of the test whose input is listed as `path`.
pub fn name_of(path: &str) -> String {
    let path = PathBuf::from(path.replace('\\', "/"));
    let has_number = |extension: &std::ffi::OsStr| as_text(extension).contains(char::is_numeric);
    let keeps_extension = path.extension().is_some_and(has_number);
    as_text(&if keeps_extension { path } else { path.with_extension("") }).into_owned()
}

/// The test whose files `settings` names, each in the first of `folders` that has it.
///
/// A file that is not named is empty. An answer may be yet to be written by `juror answers`.
pub fn test(
    folders: &[&Folder],
    settings: &Path,
    [input, answer]: [Option<&str>; 2],
    number: usize,
    temporary: &mut TemporaryFiles,
) -> Result<Test> {
    let last = folders[folders.len() - 1];
    let mut find = |name: Option<&str>, may_be_missing: bool| {
        let Some(name) = name else { return temporary.empty_file() };
        let found = folders.iter().find_map(|folder| folder.file(name));
        let place = found.or_else(|| last.place(name).filter(|_| may_be_missing));
        place.map_or_else(|| last.named_file(settings, name), Ok)
    };
    let name = input.map_or(number.to_string(), name_of);
    let (input, answer) = (find(input, false)?, Some(find(answer, true)?));
    Ok(Test { visible: samples::is_sample(&name), name, input, answer, ..Test::default() })
}

/// The runs of digits in a name, each with the text before it, and the text after the last.
pub fn numbers(name: &str) -> (Vec<(&str, u64)>, &str) {
    let (mut runs, mut rest) = (Vec::new(), name);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &rest[start..rest.len() - after.len()];
        runs.push((&rest[..start], digits.parse().unwrap_or(u64::MAX)));
        rest = after;
    }
    (runs, rest)
}
