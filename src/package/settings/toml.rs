//! A TOML file whose mistakes are shown at their lines.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use super::spelling::suggest;
use super::values::{parse_factor, parse_points, read_settings};
use crate::model::units::{parse_size, parse_time};
use crate::model::{Comparison, Diagnostic, Error, FileSpan, Points, Result};

pub type SpannedText = Spanned<String>;

/// Gives advice on an unknown key, from the keys that are known in its place.
type KeyAdvice = fn(&str, &[&str]) -> Option<String>;

pub struct TomlFile {
    pub path: PathBuf,
    text: String,
}

impl TomlFile {
    /// The document at `path`, or an empty one.
    pub fn read(path: Option<PathBuf>) -> Result<Self> {
        let text = path.as_deref().map(read_settings).transpose()?.unwrap_or_default();
        Ok(Self { path: path.unwrap_or_default(), text })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn parse<T: DeserializeOwned>(&self, advise: KeyAdvice) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let (message, help) = explain(error.message(), advise);
            self.error(error.span().unwrap_or_default(), message, help)
        })
    }

    /// Makes an error at these bytes. An empty `help` is none.
    pub fn error(&self, bytes: Range<usize>, message: impl Display, help: impl Display) -> Error {
        let span = Some(FileSpan { text: self.text.clone(), bytes });
        let help = Some(help.to_string()).filter(|help| !help.is_empty());
        Diagnostic { span, help, ..Diagnostic::at(&self.path, message) }.into_error()
    }

    /// The file or folder that a setting names.
    pub fn existing(&self, name: &SpannedText) -> Result<PathBuf> {
        let path = self.folder().join(name.get_ref());
        if name.get_ref().is_empty() {
            return Err(self.error(name.span(), "no file is named", "name one, or remove the key"));
        }
        path.canonicalize().map_err(|cause| {
            let beside = path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
            let beside: Vec<_> = beside.flat_map(|it| it.file_name().into_string()).collect();
            let wanted = path.file_name().unwrap_or_default().to_string_lossy();
            let help = suggest(&wanted, beside.iter().map(String::as_str))
                .unwrap_or_else(|| "paths start from the folder of problem.toml".into());
            self.error(name.span(), format!("cannot read {}: {cause}", name.get_ref()), help)
        })
    }
}

/// Serde's message in the words of the manual, and advice to go with it.
fn explain(message: &str, advise: KeyAdvice) -> (String, String) {
    let Some((what, choices)) = message.split_once(", expected ") else {
        return (message.into(), String::new());
    };
    let word = what.split('`').nth(1).unwrap_or_default();
    let names: Vec<_> = choices.split('`').skip(1).step_by(2).collect();
    let usual = || suggest(word, names.clone()).unwrap_or_else(|| format!("expected {choices}"));
    if what.starts_with("unknown field") {
        (format!("unknown key `{word}`"), advise(word, &names).unwrap_or_else(usual))
    } else if what.starts_with("unknown variant") {
        (format!("unknown value `{word}`"), usual())
    } else if choices == "a sequence" {
        (what.into(), "expected a list, such as [\"a\", \"b\"], or [[groups]]".into())
    } else {
        (what.into(), format!("expected {choices}"))
    }
}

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

/// A whole number is a size in bytes.
impl Parse for u64 {
    fn parse(text: &str) -> Result<Self, String> {
        parse_size(text)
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

/// A plain number is a multiplier.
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
