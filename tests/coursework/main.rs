//! The assignments that courses set, from the outside.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod commands_in_shell;
mod starting;
mod suites_java;
mod suites_python;
