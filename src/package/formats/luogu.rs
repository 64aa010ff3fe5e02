//! Luogu's flat folder of tests, with `config.yml` and `checker.cpp`.

use std::collections::{BTreeMap, HashMap};

use super::bare;
use super::format::Format;
use crate::model::{Checker, Combine, Group, Member, Package, Result, Scoring, Task, Total};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::options::Overrides;
use crate::package::parts::{commands, pairing, programs, roles, subtasks};
use crate::package::settings::{Table, read_settings};

pub const FORMAT: Format = Format {
    settings: &["config.yaml", "config.yml"],
    recognises: |folder| settings(folder).is_ok_and(|yaml| names_test_files(&yaml)),
    read,
};
pub const WITHOUT_SETTINGS: Format = Format { settings: &[], recognises: has_programs, read };

fn settings(folder: &Folder) -> Result<Table> {
    Table::read(folder.first_file(FORMAT.settings))
}

/// Hydro's settings have the same name, but other keys.
fn names_test_files(yaml: &Table) -> bool {
    yaml.keys().iter().any(|key| key.contains('.') && roles::read(key, None).is_some())
}

/// Whether a folder without settings has Luogu's programs beside its tests.
fn has_programs(folder: &Folder) -> bool {
    let is_testlib =
        |name| read_settings(&folder.path.join(name)).is_ok_and(|it| it.contains("testlib.h"));
    (folder.has("interactive_lib.cpp") || folder.has("checker.cpp") && is_testlib("checker.cpp"))
        && folder.folders.is_empty()
        && pairing::holds_tests(folder)
        && !commands::holds_commands(folder)
}

fn read(folder: &Folder, overrides: &Overrides, _: &mut TemporaryFiles) -> Result<Vec<Package>> {
    let mut yaml = settings(folder)?;
    let mut problem =
        Package { format: "Luogu", ..bare::problem(pairing::pair(folder, |_| false)?) };
    let mut by_file = HashMap::new();
    for (index, test) in problem.task.tests.iter().enumerate() {
        by_file.extend(test.answer.iter().chain([&test.input]).map(|file| (file.clone(), index)));
    }
    let count = problem.task.tests.len();
    let (mut scores, mut ids, mut has_time) =
        (vec![None; count], vec![0; count], vec![false; count]);
    for name in yaml.keys() {
        let index = folder.file(&name).and_then(|file| by_file.get(&file).copied());
        let index = index.ok_or_else(|| yaml.error(&name, "no test has this file"))?;
        let (mut entry, limits) = (yaml.table(&name)?, &mut problem.task.tests[index].limits);
        let time = entry.time("timeLimit", "ms")?;
        has_time[index] |= time.is_some();
        limits.time = time.unwrap_or(limits.time);
        limits.memory = entry.size("memoryLimit", "K")?.unwrap_or(limits.memory);
        scores[index] = entry.points("score")?.or(scores[index].take());
        ids[index] = entry.integer::<u64>("subtaskId")?.unwrap_or(ids[index]);
        entry.finish(&["isPretest"], &mut problem.flaws)?;
    }
    if has_time.contains(&false) && overrides.time_limit.is_none() {
        problem.flaws.warnings.push(bare::default_limits_warning());
    }
    let share = subtasks::share_of_rest(&100.into(), scores.iter().map(Option::as_ref));
    for (test, score) in problem.task.tests.iter_mut().zip(scores) {
        test.points = score.or(Some(share.clone()));
    }
    problem.task.scoring = scoring(&mut problem, &ids);
    problem.authoring.total = Some(Total::Usual(100.into()));
    read_programs(folder, &mut problem.task)?;
    Ok(vec![problem])
}

/// The file does not say how a subtask is scored. It is its worst test if that gives 100 in all.
fn scoring(problem: &mut Package, ids: &[u64]) -> Scoring {
    let mut members: BTreeMap<u64, Vec<Member>> = BTreeMap::new();
    for (index, (test, id)) in problem.task.tests.iter().zip(ids).enumerate() {
        members.entry(*id).or_default().push(Member::Test { index, worth: test.points.clone() });
    }
    let is_divided = ids.iter().any(|id| *id != 0);
    let under = |combine| {
        let groups = members.iter().map(|(id, members)| Group {
            name: is_divided.then(|| format!("subtask {id}")),
            ..Group::new(combine, members.clone())
        });
        Scoring::sum_of(groups.collect())
    };
    let by_worst =
        Some(under(Combine::Min)).filter(|it| crate::score::highest(it) == Some(100.into()));
    let by_worst = by_worst.filter(|_| is_divided);
    if is_divided && members.len() < ids.len() {
        let rule = if by_worst.is_some() { "its worst test" } else { "the sum of its tests" };
        problem.doubt(format!("config.yml cannot say how a subtask is scored; juror takes {rule}"));
    }
    by_worst.unwrap_or_else(|| under(Combine::Sum))
}

/// With `interactive_lib.cpp`, which is linked with submissions, the checker is an interactor.
fn read_programs(folder: &Folder, task: &mut Task) -> Result<()> {
    let source = folder.file("checker.cpp").map(|path| programs::with_headers(path, &[]));
    let checker = source.map(|source| Checker { source, style: programs::testlib() });
    let Some(library) = folder.file("interactive_lib.cpp") else {
        task.checking.checkers.extend(checker);
        return Ok(());
    };
    task.take_interactor(checker);
    if !read_settings(&library)?.trim().is_empty() {
        programs::add_grader(&mut task.building, library, "cpp");
    }
    Ok(())
}
