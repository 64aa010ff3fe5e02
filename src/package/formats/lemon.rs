//! A contest of Lemon or LemonLime: a `.cdf` file, and `data/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::format::Format;
use crate::model::{
    Addition, Attachment, Building, Checker, CheckerStyle, Comparison, Error, Group, Kind,
    NamedFiles, Package, Points, Result, Scale, Source, Test, TestlibScales, Total,
};
use crate::package::files::{Folder, TemporaryFiles, has_extension};
use crate::package::options::Overrides;
use crate::package::parts::{listed, programs, samples, subtasks};
use crate::package::settings::{parse_file_name, parse_limits, parse_named_files, read_settings};

pub const FORMAT: Format =
    Format { settings: &["*.cdf"], recognises: |it| contest_files(it).next().is_some(), read };

const TESTLIB: CheckerStyle = CheckerStyle::Testlib(TestlibScales {
    points: Scale::UpTo(1),
    partially_correct: Scale::UpTo(100),
});
/// An input of this name stands for the subtask whose number comes before it.
const DEPENDENCY: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";

#[derive(Deserialize)]
struct Contest {
    tasks: Vec<LemonTask>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LemonTask {
    problem_title: String,
    comparison_mode: u32,
    standard_input_check: bool,
    standard_output_check: bool,
    test_cases: Vec<TestCase>,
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
struct TestCase {
    full_score: u32,
    time_limit: i64,
    memory_limit: i64,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

struct TaskReader<'a> {
    data: &'a Folder,
    file: &'a Path,
    task: &'a LemonTask,
}

/// The contest files in a folder.
fn contest_files(folder: &Folder) -> impl Iterator<Item = PathBuf> {
    // Scientific data has this extension too.
    let files = folder.files.iter().filter(|_| folder.folder("data").is_some());
    files.filter(|name| has_extension(name, &["cdf"])).map(|name| folder.path.join(name))
}

fn read(folder: &Folder, _: &Overrides, _: &mut TemporaryFiles) -> Result<Vec<Package>> {
    let files: Vec<_> = contest_files(folder).collect();
    let ([file], Some(data)) = (&files[..], folder.folder("data")) else {
        let error = Error::at(&folder.path, "there are several .cdf files");
        return Err(error.help("keep only the contest's"));
    };
    let text = read_settings(file)?;
    if !text.trim_start().starts_with('{') {
        let error = Error::at(file, "juror does not support the old binary .cdf");
        return Err(error.help("open it in LemonLime and save it again"));
    }
    let contest: Contest = serde_json::from_str(&text).map_err(|cause| Error::at(file, cause))?;
    if contest.tasks.is_empty() {
        return Err(Error::at(file, "the contest has no tasks"));
    }
    let problems = contest.tasks.iter().map(|task| {
        let mut problem = TaskReader { data, file, task }.problem().or_else(Package::refused)?;
        let name = Some(&task.optional.source_file_name).filter(|name| !name.is_empty());
        problem.task.name = name.unwrap_or(&task.problem_title).clone();
        Ok(problem)
    });
    problems.collect()
}

impl TaskReader<'_> {
    fn problem(&self) -> Result<Package> {
        let (task, optional) = (self.task, &self.task.optional);
        let mut problem = Package { format: "Lemon contest", ..Package::default() };
        problem.task.customs.gives_own_data = true;
        problem.task.title = Some(task.problem_title.clone());
        let input = (!task.standard_input_check).then_some(&*optional.input_file_name);
        let output = (!task.standard_output_check).then_some(&*optional.output_file_name);
        let files = if optional.task_type == 1 { [None; 2] } else { [input, output] };
        problem.task.kind = parse_named_files(files).map_err(|it| self.error(it))?;
        let unsupported = |what: &str| Err(self.error(format!("juror does not support {what}")));
        match optional.task_type {
            0 => {}
            // Each output is called as its input is.
            1 => problem.task.kind = Kind::OutputOnly(NamedFiles::default(), BTreeMap::new()),
            2 => self.add_grader(&mut problem.task.building)?,
            _ => return unsupported("communication tasks"),
        }
        let (comparison, style) = match task.comparison_mode {
            0 => (Comparison::LemonLines, None),
            1 => (Comparison::LemonTokens, None),
            2 => return unsupported("comparing with an external diff"),
            3 => (Comparison::LemonReals { precision: optional.real_precision.unwrap_or(3) }, None),
            4 => (Comparison::LemonTokens, Some(CheckerStyle::Lemon)),
            5 => (Comparison::LemonTokens, Some(TESTLIB)),
            mode => return unsupported(&format!("comparison mode {mode}")),
        };
        if let Some(style) = style {
            problem.task.checking.checkers.push(Checker { source: self.special_judge()?, style });
        }
        let groups = task.test_cases.iter().zip(1..).map(|(subtask, number): (_, usize)| {
            let group = self.subtask(subtask, comparison, &mut problem.task.tests)?;
            // A plain list of tests is stored as subtasks of one test each.
            let is_plain = task.test_cases.iter().all(|it| it.input_files.len() == 1);
            Ok(Group { name: (!is_plain).then(|| format!("subtask {number}")), ..group })
        });
        problem.task.scoring = subtasks::sum(self.file, groups.collect::<Result<_>>()?)?;
        problem.task.scoring.whole_points = true;
        problem.authoring.total = Some(Total::Usual(100.into()));
        Ok(problem)
    }

    fn subtask(&self, case: &TestCase, rule: Comparison, tests: &mut Vec<Test>) -> Result<Group> {
        let (dependencies, inputs): (Vec<_>, Vec<_>) =
            case.input_files.iter().partition(|name| name.ends_with(DEPENDENCY));
        if inputs.len() != case.output_files.len() || inputs.is_empty() {
            return Err(self.error("each subtask needs inputs, and as many outputs"));
        }
        let (time, memory) = (format!("{}ms", case.time_limit), case.memory_limit.to_string());
        let limits = parse_limits(&time, &memory).map_err(|cause| self.error(cause))?;
        let points = Points::from(i64::from(case.full_score));
        let first = tests.len();
        for (input, answer) in inputs.into_iter().zip(&case.output_files) {
            // The first folder is the task's own.
            let (folder, below) = input.split_once(['/', '\\']).unwrap_or(("", input));
            let name = listed::name_of(below);
            tests.push(Test {
                visible: samples::is_sample(&name) && !samples::is_secret_folder(folder),
                name,
                input: self.named_file(input)?,
                answer: Some(self.data.place(answer).map_or_else(|| self.named_file(answer), Ok)?),
                limits,
                comparison: rule,
                points: Some(points.clone()),
                ..Test::default()
            });
        }
        let capped_by = dependencies.iter().map(|name| {
            let number = name.trim_end_matches(DEPENDENCY);
            let at = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            at.filter(|at| *at < self.task.test_cases.len())
                .ok_or_else(|| self.error(format!("a subtask depends on {number}, which is none")))
        });
        let capped_by = capped_by.collect::<Result<_>>()?;
        Ok(Group { capped_by, ..Group::min(first..tests.len(), &points) })
    }

    /// Lemon names an executable, often one for Windows, so a source beside it is preferred.
    fn special_judge(&self) -> Result<Source> {
        let name = &self.task.optional.special_judge;
        let stem = if has_extension(name, &["exe"]) { &name[..name.len() - 4] } else { name };
        let source =
            ["cpp", "cc", "c", "pas"].iter().find_map(|it| self.data.file(&format!("{stem}.{it}")));
        if source.is_none() && stem != name {
            let help = format!("put its source beside it, as {stem}.cpp");
            return Err(self.error(format!("{name} is a program for Windows")).help(help));
        }
        let path = source.map_or_else(|| self.named_file(name), Ok)?;
        // It runs in the contest's folder, so it may open any file of `data` by that path.
        let code = read_settings(&path).unwrap_or_default();
        let mut source = programs::with_headers(path, &[&self.data.path]);
        for name in code.split(['"', '\'']).map(|text| text.trim_start_matches("./")) {
            if let Some(path) = name.strip_prefix("data/").and_then(|it| self.data.file(it)) {
                let file = Attachment { name: name.into(), path };
                source.additions.push(Addition { file, language: None });
            }
        }
        Ok(source)
    }

    fn add_grader(&self, building: &mut Building) -> Result<()> {
        let Optional { grader, interactor, interactor_name, .. } = &self.task.optional;
        for (file, name) in [(grader, "__grader.cpp"), (interactor, interactor_name)] {
            let name = parse_file_name(name).map_err(|cause| self.error(cause))?.into();
            let file = Attachment { name, path: self.named_file(file)? };
            building.additions.push(Addition { file, language: None });
        }
        building.languages = Some(vec!["cpp".into()]);
        Ok(())
    }

    fn named_file(&self, name: &str) -> Result<PathBuf> {
        self.data.named_file(self.file, name)
    }

    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::at(self.file, format!("task `{}`: {message}", self.task.problem_title))
    }
}
