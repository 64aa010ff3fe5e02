//! How much unpacking may cost.

use crate::model::units::{GIB, MIB};

/// What a decoder may ask for. The highest levels of xz and 7-Zip need 65 and 257 MiB.
pub const DECODER_MEMORY: u64 = 320 * MIB;

/// What some archives may unpack to, all together. Use one for an archive and those inside it.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The size of all files.
    pub bytes: u64,
    /// The number of files and folders.
    pub entries: usize,
    /// The number of parts in a path.
    pub depth: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: 16 * GIB, entries: 500_000, depth: 32 }
    }
}
