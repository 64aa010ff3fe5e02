//! The keys of `problem.toml`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::listed_tests::{TestSettings, Texts};
use crate::model::{Comparison, Points, Result, Source};
use crate::package::parts::programs;
use crate::package::settings::{Parsed, SpannedText, TomlFile};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub time_limit: Option<Parsed<Duration>>,
    pub memory_limit: Option<Parsed<u64>>,
    pub output_limit: Option<Parsed<u64>>,
    pub code_limit: Option<Parsed<u64>>,
    pub time_multipliers: BTreeMap<SpannedText, Parsed<f64>>,
    pub memory_multipliers: BTreeMap<SpannedText, Parsed<f64>>,
    pub languages: Option<Vec<SpannedText>>,
    pub compare: Option<Parsed<Comparison>>,
    pub ignore_case: Option<Spanned<bool>>,
    pub prompts: Option<Spanned<PromptRule>>,
    pub visible: bool,
    pub reference: Option<SpannedText>,
    pub validator: Option<SpannedText>,
    pub generator: Option<SpannedText>,
    pub generated: Vec<Generated>,
    pub statement: Option<SpannedText>,
    pub expect: BTreeMap<SpannedText, Spanned<toml::Value>>,
    pub checker: Option<SpannedText>,
    pub interactor: Option<SpannedText>,
    pub task: Option<Spanned<TaskKind>>,
    pub manager: Option<SpannedText>,
    pub processes: Option<Spanned<usize>>,
    pub named_pipes: Option<Spanned<bool>>,
    pub checker_style: Option<Spanned<JudgeStyle>>,
    pub passes: Option<Spanned<u32>>,
    pub include: Vec<SpannedText>,
    pub suite: Option<Vec<SpannedText>>,
    pub classpath: Vec<SpannedText>,
    pub program: Option<SpannedText>,
    pub allow_processes: bool,
    pub flags: BTreeMap<SpannedText, SpannedText>,
    pub build: Option<BuildTool>,
    pub build_time_limit: Option<Parsed<Duration>>,
    pub check_memory: Option<bool>,
    pub forbid: Vec<SpannedText>,
    pub input_file: Option<SpannedText>,
    pub output_file: Option<SpannedText>,
    pub points: Option<Parsed<Points>>,
    pub tests: Vec<Spanned<TestSettings>>,
    pub groups: Vec<Spanned<GroupSettings>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    pub name: Option<SpannedText>,
    pub tests: Option<Vec<SpannedText>>,
    pub points: Option<Parsed<Points>>,
    pub scoring: GroupRule,
    pub depends_on: Vec<SpannedText>,
    pub validator_args: Option<Spanned<Texts>>,
    pub visible: Option<bool>,
    pub check_memory: Option<bool>,
    pub time_limit: Option<Parsed<Duration>>,
    pub memory_limit: Option<Parsed<u64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    pub name: SpannedText,
    pub generator: Option<SpannedText>,
    pub args: Option<Spanned<Texts>>,
    pub seed: Option<u64>,
    pub size: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskKind {
    Batch,
    Interactive,
    OutputOnly,
    Communication,
    TwoStep,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JudgeStyle {
    Testlib,
    Icpc,
    Cms,
    Lemon,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PromptRule {
    Count,
    Ignore,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildTool {
    Make,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupRule {
    #[default]
    All,
    Sum,
    Min,
}

/// Advice for a key that a group or a test does not have, if the problem as a whole has it.
pub fn misplaced(key: &str, known: &[&str]) -> Option<String> {
    let is_top_key = toml::from_str::<Settings>(&format!("{key:?} = []"))
        .map_or_else(|error| !error.message().starts_with("unknown field"), |_| true);
    let tables = [("depends_on", "groups"), ("stdin", "tests")];
    let (_, table) = tables.iter().find(|(key, _)| is_top_key && known.contains(key))?;
    Some(format!("this key belongs above the first [[{table}]]"))
}

/// The problem's own program that a key names.
pub fn program(document: &TomlFile, name: &Option<SpannedText>) -> Result<Option<Source>> {
    let path = name.as_ref().map(|name| document.existing(name)).transpose()?;
    Ok(path.map(|path| programs::with_headers(path, &[document.folder()])))
}
