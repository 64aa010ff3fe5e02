//! From source to program, with builds cached by content, flags and compiler version.

mod additions;
mod attempts;
mod builder;
mod building;
mod compile;
mod health;
mod job;
mod precompile;
mod program;
mod project;
mod quotes;
mod suite;
mod suite_parts;
mod toolchain;
mod warnings;

pub use builder::Builder;
pub use building::Built;
pub use job::Identity;
pub use program::Program;
pub use suite::{SuiteRun, WORKING_FOLDER};
