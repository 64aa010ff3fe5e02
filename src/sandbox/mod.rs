//! Runs programs confined and under limits, and reports facts.
//! `docs/internals/sandbox.md` has the theory.
//!
//! The files here work inside juror; those in `runner/` and `confine/` work inside the small
//! process that juror starts from its own executable to supervise programs.

#![allow(unsafe_code)]

mod channel;
mod client;
mod confine;
mod facts;
mod protocol;
mod runner;
mod scratch;
mod streams;
mod terminal;
mod tier;
mod view;

pub use client::{Access, Runner, Sandbox};
pub use facts::{Activity, Denial, Ending, Excerpt, Facts, Glance, Progress, Stop};
pub use protocol::{MAX_FILES, MAX_TASKS, Role, Run, RunLimits, Warm};
pub use runner::serve_if_asked;
pub use scratch::Scratch;
pub use streams::{Pipe, file_of, memory_file, path_of, sealed_copy, wait_for_any};
pub use terminal::Terminal;
pub use tier::Tier;
