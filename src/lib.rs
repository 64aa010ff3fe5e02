//! An online-judge style batch grader.
//!
//! The interface is the `juror` command: its flags, JSON and exit statuses.

// Elsewhere the library is empty, so that the binary's one sentence is the only error.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

mod archive;
mod audit;
mod build;
mod builtin;
mod class;
mod cli;
mod compare;
mod engine;
mod judge;
mod language;
mod marks;
mod model;
mod os;
mod package;
mod report;
mod roster;
mod sandbox;
mod score;
mod similar;
mod solver;
mod store;
mod submission;
mod syntax;

/// Runs the `juror` command with this process's arguments and returns its exit status.
///
/// Call it first in `main`: juror starts its own executable again to supervise programs.
pub fn main() -> std::process::ExitCode {
    sandbox::serve_if_asked();
    cli::main()
}

/// The settings of every property test. `PROPTEST_CASES` makes a longer search.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(6);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
