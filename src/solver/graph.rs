//! Which word may follow which, and how many letters that adds.

use super::Puzzle;

/// A step to word `to` that adds `gain` letters.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: usize,
    pub gain: u32,
}

/// A node for each word, then the root. A chain is a walk from the root.
pub struct Graph {
    links: Vec<Vec<Link>>,
}

impl Graph {
    pub fn of(puzzle: &Puzzle) -> Self {
        let words = 0..puzzle.words.len();
        let links_after = |last| {
            words.clone().filter_map(|to| Some(Link { to, gain: puzzle.gain(last, to)? })).collect()
        };
        Self { links: words.clone().map(Some).chain([None]).map(links_after).collect() }
    }

    pub fn word_count(&self) -> usize {
        self.links.len() - 1
    }

    pub fn root(&self) -> usize {
        self.word_count()
    }

    pub fn links_from(&self, node: usize) -> &[Link] {
        &self.links[node]
    }
}
