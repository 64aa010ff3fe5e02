//! Plain data: problems, tests, limits, verdicts and results.

mod attention;
mod checker;
mod comparison;
mod diagnostic;
pub mod disclosure;
mod doubt;
mod graded;
#[cfg(test)]
pub mod invented;
mod limits;
mod mismatch;
mod once;
mod package;
mod points;
mod program;
mod results;
mod scoring;
mod shard;
mod solution;
mod student;
mod task;
mod test;
pub mod text;
pub mod units;
mod verdict;

pub use attention::*;
pub use checker::*;
pub use comparison::*;
pub use diagnostic::*;
pub use doubt::*;
pub use graded::*;
pub use limits::*;
pub use mismatch::*;
pub use once::*;
pub use package::*;
pub use points::*;
pub use program::*;
pub use results::*;
pub use scoring::*;
pub use shard::*;
pub use solution::*;
pub use student::*;
pub use task::*;
pub use test::*;
pub use verdict::*;
