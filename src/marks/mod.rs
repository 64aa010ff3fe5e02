//! From the judge's scores to students' marks. Every report on a class reads these.

mod class;
mod holds;
mod judged;
mod mark;
mod near_misses;
mod notes;
mod step;
#[cfg(test)]
mod tests;
mod versions;

pub use class::{MarkedClass, MarkedStudent};
pub use holds::with_first_error;
pub use mark::{Mark, Standing};
pub use step::{MarkStep, one_line};
pub use versions::remember_versions;
