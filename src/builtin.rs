//! The problems whose reference solution and validator are part of juror.

use std::io::Read;

use crate::compare::open_test_file;
use crate::model::units::MIB;
use crate::model::{BUILT_IN_PREFIX, Error, Result, Submission, Task, Test};
use crate::solver;

pub struct BuiltIn {
    /// What `juror solve` and the setting `reference` call it.
    pub name: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    pub summary: &'static str,
    /// What to type, for a user who starts it on a terminal.
    pub prompt: &'static str,
    /// Whether an input is legal, and if not, why.
    pub check_input: fn(&[u8]) -> Result<(), String>,
    /// The output for an input, or why there is none.
    pub solve: fn(&mut dyn Read, &SolveFlags) -> Result<String, String>,
}

pub static ALL: [BuiltIn; 1] = [BuiltIn {
    name: "word-chain",
    title: "word chain",
    summary: "The longest chain of overlapping words (NOIP 2000)",
    prompt: "Type n, n words and the head letter, then press Ctrl-D.",
    check_input: solver::check_input,
    solve: solve_word_chain,
}];

/// What tests that bring no programs of their own are tried with.
pub static DEFAULT: &BuiltIn = &ALL[0];

// The flags of the solvers above. A doc comment here would become the help text.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror solve word-chain < testdata/word-chain/sample.in
  echo 2 at tact a | juror solve word-chain --chain")]
pub struct SolveFlags {
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    method: solver::Method,
    /// Also print a longest chain, on a second line
    #[arg(long)]
    chain: bool,
}

fn solve_word_chain(input: &mut dyn Read, flags: &SolveFlags) -> Result<String, String> {
    let chain = solver::solve(&solver::Puzzle::read(input)?, flags.method)?;
    let length = chain.len();
    Ok(if flags.chain { format!("{length}\n{chain}\n") } else { format!("{length}\n") })
}

pub fn named(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|built_in| built_in.name == name)
}

/// The one that a word such as `builtin:word-chain` stands for.
pub fn referred_to(word: &str) -> Option<&'static BuiltIn> {
    named(word.strip_prefix(BUILT_IN_PREFIX)?)
}

/// Such as "`builtin:word-chain`".
pub fn names() -> String {
    ALL.iter().map(|it| format!("`{BUILT_IN_PREFIX}{}`", it.name)).collect::<Vec<_>>().join(", ")
}

impl BuiltIn {
    pub fn solver(&self) -> Submission {
        Submission::BuiltIn(self.name)
    }

    /// Why the test's input is not one of this problem's.
    pub fn objection(&self, task: &Task, test: &Test) -> Result<Option<String>> {
        let mut input = Vec::new();
        open_test_file(&test.input, task.line_ends)
            .and_then(|file| file.take(MIB).read_to_end(&mut input))
            .map_err(|cause| Error::unreadable(&test.input, cause))?;
        Ok((self.check_input)(&input).err())
    }
}
