//! The commits of a student's cloned repositories, read as plain data.

mod checkout;
mod clones;
mod history;
mod objects;

pub use clones::Clones;
pub use objects::Unreadable;
