//! From a task's list to its tests, their recipes and their validators.

use std::collections::BTreeSet;
use std::path::Path;

use super::listed::{Listed, Subtask};
use super::{cases_gen, gen_list};
use crate::model::{Error, Origin, Package, Result, Validation};
use crate::package::files::Folder;
use crate::package::parts::olympiad;
use crate::package::settings::Table;

/// Inputs that are copied from these are the statement's examples.
const PUBLIC_FOLDERS: [&str; 3] = ["statement", "testo", "att"];
const MOST_TESTS: usize = 100_000;

/// Adds the tests to the problem.
pub fn add_tests(
    folder: &Folder,
    yaml: &Table,
    stated_count: Option<usize>,
    problem: &mut Package,
) -> Result<Vec<Subtask>> {
    ["gen/cases.gen", "gen/GEN"].iter().try_for_each(|name| check_link(folder, name))?;
    let path = |kind: &str, at: usize| folder.path.join(format!("{kind}/{kind}{at}.txt"));
    let present = (0..MOST_TESTS).take_while(|at| path("input", *at).exists()).count();
    let mut listed = match (folder.file("gen/cases.gen"), folder.file("gen/GEN")) {
        (Some(file), _) => cases_gen::read(folder, &file)?,
        (None, Some(file)) => gen_list::read(folder, &file)?,
        (None, None) => Vec::new(),
    };
    if listed.is_empty() {
        let tests = vec![None; stated_count.unwrap_or(present).min(MOST_TESTS)];
        listed.push(Listed {
            tests,
            validator: gen_list::validator(folder, 0)?,
            ..Listed::default()
        });
    }
    let count: usize = listed.iter().map(|subtask| subtask.tests.len()).sum();
    if stated_count.is_some_and(|stated| stated != count) {
        return Err(
            yaml.error("n_input", format!("the number of tests that are listed is {count}"))
        );
    }
    if present > count {
        let doubt = Error::at(&path("input", count), "the settings leave it out").diagnostic()?;
        problem.doubt(doubt.help("list or remove it"));
    }
    let mut subtasks = Vec::new();
    for (number, subtask) in listed.iter_mut().enumerate() {
        let first = problem.task.tests.len();
        for (at, origin) in (first..).zip(subtask.tests.drain(..)) {
            let is_public = |file: &Path| {
                PUBLIC_FOLDERS.iter().any(|name| file.starts_with(folder.path.join(name)))
            };
            let visible = matches!(&origin, Some(Origin::Copied(file)) if is_public(file));
            if origin.is_none() && at >= present {
                return Err(Error::at(&path("input", at), "it is missing, and nothing makes it"));
            }
            let files = [path("input", at), path("output", at)];
            let test = olympiad::add_test(problem, format!("{at:03}"), files, origin);
            (test.visible, test.validations) = (visible, Some(Vec::new()));
        }
        subtasks.push(Subtask {
            name: subtask.name.clone().unwrap_or_else(|| format!("subtask {}", number + 1)),
            points: subtask.points.clone(),
            tests: (first..problem.task.tests.len()).collect(),
        });
    }
    include(&listed, &mut subtasks).map_err(|cause| Error::at(&folder.path.join("gen"), cause))?;
    for (listed, subtask) in listed.into_iter().zip(&subtasks) {
        let Some((validator, arguments)) = listed.validator else { continue };
        let validator = olympiad::validator_index(&mut problem.authoring.validators, validator);
        let run = Validation { validator, arguments };
        for at in &subtask.tests {
            problem.task.tests[*at].validations.get_or_insert_default().push(run.clone());
        }
        // A further test has to meet the widest bounds, which are those of the last subtask.
        problem.authoring.blank_test.validations = Some(vec![run]);
    }
    Ok(subtasks)
}

/// Gives each subtask the tests of those that it depends on, directly or not.
fn include(listed: &[Listed], subtasks: &mut [Subtask]) -> Result<(), String> {
    let own: Vec<_> = subtasks.iter().map(|subtask| subtask.tests.clone()).collect();
    for (at, subtask) in subtasks.iter_mut().enumerate() {
        let (mut reached, mut waiting) = (BTreeSet::from([at]), vec![at]);
        while let Some(next) = waiting.pop() {
            subtask.tests.extend(&own[next]);
            for name in &listed[next].includes {
                let is_meant = |at: &usize| name == "*" || listed[*at].name.as_ref() == Some(name);
                let meant: Vec<_> = (0..listed.len()).filter(is_meant).collect();
                if meant.is_empty() {
                    return Err(format!("STDEP names {name:?}, which is no subtask"));
                }
                waiting.extend(meant.into_iter().filter(|other| reached.insert(*other)));
            }
        }
    }
    Ok(())
}

fn check_link(top: &Folder, path: &str) -> Result<()> {
    top.folder("gen").map_or(Ok(()), |folder| folder.check_where(|it| it.ends_with(path)))
}
