//! `juror solve`: a built-in solver, from stdin to stdout.

use std::io::{self, ErrorKind, IsTerminal, Write};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::exit::Status;
use crate::builtin::{self, BuiltIn, SolveFlags};
use crate::model::{Error, Result};

/// Solve a built-in problem, from stdin to stdout
#[derive(clap::Args)]
pub struct Args {
    /// The problem to solve
    #[arg(value_parser = built_in())]
    problem: &'static BuiltIn,
    #[command(flatten)]
    flags: SolveFlags,
}

fn built_in() -> impl TypedValueParser<Value = &'static BuiltIn> {
    let names = builtin::ALL.iter().map(|it| PossibleValue::new(it.name).help(it.summary));
    PossibleValuesParser::new(names).try_map(|name| builtin::named(&name).ok_or("unknown problem"))
}

pub fn run(Args { problem, flags }: &Args) -> Result<Status> {
    if io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "{}", problem.prompt);
    }
    let answer = (problem.solve)(&mut io::stdin(), flags).map_err(Error::unusable)?;
    match io::stdout().write_all(answer.as_bytes()) {
        // A reader such as `head` may leave as soon as it has enough.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::cannot("write the answer", cause))
        }
        _ => Ok(Status::Passed),
    }
}
