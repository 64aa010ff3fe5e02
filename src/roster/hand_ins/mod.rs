//! From a student's files to a hand-in for each problem.

mod earlier;
mod lateness;
mod matching;
mod outputs;
mod student;
mod versions;
mod work;

pub use lateness::Lateness;
pub use student::{date_by_commits, work_of};
pub use versions::files_after;
pub use work::{HandIn, Work};
