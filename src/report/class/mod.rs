//! The reports of a graded class that are tables or lists.

pub mod attention;
pub mod changes;
pub mod hosts;
pub mod json;
pub mod mistakes;
pub mod sheets;
pub mod terminal;
