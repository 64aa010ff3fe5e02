//! Test data of any format that can be judged, but may give other marks than its author meant.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::encodings;
use crate::model::text::{listed, visible};
use crate::model::units::count;
use crate::model::{Diagnostic, Package, Test, Total};
use crate::score;

/// Gives the doubts about a problem, which is one of `all`. `verify` says more about each.
pub fn of(problem: &Package, all: &[Package]) -> Vec<Diagnostic> {
    let Package { task, authoring, flaws, .. } = problem;
    let mut doubts = encodings::doubts(task);
    if let (Some(Total::Stated(total)), Some(sum)) =
        (&authoring.total, score::highest(&task.scoring))
        && sum != *total
    {
        doubts.push(format!("the groups have {sum} points in all, and not {total}").into());
    }
    doubts.extend(ungrouped(&task.ungrouped_tests()));
    let strays = &flaws.stray_answers;
    if !strays.is_empty() {
        let doubt = Diagnostic::new(format!("no input for {}", count(strays.len(), "answer")));
        doubts.push(doubt.files(strays).help("add the input, or remove the answer"));
    }
    let unlisted = unlisted_inputs(problem, all);
    if !unlisted.is_empty() {
        let message = format!("the settings leave out {}", count(unlisted.len(), "input"));
        doubts.push(Diagnostic::new(message).files(unlisted).help("list or remove each"));
    }
    let unanswered: Vec<_> = task.tests.iter().filter(|test| !test.has_expectation()).collect();
    let is_checked = !task.checking.checkers.is_empty() && task.kind.interactor().is_none();
    // A checker that needs no answers has none at all.
    if is_checked && (1..task.tests.len()).contains(&unanswered.len()) {
        let inputs = count(unanswered.len(), "input");
        let message = format!("no answer for {inputs}, so the checker gets an empty one");
        doubts.push(Diagnostic::new(message).files(unanswered.iter().map(|test| &test.input)));
    }
    doubts.extend(unchecked_outputs(&task.tests));
    doubts
}

/// In a folder of `.run` files, an answer that is left out has more likely been lost.
fn unchecked_outputs(tests: &[Test]) -> Option<Diagnostic> {
    let mut commands = tests.iter().filter(|test| test.shell().is_some() && !test.is_in_settings());
    let is_unchecked = |test: &&Test| {
        test.answer.is_none()
            && test.command.as_ref().is_some_and(|it| it.expected_files.is_empty())
    };
    let names: Vec<_> = commands.clone().filter(is_unchecked).map(|it| visible(&it.name)).collect();
    let message = format!("no answer for {}, so any output passes there", listed(&names));
    let is_odd = !names.is_empty() && commands.any(|test| test.answer.is_some());
    is_odd.then(|| Diagnostic::new(message).help("add it, or run `juror answers`"))
}

/// The doubt about hidden tests that are in no group, if there are any.
pub fn ungrouped(tests: &[&Test]) -> Option<Diagnostic> {
    let names: Vec<_> = tests.iter().map(|test| visible(&test.name)).collect();
    let (number, names) = (count(tests.len(), "hidden test"), listed(&names));
    let message = format!("no group holds {number}, so failing there costs nothing: {names}");
    let help = "add each to a group, which may have 0 points";
    (!tests.is_empty()).then(|| Diagnostic::new(message).help(help))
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
    let used = neighbours.flat_map(|it| &it.task.tests).flat_map(Test::paths);
    let used: HashSet<_> =
        used.chain(problem.task.building.additions.iter().map(|it| &it.file.path)).collect();
    let files = folders.into_iter().flat_map(Path::read_dir).flatten().flatten();
    let files = files.map(|entry| entry.path());
    files.filter(|it| is_input(it) && !used.contains(it) && it.is_file()).collect()
}
