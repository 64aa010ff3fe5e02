//! Searches generated inputs for one that a submission fails, and shrinks it.

mod edits;
mod schedule;
mod shrink;
mod trial;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use schedule::{Draw, MAX_SEED, default_size};
pub use shrink::shrink;
pub use trial::{Counterexample, StressTest};

use super::programs::read_test_file;
use super::{Rewriter, Workspace, naming};
use crate::engine::WorkerPool;
use crate::model::{Error, Package, Result, Test};
use crate::store::{Key, locked};

/// In fewer, the smallest sizes may well have only one input each.
const TELLING_CASES: u64 = 100;

/// Which inputs are tried, and for how long.
#[derive(Clone, Copy)]
pub struct SearchPlan {
    pub seed: u64,
    pub max_size: u64,
    pub cases: Option<u64>,
    pub duration: Option<Duration>,
}

pub struct Search {
    /// The inputs that were tried, up to and including a counterexample.
    pub cases: u64,
    pub largest_size: u64,
    /// Whether each size always gave the same input, although it had several seeds.
    pub is_seed_unused: bool,
    pub found: Option<Counterexample>,
}

/// `on_case` is called as each input is done.
pub fn search(
    workspace: Workspace,
    stress_test: &StressTest,
    plan: SearchPlan,
    on_case: &(dyn Fn() + Sync),
) -> Result<Search> {
    let (start, tried) = (Instant::now(), AtomicU64::new(0));
    let draws = || schedule::small_to_large(plan.seed, plan.max_size);
    let limited =
        draws().take(plan.cases.map_or(usize::MAX, |cases| cases as usize)).take_while(|_| {
            let is_first = tried.load(Ordering::Relaxed) == 0;
            is_first || plan.duration.is_none_or(|duration| start.elapsed() < duration)
        });
    let variety = Mutex::new(Variety::default());
    let found = WorkerPool::new(workspace.engine).first(limited, |worker, draw| {
        tried.fetch_add(1, Ordering::Relaxed);
        let input = stress_test.generate(worker, draw)?;
        let key = Key::of_bytes(&input);
        locked(&variety).note(draw.size, key);
        stress_test.try_input(worker, &input, draw).inspect(|_| on_case())
    })?;
    let cases = found.as_ref().map_or(tried.into_inner(), |(at, _)| *at as u64 + 1);
    let largest_size = draws().take(cases as usize).map(|draw| draw.size).max().unwrap_or(0);
    let variety = variety.into_inner().unwrap_or_else(PoisonError::into_inner);
    let is_seed_unused = !variety.has_varied && cases >= TELLING_CASES;
    Ok(Search { cases, largest_size, is_seed_unused, found: found.map(|(_, found)| found) })
}

/// Whether the seed makes a difference to the generator.
#[derive(Default)]
struct Variety {
    first_of_size: HashMap<u64, Key>,
    has_varied: bool,
}

impl Variety {
    fn note(&mut self, size: u64, input: Key) {
        self.has_varied |= *self.first_of_size.entry(size).or_insert(input) != input;
    }
}

/// The input and the answer of a new test. Refuses a name that is taken.
pub fn new_test_files(problem: &Package, name: &str) -> Result<[PathBuf; 2]> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    if !Test::is_usable_name(name) {
        return Err(Error::unusable("--save takes a test's name, such as overflow or large/3"));
    }
    let input = naming::test_folder(problem).join(format!("{name}.in"));
    let answer = naming::answer_path(problem, &input);
    let files = [input, answer];
    let is_taken = |file: &&PathBuf| {
        file.symlink_metadata().is_ok()
            || problem.task.tests.iter().any(|test| test.input == **file)
    };
    match files.iter().find(is_taken) {
        Some(file) => {
            Err(Error::unusable(format!("{} exists; --save under another name", file.display())))
        }
        None => Ok(files),
    }
}

impl Counterexample {
    /// The test that has this input already.
    pub fn twin<'a>(&self, problem: &'a Package) -> Option<&'a Test> {
        problem.task.tests.iter().find(|test| {
            read_test_file(&test.input, problem.task.line_ends).is_ok_and(|it| it == self.input)
        })
    }

    /// The answer comes first, since an input without one would stop every run.
    pub fn save(&self, rewriter: &Rewriter, [input, answer]: &[PathBuf; 2]) -> Result<()> {
        self.answer.iter().try_for_each(|bytes| rewriter.create(answer, bytes))?;
        rewriter.create(input, &self.input)
    }
}
