//! For problem setters: checks test data, writes it, and searches for inputs that it lacks.

pub mod answers;
mod doubts;
pub mod generate;
mod naming;
mod probe;
mod programs;
mod rewrite;
pub mod stress;
mod tidy;
pub mod verify;
mod workspace;
mod written;

pub use doubts::check_before_marking;
pub use programs::{Validators, assume_built_in};
pub use rewrite::Rewriter;
pub use tidy::mend;
pub use workspace::Workspace;
pub use written::{FileStatus, WrittenFile};
