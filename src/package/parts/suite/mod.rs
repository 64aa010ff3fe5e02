//! Reads a teacher's unit tests without running them.
//!
//! `code` reads the files, `python` and `java` list the tests in them, `ownership` tells the
//! teacher's helpers from what students write, and `assembly` makes a suite of it all.

mod assembly;
mod code;
mod data;
mod doubts;
mod gradescope;
mod java;
mod libraries;
mod ownership;
mod python;
mod reading;

pub use code::{files_below, holds_unit_tests, looks_like_tests, test_files};
pub use data::give_data;
pub use reading::{SuiteSettings, read};
