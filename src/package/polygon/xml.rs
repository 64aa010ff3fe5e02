//! The parts of `problem.xml` that judging needs.

use std::path::Path;

use serde::Deserialize;

use crate::model::Result;
use crate::package::fault;
use crate::package::folder::read_settings;

pub fn read(file: &Path) -> Result<Problem> {
    quick_xml::de::from_str(&read_settings(file)?).map_err(|cause| fault(file, cause))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub names: Names,
    pub judging: Judging,
    pub files: Files,
    pub assets: Assets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Names {
    pub name: Vec<Name>,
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
    pub tests: Tests,
    pub groups: Groups,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tests {
    pub test: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Test {
    #[serde(rename = "@sample")]
    pub sample: bool,
    /// The name of a generator, and its arguments.
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    /// Set where one call writes several tests.
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Groups {
    pub group: Vec<Group>,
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
    pub dependencies: Dependencies,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Dependencies {
    pub dependency: Vec<Dependency>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: Resources,
    pub executables: Executables,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Executables {
    pub executable: Vec<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resources {
    pub file: Vec<Resource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@for-types")]
    pub for_types: String,
    pub assets: Users,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Users {
    pub asset: Vec<User>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct User {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub validators: Validators,
    pub solutions: Solutions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Validators {
    pub validator: Vec<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Solutions {
    pub solution: Vec<Program>,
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
    /// Its language, where the extension would suggest another one.
    pub fn foreign_language(&self) -> Option<String> {
        matches!(&*self.kind, "python.2" | "python.pypy2").then(|| "python2".into())
    }
}
