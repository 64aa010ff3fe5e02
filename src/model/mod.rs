//! Plain data: problems, tests, limits, verdicts and results.

mod checker;
mod comparison;
pub mod disclosure;
mod error;
mod graded;
mod limits;
mod mismatch;
mod points;
mod problem;
mod program;
mod results;
mod scoring;
mod shard;
mod solution;
mod student;
pub mod text;
pub mod units;
mod verdict;

pub use checker::*;
pub use comparison::*;
pub use error::*;
pub use graded::*;
pub use limits::*;
pub use mismatch::*;
pub use points::*;
pub use problem::*;
pub use program::*;
pub use results::*;
pub use scoring::*;
pub use shard::*;
pub use solution::*;
pub use student::*;
pub use verdict::*;
