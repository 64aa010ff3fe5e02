//! Many programs on many tests. Each worker takes steps from the scheduler until none is left.

use std::fs::File;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::pool::WorkerPool;
use super::scheduler::{Entry, Observer, Prepared, ReadyEntry, Scheduler, Step};
use super::sequence::Skipping;
use super::stored::ResultStore;
use super::worker::{Engine, Worker};
use crate::judge::{Case, Tools};
use crate::model::{
    Error, OncePerKey, Result, Score, Submission, SubmissionResult, Task, Test, TestResult, Verdict,
};
use crate::os::AsFd;
use crate::sandbox::wait_for_any;
use crate::score;
use crate::store::locked;

/// It is given what a program printed on a test that it failed.
pub type OutputKeeper<'a> = &'a (dyn Fn(&Task, &Test, File) -> Result<()> + Sync);

#[derive(Clone, Copy, Default)]
pub struct BatchOptions<'a> {
    pub skipping: Skipping,
    /// Results are taken from there and put there.
    pub store: Option<ResultStore<'a>>,
    pub keep_output: Option<OutputKeeper<'a>>,
    /// Whether only an entry's first failures keep their details, which saves memory in a class.
    pub is_brief: bool,
}

/// One result for each entry, the same for any number of jobs. The judge's failure on an entry is
/// that entry's verdict, so the only errors are an interruption, a lack of threads, and a result
/// that cannot be stored.
pub fn judge_all(
    engine: &Engine,
    entries: &[Entry],
    options: BatchOptions,
    observer: Observer,
) -> Result<Vec<SubmissionResult>> {
    if entries.len() > 1 {
        engine.builder.plan_headers(entries.iter().map(|entry| &*entry.bundle));
    }
    let scheduler =
        Mutex::new(Scheduler::new(entries, options.skipping, options.is_brief, observer));
    let (failure, build_ended, tools) = Default::default();
    let batch = Batch { engine, entries, options, scheduler, failure, build_ended, tools };
    let tests: usize = entries.iter().map(|entry| entry.task.tests.len()).sum();
    let done = WorkerPool::of(engine, tests).on_each(|worker| batch.work(worker));
    engine.builder.sandbox.interrupt.check().inspect_err(|_| {
        options.store.iter().for_each(|store| store.journal.retract_recent_failures());
    })?;
    done?;
    let scheduler = batch.scheduler.into_inner().unwrap_or_else(PoisonError::into_inner);
    batch.failure.into_inner().map_or_else(|| Ok(scheduler.into_results()), Err)
}

/// For each of a task's own solutions: its result, or why it cannot be made sense of. Each comes
/// with its [`Entry::timed_up_to`].
pub fn judge_each(
    engine: &Engine,
    task: &Task,
    submissions: impl IntoIterator<Item = (Submission, Option<f64>)>,
    options: BatchOptions,
) -> Result<Vec<Result<SubmissionResult>>> {
    let mut entries = Vec::new();
    let resolved = submissions.into_iter().map(|(submission, timed_up_to)| {
        let bundle = engine.builder.resolve(&submission, task);
        bundle.map(|bundle| entries.push(Entry { task, bundle, timed_up_to }))
    });
    let resolved: Vec<_> = resolved.collect();
    let results = judge_all(engine, &entries, options, &mut |_, _| {})?;
    let mut results = entries.iter().zip(results).map(|(entry, result)| {
        match entry.bundle.language().and_then(|language| language.dialect_of(&result)) {
            Some(name) => Err(Error::unusable(format!("it is written in {name}"))),
            None => Ok(result),
        }
    });
    Ok(resolved
        .into_iter()
        .map(|it| it.and_then(|()| results.next().expect("one for each entry")))
        .collect())
}

struct Batch<'a> {
    engine: &'a Engine,
    entries: &'a [Entry<'a>],
    options: BatchOptions<'a>,
    scheduler: Mutex<Scheduler<'a>>,
    build_ended: Condvar,
    /// Why results cannot be stored, which ends all work.
    failure: OnceLock<Error>,
    /// By the task's name, which is its own.
    tools: OncePerKey<String, Result<Arc<Tools>>>,
}

