//! What one run may use.

use std::time::Duration;

use super::units::MIB;

/// The limits of one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Limits {
    /// CPU time over all threads.
    pub time: Duration,
    /// Peak resident size in bytes.
    pub memory: u64,
    /// Bytes of output; `None` is the default, which follows the answer's size.
    pub output: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: None }
    }
}

impl Limits {
    /// The output limit for a test whose answer has `answer_size` bytes.
    pub fn output_for(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or(answer_size.saturating_mul(2).max(64 * MIB))
    }
}
