//! One file per subcommand: arguments in, exit status out.

mod answers;
mod cache;
mod ci;
mod describe;
mod doctor;
mod exit;
mod export;
mod files;
mod flags;
mod generate;
mod grade;
mod help;
mod init;
mod merge;
mod report;
mod run;
mod setting;
mod similar;
mod solve;
mod stress;
mod verify;

use std::env;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::exit::Status;
use crate::model::Result;
use crate::report::ci::github;
use crate::report::diagnostic;
use crate::store::temporary;

/// An online-judge style batch grader
#[derive(Parser)]
#[command(name = "juror", version)]
#[command(after_help = "\
Examples:
  juror run tests sum.cpp                      # judge one program
  juror grade problems class.zip --out graded  # grade a class
  juror verify problems                        # check tests and solutions")]
enum Command {
    Run(Box<run::Args>),
    Grade(Box<grade::Args>),
    Report(report::Args),
    Merge(merge::Args),
    Similar(similar::Args),
    Verify(Box<verify::Args>),
    Generate(Box<generate::Args>),
    Answers(Box<answers::Args>),
    Stress(Box<stress::Args>),
    Export(Box<export::Args>),
    Init(init::Args),
    Solve(solve::Args),
    Doctor(doctor::Args),
    Cache(cache::Args),
    Completions(describe::Completions),
    Man(describe::Man),
    Schema(describe::Schema),
}

pub fn main() -> ExitCode {
    let status = run_command().unwrap_or_else(|error| {
        diagnostic::print(&error);
        if github::is_running() {
            let text = diagnostic::render(&error);
            let _ = std::io::stderr().write_all(github::fatal(&text).as_bytes());
        }
        (&error).into()
    });
    status.into()
}

fn command_line() -> clap::Command {
    help::arranged(Command::command())
}

fn run_command() -> Result<Status> {
    let (mut arguments, mut call) = (env::args_os().collect::<Vec<_>>(), grade::Call::default());
    if arguments.get(1).is_some_and(|command| command == "grade") {
        call = grade::Call::of(&grade::command(), arguments.split_off(2))?;
        arguments.extend(call.arguments.clone());
    }
    let matches = command_line().get_matches_from(arguments);
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // `solve` is run as a submission, against the clock.
    if !matches!(command, Command::Solve(_)) {
        temporary::remove_abandoned();
    }
    match command {
        Command::Run(args) => run::run(&args),
        Command::Grade(args) => {
            grade::run(&args, matches.subcommand().map_or(&matches, |it| it.1), &call)
        }
        Command::Report(args) => report::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Similar(args) => similar::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Answers(args) => answers::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Cache(args) => cache::run(&args),
        Command::Completions(args) => describe::completions(&args, command_line()),
        Command::Man(args) => describe::man(&args, command_line()),
        Command::Schema(args) => describe::schema(&args),
    }
}
