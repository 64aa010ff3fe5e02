//! What a problem's `check_memory` and `forbid` need to know of a language.

use serde::{Deserialize, Serialize};

use super::template::Template;

/// How a compiler like GCC builds a program with the sanitizers.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryCheck {
    pub flags: Template,
    pub link_flags: Template,
    /// What to install if that does not work.
    pub install: String,
}

/// How code comes by the names of libraries.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Names {
    /// The keywords and functions that import.
    pub imports: Vec<String>,
    /// The owners that may be left out without an import.
    pub always_imported: Vec<String>,
    /// Built-in types, whose methods are called on values.
    pub types: Vec<String>,
    pub ignores_case: bool,
}
