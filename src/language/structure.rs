//! How the files of a language's programs fit together.

use serde::{Deserialize, Serialize};

use super::template::Template;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Structure {
    pub linking: Linking,
    /// The text of a file that stands in for the one at `{path}`.
    pub forward: Option<String>,
    /// A script that starts `{module}` as a part of its package.
    pub launcher: Option<String>,
    /// Files beside the code that change how it runs.
    pub settings: Vec<String>,
    /// Files that describe a build, and may set macros for it.
    pub macro_files: Vec<String>,
    pub project: Option<ProjectTool>,
}

/// How one source file comes to need another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Linking {
    /// It uses what the other defines.
    Definitions,
    /// They lie in one folder.
    Folder,
    /// It imports the other by name.
    Modules,
    /// It imports the other by name, and a program needs no `main`.
    Scripts,
    /// The other's name stands somewhere in its text.
    #[default]
    Mentions,
}

/// The tool with which authors describe their own builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProjectTool {
    /// The names of the file that it reads.
    pub files: Vec<String>,
    /// A later command is tried only if those before it fail and blame no source.
    pub build: Vec<Template>,
}
