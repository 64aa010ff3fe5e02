//! Keeps the problems, the submissions and the output folder from being taken for each other.

use std::path::Path;

use super::outputs::{file_names, shown};
use crate::model::{Error, Problem, Result};
use crate::store::Store;

/// The next run would take the reports for a student's work.
pub fn check_out_is_apart(out: &Path, submissions: &Path) -> Result<()> {
    let absolute = std::path::absolute(out).unwrap_or_else(|_| out.into());
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok());
    match (existing, submissions.canonicalize()) {
        (Some(existing), Ok(submissions)) if existing.starts_with(&submissions) => {
            let out = shown(out);
            Err(Error::Unusable(format!(
                "--out {out} lies among the submissions; put it beside them"
            )))
        }
        _ => Ok(()),
    }
}

/// The store in `out`. A `grades.csv` that is there before it is the teacher's own.
pub fn store_in(out: &Path) -> Result<Store> {
    let own = file_names().map(|name| out.join(name)).find(|path| path.exists());
    match own.filter(|_| !Store::is_in(out)) {
        Some(path) => Err(Error::Unusable(format!(
            "{} would be overwritten; move it away, or choose another --out",
            shown(&path)
        ))),
        None => Store::create(out),
    }
}

/// Students keep tests of their own, which a search that starts above them would find.
pub fn check_tests_are_apart(problems: &[Problem], top: &Path, submissions: &Path) -> Result<()> {
    let (Ok(top), Ok(class)) = (top.canonicalize(), submissions.canonicalize()) else {
        return Ok(());
    };
    let is_contest = top == class && class.join("source").is_dir();
    if is_contest || !class.starts_with(&top) {
        return Ok(());
    }
    let is_a_students = |input: &&Path| {
        input.canonicalize().is_ok_and(|it| it.starts_with(&class) && it.parent() != Some(&top))
    };
    let tests = problems.iter().flat_map(|problem| &problem.tests);
    match tests.map(|test| test.input.as_path()).find(is_a_students) {
        Some(input) => Err(Error::Unusable(format!(
            "the test {} lies among the submissions; name a folder that holds only the problems",
            shown(input)
        ))),
        None => Ok(()),
    }
}
