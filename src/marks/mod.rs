//! From the judge's scores to students' marks. Every report on a class reads these.

mod class;
mod holds;
mod mark;
mod near_misses;
#[cfg(test)]
mod tests;

pub use class::{MarkedClass, MarkedStudent};
pub use holds::with_first_error;
pub use mark::{Mark, MarkStep, Standing};
