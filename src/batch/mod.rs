//! Many programs on many tests: plans the runs, drives the workers and emits events.

mod board;
pub mod class;
mod contents;
mod jobs;
mod reuse;
mod sequence;
pub mod shard;
pub mod slurm;
mod time_limit;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use board::Board;
pub use contents::Contents;
pub use jobs::default_jobs;
pub use reuse::Reuse;
pub use time_limit::{derive_stored_time_limit, derive_time_limit};
use worker::Shared;

use crate::build::{Builder, Program};
use crate::model::{Error, Result, SubmissionResult, Task, TestResult};
use crate::submission::Bundle;

/// One submission to one problem.
pub struct Entry<'a> {
    pub problem: &'a Task,
    pub bundle: Arc<Bundle>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The number of workers; 0 counts as 1.
    pub jobs: usize,
    /// Whether to run also the tests that cannot change the score.
    pub runs_all: bool,
    /// Whether an entry's tests after its first failure are skipped.
    pub fails_fast: bool,
    /// Where to save what failed tests printed.
    pub keep_output: Option<PathBuf>,
}

/// What has happened to an entry. Its own events come in order; those of others come between.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Built(&'a Program),
    /// With the test's index.
    Tested(usize, &'a TestResult),
    Finished(&'a SubmissionResult),
}

/// Is told each event and the index of its entry, by one thread at a time.
pub type Observer<'a> = &'a mut (dyn FnMut(usize, Event) + Send);

/// One result for each entry, the same for any number of jobs. The judge's failure on an entry
/// is that entry's verdict, so the only errors are an interruption and a lack of threads.
pub fn judge_all(
    builder: &Builder,
    entries: &[Entry],
    options: &Options,
    observer: Observer,
) -> Result<Vec<SubmissionResult>> {
    judge_with(builder, entries, options, None, observer)
}

/// With `reuse`, it takes and stores results, and fails if it cannot store one. Since the store
/// has every failure's details, only the first few are returned.
fn judge_with(
    builder: &Builder,
    entries: &[Entry],
    options: &Options,
    reuse: Option<Reuse>,
    observer: Observer,
) -> Result<Vec<SubmissionResult>> {
    let tests: usize = entries.iter().map(|entry| entry.problem.tests.len()).sum();
    let mut board = Board::new(entries, options, observer);
    board.is_brief = reuse.is_some();
    let shared = Shared::new(builder, entries, options, reuse, board);
    thread::scope(|scope| {
        for _ in 1..options.jobs.min(tests) {
            let started = thread::Builder::new().spawn_scoped(scope, || shared.work());
            started.map_err(|cause| Error::cannot("start a thread; try fewer --jobs", cause))?;
        }
        shared.work();
        Ok(())
    })?;
    builder.sandbox.interrupt.check().inspect_err(|_| {
        reuse.iter().for_each(|reuse| reuse.journal.retract_recent_failures());
    })?;
    Ok(shared.into_board()?.into_results())
}
