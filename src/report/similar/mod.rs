//! The views of what `similar` finds. Their words claim that programs are alike, and nothing more.

mod listing;
pub mod page;
pub mod tables;
pub mod terminal;
mod words;
