//! The `exact` method: branch and cut. docs/internals/word-chain.md explains the model.

mod branch;
mod constraint;
mod cuts;
mod flow;
mod network;
mod program;
mod simplex;

use super::Puzzle;
use super::graph::Graph;
use constraint::Constraint;
use network::{Arc, Network};
use program::{IntegerProgram, Relaxed};

/// How many splits are solved on both sides before one is chosen.
const SPLITS_TRIED: usize = 12;
/// This is many times what one linear program needs; only a simplex method that goes in circles gets here.
pub const MAX_PIVOTS: usize = 20_000;

/// The order of words in a longest chain.
pub fn longest(puzzle: &Puzzle, graph: &Graph, max_pivots: usize) -> Vec<usize> {
    let network = Network::of(puzzle, graph);
    let mut search = BranchAndCut { network: &network, max_pivots, best: Vec::new(), goal: 1 };
    if let Some(root) = search.tighten(cuts::relaxation(&network)) {
        search.explore(root);
    }
    if search.best.is_empty() {
        // Every word that starts with the head letter is that letter alone.
        return vec![graph.links_from(graph.root())[0].to];
    }
    search.best.iter().filter_map(|arc| arc.word).collect()
}

struct BranchAndCut<'a> {
    network: &'a Network,
    max_pivots: usize,
    best: Vec<Arc>,
    /// The least gain that beats `best`.
    goal: i32,
}

/// The trails that satisfy a program.
struct Subproblem {
    program: IntegerProgram,
    relaxed: Relaxed,
}

impl BranchAndCut<'_> {
    /// Solves and adds cuts until none is broken. `None` if no trail here can beat the best.
    fn tighten(&mut self, mut program: IntegerProgram) -> Option<Subproblem> {
        loop {
            let relaxed = program.solve(self.goal, self.max_pivots)?;
            self.offer(self.network.trail_along(&relaxed.values));
            if relaxed.bound < self.goal {
                return None;
            }
            let rows = cuts::broken_rows(self.network, &relaxed.values);
            if rows.is_empty() || !relaxed.is_optimal {
                return Some(Subproblem { program, relaxed });
            }
            rows.into_iter().for_each(|row| program.add(row));
        }
    }

    fn offer(&mut self, trail: Vec<Arc>) {
        let gain: i32 = trail.iter().map(|arc| arc.gain).sum();
        if gain >= self.goal {
            (self.best, self.goal) = (trail, gain + 1);
        }
    }

    /// Takes the highest bound first, and among equals the newest, which is nearest to a trail.
    fn explore(&mut self, root: Subproblem) {
        let mut pending = vec![root];
        while let Some(next) = (0..pending.len()).max_by_key(|&it| pending[it].relaxed.bound) {
            let node = pending.remove(next);
            let mut children = self.children(&node);
            children.sort_by(|a, b| a.relaxed.estimate.total_cmp(&b.relaxed.estimate));
            pending.extend(children);
        }
    }

    /// Strong branching: the open sides of the split that lowers the bound most on both.
    fn children(&mut self, node: &Subproblem) -> Vec<Subproblem> {
        let (mut best_score, mut best_sides) = (0.0, Vec::new());
        let splits = branch::splits(self.network, &node.program, &node.relaxed.values);
        for split in splits.into_iter().take(SPLITS_TRIED) {
            if node.relaxed.bound < self.goal {
                return Vec::new();
            }
            let sides: Vec<_> = split.into_iter().filter_map(|row| self.side(node, row)).collect();
            if sides.len() < 2 {
                return sides;
            }
            let falls = sides.iter().map(|side| node.relaxed.estimate - side.relaxed.estimate);
            let score = falls.map(|fall| fall.max(0.01)).product();
            if score > best_score {
                (best_score, best_sides) = (score, sides);
            }
        }
        best_sides
    }

    fn side(&mut self, node: &Subproblem, row: Constraint) -> Option<Subproblem> {
        let mut program = node.program.clone();
        program.add(row);
        self.tighten(program)
    }
}
