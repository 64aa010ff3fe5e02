//! Programs, before they are built.

use std::path::PathBuf;

/// What stands before a built-in solver's name where a file could be named.
pub const BUILT_IN_PREFIX: &str = "builtin:";

/// Something that can be judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Submission {
    /// One of juror's own solvers, by its name.
    BuiltIn(&'static str),
    /// Source files, or an executable.
    Source(Source),
    /// The user's own command, which runs unconfined in the current folder.
    Command(Vec<std::ffi::OsString>),
}

impl Submission {
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Source(source) => Some(source),
            _ => None,
        }
    }

    /// What reports call it.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => format!("{BUILT_IN_PREFIX}{name}"),
            Self::Source(Source { path, .. }) => {
                path.file_name().unwrap_or(path.as_os_str()).display().to_string()
            }
            Self::Command(words) => words.join(" ".as_ref()).display().to_string(),
        }
    }
}

/// Where a program's files are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// One source file, an executable, or a folder of sources.
    pub path: PathBuf,
    /// A language's id, where the files' extensions should not decide.
    pub language: Option<String>,
    /// The file or class to start, where the language's convention should not decide.
    pub entry: Option<String>,
    /// Files that the problem adds to the build. They replace files of the same name.
    pub additions: Vec<Addition>,
}

impl Source {
    /// The file or folder at `path`, with nothing added.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// A file that a problem adds to a build: a header, or a grader with `main`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Addition {
    pub file: Attachment,
    /// The language that it is meant for; `None` is any.
    pub language: Option<String>,
}

/// A file to be put beside a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The relative path under which the program sees it.
    pub name: PathBuf,
    pub path: PathBuf,
}
