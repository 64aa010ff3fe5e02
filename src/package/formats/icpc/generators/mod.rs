//! BAPCtools' `generators/generators.yaml`, which says how all of `data/` is made.

mod case;
mod plan;
mod tree;

pub use plan::Plan;
