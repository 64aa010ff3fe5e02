//! The parts of `problem.xml` that judging needs.

use std::path::Path;

use serde::Deserialize;

use crate::model::{Error, Result};
use crate::package::settings::read_settings;

pub fn read(file: &Path) -> Result<Problem> {
    quick_xml::de::from_str(&read_settings(file)?).map_err(|cause| Error::at(file, cause))
}

/// An element that only wraps its items, as `<tests>` does each `<test>`.
#[derive(Default, Deserialize)]
pub struct List<T> {
    #[serde(default, alias = "name", alias = "test", alias = "group", alias = "dependency")]
    #[serde(alias = "file", alias = "executable", alias = "asset")]
    #[serde(alias = "validator", alias = "solution")]
    pub all: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub names: List<Name>,
    pub judging: Judging,
    pub files: Files,
    pub assets: Assets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Name {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Judging {
    #[serde(rename = "@input-file")]
    pub input_file: String,
    #[serde(rename = "@output-file")]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<u32>,
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    pub points_are_percent: bool,
    pub testset: Vec<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name")]
    pub name: String,
    pub time_limit: String,
    pub memory_limit: String,
    pub test_count: Option<usize>,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    pub tests: List<Test>,
    pub groups: List<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Test {
    #[serde(rename = "@sample")]
    pub sample: bool,
    /// The name of a generator, and its arguments.
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    /// It is set where one call writes several tests.
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Group {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<String>,
    #[serde(rename = "@points-policy")]
    pub points_policy: String,
    pub dependencies: List<Mention>,
}

/// It names a group on which another depends, or a program that uses a resource.
#[derive(Default, Deserialize)]
pub struct Mention {
    #[serde(default, rename = "@name", alias = "@group")]
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: List<Resource>,
    pub executables: List<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@for-types")]
    pub for_types: String,
    pub assets: List<Mention>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub validators: List<Program>,
    pub solutions: List<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Program {
    #[serde(rename = "@tag")]
    pub tag: String,
    pub source: Source,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type")]
    pub kind: String,
}

impl Source {
    /// Gives its language, where the extension would suggest another one.
    pub fn foreign_language(&self) -> Option<String> {
        matches!(&*self.kind, "python.2" | "python.pypy2").then(|| "python2".into())
    }
}
