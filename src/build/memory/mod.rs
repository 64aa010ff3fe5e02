//! The second build of a program, which looks for its memory errors.

mod report;
mod sanitize;

pub use report::{MemoryReport, ReportReader};
