//! The ways in which a command can fail to give verdicts.

use std::fmt::Display;
use std::path::Path;

/// A failure, by whose it is to mend. The text says what happened and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The call, a setting or the test data cannot be used.
    #[error("{0}")]
    Unusable(String),
    /// The judge or its machine failed. This never becomes a mark.
    #[error("{0}")]
    Judge(String),
    /// The user asked juror to stop.
    #[error("interrupted")]
    Interrupted,
}

/// The result of anything that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A file that the user named, or that a problem needs, cannot be read.
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::Unusable(format!("cannot read {}: {cause}", path.display()))
    }

    /// The judge could not do `action`, such as "write results.json".
    pub fn cannot(action: impl Display, cause: impl Display) -> Self {
        Self::Judge(format!("cannot {action}: {cause}"))
    }
}