impl<'a> Batch<'a> {
    fn work(&self, worker: &mut Worker) {
        let mut own = None;
        let mut scheduler = self.lock();
        while self.engine.builder.sandbox.interrupt.check().is_ok() && self.failure.get().is_none()
        {
            match scheduler.next_step(own) {
                Step::Build(entry) => {
                    drop(scheduler);
                    own = Some(entry);
                    let prepared = self.prepare(&self.entries[entry]);
                    scheduler = self.lock();
                    let refusal = |why| Prepared::Refused(Verdict::JudgeError, why);
                    if let Some(prepared) = or_judge_error(prepared, refusal) {
                        scheduler.prepared(entry, prepared);
                    }
                    self.build_ended.notify_all();
                }
                Step::Test(entry, test, ready) => {
                    drop(scheduler);
                    own = Some(entry);
                    let result = self.result(worker, &self.entries[entry], test, &ready);
                    scheduler = self.lock();
                    let failure = |why| TestResult::new(Verdict::JudgeError, why);
                    if let Some(result) = or_judge_error(result, failure) {
                        scheduler.tested(entry, test, result);
                    }
                }
                Step::Score(entry, tests) => {
                    drop(scheduler);
                    let score = self.score(worker, self.entries[entry].task, &tests);
                    scheduler = self.lock();
                    if score != Err(Error::Interrupted) {
                        scheduler.scored(entry, tests, score);
                    }
                }
                Step::Wait => {
                    scheduler =
                        self.build_ended.wait(scheduler).unwrap_or_else(PoisonError::into_inner)
                }
                Step::Leave => break,
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Scheduler<'a>> {
        locked(&self.scheduler)
    }

    fn prepare(&self, entry: &Entry<'a>) -> Result<Prepared<'a>> {
        let (task, bundle) = (entry.task, &entry.bundle);
        let (mut stored, mut expected) = (None, None);
        if let Some(store) = self.options.store {
            expected = self.engine.builder.identify(bundle, task)?.build;
            stored = store.of_program(task, bundle, expected, &*self.tools(task)?);
        }
        if let Some(stored) = &stored
            && let Some(tests) = stored.get_all(entry.skipping(self.options.skipping))
        {
            return Ok(Prepared::Stored { tests, warnings: stored.warnings() });
        }
        let (built, tools) = (self.engine.build(bundle, task)?, self.tools(task)?);
        Ok(match built {
            // A data file may have been edited since it was identified.
            Ok(program) => {
                let stored = stored.filter(|_| program.key == expected);
                stored.iter().try_for_each(|it| it.put_warnings(&program.warnings.all))?;
                let (settled, unsettled) =
                    io::pipe().map_err(|it| Error::cannot("make a pipe", it))?;
                Prepared::Ready(ReadyEntry { program, tools, stored, settled }, unsettled)
            }
            Err(said) => Prepared::Refused(Verdict::CompileError, said),
        })
    }

    fn tools(&self, task: &Task) -> Result<Arc<Tools>> {
        self.tools.get_or(task.name.clone(), || self.engine.tools(task))
    }

    fn score(&self, worker: &mut Worker, task: &Task, tests: &[TestResult]) -> Result<Score> {
        score::of_tests(task, tests, &mut |arguments, members| {
            let tools = self.tools(task)?;
            let grader = tools.grader.as_ref().expect("a task with graded groups has a grader");
            worker.grade_group((task, grader), arguments, members)
        })
    }

    /// It is stored, or else new.
    fn result(
        &self,
        worker: &mut Worker,
        &Entry { task, timed_up_to, .. }: &Entry,
        test: usize,
        ReadyEntry { program, tools, stored, settled }: &ReadyEntry,
    ) -> Result<TestResult> {
        if let Some(result) = stored.as_ref().and_then(|stored| stored.get(test)) {
            return Ok(result);
        }
        let case = Case::new(task, &task.tests[test], program, tools);
        let case = Case { timed_up_to, unwanted: Some(settled.as_fd()), ..case };
        let outcome = worker.judge(&case)?;
        // A part of the work may have been cut short, so the outcome must not be kept.
        if wait_for_any([case.unwanted], &[], Some(Duration::ZERO)).is_ok_and(|[it]| it) {
            return Err(Error::Interrupted);
        }
        let output = outcome.output.filter(|_| outcome.result.verdict.is_failure());
        if let Some((keep, output)) = self.options.keep_output.zip(output) {
            keep(task, &task.tests[test], output)?;
        }
        if let Some(stored) = stored {
            stored.check_unchanged(test)?;
            _ = stored.put(test, &outcome.result).map_err(|error| self.failure.set(error));
        }
        Ok(outcome.result)
    }
}

/// `None` after an interruption, as of a test that has become needless.
fn or_judge_error<T>(outcome: Result<T>, stand_in: impl FnOnce(String) -> T) -> Option<T> {
    outcome.or_else(|error| error.diagnostic().map(|why| stand_in(why.to_string()))).ok()
}
