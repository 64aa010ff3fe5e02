//! A class: from its hand-ins to the record from which reports are written.

pub mod background;
mod merge;
mod plan;
pub mod similarity;
pub mod slurm;
mod texts;

pub use merge::{fill, merge};
pub use plan::Plan;
