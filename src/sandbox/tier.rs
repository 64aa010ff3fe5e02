//! How strongly a machine lets programs be confined.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The mechanisms in use, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Tier {
    /// Namespaces and seccomp, with Landlock if present
    A,
    /// Landlock and seccomp
    B,
    /// Seccomp alone: files are not protected
    C,
    /// Limits and clean-up only.
    #[value(skip)]
    Unconfined,
}

impl Tier {
    /// Whether programs can neither read answers nor change files.
    pub fn protects_files(self) -> bool {
        matches!(self, Self::A | Self::B)
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::A => "tier A",
            Self::B => "tier B",
            Self::C => "tier C",
            Self::Unconfined => "off",
        })
    }
}
