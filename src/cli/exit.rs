//! Exit statuses. Users' scripts depend on these numbers.

use std::process::ExitCode;

use crate::model::{Error, Fault};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Everything passed.
    Passed = 0,
    /// A submission failed.
    Failed = 1,
    /// The call, a setting or the test data is unusable; nothing was judged.
    Unusable = 2,
    /// The judge failed.
    JudgeFailed = 3,
    /// A signal ended the run early.
    Interrupted = 130,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error {
            Error::Failed(it) if it.fault == Fault::User => Self::Unusable,
            Error::Failed(_) => Self::JudgeFailed,
            Error::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
