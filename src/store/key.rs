//! Names made from content.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// A hash of everything that decides something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key([u8; 16]);

impl Key {
    /// Moves whenever the code that judges does. `build.rs` works it out.
    pub const REVISION: &str = env!("JUROR_REVISION");

    /// Values whose parts differ get different keys, since each part is hashed with its length.
    /// The key carries [`Self::REVISION`], so what another revision stored is never found.
    pub fn of(value: &impl Serialize) -> Self {
        let hasher = postcard::to_io(&(Self::REVISION, value), blake3::Hasher::new());
        Self::from(hasher.expect("keys are made of plain data").finalize())
    }

    /// Names the content alone, in any revision.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// The same for a file, which is read in pieces.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().into())
    }

    /// Reads one as it is displayed.
    pub fn parse(digits: &[u8]) -> Option<Self> {
        let digits = str::from_utf8(digits).ok().filter(|digits| digits.len() == 32)?;
        Some(Self(u128::from_str_radix(digits, 16).ok()?.to_be_bytes()))
    }
}

impl From<blake3::Hash> for Key {
    fn from(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|at| hash.as_bytes()[at]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_carries_the_revision() {
        let key_in = |revision| Key::of_bytes(&postcard::to_stdvec(&(revision, 7)).unwrap());
        assert_eq!(Key::of(&7), key_in(Key::REVISION));
    }
}
