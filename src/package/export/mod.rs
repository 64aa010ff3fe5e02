//! From a package to another judge's files. Each module uses only those described after it.
//!
//! - `writing` is the way in: it writes a draft, has it checked, and puts it in its place.
//! - `targets` has a writer for each format.
//! - `read_back` compares what was written with the problem.
//! - `judging` fits checkers, interactors, validators and comparisons to a target.
//! - `subtasks` reduces the scoring to what every target has.
//! - `features` lists what a problem asks of a judge.
//! - `markdown` turns a statement into TeX.
//! - `draft` holds the files so far.
//! - `host` is what builds and runs programs for all of these.

mod draft;
mod features;
mod host;
mod judging;
mod markdown;
mod read_back;
mod subtasks;
mod targets;
mod writing;

pub use host::Host;
pub use targets::{TARGETS, Target};
pub use writing::{check_place, export};
