//! The `memo` method: a search that remembers each pair of last word and use counts.

use std::collections::HashMap;

use super::graph::{Graph, Link};
use super::puzzle::USES;

/// The process stays within this, even while the table grows.
const MAX_MIB: usize = 210;
/// Fills 2^22 slots of 33 bytes: 132 MiB, and half as much again while the old table is copied.
pub const MAX_STATES: usize = 3_500_000;

/// The use counts in base 3, 40 words to a number, with the last word above the third's 20 digits.
type MemoKey = [u64; 3];
const DIGITS: usize = 40;

/// The order of words in a longest chain, unless that takes more than `max_states` to find.
pub fn longest(graph: &Graph, max_states: usize) -> Result<Vec<usize>, String> {
    let uses = vec![0; graph.word_count()];
    let mut search =
        MemoSearch { graph, uses, counts: MemoKey::default(), known: HashMap::new(), max_states };
    search.best_order().ok_or_else(|| {
        format!(
            "--method memo stopped at its memory bound of {max_states} states ({MAX_MIB} MiB); \
             --method exact answers this input"
        )
    })
}

struct MemoSearch<'a> {
    graph: &'a Graph,
    uses: Vec<u8>,
    counts: MemoKey,
    known: HashMap<MemoKey, u32>,
    max_states: usize,
}

impl MemoSearch<'_> {
    fn best_order(&mut self) -> Option<Vec<usize>> {
        let mut order = Vec::new();
        let mut last = self.graph.root();
        while let Some(Link { to, .. }) = self.best_step(last)? {
            self.take(to);
            order.push(to);
            last = to;
        }
        Some(order)
    }

    /// The best word to follow `last`, if any can, with the gain of all that it leads to.
    fn best_step(&mut self, last: usize) -> Option<Option<Link>> {
        let mut best: Option<Link> = None;
        for &Link { to, gain } in self.graph.links_from(last) {
            if self.uses[to] < USES {
                self.take(to);
                let gain = gain + self.most_after(to)?;
                self.give_back(to);
                if best.is_none_or(|best| gain > best.gain) {
                    best = Some(Link { to, gain });
                }
            }
        }
        Some(best)
    }

    fn most_after(&mut self, last: usize) -> Option<u32> {
        let mut state = self.counts;
        state[2] |= (last as u64) << 56;
        if let Some(&gain) = self.known.get(&state) {
            return Some(gain);
        }
        let gain = self.best_step(last)?.map_or(0, |step| step.gain);
        if self.known.len() >= self.max_states {
            return None;
        }
        self.known.insert(state, gain);
        Some(gain)
    }

    fn take(&mut self, word: usize) {
        self.uses[word] += 1;
        self.counts[word / DIGITS] += place_value(word);
    }

    fn give_back(&mut self, word: usize) {
        self.uses[word] -= 1;
        self.counts[word / DIGITS] -= place_value(word);
    }
}

fn place_value(word: usize) -> u64 {
    u64::from(USES + 1).pow((word % DIGITS) as u32)
}
