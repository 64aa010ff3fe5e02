//! Tests whose shell command starts the program.

mod blame;
mod script;
mod session;

pub use session::{Session, in_shell};
