//! The built-in problem, word chain.

mod backtrack;
mod exact;
mod graph;
mod memo;
mod puzzle;
#[cfg(test)]
mod tests;

use graph::Graph;
pub use puzzle::Puzzle;

/// A way to find a longest chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// Branch and cut: fast on every input
    #[default]
    Exact,
    /// Backtracking that finds overlaps as it goes
    Dfs,
    /// Backtracking over a table of overlaps
    DfsTable,
    /// Search memoised on the last word and the uses left
    Memo,
}

/// A longest chain, spelled out; or why `method` gave up.
pub fn solve(puzzle: &Puzzle, method: Method) -> Result<String, String> {
    Ok(puzzle.spell(&order(puzzle, method)?))
}

/// The words of a longest chain, by their places in the input.
fn order(puzzle: &Puzzle, method: Method) -> Result<Vec<usize>, String> {
    Ok(match method {
        Method::Dfs => backtrack::comparing_words(puzzle),
        Method::Exact => exact::longest(puzzle, &Graph::of(puzzle), exact::MAX_PIVOTS),
        Method::DfsTable => backtrack::over_table(&Graph::of(puzzle)),
        Method::Memo => memo::longest(&Graph::of(puzzle), memo::MAX_STATES)?,
    })
}

/// Whether the solver accepts `bytes` as its input, and if not, why.
pub fn check_input(bytes: &[u8]) -> Result<(), String> {
    Puzzle::read(bytes).map(drop)
}
