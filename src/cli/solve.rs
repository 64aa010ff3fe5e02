//! `juror solve`: a built-in solver, from stdin to stdout.

use std::io::{self, ErrorKind, IsTerminal, Write};

use super::exit::Status;
use crate::model::{Error, Result};
use crate::solver::{self, Method, Puzzle};

/// Solve a built-in problem, from stdin to stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror solve word-chain < testdata/word-chain/sample.in
  echo 2 at tact a | juror solve word-chain --chain")]
pub struct Args {
    /// The problem to solve
    problem: BuiltIn,
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// Also print a longest chain, on a second line
    #[arg(long)]
    chain: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BuiltIn {
    /// The longest chain of overlapping words (NOIP 2000)
    WordChain,
}

pub fn run(args: &Args) -> Result<Status> {
    let answer = match args.problem {
        BuiltIn::WordChain => word_chain(args).map_err(Error::unusable)?,
    };
    match io::stdout().write_all(answer.as_bytes()) {
        // A reader such as `head` may leave as soon as it has enough.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::cannot("write the answer", cause))
        }
        _ => Ok(Status::Passed),
    }
}

fn word_chain(args: &Args) -> Result<String, String> {
    if io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "Type n, n words and the head letter, then press Ctrl-D.");
    }
    let chain = solver::solve(&Puzzle::read(io::stdin())?, args.method)?;
    let length = chain.len();
    Ok(if args.chain { format!("{length}\n{chain}\n") } else { format!("{length}\n") })
}
