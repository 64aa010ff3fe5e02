//! The ICPC (Kattis) problem package, in its legacy and 2025-09 versions, as DOMjudge extends it.

mod data;
mod expected_results;
mod legacy_scoring;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use super::folder::Folder;
use super::{Scratch, fault, labels};
use crate::model::{
    Checker, CheckerStyle, Comparison, LineEnds, Package, Result, ScoreFiles, ToolTest,
};
use metadata::Metadata;

/// What changes verdicts by being there, so that it must not seem to be absent.
const OPTIONAL_PARTS: [&str; 5] =
    ["domjudge-problem.ini", "include", "graders", "output_validator", "static_validator"];

/// Contests are often published without `problem.yaml`.
pub fn is_package_without_settings(folder: &Folder) -> bool {
    let Some(secret) = folder.folder("data/secret") else { return false };
    let signs = ["submissions/accepted", "output_validators", "output_validator"];
    signs.iter().any(|sign| folder.folder(sign).is_some())
        || secret.tree().any(|group| group.has("testdata.yaml") || group.has("test_group.yaml"))
}

pub fn read(folder: &Folder, scratch: &mut Scratch) -> Result<Package> {
    OPTIONAL_PARTS.iter().try_for_each(|name| folder.check_entry(name))?;
    let mut problem = Package::default();
    problem.task.line_ends = LineEnds::Untouched;
    let mut metadata = Metadata::read(folder, &mut problem)?;
    if folder.folder("static_validator").is_some_and(programs::has_files) {
        return Err(fault(&folder.path, "juror does not support static validators"));
    }
    let mut validators = programs::output_validators(folder, &metadata)?;
    problem.authoring.validators = programs::input_validators(folder);
    problem.task.building.additions = programs::included(folder)?;
    let data = data::read(folder, &metadata, &mut problem)?;
    if ["problem.yaml", "domjudge-problem.ini"].iter().all(|name| folder.file(name).is_none()) {
        problem.flaws.warnings.push(metadata.assume(folder, &data)?);
    }

    if data.folders().all(|node| node.name != "secret") {
        problem.doubt("data/secret has no tests; if they are generated, make them first");
    }

    let has_legacy_scoring = metadata.is_legacy || data.uses_legacy_scoring();
    let score_files = match (metadata.is_scoring, metadata.is_legacy) {
        (false, _) => ScoreFiles::Ignored,
        (true, true) if metadata.validator_scores => ScoreFiles::Required,
        (true, false) if has_legacy_scoring && !validators.is_empty() => ScoreFiles::Allowed,
        (true, _) => ScoreFiles::Optional,
    };
    problem.task.scoring = if !metadata.is_scoring {
        legacy_scoring::pass_fail(&data, problem.task.tests.len())?
    } else if has_legacy_scoring {
        legacy_scoring::read(&data, &metadata.grading, score_files, &mut problem)?
    } else {
        scoring::read(&data, &mut problem.task.tests)?
    };
    if problem.task.scoring.groups.iter().any(|group| group.grader_args.is_some()) {
        problem.task.checking.grader = Some(programs::grader(folder)?);
    }

    if validators.is_empty() {
        programs::unused_validators(folder).into_iter().for_each(|text| problem.doubt(text));
        let parse = if metadata.is_legacy { Comparison::icpc_legacy } else { Comparison::icpc };
        for ToolTest { test, .. } in &mut problem.authoring.tool_tests {
            test.comparison = parse(&test.checker_args).or(parse(&[])).unwrap_or_default();
        }
        for test in &mut problem.task.tests {
            let arguments = std::mem::take(&mut test.checker_args);
            test.comparison = parse(&arguments).map_err(|cause| fault(&test.input, cause))?;
            if test.points.is_none() {
                let cause = "its score is unbounded, but no output validator gives one";
                return Err(fault(&test.input, format!("{cause}; set max_score")));
            }
        }
    }
    submissions::read(folder, &metadata, &mut problem)?;
    programs::fill_in_constants(&metadata.constants, &mut validators, &mut problem, scratch)?;
    problem.authoring.reference = labels::reference(&problem.authoring.solutions);
    let style = CheckerStyle::Icpc(score_files);
    problem.task.checking.checkers =
        validators.into_iter().map(|source| Checker { source, style }).collect();
    if metadata.is_interactive {
        let interactor = problem.task.checking.checkers.pop();
        problem.task.take_interactor(interactor);
    }
    Ok(problem)
}
