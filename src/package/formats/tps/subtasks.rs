//! `subtasks.json`: the points of each subtask, and the validators of its tests.

use super::test_list::Members;
use crate::model::{Group, Package, Result, Scoring, Total, Validation};
use crate::package::files::Folder;
use crate::package::parts::{olympiad, programs};
use crate::package::settings::Table;

pub fn read(folder: &Folder, members: &Members, problem: &mut Package) -> Result<()> {
    let mut json = Table::read_json(folder.path.join("subtasks.json"))?;
    let global = json.texts("global_validators")?.unwrap_or_default();
    let for_each = json.texts("subtask_sensitive_validators")?.unwrap_or_default();
    let global = validations(folder, &json, &global, problem)?;
    for test in problem.task.tests.iter_mut().chain([&mut problem.authoring.blank_test]) {
        test.validations = Some(global.clone());
    }
    let mut subtasks = json.table("subtasks")?;
    if let Some(name) = members.keys().find(|name| subtasks.peek(name).is_none()) {
        return Err(subtasks.error(name, "it is missing, although the subtask has tests"));
    }
    let mut groups = Vec::new();
    for name in subtasks.keys() {
        let mut subtask = subtasks.table(&name)?;
        let points =
            subtask.points("score")?.ok_or_else(|| subtask.error("score", "it is missing"))?;
        let Some(tests) = members.get(&name).filter(|tests| !tests.is_empty()) else {
            if points.is_zero() {
                continue;
            }
            return Err(subtask.error("score", "the subtask has no tests"));
        };
        let mut commands: Vec<_> =
            for_each.iter().map(|it| it.replace("{subtask}", &name)).collect();
        commands.extend(subtask.texts("validators")?.unwrap_or_default());
        for run in validations(folder, &json, &commands, problem)? {
            for at in tests {
                let runs = problem.task.tests[*at].validations.get_or_insert_default();
                if !runs.contains(&run) {
                    runs.push(run.clone());
                }
            }
        }
        let index: Option<i64> = subtask.integer("index")?;
        groups.push((index, Group::min(tests.iter().copied(), &points).named(name)));
    }
    groups.sort_by_key(|(index, _)| *index);
    problem.task.scoring = Scoring::sum_of(groups.into_iter().map(|(_, group)| group).collect());
    problem.authoring.total = Some(Total::Usual(100.into()));
    Ok(())
}

/// Each command is the name of a file in `validator/`, and its arguments.
fn validations(
    folder: &Folder,
    json: &Table,
    commands: &[String],
    problem: &mut Package,
) -> Result<Vec<Validation>> {
    let mut runs = Vec::new();
    for command in commands {
        let words = shlex::split(command).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else { continue };
        // A task can be judged without its validators.
        match folder.named_file(json.file(), &format!("validator/{name}")) {
            Ok(file) => {
                let validator = programs::validator(olympiad::tool(file));
                let validators = &mut problem.authoring.validators;
                let validator = olympiad::validator_index(validators, validator);
                runs.push(Validation { validator, arguments: arguments.to_vec() });
            }
            Err(error) => problem.flaws.warnings.push(error.diagnostic()?),
        }
    }
    Ok(runs)
}
