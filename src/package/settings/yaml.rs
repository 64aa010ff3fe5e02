//! A YAML mapping from which a reader takes keys, so that those left over can be named.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Map, Value};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::spelling::nearest;
use super::values::{parse_points, read_settings};
use crate::model::text::{listed, visible};
use crate::model::units::{parse_size, parse_time};
use crate::model::{Diagnostic, Error, Flaws, Points, Result};

/// An unknown key this much like a known one is taken for a misspelling.
const MISSPELT: f64 = 0.93;
const MOST_VALUES: usize = 250_000;
const DEEPEST: usize = 64;

/// The keys of a mapping that are yet to be read. A key without a value counts as absent.
#[derive(Clone, Default)]
pub struct Table {
    file: PathBuf,
    /// The keys that lead here, each with a dot after it.
    prefix: String,
    entries: Map<String, Value>,
    asked: Vec<&'static str>,
}

impl Table {
    /// Reads the mapping in a file, which is empty if there is no file.
    pub fn read(file: Option<PathBuf>) -> Result<Self> {
        let Some(file) = file else { return Ok(Self::default()) };
        let text = read_settings(&file)?;
        Self::parse(file, &text)
    }

    /// YAML would trip over the tabs that JSON may have.
    pub fn read_json(file: PathBuf) -> Result<Self> {
        let value = serde_json::from_str(&read_settings(&file)?);
        let entries = mapping(value.map_err(|cause| Error::at(&file, cause))?);
        let entries = entries.ok_or_else(|| Error::at(&file, "expected an object"))?;
        Ok(Self { entries, file, ..Self::default() })
    }

    pub fn parse(file: PathBuf, text: &str) -> Result<Self> {
        let options = serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            leading_zero_numbers_as_strings: true,
            strict_booleans: true,
            with_snippet: false,
            // Hundreds of tests may share one anchor.
            budget: serde_saphyr::budget! {
                max_nodes: MOST_VALUES,
                max_depth: DEEPEST,
                max_merge_keys: MOST_VALUES,
                max_aliases: MOST_VALUES,
                enforce_alias_anchor_ratio: false,
            },
        };
        let value = serde_saphyr::from_str_with_options(text, options);
        let value = value.map_err(|cause| Error::at(&file, explain(&cause)))?;
        let expected = || Error::at(&file, "expected lines of the form `key: value`");
        Ok(Self { entries: mapping(value).ok_or_else(expected)?, file, ..Self::default() })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn keys(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    pub fn peek(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).filter(|value| !value.is_null())
    }

    pub fn is_table(&self, key: &str) -> bool {
        self.peek(key).is_some_and(Value::is_object)
    }

    pub fn take(&mut self, key: &'static str) -> Option<Value> {
        self.asked.push(key);
        self.entries.remove(key).filter(|value| !value.is_null())
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.entries.insert(key.into(), value);
    }

    /// Notes keys that are read elsewhere, so that a misspelling of one is recognised.
    pub fn expect(&mut self, keys: &[&'static str]) {
        self.asked.extend(keys);
    }

    /// Takes over those of these keys that `parent` has and this one lacks.
    pub fn inherit(&mut self, parent: &Self, keys: &[&str]) {
        for (key, value) in keys.iter().filter_map(|key| parent.entries.get_key_value(*key)) {
            self.entries.entry(key).or_insert_with(|| value.clone());
        }
    }

    /// Reads a single value with `parse`.
    pub fn parsed<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let value = self.take(key).map(|value| scalar(value).and_then(|text| parse(&text)));
        value.transpose().map_err(|cause| self.error(key, cause))
    }

    pub fn text(&mut self, key: &'static str) -> Result<Option<String>> {
        self.parsed(key, |text| Ok(text.to_owned()))
    }

    /// Reads a list, or a single value as a list of one.
    pub fn texts(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        let texts = self.take(key).map(|value| match value {
            Value::Array(items) => items.into_iter().map(scalar).collect(),
            single => scalar(single).map(|text| vec![text]),
        });
        texts.transpose().map_err(|cause| self.error(key, cause))
    }

