//! What the teacher adds to the judge's scores.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::late_rule::LateRule;
use super::points::{Points, exact};
use super::text::visible;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marking {
    pub late_rule: LateRule,
    pub manual: Vec<ManualColumn>,
    /// No two are for the same cell.
    pub cells: Vec<RuledCell>,
    pub overrides: OverridesText,
}

/// A column that only the teacher gives points in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ManualColumn {
    pub name: String,
    #[serde(with = "exact")]
    pub max_score: Points,
}

/// The lines of the overrides file on one student's mark in one column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuledCell {
    /// The student's id.
    pub student: String,
    /// The name of a problem or a manual column. Without one, these are comments on the whole work.
    pub column: Option<String>,
    /// They are in the order of the file.
    pub rulings: Vec<Ruling>,
    /// The version of the work that the last [`Ruling::Mark`] was made for.
    pub made_for: Option<String>,
}

/// Its text is the teacher's, for the student to read, and may have several lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Mark(#[serde(with = "exact")] Points, String),
    Add(#[serde(with = "exact")] Points, String),
    Comment(String),
}

/// The overrides file as it was read, so that the report can save it with more lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OverridesText {
    /// Where the next run looks for it.
    pub path: String,
    /// The last part of the path.
    pub name: String,
    /// It is not made safe to print. It is empty if there is no file yet.
    pub text: String,
}

impl RuledCell {
    pub fn marks(&self) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(|ruling| matches!(ruling, Ruling::Mark(..)))
    }
}

impl FromStr for ManualColumn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let column = text.rsplit_once('=').and_then(|(name, most)| {
            let max_score = Points::typed(most).filter(|most| !most.is_negative())?;
            Some(Self { name: visible(name.trim()), max_score })
        });
        column
            .filter(|column| column.name.contains(char::is_alphanumeric))
            .ok_or_else(|| "give a name and its maximum, as in style=10".into())
    }
}
