//! The reports of `juror verify`.

pub mod checklist;
pub mod json;
mod matrix;
