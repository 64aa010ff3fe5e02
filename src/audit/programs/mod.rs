//! A problem's validators, generators and reference solution, built and ready to run.

mod generator;
mod reference;
mod running;
mod validators;

pub use generator::{Generator, Made};
pub use reference::{Reference, assume_built_in};
pub use running::{name_of, read_output, read_test_file};
pub use validators::Validators;
