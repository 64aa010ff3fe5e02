//! Ways to split a search in two, with every trail on one side and a fractional point on neither.

use super::constraint::Constraint;
use super::network::Network;
use super::program::{IntegerProgram, TOLERANCE};

/// A word's arcs can stand in for each other, so a doubt about all its uses counts for more.
const WORD_WEIGHT: f64 = 2.0;

/// Splits of `program` at the point `values`, the most promising first.
///
/// Each takes one arc, or all of a word's, and asks for fewer uses than `values` has or for more.
pub fn splits(network: &Network, program: &IntegerProgram, values: &[f64]) -> Vec<[Constraint; 2]> {
    let words = (0..network.words).map(|word| network.arcs_of(word).collect::<Vec<_>>());
    let words = words.filter(|arcs| arcs.len() > 1).map(|arcs| (WORD_WEIGHT, arcs));
    let mut doubts = Vec::new();
    for (weight, arcs) in words.chain((0..values.len()).map(|arc| (1.0, vec![arc]))) {
        let uses: f64 = arcs.iter().map(|&arc| values[arc]).sum();
        let doubt = (uses - uses.round()).abs();
        if doubt > TOLERANCE {
            doubts.push((doubt * weight, split(arcs, uses.floor() as i32)));
        }
    }
    if doubts.is_empty() {
        // A whole point is left open only if the simplex method failed. Any arc that is not fixed
        // will do, and with all of them fixed the one trail left has been seen.
        let ranges = (0..values.len()).map(|arc| (arc, program.range(arc)));
        let open = ranges.filter(|(_, range)| range.start() < range.end());
        return open.take(1).map(|(arc, range)| split(vec![arc], *range.start())).collect();
    }
    doubts.sort_by(|a, b| b.0.total_cmp(&a.0));
    doubts.into_iter().map(|(_, split)| split).collect()
}

fn split(arcs: Vec<usize>, times: i32) -> [Constraint; 2] {
    [Constraint::at_most(arcs.clone(), times), Constraint::at_least(arcs, times + 1)]
}
