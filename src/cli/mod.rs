//! One file per subcommand: arguments in, exit status out.

mod exit;
mod solve;

use std::process::ExitCode;

use clap::Parser;

/// An online-judge style batch grader
#[derive(Parser)]
#[command(version)]
enum Command {
    Solve(solve::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Solve(args) => solve::run(&args),
    };
    let status = outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        (&error).into()
    });
    status.into()
}
