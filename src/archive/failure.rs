//! Why an archive could not be unpacked.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::limits::{Allowance, DECODER_MEMORY};
use crate::model::Error;
use crate::model::text::visible;
use crate::model::units::show_size;

pub const NEEDS_PASSWORD: &str = "it needs a password";

/// What is wrong with an archive.
#[derive(Debug)]
pub struct Refusal {
    pub archive: PathBuf,
    pub cause: String,
}

impl Refusal {
    pub fn into_error(self) -> Error {
        Error::unusable(self.cause).about("cannot unpack", &self.archive)
    }
}

pub enum Failure {
    Archive(String),
    Disk(io::Error),
}

impl Failure {
    /// A fault of one entry.
    pub fn of(name: &Path, cause: impl Display) -> Self {
        Self::Archive(format!("{}: {cause}", visible(name.as_os_str().as_encoded_bytes())))
    }

    pub fn creating(name: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
                Self::of(name, "two entries have this name")
            }
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput => Self::of(name, cause),
            _ => Self::Disk(cause),
        }
    }

    pub fn damaged() -> Self {
        Self::Archive("it is damaged, cut short or not a zip, tar or 7z archive".into())
    }

    /// The archive may be sound, and another tool may open it.
    pub fn unsupported(cause: impl Display) -> Self {
        Self::Archive(format!("{cause}; unpack it yourself"))
    }

    pub fn too_large(allowance: &Allowance) -> Self {
        let (size, entries) = (show_size(allowance.bytes), allowance.entries);
        Self::unsupported(format!(
            "it holds more than the {size} or {entries} files that are allowed"
        ))
    }

    pub fn needs_memory() -> Self {
        Self::unsupported(format!(
            "decoding it takes more than {} of memory",
            show_size(DECODER_MEMORY)
        ))
    }
}

/// A failure to read. Decoders quote the bytes that they stumble over, which would help nobody.
impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            _ if cause.raw_os_error().is_some() => Self::Archive(cause.to_string()),
            ErrorKind::OutOfMemory => Self::needs_memory(),
            _ => Self::damaged(),
        }
    }
}
