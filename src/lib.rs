//! An online-judge style batch grader.
//!
//! The interface is the `juror` command: its flags, JSON and exit statuses.

mod archive;
mod cli;
mod compare;
mod format;
mod model;
mod roster;
mod score;
mod solver;

/// Runs the `juror` command with this process's arguments and returns its exit status.
///
/// Call it first in `main`: juror starts its own executable again to supervise programs.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
