//! Who does what next, and the results so far. Nothing here waits or runs anything.

use std::collections::BTreeMap;
use std::io::{PipeReader, PipeWriter};
use std::sync::Arc;

use super::sequence::{Sequence, Skipping};
use super::stored::ProgramResults;
use crate::build::Program;
use crate::judge::{self, Tools};
use crate::model::{
    EXPLAINED_FAILURES, Result, Score, SubmissionResult, Task, TestResult, Verdict,
};
use crate::score;
use crate::submission::Bundle;

/// One submission to one task.
pub struct Entry<'a> {
    pub task: &'a Task,
    pub bundle: Arc<Bundle>,
    /// If one TLE answers all that is asked of it: up to how many times the limit it is timed.
    pub timed_up_to: Option<f64>,
}

impl<'a> Entry<'a> {
    pub fn new(task: &'a Task, bundle: Arc<Bundle>) -> Self {
        Self { task, bundle, timed_up_to: None }
    }

    pub(super) fn skipping(&self, usual: Skipping) -> Skipping {
        let factor = || judge::multipliers(self.task, self.bundle.language().map(|it| &**it)).0;
        self.timed_up_to.map_or(usual, |up_to| Skipping::AfterTimeLimit(up_to * factor()))
    }
}

/// What has happened to an entry. Its own events come in order; those of others come between.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Built(&'a Program),
    /// With the test's index.
    Tested(usize, &'a TestResult),
    Finished(&'a SubmissionResult),
}

/// It is told each event and the index of its entry, by one thread at a time.
pub type Observer<'a> = &'a mut (dyn FnMut(usize, Event) + Send);

/// All that an entry's tests need.
pub struct ReadyEntry<'a> {
    pub program: Arc<Program>,
    pub tools: Arc<Tools>,
    pub stored: Option<ProgramResults<'a>>,
    /// It turns readable once all tests are settled, so that runs of skipped ones can end.
    pub settled: PipeReader,
}

/// What came of a [`Step::Build`].
pub enum Prepared<'a> {
    /// With the other end of [`ReadyEntry::settled`].
    Ready(ReadyEntry<'a>, PipeWriter),
    /// Every test's result was stored, so nothing was built.
    Stored { tests: Vec<TestResult>, warnings: Vec<String> },
    /// It cannot be run, and why.
    Refused(Verdict, String),
}

/// What a worker is to do, with the index of the entry concerned.
pub enum Step<'a> {
    Build(usize),
    /// Run this one of its tests.
    Test(usize, usize, Arc<ReadyEntry<'a>>),
    /// Add up the results of all its tests.
    Score(usize, Vec<TestResult>),
    /// A build is under way, and its tests can be shared.
    Wait,
    Leave,
}

pub struct Scheduler<'a> {
    entries: &'a [Entry<'a>],
    skipping: Skipping,
    observer: Observer<'a>,
    /// Whether a finished entry keeps the details of only its first failures.
    is_brief: bool,
    next_entry: usize,
    building: usize,
    testing: BTreeMap<usize, Testing<'a>>,
    unscored: Vec<(usize, Vec<TestResult>)>,
    /// The compiler's, for the entries that are built and not finished.
    warnings: BTreeMap<usize, Vec<String>>,
    finished: BTreeMap<usize, SubmissionResult>,
}

