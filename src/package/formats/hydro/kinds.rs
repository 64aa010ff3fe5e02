//! Hydro's `communication` and `submit_answer` problems.

use std::collections::BTreeMap;

use crate::model::{Checker, Kind, NamedFiles, Processes, Result, Task, Test, Variable};
use crate::package::settings::{Table, read_settings};

/// Each process talks on its standard streams, and has the time limit to itself.
pub fn communicate(yaml: &mut Table, manager: Checker, task: &mut Task) -> Result<()> {
    let count = yaml.integer("num_processes")?.unwrap_or(0);
    let processes = Processes { share_time_limit: false, ..Processes::default() }.times(count);
    task.kind =
        Kind::Communication(manager, processes.map_err(|it| yaml.error("num_processes", it))?);
    // Hydro tells even a lone process its number.
    for test in task.tests.iter_mut().filter(|_| count == 1) {
        test.args = vec!["0".into()];
    }
    Ok(())
}

/// One output serves all tests, unless each is named by `filename` with its id or by its input.
pub fn submit_answers(yaml: &mut Table, filename: Option<String>, task: &mut Task) -> Result<()> {
    let is_each_named = yaml.text("subType")?.is_some_and(|it| it == "multi");
    let mut names = BTreeMap::new();
    for test in &task.tests {
        let name = match &filename {
            _ if !is_each_named => "answer.txt".into(),
            Some(pattern) => pattern.replacen('#', case_id(test), 1),
            None => read_settings(&test.input)?
                .replace(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c), ""),
        };
        names.insert(test.name.clone(), name);
    }
    task.kind = Kind::OutputOnly(NamedFiles::default(), names);
    Ok(())
}

fn case_id(test: &Test) -> &str {
    match test.checker_variables.iter().find(|(name, _)| *name == "HYDRO_TESTCASE") {
        Some((_, Variable::Text(id))) => id,
        _ => "",
    }
}
