//! Workers on threads, and how many of them fit the machine.

use std::sync::{Mutex, PoisonError};
use std::{env, thread};

use super::worker::{Engine, Worker};
use crate::model::units::MIB;
use crate::model::{Error, Result, Task};
use crate::os;
use crate::store::locked;

/// What a compiler is likely to take.
const LEAST_PER_JOB: u64 = 512 * MIB;
/// Inputs and outputs are held in memory.
const FOR_STREAMS: u64 = 128 * MIB;

pub struct WorkerPool<'a> {
    workers: Vec<Worker<'a>>,
}

impl<'a> WorkerPool<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self::of(engine, usize::MAX)
    }

    /// With no more workers than there are pieces of work.
    pub(super) fn of(engine: &'a Engine, pieces: usize) -> Self {
        Self { workers: (0..pieces.clamp(1, engine.jobs)).map(|_| Worker::new(engine)).collect() }
    }

    /// Has every worker do `work` at once, and returns what each gave.
    pub(super) fn on_each<R: Send>(
        &mut self,
        work: impl Fn(&mut Worker<'a>) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (own, others) = self.workers.split_first_mut().expect("a pool is never empty");
        thread::scope(|scope| {
            let start = |worker| thread::Builder::new().spawn_scoped(scope, || work(worker));
            let threads = others.iter_mut().map(start).collect::<Result<Vec<_>, _>>();
            let threads = threads
                .map_err(|why| Error::cannot("start a thread", why).help("try fewer --jobs"))?;
            let first = work(own);
            let joined = threads.into_iter().map(|thread| thread.join());
            let others =
                joined.map(|end| end.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Ok([first].into_iter().chain(others).collect())
        })
    }

    /// A result for each item, in their order; or the first error.
    pub fn map<T: Send, R: Send>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(&mut Worker<'a>, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let results = Mutex::new(Vec::new());
        self.first(items.into_iter().enumerate(), |worker, (at, item)| {
            let result = work(worker, item)?;
            locked(&results).push((at, result));
            Ok(None::<()>)
        })?;
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|(at, _)| *at);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// The earliest item that gives something, with its place: the same for any number of workers.
    pub fn first<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker<'a>, T) -> Result<Option<R>> + Sync,
    ) -> Result<Option<(usize, R)>> {
        let interrupt = &self.workers[0].engine.builder.sandbox.interrupt;
        let queue = Mutex::new(Some(items.enumerate()));
        let lock = || locked(&queue);
        let ends = self.on_each(|worker| {
            loop {
                let (at, item) = lock().as_mut()?.next()?;
                let outcome = interrupt.check().and_then(|()| work(worker, item));
                if let Some(outcome) = outcome.transpose() {
                    lock().take();
                    return Some((at, outcome));
                }
            }
        })?;
        interrupt.check()?;
        let earliest = ends.into_iter().flatten().min_by_key(|(at, _)| *at);
        earliest.map(|(at, outcome)| Ok((at, outcome?))).transpose()
    }
}

/// One for each CPU that juror may use, if the memory is there.
pub fn default_jobs<'t>(tasks: impl Iterator<Item = &'t Task>) -> usize {
    let largest = tasks.flat_map(|task| &task.tests).map(|test| test.limits.memory).max();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    // Not every cluster confines a job to the CPUs that it grants.
    let granted = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
        .into_iter()
        .find_map(|name| env::var(name).ok()?.parse().ok());
    let cores = granted.unwrap_or(cores).clamp(1, cores);
    fitting(cores, os::available_memory().unwrap_or(u64::MAX), largest.unwrap_or(0))
}

fn fitting(cores: usize, memory: u64, limit: u64) -> usize {
    (memory / limit.max(LEAST_PER_JOB).saturating_add(FOR_STREAMS)).clamp(1, cores as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::units::GIB;

    #[test]
    fn jobs_fit_both_cores_and_memory() {
        assert_eq!(fitting(8, 64 * GIB, 256 * MIB), 8);
        assert_eq!(fitting(8, 7 * GIB, 2 * GIB), 3);
        assert_eq!(fitting(8, GIB, 2 * GIB), 1);
    }
}
