//! The programs in `sol/`, and the `@check-…` comments that say what each is to get.

use std::path::{Path, PathBuf};

use super::listed::Subtask;
use crate::model::Verdict::{self, *};
use crate::model::{Expectation, Kind, Package, Result, Solution, Source, Submission};
use crate::package::files::{Folder, as_text};
use crate::package::parts::solutions::{AC, TLE, expect};
use crate::package::parts::{languages, olympiad};
use crate::package::settings::{parse_pattern, read_settings};

const FAILED: &[Verdict] = &[WrongAnswer, TimeLimit, MemoryLimit, RuntimeError, OutputLimit];

const GRADERS: [&str; 2] = ["grader", "stub"];

pub fn has_grader(top: &Folder) -> bool {
    sources(top).any(|path| has_stem(&path, &GRADERS))
}

/// task-maker takes either name. Of both, CMS takes the stub where there is a manager.
pub fn grader_stem(top: &Folder, kind: &Kind) -> &'static str {
    let [usual, other] = if kind.interactor().is_some() { ["stub", "grader"] } else { GRADERS };
    let has = |stem| sources(top).any(|path| has_stem(&path, &[stem]));
    if has(other) && !has(usual) { other } else { usual }
}

/// The official solution, in the language that is likeliest to be fast.
pub fn reference(top: &Folder) -> Option<Submission> {
    let rank =
        |path: &PathBuf| languages::ids().position(|id| Some(id) == languages::of_program(path));
    sources(top)
        .filter(|path| is_official(path))
        .min_by_key(rank)
        .map(source)
        .map(Submission::Source)
}

pub fn read(top: &Folder, subtasks: &[Subtask], problem: &mut Package) -> Result<()> {
    let is_solution = |path: &PathBuf| {
        let is_template = as_text(path.file_name().unwrap_or_default()).starts_with("template");
        !(has_stem(path, &GRADERS) || olympiad::is_library(path) || is_template)
    };
    for path in sources(top).filter(is_solution) {
        let mut expectations = checks(&path, subtasks, problem)?;
        let label = match (is_official(&path), expectations.is_empty()) {
            (true, true) => {
                expectations.push(expect(&[AC], &[]));
                "accepted"
            }
            (false, true) => "unchecked",
            (_, false) => "@check",
        };
        problem.authoring.solutions.push(Solution {
            name: as_text(path.file_name().unwrap_or_default()).into(),
            source: source(path),
            label: label.into(),
            expectations,
            sets_time_limit: false,
        });
    }
    Ok(())
}

fn checks(file: &Path, subtasks: &[Subtask], problem: &Package) -> Result<Vec<Expectation>> {
    let mut all = Vec::new();
    for (line, fault) in olympiad::numbered_lines(file, &read_settings(file)?) {
        let Some((_, check)) = line.split_once("@check-") else { continue };
        let (result, patterns) = check.split_once(':').unwrap_or((check, ""));
        let expected = match result {
            "accepted" => expect(&[AC], &[]),
            "partial-score" => expect(&[AC, &[PartlyCorrect]], &[&[PartlyCorrect]]),
            "wrong-answer" => expect(&[], &[&[WrongAnswer]]),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => expect(&[], &[TLE]),
            "memory-limit-exceeded" => expect(&[], &[&[MemoryLimit]]),
            "runtime-error" => expect(&[], &[&[RuntimeError]]),
            "zero" => expect(&[], &[FAILED]),
            // A comment's slip changes no mark, so it stops nothing.
            _ => continue,
        };
        for pattern in patterns.split_whitespace() {
            let pattern = parse_pattern(pattern, false).map_err(&fault)?.compile_matcher();
            for Subtask { name, tests, .. } in
                subtasks.iter().filter(|it| pattern.is_match(&it.name))
            {
                let tests = tests.iter().map(|at| problem.task.tests[*at].name.clone()).collect();
                let group = Some(name.clone());
                all.push(Expectation { tests: Some(tests), group, ..expected.clone() });
            }
        }
    }
    Ok(all)
}

fn sources(top: &Folder) -> impl Iterator<Item = PathBuf> {
    let folder = top.folder("sol").into_iter();
    let files = folder.flat_map(|it| it.files.iter().map(|name| it.path.join(name)));
    files.filter(|path| languages::of_program(path).is_some())
}

fn source(path: PathBuf) -> Source {
    Source { language: olympiad::stated_language(&path), ..Source::at(path) }
}

fn is_official(path: &Path) -> bool {
    has_stem(path, &["solution", "soluzione"])
}

fn has_stem(path: &Path, stems: &[&str]) -> bool {
    stems.iter().any(|stem| path.file_stem() == Some(stem.as_ref()))
}
