//! Searches generated inputs for one that a submission fails, and shrinks it.

mod edits;
mod schedule;
mod shrink;
mod trial;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

pub use schedule::{Draw, MAX_SEED, default_size};
pub use shrink::shrink;
pub use trial::{Counterexample, Rig};

use super::crew::Crew;
use super::{Rewriter, Workshop, naming};
use crate::model::{Error, Problem, Result, Test};

/// Which inputs are tried, and for how long.
#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub max_size: u64,
    pub cases: Option<u64>,
    pub duration: Option<Duration>,
}

pub struct Search {
    /// The inputs that were tried, up to and including a counterexample.
    pub cases: u64,
    pub largest_size: u64,
    pub found: Option<Counterexample>,
}

/// `on_case` is called as each input is done.
pub fn search(
    shop: Workshop,
    rig: &Rig,
    plan: Plan,
    on_case: &(dyn Fn() + Sync),
) -> Result<Search> {
    let (start, tried) = (Instant::now(), AtomicU64::new(0));
    let draws = || schedule::small_to_large(plan.seed, plan.max_size);
    let limited =
        draws().take(plan.cases.map_or(usize::MAX, |cases| cases as usize)).take_while(|_| {
            let is_first = tried.load(Ordering::Relaxed) == 0;
            is_first || plan.duration.is_none_or(|duration| start.elapsed() < duration)
        });
    let found = Crew::new(shop).first(limited, |bench, draw| {
        tried.fetch_add(1, Ordering::Relaxed);
        rig.try_draw(bench, draw).inspect(|_| on_case())
    })?;
    let cases = found.as_ref().map_or(tried.into_inner(), |(at, _)| *at as u64 + 1);
    let largest_size = draws().take(cases as usize).map(|draw| draw.size).max().unwrap_or(0);
    Ok(Search { cases, largest_size, found: found.map(|(_, found)| found) })
}

/// The input and the answer of a new test. Refuses a name that is taken.
pub fn new_test_files(problem: &Problem, name: &str) -> Result<[PathBuf; 2]> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    if !Test::is_usable_name(name) {
        return Err(Error::Unusable(
            "--save takes a test's name, such as overflow or large/3".into(),
        ));
    }
    let input = naming::test_folder(problem).join(format!("{name}.in"));
    let answer = naming::answer_path(problem, &input);
    let files = [input, answer];
    let is_taken = |file: &&PathBuf| {
        file.symlink_metadata().is_ok() || problem.tests.iter().any(|test| test.input == **file)
    };
    match files.iter().find(is_taken) {
        Some(file) => {
            Err(Error::Unusable(format!("{} exists; --save under another name", file.display())))
        }
        None => Ok(files),
    }
}

impl Counterexample {
    /// The answer comes first, since an input without one would stop every run.
    pub fn save(&self, rewriter: &Rewriter, [input, answer]: &[PathBuf; 2]) -> Result<()> {
        self.answer.iter().try_for_each(|bytes| rewriter.create(answer, bytes))?;
        rewriter.create(input, &self.input)
    }
}
