//! A problem's own programs, and its comparison, in the convention of another judge.

mod adapter;
mod comparison;
mod program;

pub use adapter::{Convention, Fitting, PartialCredit, as_icpc_validator};
pub use comparison::checker_for;
pub use program::Program;
