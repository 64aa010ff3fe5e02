//! From the owners of files and the rows of lists to the students of the class.

mod enrol;
mod join;
pub mod listing;
mod person;
mod unmatched;

pub use enrol::enrol;
pub use person::Person;
