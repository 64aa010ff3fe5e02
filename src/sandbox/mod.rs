//! Runs programs confined and under limits, and reports facts. `docs/sandbox.md` has the theory.
//!
//! The files here work inside juror; those in `runner/` and `confine/` work inside the small
//! process that juror starts from its own executable to supervise programs.

#![allow(unsafe_code)]

mod channel;
mod client;
mod confine;
mod facts;
mod interrupt;
mod machine;
mod protocol;
mod runner;
mod scratch;
mod streams;
mod tier;
mod view;

pub use client::{Cell, Runner, Sandbox};
pub use facts::*;
pub use interrupt::Interrupt;
pub use machine::{available_memory, host_name, processor, raise_open_file_limit, stack_ceiling};
pub use protocol::{MAX_FILES, MAX_TASKS, Role, Run, RunLimits};
pub use runner::serve_if_asked;
pub use scratch::Scratch;
pub use streams::{Pipe, memory_file, sealed_copy, wait_for_any};
pub use tier::Tier;
