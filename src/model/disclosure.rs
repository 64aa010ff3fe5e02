//! What a student is told of a hidden test, in any report that students read.

use std::time::Duration;

use super::Usage;
use super::units::MIB;

/// A program can spell out a hidden input in the time and memory that it uses; coarse figures
/// leave it few digits to do that in.
const TIME_STEP: Duration = Duration::from_millis(10);
const MEMORY_STEP: u64 = MIB;

/// A name such as `n-is-zero` gives a test away, so a hidden test goes by its place.
pub fn hidden_test_name(index: usize) -> String {
    format!("Test {} (hidden)", index + 1)
}

/// A group that is named after one of the `hidden` tests goes by its place too.
pub fn group_name<'a>(
    index: usize,
    name: &str,
    mut hidden: impl Iterator<Item = &'a str>,
) -> String {
    if hidden.any(|test| test == name) { format!("Group {}", index + 1) } else { name.into() }
}

/// The figures are rounded up, so that a run over its limit is never shown within it.
pub fn hidden_usage(usage: Usage) -> Usage {
    let rounded =
        |time: Duration| TIME_STEP * time.as_nanos().div_ceil(TIME_STEP.as_nanos()) as u32;
    Usage {
        cpu: rounded(usage.cpu),
        wall: rounded(usage.wall),
        memory: usage.memory.checked_next_multiple_of(MEMORY_STEP).unwrap_or(u64::MAX),
    }
}
