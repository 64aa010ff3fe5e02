//! The assignments that courses set, from the outside.

#[path = "../common/mod.rs"]
mod common;

mod starting;
