//! From a student's files to a hand-in for each problem.

mod lateness;
mod matching;
mod outputs;
mod work;

pub use lateness::Lateness;
pub use matching::match_files;
pub use work::{HandIn, Work};
