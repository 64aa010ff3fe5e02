//! How the files of a test are made.

use std::path::PathBuf;

use super::program::{Attachment, Source, Submission};

/// How `generate` makes an input and what goes with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// Validators judge it only if it is a test's input. It may also be a group's settings.
    pub file: PathBuf,
    pub origin: Origin,
    /// What stands before and after the origin's content.
    pub frame: [String; 2],
    /// The test's other files, such as an answer that is given.
    pub companions: Vec<(PathBuf, Origin)>,
    /// Writes the test's answer if it has none. Without it, that is left to `answers`.
    pub solver: Option<Submission>,
}

/// Where a file's content comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Generated(GeneratorCall),
    Copied(PathBuf),
    Text(String),
}

/// A run of a generator, which prints the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GeneratorCall {
    pub generator: Source,
    pub arguments: Vec<String>,
    /// The arguments of further runs, each made if the one before has failed.
    pub retries: Vec<Vec<String>>,
    /// The files that it may write in its working folder, each with the path where it belongs.
    /// One that belongs at the recipe's `file` replaces what it prints, and so for a companion.
    pub writes: Vec<Attachment>,
    /// The SIZE among the arguments, for the problem's `generator`.
    pub size: Option<u64>,
}

impl Recipe {
    pub fn new(file: impl Into<PathBuf>, origin: Origin) -> Self {
        let (frame, companions) = Default::default();
        Self { file: file.into(), origin, frame, companions, solver: None }
    }

    pub fn call(&self) -> Option<&GeneratorCall> {
        match &self.origin {
            Origin::Generated(call) => Some(call),
            Origin::Copied(_) | Origin::Text(_) => None,
        }
    }
}

impl Origin {
    /// What the generator prints when it is called with these arguments.
    pub fn printed_by(generator: Source, arguments: Vec<String>) -> Self {
        Self::Generated(GeneratorCall { generator, arguments, ..GeneratorCall::default() })
    }
}
