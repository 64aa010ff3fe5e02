//! Why a failure may be juror's or its machine's doing, and not the program's.

use serde::{Deserialize, Serialize};

/// In `grade` it holds the mark until the teacher has decided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    /// Such as "it needs the module numpy, which is not installed". It is safe to print.
    pub reason: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// Something differs here from its author's machine.
    Environment,
    /// It may need these files of its author's.
    LeftOut(Vec<String>),
    /// One of these programs of its author's may be the one that is meant.
    Rivals(Vec<String>),
    /// It fails in the problem's own code. Another program that gets further clears the problem.
    Driver,
}

/// Something that stood in a run's way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    /// The sandbox did not let it start a process.
    Process,
    /// The sandbox refused something else, as this sentence says.
    Refused(String),
    /// The file at this path could not be opened.
    Unopened(String),
    /// The machine lacks something, as this sentence says. Such a result is never stored.
    Lack(String),
}

impl Doubt {
    pub fn of_environment(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), cause: Cause::Environment }
    }
}
