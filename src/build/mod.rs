//! From source to program, with builds cached by content, flags and compiler version.

mod additions;
mod attempts;
mod builder;
mod building;
mod compile;
mod demands;
mod forbidden;
mod health;
mod includes;
mod job;
mod memory;
mod precompile;
mod program;
mod project;
mod quick;
mod quotes;
mod rules;
mod shortcuts;
mod suite;
mod suite_parts;
mod toolchain;
mod warnings;
mod wrappers;

pub use builder::Builder;
pub use building::Built;
pub use job::Identity;
pub use memory::MemoryReport;
pub use program::Program;
pub use suite::{SuiteRun, WORKING_FOLDER};