    /// Reads a list, or a string of blank-separated words.
    pub fn words(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        self.take(key).map(words).transpose().map_err(|cause| self.error(key, cause))
    }

    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.parsed(key, |text| match &*text.to_lowercase() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(format!("`{text}` is neither true nor false")),
        })
    }

    /// Reads one of a few words, each of which stands for a value.
    pub fn choice<T: Copy>(&mut self, key: &'static str, all: &[(&str, T)]) -> Result<Option<T>> {
        self.parsed(key, |word| {
            let names: Vec<_> = all.iter().map(|(name, _)| name.to_string()).collect();
            let chosen = all.iter().find(|(name, _)| *name == word).map(|(_, value)| *value);
            chosen.ok_or_else(|| format!("`{word}` is none of {}", listed(&names)))
        })
    }

    pub fn integer<T: std::str::FromStr>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.parsed(key, |text| text.parse().map_err(|_| format!("`{text}` is no fitting integer")))
    }

    /// Reads points, which are not negative.
    pub fn points(&mut self, key: &'static str) -> Result<Option<Points>> {
        self.parsed(key, parse_points)
    }

    /// Reads a number of `unit`s, such as `s` or `ms`.
    pub fn time(&mut self, key: &'static str, unit: &str) -> Result<Option<Duration>> {
        self.parsed(key, |text| parse_time(&with_unit(text, unit)))
    }

    /// Reads a number of `unit`s, such as `K` or `M`, in bytes.
    pub fn size(&mut self, key: &'static str, unit: &str) -> Result<Option<u64>> {
        self.parsed(key, |text| parse_size(&with_unit(text, unit)))
    }

    /// Takes the mapping under a key, which is empty if the key is absent.
    pub fn table(&mut self, key: &str) -> Result<Self> {
        let value = self.entries.remove(key).unwrap_or_default();
        self.inner(key, value)
    }

    /// The mappings listed under a key.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>> {
        match self.take(key) {
            Some(Value::Array(items)) => (items.into_iter().zip(1..))
                .map(|(item, number): (_, usize)| self.inner(&format!("{key}.{number}"), item))
                .collect(),
            Some(_) => Err(self.error(key, "expected a list")),
            None => Ok(Vec::new()),
        }
    }

    pub fn error(&self, key: &str, message: impl Display) -> Error {
        Error::at(&self.file, format!("`{}{}`: {message}", visible(&self.prefix), visible(key)))
    }

    /// The refusal of a feature that juror lacks.
    pub fn unsupported(&self, key: &str, feature: impl Display) -> Error {
        self.error(key, format!("juror does not support {feature}"))
    }

    /// Refuses each key that is set, and names its feature.
    pub fn refuse(&mut self, features: &[(&'static str, &str)]) -> Result<()> {
        for (key, feature) in features {
            let is_set = self.take(key).is_some_and(|value| match value {
                Value::Array(items) => !items.is_empty(),
                Value::Object(entries) => !entries.is_empty(),
                other => other != false && other != "",
            });
            if is_set {
                return Err(self.unsupported(key, feature));
            }
        }
        Ok(())
    }

    /// Warns of each key left that is not `harmless`. A misspelling of a known key is an error.
    pub fn finish(&self, harmless: &[&str], flaws: &mut Flaws) -> Result<()> {
        let is_known = |key: &str| harmless.contains(&key) || self.asked.contains(&key);
        for key in self.entries.keys().filter(|key| !is_known(key)) {
            if let Some((meant, MISSPELT..)) = nearest(key, self.asked.iter().copied()) {
                let help = format!("did you mean `{meant}`?");
                return Err(self.error(key, "unknown key").help(help));
            }
            let message = format!("the unknown key `{}` is not used", visible(key));
            let warning = Diagnostic::at(&self.file, message);
            if !flaws.warnings.iter().rev().take(20).any(|known| *known == warning) {
                flaws.warnings.push(warning);
            }
        }
        Ok(())
    }

    /// The mapping `value`, which stood under `key`.
    pub fn inner(&self, key: &str, value: Value) -> Result<Self> {
        let entries = mapping(value).ok_or_else(|| self.error(key, "expected keys with values"))?;
        let prefix = format!("{}{key}.", self.prefix);
        Ok(Self { file: self.file.clone(), prefix, entries, asked: Vec::new() })
    }
}

/// Reads a list, or a string of blank-separated words.
pub fn words(value: Value) -> Result<Vec<String>, String> {
    match value {
        Value::Array(items) => items.into_iter().map(scalar).collect(),
        single => Ok(scalar(single)?.split_whitespace().map(String::from).collect()),
    }
}

fn explain(error: &serde_saphyr::Error) -> String {
    let message = error.to_string();
    if ["budget breached", "recursion limit"].iter().any(|sign| message.contains(sign)) {
        return format!(
            "with its aliases filled in, it has more than {MOST_VALUES} values or 64 MiB, \
             or is nested more than {DEEPEST} deep"
        );
    }
    message
}

/// A bare number gets the unit; anything else has its own.
fn with_unit(text: &str, unit: &str) -> String {
    if text.parse::<f64>().is_ok() { format!("{text}{unit}") } else { text.to_owned() }
}

fn mapping(value: Value) -> Option<Map<String, Value>> {
    match value {
        Value::Object(entries) => Some(entries),
        other => other.is_null().then(Map::new),
    }
}

fn scalar(value: Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err("expected a single value".into()),
    }
}

/// Any value as text, where a string has no quotes.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// A mapping as YAML, with a line for each key.
pub fn lines(mapping: &Value) -> String {
    let entries = mapping.as_object().into_iter().flatten();
    entries.map(|(key, value)| format!("{key}: {value}\n")).collect()
}

/// Whether both texts are mappings with the same keys and values.
pub fn mean_the_same(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| Table::parse(PathBuf::new(), text).ok().map(|it| it.entries));
    a.is_some() && a == b
}
