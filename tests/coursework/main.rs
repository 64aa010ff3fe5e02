//! The assignments that courses set, from the outside.

#[path = "../common/mod.rs"]
mod common;

mod builds;
mod builds_confinement;
mod builds_memory;
mod commands;
mod commands_in_shell;
mod prompts;
mod prompts_near_misses;
mod prompts_sandbox;
mod starting;
mod suites_java;
mod suites_python;
