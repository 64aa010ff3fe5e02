//! What the formats that list their tests and subtasks have in common.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::fault;
use super::folder::Folder;
use super::pairing::text;
use crate::model::text::visible;
use crate::model::{Group, Points, Result, Scoring, Test};

/// Tests in the order of their listing. One that is listed again is run again, as at home.
#[derive(Default)]
pub struct Listed {
    pub tests: Vec<Test>,
    uses: HashMap<String, usize>,
}

impl Listed {
    /// Adds a test, and returns its index. A repeated name gets a number, as in `a (2)`.
    pub fn push(&mut self, mut test: Test) -> usize {
        let uses = self.uses.entry(test.name.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            test.name = format!("{} ({uses})", test.name);
        }
        self.tests.push(test);
        self.tests.len() - 1
    }
}

/// The name of the test whose input is listed as `path`.
pub fn name_of(path: &str) -> String {
    let path = PathBuf::from(path.replace('\\', "/"));
    let has_number = |extension: &std::ffi::OsStr| text(extension).contains(char::is_numeric);
    let keeps_extension = path.extension().is_some_and(has_number);
    text(if keeps_extension { path } else { path.with_extension("") }.as_os_str()).into_owned()
}

/// [`named_file`] or [`named_answer`].
pub type Finder = fn(&Folder, &Path, &str) -> Result<PathBuf>;

/// The file in `folder` that the file `settings` names.
pub fn named_file(folder: &Folder, settings: &Path, name: &str) -> Result<PathBuf> {
    let missing = || fault(settings, format!("it names `{}`, which is missing", visible(name)));
    folder.file(name).ok_or_else(missing)
}

/// Like [`named_file`], but `juror answers` may be yet to write it.
pub fn named_answer(folder: &Folder, settings: &Path, name: &str) -> Result<PathBuf> {
    folder.place(name).map_or_else(|| named_file(folder, settings, name), Ok)
}

/// Points only for passing every test, so that judging ends at the first failure.
pub fn pass_fail(tests: usize) -> Scoring {
    Scoring::of(vec![Group::all(0..tests, &Points::from(100))])
}

/// The sum of subtasks that may depend on later ones; each is put after those it depends on.
pub fn sum_of_subtasks(settings: &Path, subtasks: Vec<Group>) -> Result<Scoring> {
    let mut place = vec![None; subtasks.len()];
    let mut is_open = vec![false; subtasks.len()];
    let mut placed = 0;
    let mut stack: Vec<_> = (0..subtasks.len()).rev().map(|at| (at, false)).collect();
    while let Some((at, is_ready)) = stack.pop() {
        if is_ready {
            place[at] = Some(placed);
            placed += 1;
        } else if place[at].is_none() {
            if std::mem::replace(&mut is_open[at], true) {
                let name = visible(subtasks[at].name.as_deref().unwrap_or_default());
                return Err(fault(settings, format!("`{name}` depends on itself")));
            }
            stack.push((at, true));
            let earlier = subtasks[at].needs.iter().chain(&subtasks[at].capped_by);
            stack.extend(earlier.map(|&other| (other, false)));
        }
    }
    let place: Vec<usize> = place.into_iter().flatten().collect();
    let mut subtasks: Vec<_> = place.iter().zip(subtasks).collect();
    subtasks.sort_by_key(|(place, _)| **place);
    let renumbered = subtasks.into_iter().map(|(_, mut group)| {
        group.needs.iter_mut().chain(&mut group.capped_by).for_each(|at| *at = place[*at]);
        group
    });
    Ok(Scoring::sum_of(renumbered.collect()))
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
