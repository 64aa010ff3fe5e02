//! Faster ways to build or start a program, which not every machine has.

use serde::{Deserialize, Serialize};

use super::template::Template;

/// Flags that only save time. They are used if the language's `hello` works with them.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shortcut {
    /// Added to the language's `compile` command.
    pub compile: Template,
    /// Added to the language's `run` command.
    pub run: Template,
    /// Run once, beside the language's `sample`. What it leaves is the folder `{prepared}`.
    pub prepare: Option<Template>,
    /// From how many builds, or for a quick start from how many tests, it pays.
    pub pays_from: u64,
}
