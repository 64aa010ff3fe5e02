//! What a problem's home judge does, and others do not.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Customs {
    /// Whether standard error counts towards the output limit.
    pub limits_stderr: bool,
    /// Whether a checker's or interactor's working folder holds its own data files.
    pub gives_own_data: bool,
    /// Whether it holds the submitted files, and those that the problem adds to them.
    pub gives_submission: bool,
    /// The name under which it holds the submission's code.
    pub code_name: Option<&'static str>,
    /// Further names there for the input, the output and the answer.
    pub test_names: Option<[&'static str; 3]>,
}

/// The value of a variable in a checker's or interactor's environment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Variable {
    Text(String),
    /// The home judge's name for the submission's language, by id. Others keep their id.
    Language(&'static [(&'static str, &'static str)]),
    /// The submission's CPU time.
    Milliseconds,
    /// Its peak memory.
    Mebibytes,
}
