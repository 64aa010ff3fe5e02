//! What a compiler's or a runtime's own words tell about a failure.

use std::sync::OnceLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

/// A regular expression. Most runs never use it, so it is compiled only when it is needed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    regex: OnceLock<Result<Regex, regex::Error>>,
}

/// Words which show that this machine may be why a program fails.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub sign: Pattern,
    /// `$1` stands for what the sign's first group matched.
    reason: String,
}

/// An [`Obstacle`] that was met.
pub struct Lack {
    pub reason: String,
    /// The library, header or command that is missing.
    pub name: String,
}

impl Pattern {
    fn regex(&self) -> &Result<Regex, regex::Error> {
        self.regex.get_or_init(|| Regex::new(&format!("(?m){}", self.text)))
    }

    pub fn check(&self) -> Result<(), regex::Error> {
        self.regex().clone().map(drop)
    }

    /// The groups `file`, `line` and `text` of each match, or else its first three. One that is
    /// absent is empty.
    pub fn groups_in<'t>(&self, text: &'t str) -> impl Iterator<Item = [&'t str; 3]> {
        let regex = (!text.is_empty()).then(|| self.regex()).into_iter().flatten();
        let groups = |found: Captures<'t>| {
            let group = |(name, place)| found.name(name).or_else(|| found.get(place));
            [("file", 1), ("line", 2), ("text", 3)].map(|it| group(it).map_or("", |it| it.as_str()))
        };
        regex.flat_map(|regex| regex.captures_iter(text)).map(groups)
    }
}

impl Obstacle {
    pub fn met_in(&self, said: &str) -> Option<Lack> {
        let [name, ..] = self.sign.groups_in(said).next()?;
        Some(Lack { reason: self.reason.replace("$1", name), name: name.into() })
    }
}