struct Testing<'a> {
    ready: Arc<ReadyEntry<'a>>,
    next_test: usize,
    sequence: Sequence<'a>,
    /// Results that wait for those of earlier tests.
    early: BTreeMap<usize, TestResult>,
    _unsettled: PipeWriter,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        entries: &'a [Entry<'a>],
        skipping: Skipping,
        is_brief: bool,
        observer: Observer<'a>,
    ) -> Self {
        let (next_entry, building, testing, unscored, warnings, finished) = Default::default();
        Self {
            entries,
            skipping,
            observer,
            is_brief,
            next_entry,
            building,
            testing,
            unscored,
            warnings,
            finished,
        }
    }

    /// A worker keeps to its `own` entry, whose runner it has, and then starts a new one. It helps
    /// with others only when none is left.
    pub fn next_step(&mut self, own: Option<usize>) -> Step<'a> {
        if let Some(step) =
            own.and_then(|entry| self.next_test(entry)).or_else(|| self.next_score())
        {
            return step;
        }
        if self.next_entry < self.entries.len() {
            self.next_entry += 1;
            self.building += 1;
            return Step::Build(self.next_entry - 1);
        }
        let mut open: Vec<_> = self.testing.keys().copied().collect();
        // Where one TLE is enough, the next test may turn out needless.
        open.sort_by_key(|&entry| self.entries[entry].timed_up_to.is_some());
        let shared = open.into_iter().find_map(|entry| self.next_test(entry));
        let idle = if self.building > 0 { Step::Wait } else { Step::Leave };
        // Skipping its last tests may just have finished an entry.
        shared.or_else(|| self.next_score()).unwrap_or(idle)
    }

    pub fn prepared(&mut self, entry: usize, prepared: Prepared<'a>) {
        self.building -= 1;
        match prepared {
            Prepared::Ready(ready, _unsettled) => {
                (self.observer)(entry, Event::Built(&ready.program));
                self.warnings.insert(entry, ready.program.warnings.all.clone());
                let skipping = self.entries[entry].skipping(self.skipping);
                let sequence = Sequence::new(self.entries[entry].task, skipping);
                let (ready, early) = (Arc::new(ready), BTreeMap::new());
                self.testing
                    .insert(entry, Testing { ready, next_test: 0, sequence, early, _unsettled });
                self.take_in_order(entry);
            }
            Prepared::Stored { tests, warnings } => {
                self.warnings.insert(entry, warnings);
                for (test, result) in tests.iter().enumerate() {
                    (self.observer)(entry, Event::Tested(test, result));
                }
                self.unscored.push((entry, tests));
            }
            Prepared::Refused(verdict, message) => self.refuse(entry, verdict, message),
        }
    }

    pub fn tested(&mut self, entry: usize, test: usize, result: TestResult) {
        if let Some(testing) = self.testing.get_mut(&entry) {
            testing.early.insert(test, result);
            self.take_in_order(entry);
        }
    }

    pub fn scored(&mut self, entry: usize, tests: Vec<TestResult>, score: Result<Score>) {
        match score {
            Ok(score) => self.finish(entry, score, String::new(), tests),
            Err(error) => self.refuse(entry, Verdict::JudgeError, error.to_string()),
        }
    }

    pub fn into_results(self) -> Vec<SubmissionResult> {
        self.finished.into_values().collect()
    }

    fn next_score(&mut self) -> Option<Step<'a>> {
        self.unscored.pop().map(|(entry, tests)| Step::Score(entry, tests))
    }

    fn next_test(&mut self, entry: usize) -> Option<Step<'a>> {
        let task = self.entries[entry].task;
        loop {
            let testing =
                self.testing.get_mut(&entry).filter(|it| it.next_test < task.tests.len())?;
            let test = testing.next_test;
            testing.next_test += 1;
            let Some(skipped) = testing.sequence.skipped(test) else {
                return Some(Step::Test(entry, test, Arc::clone(&testing.ready)));
            };
            self.tested(entry, test, skipped);
        }
    }

    /// Passes on the results that have no gap before them.
    fn take_in_order(&mut self, entry: usize) {
        let Some(testing) = self.testing.get_mut(&entry) else { return };
        for test in testing.sequence.settled.len()..self.entries[entry].task.tests.len() {
            // A test that has become needless is not waited for.
            let result = testing.early.remove(&test).or_else(|| testing.sequence.skipped(test));
            let Some(result) = result else { return };
            (self.observer)(entry, Event::Tested(test, testing.sequence.push(result)));
            testing.next_test = testing.next_test.max(test + 1);
        }
        if let Some(testing) = self.testing.remove(&entry) {
            self.unscored.push((entry, testing.sequence.settled));
        }
    }

    fn refuse(&mut self, entry: usize, verdict: Verdict, message: String) {
        self.finish(entry, score::unjudged(self.entries[entry].task, verdict), message, Vec::new());
    }

    fn finish(&mut self, entry: usize, score: Score, message: String, tests: Vec<TestResult>) {
        let Entry { task, bundle, .. } = &self.entries[entry];
        let warnings = self.warnings.remove(&entry).unwrap_or_default();
        let mut result = SubmissionResult { score, message, tests, doubt: None, warnings };
        result.doubt = judge::doubt(bundle, &result);
        (self.observer)(entry, Event::Finished(&result));
        if self.is_brief {
            drop_later_details(task, &mut result.tests);
        }
        self.finished.insert(entry, result);
    }
}

fn drop_later_details(task: &Task, results: &mut [TestResult]) {
    for is_visible in [true, false] {
        let pairs = task.tests.iter().zip(&mut *results);
        let explained =
            pairs.filter(|(test, result)| test.visible == is_visible && result.detail.is_some());
        explained.skip(EXPLAINED_FAILURES).for_each(|(_, result)| result.detail = None);
    }
}
