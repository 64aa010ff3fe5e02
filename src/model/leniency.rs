//! What a setting forgives.

use serde::{Deserialize, Serialize};

/// One setting that makes a problem less strict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leniency {
    Prompts,
    Case,
    /// With the comparison, as a user writes it.
    Spacing(String),
    /// Likewise.
    Rounding(String),
}
