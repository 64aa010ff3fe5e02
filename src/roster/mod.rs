//! Finds the students of a class, and what each handed in for each problem.

mod class;
mod context;
mod csv_file;
mod dates;
mod deadline;
mod downloads;
mod gradebooks;
mod hand_ins;
mod overrides;
mod people;
mod problem_names;
mod repository;
mod roster_file;
#[cfg(test)]
mod tests;
mod workbook;

pub use class::{Class, ClassOptions, read};
pub use deadline::Deadline;
pub use gradebooks::Gradebook;
pub use hand_ins::{HandIn, Work};
pub use problem_names::problem_names;
