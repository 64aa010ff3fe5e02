//! The tests under `data/`, and the settings that their folders pass down to them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::constants;
use super::generators::Plan;
use super::metadata::Metadata;
use super::programs::is_grammar;
use crate::model::{Claim, Diagnostic, Error, Package, Result, Test, ToolTest, Validation};
use crate::package::files::{Folder, as_text, has_extension};
use crate::package::parts::links;
use crate::package::settings::{Table, yaml};

const LEGACY_SCORING: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const SCORING: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const DESCRIPTIVE: [&str; 6] = [
    "hint",
    "description",
    "desc",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
];
/// Folders that test the package's own programs.
const NOT_FOR_JUDGING: [&str; 5] = ["invalid_", "valid_", "bad", "fuzz", "testing_tool_test"];

/// A folder that holds tests.
pub struct DataFolder {
    /// The path below `data/`.
    pub name: String,
    pub path: PathBuf,
    /// Whether it has a file of settings.
    pub is_declared: bool,
    /// What that file says about scoring.
    pub settings: Table,
    pub children: Vec<DataEntry>,
}

pub enum DataEntry {
    Test(usize),
    Folder(DataFolder),
}

impl DataFolder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            DataEntry::Folder(node) => Some(node),
            DataEntry::Test(_) => None,
        })
    }

    pub fn folder(&self, name: &str) -> Option<&Self> {
        self.folders().find(|node| node.name == name)
    }

    /// The tests in it and below it.
    pub fn tests(&self) -> Vec<usize> {
        let tests = self.children.iter().flat_map(|child| match child {
            DataEntry::Test(index) => vec![*index],
            DataEntry::Folder(node) => node.tests(),
        });
        tests.collect()
    }

    /// Whether scores follow the legacy rules, as in some packages of the drafts.
    pub fn uses_legacy_scoring(&self) -> bool {
        self.sets_any(&LEGACY_SCORING).is_some()
    }

    /// The first settings in or below it that have a key of the current scoring, and that key.
    pub fn current_scoring(&self) -> Option<(&Table, &'static str)> {
        self.sets_any(&SCORING)
    }

    pub fn sets_any(&self, keys: &[&'static str]) -> Option<(&Table, &'static str)> {
        let own = keys.iter().find(|key| self.settings.peek(key).is_some());
        own.map(|key| (&self.settings, *key))
            .or_else(|| self.folders().find_map(|node| node.sets_any(keys)))
    }
}

/// What a folder passes down, unless a nearer file says otherwise.
#[derive(Clone, Default)]
struct Inherited {
    args: Vec<String>,
    checker_args: Vec<String>,
    /// By the validator's index.
    validator_args: HashMap<usize, Vec<String>>,
    full_feedback: Option<bool>,
}

struct DataReader<'a> {
    metadata: &'a Metadata,
    plan: &'a Plan,
    problem: &'a mut Package,
}

/// Adds the tests to the problem, whose input validators must be known.
pub fn read(
    package: &Folder,
    metadata: &Metadata,
    plan: &Plan,
    problem: &mut Package,
) -> Result<DataFolder> {
    let data = package.folder("data").ok_or_else(|| {
        package
            .check_entry("data")
            .err()
            .unwrap_or(Error::at(&package.path, "the package has no folder `data`"))
    })?;
    DataReader { metadata, plan, problem }.folder(data, String::new(), Inherited::default())
}

