//! What is known of each target.

use crate::model::Result;
use crate::package::export::draft::Draft;
use crate::package::export::features::Feature;

#[derive(Clone, Copy)]
pub struct Target {
    /// As `--to` has it.
    pub name: &'static str,
    pub purpose: &'static str,
    /// A problem with any other is refused before `write` is called.
    pub(in crate::package::export) features: &'static [Feature],
    /// Whether it gets only the visible tests, and no scoring.
    pub(in crate::package::export) is_public: bool,
    pub(in crate::package::export) write: fn(&mut Draft) -> Result<()>,
}
