//! The textbook searches, `dfs` and `dfs-table`, which try every chain.

use super::graph::{Graph, Link};
use super::puzzle::{Puzzle, USES};

/// `dfs`: compares the letters of two words each time that they meet.
pub fn comparing_words(puzzle: &Puzzle) -> Vec<usize> {
    let words = puzzle.words.len();
    Backtracking::run(words, |last| {
        (0..words).filter_map(move |to| Some(Link { to, gain: puzzle.gain(last, to)? }))
    })
}

/// `dfs-table`: looks the links up.
pub fn over_table(graph: &Graph) -> Vec<usize> {
    Backtracking::run(graph.word_count(), |last| {
        graph.links_from(last.unwrap_or(graph.root())).iter().copied()
    })
}

#[derive(Default)]
struct Backtracking {
    uses_left: Vec<u8>,
    order: Vec<usize>,
    best_order: Vec<usize>,
    best_length: u32,
}

impl Backtracking {
    fn run<Links>(words: usize, links_after: impl Fn(Option<usize>) -> Links) -> Vec<usize>
    where
        Links: Iterator<Item = Link>,
    {
        let mut search = Self { uses_left: vec![USES; words], ..Self::default() };
        search.extend(0, &links_after);
        search.best_order
    }

    fn extend<Links>(&mut self, length: u32, links_after: &impl Fn(Option<usize>) -> Links)
    where
        Links: Iterator<Item = Link>,
    {
        if length > self.best_length {
            self.best_length = length;
            self.best_order.clone_from(&self.order);
        }
        for Link { to, gain } in links_after(self.order.last().copied()) {
            if self.uses_left[to] > 0 {
                self.uses_left[to] -= 1;
                self.order.push(to);
                self.extend(length + gain, links_after);
                self.order.pop();
                self.uses_left[to] += 1;
            }
        }
    }
}
