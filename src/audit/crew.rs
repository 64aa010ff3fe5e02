//! Workers that keep their runners from one piece of work to the next.

use std::sync::{Mutex, PoisonError};
use std::thread;

use super::Workshop;
use crate::build::Builder;
use crate::judge::Bench;
use crate::model::{Error, Result};

pub struct Crew<'a> {
    benches: Vec<Bench<'a>>,
}

impl<'a> Crew<'a> {
    pub fn new(shop: Workshop<'a>) -> Self {
        Self::of(shop.builder, shop.jobs)
    }

    pub fn of(builder: &'a Builder, jobs: usize) -> Self {
        Self { benches: (0..jobs.max(1)).map(|_| Bench::new(&builder.sandbox)).collect() }
    }

    /// A result for each item, in their order; or the first error.
    pub fn map<T: Send, R: Send>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(&mut Bench<'a>, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let results = Mutex::new(Vec::new());
        self.first(items.into_iter().enumerate(), |bench, (at, item)| {
            let result = work(bench, item)?;
            results.lock().unwrap_or_else(PoisonError::into_inner).push((at, result));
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
        work: impl Fn(&mut Bench<'a>, T) -> Result<Option<R>> + Sync,
    ) -> Result<Option<(usize, R)>> {
        let queue = Mutex::new(Some(items.enumerate()));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let toil = |bench: &mut Bench<'a>| {
            loop {
                let (at, item) = lock().as_mut()?.next()?;
                let outcome = bench.sandbox.interrupt.check().and_then(|()| work(bench, item));
                if let Some(outcome) = outcome.transpose() {
                    lock().take();
                    return Some((at, outcome));
                }
            }
        };
        let (own, others) = self.benches.split_first_mut().expect("a crew is never empty");
        let ends = thread::scope(|scope| {
            let start = |bench| thread::Builder::new().spawn_scoped(scope, move || toil(bench));
            let threads = others.iter_mut().map(start).collect::<Result<Vec<_>, _>>();
            let threads = threads.map_err(|cause| {
                lock().take();
                Error::cannot("start a thread; try fewer --jobs", cause)
            })?;
            let mut ends = vec![toil(own)];
            let joined = threads.into_iter().map(|thread| thread.join());
            ends.extend(joined.map(|end| end.unwrap_or_else(|it| std::panic::resume_unwind(it))));
            Ok::<_, Error>(ends)
        })?;
        own.sandbox.interrupt.check()?;
        let earliest = ends.into_iter().flatten().min_by_key(|(at, _)| *at);
        earliest.map(|(at, outcome)| Ok((at, outcome?))).transpose()
    }
}
