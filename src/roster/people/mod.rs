//! From the owners of files and the rows of lists to the students of the class.

mod enrol;
mod entry_name;
mod evidence;
mod join;
pub mod listing;
pub mod lookalikes;
mod person;
mod unmatched;

pub use enrol::enrol;
pub use person::Person;