impl DataReader<'_> {
    fn folder(
        &mut self,
        folder: &Folder,
        name: String,
        mut inherited: Inherited,
    ) -> Result<DataFolder> {
        let is_needed = |link: &Path| {
            has_extension(link, &["in", "ans", "yaml", "files"]) || links::may_be_folder(link)
        };
        folder.check_needed(is_needed)?;
        let file = folder.first_file(&["test_group.yaml", "testdata.yaml"]);
        let is_declared = file.is_some();
        let mut settings = match file {
            Some(file) => {
                let text = self.plan.settings(&file)?;
                let text = constants::substitute(&file, text.as_bytes(), &self.metadata.constants)?;
                Table::parse(file, &String::from_utf8_lossy(&text))?
            }
            None => Table::default(),
        };
        settings.expect(&[&LEGACY_SCORING[..], &SCORING].concat());
        self.take_inherited(&mut settings, &mut inherited)?;

        let inputs = folder.files.iter().map(Path::new).filter(|file| has_extension(file, &["in"]));
        let mut entries: Vec<_> =
            inputs.map(|file| (file.file_stem().unwrap_or_default(), Err(file))).collect();
        let stems: HashSet<_> = entries.iter().map(|(stem, _)| *stem).collect();
        let answers =
            folder.files.iter().map(Path::new).filter(|file| has_extension(file, &["ans"]));
        let strays = answers.filter(|file| file.file_stem().is_some_and(|it| !stems.contains(it)));
        self.problem.flaws.stray_answers.extend(strays.map(|file| folder.path.join(file)));
        let folders =
            folder.folders.iter().filter(|inner| !has_extension(inner.name(), &["files"]));
        entries.extend(folders.map(|inner| (inner.name(), Ok(inner))));
        entries.retain(|(stem, _)| !stem.as_encoded_bytes().starts_with(b"-"));
        entries.sort_by_key(|(stem, _)| *stem);

        let mut children = Vec::new();
        for (stem, entry) in entries {
            let stem = as_text(stem);
            let inner_name =
                if name.is_empty() { stem.to_string() } else { format!("{name}/{stem}") };
            if name.is_empty() && !(entry.is_ok() && matches!(&*stem, "sample" | "secret")) {
                if let Ok(inner) = entry {
                    self.tool_tests(inner, &stem, inherited.clone());
                }
                if !NOT_FOR_JUDGING.iter().any(|start| stem.starts_with(start)) {
                    let message = "is not judged: only sample and secret are";
                    let warning = Diagnostic::saying(&folder.path.join(&*stem), message);
                    // Generators keep folders of bare inputs here, which are not meant as tests.
                    let has_answers =
                        |it: &Folder| it.files.iter().any(|it| has_extension(it, &["ans"]));
                    if entry.map_or(has_answers(folder), |inner| inner.tree().any(has_answers)) {
                        self.problem.doubt(warning);
                    } else {
                        self.problem.flaws.warnings.push(warning);
                    }
                }
                continue;
            }
            match entry {
                Ok(inner) => {
                    let node = self.folder(inner, inner_name, inherited.clone())?;
                    children.extend((!node.children.is_empty()).then_some(DataEntry::Folder(node)));
                }
                Err(input) => {
                    let test = self.test(folder, input, inner_name, inherited.clone())?;
                    children.push(DataEntry::Test(self.problem.task.tests.len()));
                    self.problem.task.tests.push(test);
                }
            }
        }
        Ok(DataFolder { name, path: folder.path.clone(), is_declared, settings, children })
    }

    /// Judging does not need these, so a mistake in them is only a warning.
    fn tool_tests(&mut self, folder: &Folder, name: &str, inherited: Inherited) {
        let claim: fn(PathBuf) -> Claim = match name {
            "invalid_input" => |_| Claim::IllegalInput,
            "invalid_answer" => |_| Claim::IllegalAnswer,
            "invalid_output" => Claim::WrongOutput,
            "valid_output" => Claim::RightOutput,
            _ => return,
        };
        let mut own = Package::default();
        own.authoring.validators.clone_from(&self.problem.authoring.validators);
        let mut reader = DataReader { metadata: self.metadata, plan: self.plan, problem: &mut own };
        let mistake = reader.folder(folder, name.into(), inherited).err();
        self.problem.flaws.warnings.extend(mistake.and_then(|error| error.diagnostic().ok()));
        self.problem.authoring.tool_tests.extend(own.task.tests.into_iter().map(|test| ToolTest {
            claim: claim(test.input.with_extension("out")),
            test: Test { unscored: true, ..test },
        }));
    }

    fn test(
        &mut self,
        folder: &Folder,
        input: &Path,
        name: String,
        mut own: Inherited,
    ) -> Result<Test> {
        let sibling = |extension| as_text(&input.with_extension(extension)).into_owned();
        let mut files = Vec::new();
        if !self.metadata.is_legacy {
            if let Some(file) = folder.file(&sibling("yaml")) {
                let text = self.plan.settings(&file)?;
                self.take_inherited(&mut Table::parse(file, &text)?, &mut own)?;
            }
            files = folder.folder(&sibling("files")).map_or(Ok(files), Folder::attachments)?;
        }
        let validators = self.problem.authoring.validators.iter().enumerate();
        let validations = validators.map(|(at, validator)| {
            let set = own.validator_args.get(&at).into_iter().flatten();
            let all = set.chain(own.args.iter().filter(|_| !validator.judges_answer));
            let arguments = all.filter(|_| !is_grammar(&validator.source)).cloned().collect();
            Validation { validator: at, arguments }
        });
        Ok(Test {
            visible: own.full_feedback.unwrap_or(name.starts_with("sample/")),
            name,
            input: folder.path.join(input),
            answer: folder.file(&sibling("ans")),
            limits: self.metadata.limits,
            points: Some(100.into()),
            checker_args: [&self.metadata.validator_flags[..], &own.checker_args].concat(),
            validations: Some(validations.collect()),
            args: own.args,
            files,
            ..Test::default()
        })
    }

    fn take_inherited(&mut self, yaml: &mut Table, into: &mut Inherited) -> Result<()> {
        yaml.refuse(&[("static_validation_score", "static validators")])?;
        if let Some(args) = yaml.words("args")? {
            into.args = args;
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            if let Some(args) = yaml.words(key)? {
                into.checker_args = args;
            }
        }
        for key in ["input_validator_flags", "input_validator_args", "answer_validator_args"] {
            let Some(value) = yaml.take(key) else { continue };
            let validators = self.problem.authoring.validators.iter().enumerate();
            for (at, validator) in
                validators.filter(|it| it.1.judges_answer == key.starts_with("answer"))
            {
                let path = &validator.source.path;
                let names = [path.file_name(), path.file_stem()].map(Option::unwrap_or_default);
                let by_name = || names.iter().find_map(|name| value.get(&*as_text(name)));
                let own = if value.is_object() { by_name() } else { Some(&value) };
                let args = own.filter(|it| !it.is_null()).map(|own| yaml::words(own.clone()));
                let args = args.transpose().map_err(|why| yaml.error(key, why))?;
                into.validator_args.insert(at, args.unwrap_or_default());
            }
        }
        into.full_feedback = yaml.flag("full_feedback")?.or(into.full_feedback);
        yaml.finish(&DESCRIPTIVE, &mut self.problem.flaws)
    }
}
