//! The reports of a graded class that are tables or lists.

pub mod changes;
pub mod concerns;
pub mod hosts;
pub mod json;
pub mod sheets;
pub mod terminal;
