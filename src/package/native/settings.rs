//! The keys of `problem.toml`, and how a mistake in it is shown.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::model::units::{parse_size, parse_time};
use crate::model::{Comparison, Error, Points, Result};
use crate::package::folder::read_settings;
use crate::package::{parse_factor, parse_points, wording};

pub type Text = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub time_limit: Option<Parsed<Duration>>,
    pub memory_limit: Option<Parsed<Size>>,
    pub output_limit: Option<Parsed<Size>>,
    pub code_limit: Option<Parsed<Size>>,
    pub time_multipliers: BTreeMap<Text, Parsed<f64>>,
    pub memory_multipliers: BTreeMap<Text, Parsed<f64>>,
    pub languages: Option<Vec<Text>>,
    pub compare: Option<Parsed<Comparison>>,
    pub reference: Option<Text>,
    pub validator: Option<Text>,
    pub generator: Option<Text>,
    pub generated: Vec<Generated>,
    pub checker: Option<Text>,
    pub interactor: Option<Text>,
    pub checker_style: Option<Spanned<Style>>,
    pub passes: Option<Spanned<u32>>,
    pub include: Vec<Text>,
    pub input_file: Option<Text>,
    pub output_file: Option<Text>,
    pub points: Option<Parsed<Points>>,
    pub groups: Vec<Spanned<GroupSettings>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    pub name: Option<Text>,
    pub tests: Option<Vec<Text>>,
    pub points: Option<Parsed<Points>>,
    pub scoring: Rule,
    pub depends_on: Vec<Text>,
    pub visible: Option<bool>,
    pub time_limit: Option<Parsed<Duration>>,
    pub memory_limit: Option<Parsed<Size>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    pub name: Text,
    pub seed: u64,
    pub size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Testlib,
    Icpc,
    Cms,
    Lemon,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    #[default]
    All,
    Sum,
    Min,
}

/// A number of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size(pub u64);

/// A value that may be written as a string or as a number.
#[derive(Clone, Copy)]
pub struct Parsed<T>(pub T);

pub trait Parse: Sized {
    fn parse(text: &str) -> Result<Self, String>;
}

impl Parse for Duration {
    fn parse(text: &str) -> Result<Self, String> {
        parse_time(text)
    }
}

impl Parse for Size {
    fn parse(text: &str) -> Result<Self, String> {
        parse_size(text).map(Self)
    }
}

impl Parse for Comparison {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

impl Parse for Points {
    fn parse(text: &str) -> Result<Self, String> {
        parse_points(text)
    }
}

/// A multiplier.
impl Parse for f64 {
    fn parse(text: &str) -> Result<Self, String> {
        parse_factor(text)
    }
}

impl<'de, T: Parse> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        };
        T::parse(&text).map(Self).map_err(D::Error::custom)
    }
}

/// A `problem.toml`, kept so that a mistake can be shown at its line.
pub struct Document {
    pub path: PathBuf,
    text: String,
}

impl Document {
    /// The document at `path`, or an empty one.
    pub fn read(path: Option<PathBuf>) -> Result<Self> {
        let text = path.as_deref().map(read_settings).transpose()?.unwrap_or_default();
        Ok(Self { path: path.unwrap_or_default(), text })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn settings(&self) -> Result<Settings> {
        toml::from_str(&self.text).map_err(|error| {
            let (message, help) = explain(error.message());
            self.mistake(error.span().unwrap_or_default(), message, help)
        })
    }

    pub fn mistake(&self, at: Range<usize>, message: impl Display, help: impl Display) -> Error {
        let (path, help) = (wording::path(&self.path), help.to_string());
        let at = at.start.min(self.text.len())..at.end.min(self.text.len());
        let mark = AnnotationKind::Primary.span(at).label(&help);
        let snippet = Snippet::source(&self.text).path(&path).annotation(mark);
        let title = Level::ERROR.no_name().primary_title(message.to_string());
        Error::unusable(Renderer::plain().render(&[title.element(snippet)]))
    }
}

/// "did you mean", if any of the choices is at all like `word`.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let (choice, _) = wording::nearest(word, choices).filter(|(_, likeness)| *likeness > 0.6)?;
    Some(format!("did you mean `{choice}`?"))
}

/// Serde's message in the words of the manual, and advice to go with it.
fn explain(message: &str) -> (String, String) {
    let Some((what, choices)) = message.split_once(", expected ") else {
        return (message.into(), String::new());
    };
    let word = what.split('`').nth(1).unwrap_or_default();
    let names = || choices.split('`').skip(1).step_by(2);
    let advice = || suggest(word, names()).unwrap_or_else(|| format!("expected {choices}"));
    if what.starts_with("unknown field") {
        let is_in_group = names().any(|name| name == "depends_on");
        let is_top_key = toml::from_str::<Settings>(&format!("{word:?} = []"))
            .map_or_else(|error| !error.message().starts_with("unknown field"), |_| true);
        let misplaced = "this key belongs above the first [[groups]]";
        let help = if is_in_group && is_top_key { misplaced.into() } else { advice() };
        (format!("unknown key `{word}`"), help)
    } else if what.starts_with("unknown variant") {
        (format!("unknown value `{word}`"), advice())
    } else if choices == "a sequence" {
        (what.into(), "expected a list, such as [\"a\", \"b\"], or [[groups]]".into())
    } else {
        (what.into(), format!("expected {choices}"))
    }
}
