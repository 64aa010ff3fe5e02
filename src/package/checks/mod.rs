//! Checks on a problem that has been read, in any format.

pub mod doubts;
mod encodings;
pub mod leaks;
pub mod readiness;
