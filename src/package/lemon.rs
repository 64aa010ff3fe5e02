//! A contest of Lemon or LemonLime: a `.cdf` file, and `data/`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::folder::{Folder, has_extension, read_settings};
use super::listed::{self, Listed, named_file};
use super::{fault, programs, samples};
use crate::model::units::{parse_size, parse_time};
use crate::model::{
    Addition, Attachment, Checker, CheckerStyle, Comparison, Error, Group, Kind, Limits,
    NamedFiles, Package, Points, Result, Source, Test, TestlibScales, Total,
};

/// An input of this name stands for the subtask whose number comes before it.
const DEPENDENCY: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";

#[derive(Deserialize)]
struct Contest {
    tasks: Vec<Task>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    problem_title: String,
    comparison_mode: u32,
    standard_input_check: bool,
    standard_output_check: bool,
    test_cases: Vec<Subtask>,
    #[serde(flatten)]
    optional: Optional,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Optional {
    source_file_name: String,
    input_file_name: String,
    output_file_name: String,
    task_type: u32,
    real_precision: Option<i32>,
    special_judge: String,
    grader: String,
    /// The header of the grader, and the name by which submissions include it.
    interactor: String,
    interactor_name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Subtask {
    full_score: u32,
    time_limit: i64,
    memory_limit: i64,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

struct Reader<'a> {
    data: &'a Folder,
    file: &'a Path,
    task: &'a Task,
}

/// The contest files in a folder.
pub fn contest_files(folder: &Folder) -> impl Iterator<Item = PathBuf> {
    // Scientific data has this extension too.
    let files = folder.files.iter().filter(|_| folder.folder("data").is_some());
    files.filter(|name| has_extension(name, &["cdf"])).map(|name| folder.path.join(name))
}

pub fn read(folder: &Folder) -> Result<Vec<Package>> {
    let files: Vec<_> = contest_files(folder).collect();
    let ([file], Some(data)) = (&files[..], folder.folder("data")) else {
        return Err(fault(&folder.path, "there are several .cdf files; keep only the contest's"));
    };
    let text = read_settings(file)?;
    if !text.trim_start().starts_with('{') {
        let advice = "open it in LemonLime and save it again";
        return Err(fault(file, format!("juror does not support the old binary .cdf; {advice}")));
    }
    let contest: Contest = serde_json::from_str(&text).map_err(|cause| fault(file, cause))?;
    if contest.tasks.is_empty() {
        return Err(fault(file, "the contest has no tasks"));
    }
    contest.tasks.iter().map(|task| Reader { data, file, task }.problem()).collect()
}

impl Reader<'_> {
    fn problem(&self) -> Result<Package> {
        let (task, optional) = (self.task, &self.task.optional);
        let named = |is_standard: bool, name| {
            (!is_standard)
                .then(|| programs::file_name(name).map_err(|it| self.fault(it)))
                .transpose()
        };
        let name = Some(&optional.source_file_name).filter(|name| !name.is_empty());
        let mut problem = Package { format: "Lemon contest", ..Package::default() };
        problem.task.name = name.unwrap_or(&task.problem_title).clone();
        problem.task.title = Some(task.problem_title.clone());
        problem.task.kind = Kind::Batch(NamedFiles {
            input: named(task.standard_input_check, &optional.input_file_name)?,
            output: named(task.standard_output_check, &optional.output_file_name)?,
        });
        match optional.task_type {
            0 => {}
            1 => return Err(self.fault("juror does not support answers-only tasks")),
            2 => self.add_grader(&mut problem)?,
            _ => return Err(self.fault("juror does not support communication tasks")),
        }
        let (comparison, style) = match task.comparison_mode {
            0 => (Comparison::LemonLines, None),
            1 => (Comparison::LemonTokens, None),
            2 => return Err(self.fault("juror does not support comparing with an external diff")),
            3 => (Comparison::LemonReals { precision: optional.real_precision.unwrap_or(3) }, None),
            4 => (Comparison::LemonTokens, Some(CheckerStyle::Lemon)),
            5 => (Comparison::LemonTokens, Some(CheckerStyle::Testlib(TestlibScales::default()))),
            mode => {
                return Err(self.fault(format!("juror does not support comparison mode {mode}")));
            }
        };
        if let Some(style) = style {
            problem.task.checking.checkers.push(Checker { source: self.special_judge()?, style });
        }
        let mut tests = Listed::default();
        let groups = task.test_cases.iter().zip(1..).map(|(subtask, number): (_, usize)| {
            let mut group = self.subtask(subtask, comparison, &mut tests)?;
            // A plain list of tests is stored as subtasks of one test each.
            let is_plain = task.test_cases.iter().all(|it| it.input_files.len() == 1);
            group.name = (!is_plain).then(|| format!("subtask {number}"));
            Ok(group)
        });
        problem.task.scoring = listed::sum_of_subtasks(self.file, groups.collect::<Result<_>>()?)?;
        problem.task.scoring.whole_points = true;
        problem.authoring.total = Some(Total::Usual(100.into()));
        problem.task.tests = tests.tests;
        Ok(problem)
    }

    fn subtask(
        &self,
        subtask: &Subtask,
        comparison: Comparison,
        tests: &mut Listed,
    ) -> Result<Group> {
        let (dependencies, inputs): (Vec<_>, Vec<_>) =
            subtask.input_files.iter().partition(|name| name.ends_with(DEPENDENCY));
        if inputs.len() != subtask.output_files.len() || inputs.is_empty() {
            return Err(self.fault("each subtask needs inputs, and as many outputs"));
        }
        let limits = Limits {
            time: parse_time(&format!("{}ms", subtask.time_limit)).map_err(|it| self.fault(it))?,
            memory: parse_size(&subtask.memory_limit.to_string()).map_err(|it| self.fault(it))?,
            output: None,
        };
        let points = Points::from(i64::from(subtask.full_score));
        let first = tests.tests.len();
        for (input, answer) in inputs.into_iter().zip(&subtask.output_files) {
            // The first folder is the task's own.
            let (folder, below) = input.split_once(['/', '\\']).unwrap_or(("", input));
            let name = listed::name_of(below);
            tests.push(Test {
                visible: samples::is_sample(&name) && !samples::is_secret_folder(folder),
                name,
                input: named_file(self.data, self.file, input)?,
                answer: Some(listed::named_answer(self.data, self.file, answer)?),
                limits,
                comparison,
                points: Some(points.clone()),
                ..Test::default()
            });
        }
        let capped_by = dependencies.iter().map(|name| {
            let number = name.trim_end_matches(DEPENDENCY);
            let at = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            at.filter(|at| *at < self.task.test_cases.len())
                .ok_or_else(|| self.fault(format!("a subtask depends on {number}, which is none")))
        });
        let capped_by = capped_by.collect::<Result<_>>()?;
        Ok(Group { capped_by, ..Group::min(first..tests.tests.len(), &points) })
    }

    /// Lemon names an executable, often one for Windows, so a source beside it is preferred.
    fn special_judge(&self) -> Result<Source> {
        let name = &self.task.optional.special_judge;
        let stem = if has_extension(name, &["exe"]) { &name[..name.len() - 4] } else { name };
        let source =
            ["cpp", "cc", "c", "pas"].iter().find_map(|it| self.data.file(&format!("{stem}.{it}")));
        if source.is_none() && stem != name {
            let advice = format!("put its source beside it, as {stem}.cpp");
            return Err(self.fault(format!("{name} is a program for Windows; {advice}")));
        }
        let path = source.map_or_else(|| named_file(self.data, self.file, name), Ok)?;
        Ok(programs::with_headers(path, &[&self.data.path]))
    }

    fn add_grader(&self, problem: &mut Package) -> Result<()> {
        let Optional { grader, interactor, interactor_name, .. } = &self.task.optional;
        for (file, name) in [(grader, "__grader.cpp"), (interactor, interactor_name)] {
            let name = programs::file_name(name).map_err(|cause| self.fault(cause))?.into();
            let file = Attachment { name, path: named_file(self.data, self.file, file)? };
            problem.task.building.additions.push(Addition { file, language: None });
        }
        problem.task.building.languages = Some(vec!["cpp".into()]);
        Ok(())
    }

    fn fault(&self, message: impl std::fmt::Display) -> Error {
        fault(self.file, format!("task `{}`: {message}", self.task.problem_title))
    }
}
