//! The seeds and sizes that the generator is given.

use std::iter::{repeat_n, successors};

use crate::model::Package;

/// Any generator can read a seed that fits a C `int`.
pub const MAX_SEED: u64 = i32::MAX as u64;
const DEFAULT_SIZE: u64 = 100;
/// Sizes up to this one go up by one, and get more tries, since their inputs are easy to read.
const SMALL: u64 = 10;
const TRIES_IF_SMALL: usize = 20;
const TRIES_IF_LARGE: usize = 4;

/// The generator's two arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub seed: u64,
    pub size: u64,
}

/// The largest size that the problem's own tests are generated with.
pub fn default_size(problem: &Package) -> u64 {
    problem
        .authoring
        .recipes
        .iter()
        .filter_map(|recipe| recipe.call()?.size)
        .max()
        .unwrap_or(DEFAULT_SIZE)
        .max(1)
}

/// Goes up through the sizes from 1 to `max_size`, again and again, with a new seed each time.
pub fn small_to_large(seed: u64, max_size: u64) -> impl Iterator<Item = Draw> {
    let next = move |&size: &u64| {
        let step = if size < SMALL { 1 } else { size / 4 };
        (size < max_size).then(|| size.saturating_add(step).min(max_size))
    };
    let sizes = successors(Some(1), next).flat_map(|size| {
        repeat_n(size, if size <= SMALL { TRIES_IF_SMALL } else { TRIES_IF_LARGE })
    });
    sizes.cycle().zip(seed..).map(|(size, seed)| Draw { seed: seed % (MAX_SEED + 1), size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_climb_to_the_largest_and_start_again_with_other_seeds() {
        let draws: Vec<_> = small_to_large(MAX_SEED, 17).take(213).collect();
        let mut sizes: Vec<_> = draws.iter().map(|draw| draw.size).collect();
        sizes.dedup();
        assert_eq!(sizes, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 17, 1]);
        assert_eq!([0, 1, 212].map(|at| draws[at].seed), [MAX_SEED, 0, 211]);
    }
}
