//! A puzzle as a multigraph in which a chain is a trail.
//!
//! A node, or *joint*, is a string by which two words overlap, and an arc is a word that leads from
//! one of its prefixes to one of its suffixes. Twenty words that all start and end with `a` are
//! twenty loops at one joint, so the many orders in which they could stand never come up.

use std::collections::{BTreeSet, HashMap};

use crate::solver::graph::{Graph, Link};
use crate::solver::{Puzzle, USES};

/// The joint where every trail starts: the head letter.
pub const START: usize = 0;

/// One way to pass through a word, which adds `gain` letters.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub word: usize,
    pub from: usize,
    pub to: usize,
    pub gain: i32,
}

pub struct Network {
    pub joints: usize,
    pub words: usize,
    /// Sorted by word.
    pub arcs: Vec<Arc>,
}

impl Network {
    /// Leaves out the words that no chain reaches, and words of one letter.
    pub fn of(puzzle: &Puzzle, graph: &Graph) -> Self {
        let words = &puzzle.words;
        let mut numbers = HashMap::new();
        let mut number = |overlap| {
            let next = numbers.len();
            *numbers.entry(overlap).or_insert(next)
        };
        let mut entries = vec![BTreeSet::new(); words.len()];
        let mut exits = vec![BTreeSet::new(); words.len() + 1];
        let mut pending = vec![graph.root()];
        while let Some(last) = pending.pop() {
            for &Link { to, gain } in graph.links_from(last) {
                // The first word overlaps the head letter.
                let overlap = (words[to].len() - gain as usize).max(1);
                let joint = number(&words[to][..overlap]);
                if entries[to].is_empty() {
                    pending.push(to);
                }
                entries[to].insert((joint, (words[to].len() - overlap) as i32));
                exits[last].insert(joint);
            }
        }
        let dead_end = number("");
        let mut arcs = Vec::new();
        for (word, (entries, exits)) in entries.iter().zip(&mut exits).enumerate() {
            if exits.is_empty() {
                exits.insert(dead_end);
            }
            for &(from, gain) in entries.iter().filter(|&&(_, gain)| gain > 0) {
                arcs.extend(exits.iter().map(|&to| Arc { word, from, to, gain }));
            }
        }
        Self { joints: numbers.len(), words: words.len(), arcs }
    }

    /// The indices of the arcs that pass `test`.
    pub fn arcs_where(&self, test: impl Fn(&Arc) -> bool) -> impl Iterator<Item = usize> {
        (0..self.arcs.len()).filter(move |&index| test(&self.arcs[index]))
    }

    /// A legal trail that follows `flow`, a count for each arc, as far as it can.
    ///
    /// If the flow is that of some trail, the result takes all of it (Hierholzer's algorithm).
    pub fn trail_along(&self, flow: &[f64]) -> Vec<Arc> {
        let mut untaken = vec![Vec::new(); self.joints];
        let mut uses_left = vec![USES; self.words];
        for (arc, &flow) in self.arcs.iter().zip(flow) {
            let count = (flow.round() as u8).min(uses_left[arc.word]);
            uses_left[arc.word] -= count;
            untaken[arc.from].extend((0..count).map(|_| *arc));
        }
        let (mut open, mut closed) = (Vec::<Arc>::new(), Vec::<Arc>::new());
        loop {
            if let Some(arc) = untaken[open.last().map_or(START, |arc| arc.to)].pop() {
                open.push(arc);
            } else if let Some(arc) = open.pop() {
                // A rounded flow may have several loose ends, and a trail has room for one.
                if closed.last().is_none_or(|next| next.from == arc.to) {
                    closed.push(arc);
                }
            } else {
                closed.reverse();
                return closed;
            }
        }
    }
}
