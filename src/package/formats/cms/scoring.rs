//! The score types of CMS and task-maker.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use super::listed::Subtask;
use crate::model::{Group, Package, Points, Result, Scoring, Test, Total};
use crate::package::settings::{Table, parse_points, yaml};

const PARAMETERS: &str = "score_type_parameters";

/// Where the settings state groups, those replace the listed `subtasks`.
pub fn read(
    yaml: &mut Table,
    subtasks: &mut Vec<Subtask>,
    is_original: bool,
    problem: &mut Package,
) -> Result<()> {
    let tests = &problem.task.tests;
    let total = yaml.points("total_value")?.unwrap_or(100.into());
    let is_ungrouped = subtasks.iter().all(|subtask| subtask.points.is_none());
    let (name, parameters) = (yaml.text("score_type")?, yaml.take(PARAMETERS));
    let is_sum = match name.as_deref() {
        None => is_ungrouped && parameters.is_none() || is_original && subtasks.len() == 1,
        Some("Sum" | "sum") => true,
        Some("GroupMin" | "Min" | "min") => false,
        // Without partial credit, a product is a minimum.
        Some("GroupMul") if !problem.task.has_judge() => false,
        Some(other) => return Err(yaml.unsupported("score_type", format!("the type {other:?}"))),
    };
    let fault = |cause| yaml.error(PARAMETERS, cause);
    match parameters.filter(|_| name.is_some()) {
        Some(Value::Array(groups)) => {
            let mut stated = stated_groups(&groups, tests).map_err(fault)?;
            if stated.len() == subtasks.len() {
                stated.iter_mut().zip(&*subtasks).for_each(|(it, own)| it.name = own.name.clone());
            }
            *subtasks = stated;
        }
        Some(each) if is_sum => {
            let each = parse_points(&yaml::plain(&each)).map_err(fault)?;
            let total = &each * &Points::from(tests.len() as i64);
            problem.task.scoring = Scoring::of(vec![Group::sum(0..tests.len(), &total)]);
            return Ok(());
        }
        Some(_) => return Err(fault("expected a list of groups".into())),
        None if is_ungrouped => {
            let all = 0..tests.len();
            let is_sum = is_sum || name.is_none();
            let group = if is_sum { Group::sum(all, &total) } else { Group::min(all, &total) };
            problem.task.scoring = Scoring::of(vec![group]);
            return Ok(());
        }
        None => problem.authoring.total = Some(Total::Usual(total)),
    }
    let mut groups = Vec::new();
    for Subtask { name, points, tests } in &*subtasks {
        let (points, members) = (points.clone().unwrap_or_default(), tests.iter().copied());
        match (tests.is_empty(), is_sum) {
            (true, _) if points.is_zero() => {}
            (true, _) => return Err(yaml.error("score_type", format!("{name:?} has no tests"))),
            (_, true) => groups.push(Group::sum(members, &points).named(name)),
            (_, false) => groups.push(Group::min(members, &points).named(name)),
        }
    }
    problem.task.scoring = Scoring::sum_of(groups);
    Ok(())
}

/// Each has its points, and a number of tests, a pattern for their names, or a list of these.
fn stated_groups(groups: &[Value], tests: &[Test]) -> Result<Vec<Subtask>, String> {
    let mut counted = 0;
    let group = |(group, number): (&Value, usize)| {
        let part = |at: usize, key: &str| group.get(at).or(group.get(key));
        let (Some(points), Some(members)) = (part(0, "max_score"), part(1, "testcases")) else {
            return Err(format!("group {number} is not of the form [points, tests]"));
        };
        let those = |is_in: &dyn Fn(&str) -> bool| -> BTreeSet<_> {
            (0..tests.len()).filter(|at| is_in(&tests[*at].name)).collect()
        };
        let members = match (members, members.as_u64()) {
            (_, Some(count)) if count <= (tests.len() - counted) as u64 => {
                counted += count as usize;
                (counted - count as usize..counted).collect()
            }
            (Value::String(pattern), _) => {
                let pattern = Regex::new(&format!("^(?:{pattern})"));
                let pattern =
                    pattern.map_err(|_| format!("group {number} has a faulty pattern"))?;
                those(&|name| pattern.is_match(name))
            }
            (Value::Array(names), _) => {
                let found = those(&|name| names.iter().any(|it| yaml::plain(it) == name));
                Some(found).filter(|it| it.len() == names.len()).unwrap_or_default()
            }
            _ => BTreeSet::new(),
        };
        if members.is_empty() {
            return Err(format!("group {number} names tests that are not there"));
        }
        let points = Some(parse_points(&yaml::plain(points))?);
        Ok(Subtask { name: format!("subtask {number}"), points, tests: members })
    };
    groups.iter().zip(1..).map(group).collect()
}
