//! Decides which folders and archives are problems.

mod folder_names;
mod problems;
mod split;

pub use problems::problems_at;
