//! Keeps the problems, the submissions and the output folder from being taken for each other.

use std::path::Path;

use super::outputs::file_names;
use crate::model::{Error, Package, Result, visible_path};
use crate::store::Store;

/// The store in `out`. A `grades.csv` that is there before it is the teacher's own.
pub fn store_in(out: &Path) -> Result<Store> {
    let own = file_names().map(|name| out.join(name)).find(|path| path.exists());
    match own.filter(|_| !Store::is_in(out)) {
        Some(path) => Err(Error::unusable(format!(
            "{} would be overwritten; move it away, or choose another --out",
            visible_path(&path)
        ))),
        None => Store::create(out),
    }
}

/// Students keep tests of their own, which a search that starts above them would find.
pub fn check_tests_are_apart(problems: &[Package], top: &Path, submissions: &Path) -> Result<()> {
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
    let tests = problems.iter().flat_map(|problem| &problem.task.tests);
    match tests.map(|test| test.input.as_path()).find(is_a_students) {
        Some(input) => Err(Error::unusable(format!(
            "the test {} lies among the submissions; name a folder that holds only the problems",
            visible_path(input)
        ))),
        None => Ok(()),
    }
}
