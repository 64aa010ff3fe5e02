//! One file per subcommand: arguments in, exit status out.

mod answers;
mod ci;
mod doctor;
mod exit;
mod flags;
mod generate;
mod init;
mod run;
mod setting;
mod solve;
mod stress;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use crate::model::text::visible_lines;
use crate::report::progress::Screen;
use crate::report::style::{BAD, paint};

/// An online-judge style batch grader
#[derive(Parser)]
#[command(name = "juror", version)]
enum Command {
    Run(Box<run::Args>),
    Verify(Box<verify::Args>),
    Generate(Box<generate::Args>),
    Answers(Box<answers::Args>),
    Stress(Box<stress::Args>),
    Init(init::Args),
    Solve(solve::Args),
    Doctor(doctor::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(args) => run::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Answers(args) => answers::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Doctor(args) => doctor::run(&args),
    };
    let status = outcome.unwrap_or_else(|error| {
        let text = visible_lines(error.to_string());
        Screen::new(true).print(&format!("{} {text}\n", paint(BAD.bold(), "error:")));
        (&error).into()
    });
    status.into()
}
