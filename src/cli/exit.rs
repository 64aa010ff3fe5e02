//! Exit statuses. Users' scripts depend on these numbers.

use std::process::ExitCode;

use crate::model::{Diagnostic, Error, Fault, Result};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Everything passed.
    Passed = 0,
    /// A submission failed.
    Failed = 1,
    /// The call, a setting or the test data is unusable.
    Unusable = 2,
    /// The judge failed.
    JudgeFailed = 3,
    /// A signal ended the run early.
    Interrupted = 130,
}

impl Status {
    /// Ends with what could not be done, which is told last. A failure of the judge keeps its status.
    pub fn unless(self, left_out: Result<()>) -> Result<Self> {
        let fault = if self == Self::JudgeFailed { Fault::Judge } else { Fault::User };
        let graver =
            |it: &mut Diagnostic| it.fault = if it.fault == Fault::User { fault } else { it.fault };
        left_out.map(|()| self).map_err(|error| error.changed(graver))
    }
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
