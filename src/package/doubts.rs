//! Test data of any format that can be judged, but may give other marks than its author meant.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::{file_starts, finish, wording};
use crate::model::text::{listed, visible};
use crate::model::units::count;
use crate::model::{Package, Test, Total};
use crate::score;

/// The doubts about one of `all` the problems that were found. `verify` says more about each.
pub fn of(problem: &Package, all: &[Package]) -> Vec<String> {
    let mut doubts = file_starts::doubts(problem);
    if let (Some(Total::Stated(total)), Some(sum)) =
        (&problem.authoring.total, score::highest(&problem.task.scoring))
        && sum != *total
    {
        doubts.push(format!("the groups have {sum} points in all, and not {total}"));
    }
    let loose = problem.task.ungrouped_tests();
    if !loose.is_empty() {
        doubts.push(ungrouped(&loose));
    }
    let strays = &problem.flaws.stray_answers;
    if !strays.is_empty() {
        let (answers, files) = (count(strays.len(), "answer"), wording::paths(strays));
        doubts
            .push(format!("no input for {answers}: {files}; add the input, or remove the answer"));
    }
    let unlisted = unlisted_inputs(problem, all);
    if !unlisted.is_empty() {
        let (inputs, files) = (count(unlisted.len(), "input"), wording::paths(unlisted));
        doubts.push(format!("the settings leave out {inputs}: {files}; list or remove each"));
    }
    let unanswered = finish::unanswered(problem);
    let is_checked =
        !problem.task.checking.checkers.is_empty() && problem.task.kind.interactor().is_none();
    // A checker that needs no answers has none at all.
    if is_checked && (1..problem.task.tests.len()).contains(&unanswered.len()) {
        let files = wording::paths(unanswered.iter().map(|test| &test.input));
        let inputs = count(unanswered.len(), "input");
        doubts.push(format!("no answer for {inputs}, so the checker gets an empty one: {files}"));
    }
    doubts
}

pub fn ungrouped(tests: &[&Test]) -> String {
    let names: Vec<_> = tests.iter().map(|test| visible(&test.name)).collect();
    format!(
        "no group holds {}, so failing there costs nothing: {}; add each to a group, which may \
         have 0 points",
        count(tests.len(), "hidden test"),
        listed(&names)
    )
}

/// The inputs that lie among the problem's tests, and of which none of `all` makes use.
pub fn unlisted_inputs(problem: &Package, all: &[Package]) -> BTreeSet<PathBuf> {
    let is_input = |path: &Path| {
        path.extension().is_some_and(|it| it == "in")
            && path.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b"."))
    };
    let inputs = problem.task.tests.iter().map(|test| &*test.input).filter(|it| is_input(it));
    let folders: BTreeSet<_> = inputs.filter_map(Path::parent).collect();
    let neighbours = all.iter().filter(|other| other.task.folders == problem.task.folders);
    let used = neighbours.flat_map(|it| &it.task.tests).map(|test| &test.input);
    let used: HashSet<_> =
        used.chain(problem.task.building.additions.iter().map(|it| &it.file.path)).collect();
    let files = folders.into_iter().flat_map(Path::read_dir).flatten().flatten();
    let files = files.map(|entry| entry.path());
    files.filter(|it| is_input(it) && !used.contains(it) && it.is_file()).collect()
}
