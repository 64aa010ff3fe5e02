//! The platforms' tables of marks, which list the class and get its totals.

mod blackboard;
mod brightspace;
mod canvas;
mod formats;
mod gradebook;
mod moodle;
mod sheet;

pub use formats::find_sheet;
pub use gradebook::Gradebook;
