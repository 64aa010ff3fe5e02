//! How a language's runtime is started once for all of a program's runs.

use serde::{Deserialize, Serialize};

/// What a runtime loads as it starts, and which then does as `sandbox/runner/warm.rs` expects.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WarmStart {
    Cpython,
    Off,
}

pub struct StartScript {
    pub name: &'static str,
    pub text: &'static str,
    /// The variable that names the script's folder.
    pub found_through: &'static str,
    /// A command that makes the script, its `{entry}`, quicker to load.
    pub compile: &'static str,
}

impl WarmStart {
    pub fn script(self) -> Option<StartScript> {
        match self {
            Self::Cpython => Some(StartScript {
                name: "sitecustomize.py",
                text: include_str!("sitecustomize.py"),
                found_through: "PYTHONPATH",
                compile: "{tool} -I -S -B -m py_compile {entry}",
            }),
            Self::Off => None,
        }
    }
}
