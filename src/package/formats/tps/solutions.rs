//! `solutions.json`: each solution's verdict, and the subtasks in which it gets another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;

use super::test_list::Members;
use crate::model::Verdict::{PartlyCorrect, WrongAnswer};
use crate::model::{Diagnostic, Error, Expectation, Package, Result, Solution, Source, Submission};
use crate::package::files::Folder;
use crate::package::parts::solutions::{AC, RTE, TLE, WA, expect};
use crate::package::settings::read_settings;

const MODEL: &str = "model_solution";

#[derive(Deserialize)]
pub struct Label {
    verdict: String,
    #[serde(default)]
    except: BTreeMap<String, String>,
}

pub struct Labelled {
    name: String,
    path: PathBuf,
    label: Label,
}

pub fn listed(folder: &Folder) -> Result<Vec<Labelled>> {
    let Some(file) = folder.file("solutions.json") else { return Ok(Vec::new()) };
    let labels: BTreeMap<String, Label> =
        serde_json::from_str(&read_settings(&file)?).map_err(|cause| Error::at(&file, cause))?;
    let present = labels.into_iter().filter_map(|(name, label)| {
        Some(Labelled { path: folder.file(&format!("solution/{name}"))?, name, label })
    });
    Ok(present.collect())
}

pub fn reference(all: &[Labelled]) -> Option<Submission> {
    let model = all.iter().find(|solution| solution.label.verdict == MODEL)?;
    Some(Submission::Source(Source::at(&model.path)))
}

pub fn add(all: Vec<Labelled>, members: &Members, problem: &mut Package) {
    for Labelled { name, path, label } in all {
        let mut within = |verdict: &str,
                          tests: Option<&BTreeSet<usize>>,
                          group: Option<&String>| {
            let Some(expected) = expectation(verdict, problem.task.kind.is_output_only()) else {
                let message = format!("solutions.json gives it the unknown verdict {verdict:?}");
                problem.flaws.warnings.push(Diagnostic::at(&path, message));
                return None;
            };
            let name = |at: &usize| problem.task.tests[*at].name.clone();
            let tests = tests.map(|tests| tests.iter().map(name).collect());
            Some(Expectation { tests, group: group.cloned(), ..expected })
        };
        let (excepted, others): (Vec<_>, Vec<_>) =
            members.iter().partition(|(subtask, _)| label.except.contains_key(*subtask));
        let rest: BTreeSet<_> = others.into_iter().flat_map(|(_, tests)| tests).copied().collect();
        let mut expectations = Vec::new();
        // A wrong solution need not fail each of the other subtasks, such as the samples.
        if !rest.is_empty() {
            expectations.extend(within(
                &label.verdict,
                (!excepted.is_empty()).then_some(&rest),
                None,
            ));
        }
        for (subtask, tests) in excepted {
            expectations.extend(within(&label.except[subtask], Some(tests), Some(subtask)));
        }
        let (source, label) = (Source::at(path), label.verdict);
        let solution = Solution { name, source, label, expectations, sets_time_limit: false };
        problem.authoring.solutions.push(solution);
    }
}

fn expectation(verdict: &str, is_output_only: bool) -> Option<Expectation> {
    Some(match verdict {
        // It need not find the best outputs that are known.
        MODEL if is_output_only => expect(&[AC, &[PartlyCorrect]], &[]),
        MODEL | "correct" => expect(&[AC], &[]),
        "partially_correct" => expect(&[], &[&[PartlyCorrect]]),
        "incorrect" => expect(&[], &[&[WrongAnswer]]),
        "time_limit" => expect(&[], &[TLE]),
        "memory_limit" | "runtime_error" => expect(&[], &[RTE]),
        "time_limit_and_runtime_error" => expect(&[], &[TLE, RTE]),
        "failed" => expect(&[], &[WA, TLE, RTE]),
        _ => return None,
    })
}
