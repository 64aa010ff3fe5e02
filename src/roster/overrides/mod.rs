//! The file in which the teacher settles what juror will not guess, and gives marks of their own.

mod decision;
mod file;
mod lines;
#[cfg(test)]
mod tests;

pub use decision::{ALL, Decision, Terms};
pub use file::{MOST_SLIPS, OverrideRule, OverridesFile, is_ignored};
