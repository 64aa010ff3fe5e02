//! From an author's files to a [`Bundle`]: the one place that decides what a program is.
//!
//! `files` lists them and `codebase` reads the code. `programs` finds the programs, `link` and
//! `driver` what each needs, `choice` picks the one for a problem, and `arrange` lays it out.

mod arrange;
pub mod attempts;
mod bundle;
mod choice;
mod codebase;
mod context;
mod data;
mod driver;
mod edits;
pub mod files;
mod link;
pub mod listing;
mod named;
pub mod names;
mod notebook;
mod outlines;
pub mod outputs;
mod paths;
mod programs;
mod project;
mod selection;
mod suite;
#[cfg(test)]
mod tests;
mod unit;
pub mod unpacker;

pub use bundle::{Bundle, BundleFiles, EXECUTABLE, FileContent, Form, Macro, file_name};
pub use choice::Reason;
pub use codebase::{Codebase, MOST_CODE};
pub use context::Context;
pub use edits::with_exit_status;
pub use named::{TESTLIB, hello, lacks_testlib, resolve, resolve_tool};
pub use selection::Selection;
pub use unit::Unit;
