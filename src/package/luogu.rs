//! Luogu's flat folder of tests, with `config.yml` and `checker.cpp`.

use std::collections::{BTreeMap, HashMap};

use super::folder::{Folder, read_settings};
use super::yaml::Table;
use super::{Overrides, bare, pairing, programs, roles, wording};
use crate::model::{
    Addition, Checker, CheckerStyle, Combine, Group, Member, Package, Points, Result, Scoring,
    TestlibScales, Total,
};

/// Whether a `config.yml` is Luogu's, whose keys are the names of test files.
pub fn owns(yaml: &Table) -> bool {
    yaml.keys().iter().any(|key| key.contains('.') && roles::read(key, None).is_some())
}

/// Whether a folder without settings has Luogu's programs beside its tests.
pub fn has_programs(folder: &Folder) -> bool {
    let is_testlib =
        |name| read_settings(&folder.path.join(name)).is_ok_and(|it| it.contains("testlib.h"));
    (folder.has("interactive_lib.cpp") || folder.has("checker.cpp") && is_testlib("checker.cpp"))
        && folder.folders.is_empty()
        && pairing::holds_tests(folder)
}

pub fn read(folder: &Folder, mut yaml: Table, overrides: &Overrides) -> Result<Package> {
    let mut problem =
        Package { format: "Luogu", ..bare::problem(pairing::pair(folder, |_| false)?) };
    let mut by_file = HashMap::new();
    for (index, test) in problem.task.tests.iter().enumerate() {
        by_file.extend(test.answer.iter().chain([&test.input]).map(|file| (file.clone(), index)));
    }
    let count = problem.task.tests.len();
    let (mut scores, mut subtasks, mut has_time) =
        (vec![None; count], vec![0; count], vec![false; count]);
    for name in yaml.keys() {
        let index = folder.file(&name).and_then(|file| by_file.get(&file).copied());
        let index = index.ok_or_else(|| yaml.fault(&name, "no test has this file"))?;
        let (mut entry, limits) = (yaml.table(&name)?, &mut problem.task.tests[index].limits);
        let time = entry.time("timeLimit", "ms")?;
        has_time[index] |= time.is_some();
        limits.time = time.unwrap_or(limits.time);
        limits.memory = entry.size("memoryLimit", "K")?.unwrap_or(limits.memory);
        scores[index] = entry.points("score")?.or(scores[index].take());
        subtasks[index] = entry.integer::<u64>("subtaskId")?.unwrap_or(subtasks[index]);
        entry.finish(&["isPretest"], &mut problem.flaws.warnings)?;
    }
    if has_time.contains(&false) && overrides.time_limit.is_none() {
        problem.flaws.warnings.push(wording::DEFAULT_LIMITS.into());
    }
    let stated: Points = scores.iter().flatten().sum();
    let unscored = scores.iter().filter(|score| score.is_none()).count();
    let share = (&Points::from(100) - &stated).max(Points::default()).shared_by(unscored);
    for (test, score) in problem.task.tests.iter_mut().zip(scores) {
        test.points = score.or(Some(share.clone()));
    }
    problem.task.scoring = scoring(&mut problem, &subtasks);
    problem.authoring.total = Some(Total::Usual(100.into()));
    read_programs(folder, &mut problem)?;
    Ok(problem)
}

/// The file does not say how a subtask is scored. It is its worst test if that gives 100 in all.
fn scoring(problem: &mut Package, subtasks: &[u64]) -> Scoring {
    let mut members: BTreeMap<u64, Vec<Member>> = BTreeMap::new();
    for (index, (test, id)) in problem.task.tests.iter().zip(subtasks).enumerate() {
        members.entry(*id).or_default().push(Member::Test { index, worth: test.points.clone() });
    }
    let is_divided = subtasks.iter().any(|id| *id != 0);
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
    if is_divided && members.len() < subtasks.len() {
        let rule = if by_worst.is_some() { "its worst test" } else { "the sum of its tests" };
        problem.doubt(format!("config.yml cannot say how a subtask is scored; juror takes {rule}"));
    }
    by_worst.unwrap_or_else(|| under(Combine::Sum))
}

/// With `interactive_lib.cpp`, which is linked with submissions, the checker is an interactor.
fn read_programs(folder: &Folder, problem: &mut Package) -> Result<()> {
    let checker = folder.file("checker.cpp").map(|path| Checker {
        source: programs::with_headers(path, &[]),
        style: CheckerStyle::Testlib(TestlibScales::default()),
    });
    let Some(library) = folder.file("interactive_lib.cpp") else {
        problem.task.checking.checkers.extend(checker);
        return Ok(());
    };
    problem.task.take_interactor(checker);
    if !read_settings(&library)?.trim().is_empty() {
        problem.task.building.languages = Some(vec!["cpp".into()]);
        problem.task.building.additions =
            vec![Addition { language: Some("cpp".into()), ..programs::addition(library) }];
    }
    Ok(())
}
