//! What a compiler's or a runtime's own words tell about a failure.

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Language;

/// How many warnings go with a failure.
const MOST_WARNINGS: usize = 3;

/// A regular expression that is known to be well formed. Most runs never use it, so it is
/// compiled only then.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern(String);

/// Words which show that this machine may be why a program fails.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    sign: Pattern,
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
    fn regex(&self) -> Result<Regex, regex::Error> {
        Regex::new(&format!("(?m){}", self.0))
    }
}

impl Language {
    pub(super) fn check_patterns(&self) -> Result<(), regex::Error> {
        let signs = self.obstacles.iter().map(|obstacle| &obstacle.sign);
        signs.chain(&self.warnings).try_for_each(|pattern| pattern.regex().map(drop))
    }

    /// What this machine lacks, going by what the compiler or the program `said`.
    pub fn lack(&self, said: &str) -> Option<Lack> {
        self.obstacles.iter().filter(|_| !said.is_empty()).find_map(|Obstacle { sign, reason }| {
            let regex = self.compiled.get_or(sign.0.clone(), || sign.regex().ok())?;
            let found = regex.captures(said)?;
            let name = found.get(1).map_or("", |name| name.as_str());
            let is_slip = |usual: &String| strsim::osa_distance(usual, name) == 1;
            let reason = reason.replace("$1", name);
            (!self.usual_libraries.iter().any(is_slip)).then(|| Lack { reason, name: name.into() })
        })
    }

    /// The file, line and text of each warning that could explain a failure.
    pub fn telling_warnings(&self, said: &str) -> Vec<[String; 3]> {
        let pattern = self.warnings.as_ref().filter(|_| !said.is_empty());
        let regex = pattern.and_then(|it| self.compiled.get_or(it.0.clone(), || it.regex().ok()));
        let found = regex.iter().flat_map(|regex| regex.captures_iter(said)).take(MOST_WARNINGS);
        found
            .map(|it| [1, 2, 3].map(|group| it.get(group).map_or("", |it| it.as_str()).into()))
            .collect()
    }
}
