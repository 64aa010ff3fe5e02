//! Verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What became of a test or a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "PC")]
    PartlyCorrect,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// Not run, since it could not change the result.
    #[serde(rename = "SKIP")]
    Skipped,
    /// The judge's fault: never cached, never turned into a mark.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    /// Whether the test was judged and did not pass.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    /// Whether it is a failure, and not the judge's.
    pub fn is_programs_failure(self) -> bool {
        self.is_failure() && self != Self::JudgeError
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::PartlyCorrect => "PC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::Skipped => "SKIP",
            Self::JudgeError => "JE",
        })
    }
}
