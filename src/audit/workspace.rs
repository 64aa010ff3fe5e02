//! What all the work on a problem's files needs.

use crate::engine::Engine;
use crate::package::Found;

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub engine: &'a Engine,
    /// It knows what to call each file.
    pub found: &'a Found,
}
