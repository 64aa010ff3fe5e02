//! Finds the programs for one problem that are alike.
//! `docs/internals/similarity.md` has the method.
//!
//! `plain` undoes disguises, `features` takes each program apart, and `index` weighs the parts by
//! their rarity and scores every pair. `findings` picks the pairs to read, and `evidence` explains them.

mod entrant;
mod evidence;
mod features;
mod findings;
mod index;
mod plain;

pub use entrant::Entrant;
pub use findings::{Comparison, compare};
