//! A puzzle as a multigraph in which a chain is a trail.
//!
//! A node, or *joint*, stands for the overlaps with which the same words end, so there are at most
//! two for each word. A word is an arc from an overlap that starts it to the longest that ends it,
//! and a *slide* leads on to the next shorter one. Twenty words that all start and end with `a` are
//! twenty loops at one joint, so the many orders in which they could stand never come up.

use std::collections::{BTreeMap, BTreeSet};

use crate::solver::graph::{Graph, Link};
use crate::solver::puzzle::{Puzzle, USES};

/// The joint where every trail starts: the head letter.
pub const START: usize = 0;

/// A way to pass through a word, which adds `gain` letters; or, without a word, a slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arc {
    pub word: Option<usize>,
    pub from: usize,
    pub to: usize,
    pub gain: i32,
}

pub struct Network {
    pub joints: usize,
    pub words: usize,
    pub arcs: Vec<Arc>,
}

/// For each overlap that some chain can use, the words that it starts.
fn useful_overlaps<'a>(words: &'a [String], graph: &Graph) -> BTreeMap<&'a str, BTreeSet<usize>> {
    let mut overlaps = BTreeMap::<_, BTreeSet<_>>::new();
    let mut is_reached = vec![false; words.len()];
    let mut pending = vec![graph.root()];
    while let Some(last) = pending.pop() {
        for &Link { to, gain } in graph.links_from(last).iter().filter(|it| words[it.to].len() > 1)
        {
            // The first word overlaps the head letter.
            let overlap = (words[to].len() - gain as usize).max(1);
            overlaps.entry(&words[to][..overlap]).or_default().insert(to);
            if !std::mem::replace(&mut is_reached[to], true) {
                pending.push(to);
            }
        }
    }
    overlaps
}

impl Network {
    /// Leaves out the words that no chain reaches, and words of one letter.
    pub fn of(puzzle: &Puzzle, graph: &Graph) -> Self {
        let words = &puzzle.words;
        let overlaps = useful_overlaps(words, graph);
        let reached: BTreeSet<_> = overlaps.values().flatten().copied().collect();
        let mut numbers = BTreeMap::new();
        let mut joints = BTreeMap::new();
        for &overlap in overlaps.keys() {
            let ends = |word: &usize| words[*word][1..].ends_with(overlap);
            let next = START + 1 + numbers.len();
            let joint = if overlap.chars().eq([puzzle.head]) {
                START
            } else {
                *numbers
                    .entry(reached.iter().copied().filter(ends).collect::<Vec<_>>())
                    .or_insert(next)
            };
            joints.insert(overlap, joint);
        }
        let dead_end = START + 1 + numbers.len();
        let mut arcs = BTreeSet::new();
        for (overlap, started) in &overlaps {
            for &index in started {
                let word = &words[index];
                let mut exits =
                    (1..word.len()).filter_map(|start| joints.get(&word[start..]).copied());
                let mut exit = exits.next().unwrap_or(dead_end);
                let gain = (word.len() - overlap.len()) as i32;
                arcs.insert(Arc { word: Some(index), from: joints[overlap], to: exit, gain });
                for to in exits {
                    let slide = Arc { word: None, from: exit, to, gain: 0 };
                    arcs.extend((to != exit).then_some(slide));
                    exit = to;
                }
            }
        }
        Self { joints: dead_end + 1, words: words.len(), arcs: arcs.into_iter().collect() }
    }

    /// The indices of the arcs that pass `test`.
    pub fn arcs_where(&self, test: impl Fn(&Arc) -> bool) -> impl Iterator<Item = usize> {
        (0..self.arcs.len()).filter(move |&index| test(&self.arcs[index]))
    }

    pub fn arcs_of(&self, word: usize) -> impl Iterator<Item = usize> {
        self.arcs_where(move |arc| arc.word == Some(word))
    }

    /// The indices of the arcs that enter a set, given as a flag for each joint.
    pub fn arcs_into(&self, set: &[bool]) -> impl Iterator<Item = usize> {
        self.arcs_where(|arc| !set[arc.from] && set[arc.to])
    }

    /// A legal trail that follows `flow`, a count for each arc, as far as it can.
    ///
    /// If the flow is that of some trail, the result takes all of it (Hierholzer's algorithm).
    pub fn trail_along(&self, flow: &[f64]) -> Vec<Arc> {
        let mut untaken = vec![Vec::new(); self.joints];
        let mut uses_left = vec![USES; self.words];
        for (arc, &flow) in self.arcs.iter().zip(flow) {
            let mut count = flow.round() as u8;
            if let Some(word) = arc.word {
                count = count.min(uses_left[word]);
                uses_left[word] -= count;
            }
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
