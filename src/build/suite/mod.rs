//! Builds a submission for a teacher's unit tests, and the harness that runs one of them.

mod building;
mod errors;
mod harness;
mod jars;

pub use building::{SuiteRun, WORKING_FOLDER};
