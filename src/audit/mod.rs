//! For problem setters: checks test data, writes it, and searches for inputs that it lacks.

pub mod answers;
mod chore;
mod crew;
mod doubts;
pub mod generate;
mod naming;
mod probe;
mod programs;
mod rewrite;
pub mod stress;
pub mod template;
mod tidy;
pub mod verify;

pub use chore::{Chore, Fate};
pub use doubts::check_before_marking;
pub use programs::{Validators, assume_word_chain};
pub use rewrite::Rewriter;
pub use tidy::mend;

use crate::build::Builder;
use crate::package::Found;

/// What all the work here needs.
#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    pub builder: &'a Builder,
    /// It knows what to call each file.
    pub found: &'a Found,
    pub jobs: usize,
}
