//! Who does what next, and the results so far. Nothing here waits or runs anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::reuse::Shelf;
use super::sequence::Sequence;
use super::{Entry, Event, Observer, Options};
use crate::build::Program;
use crate::judge::{self, Tools};
use crate::model::{
    EXPLAINED_FAILURES, Result, Score, SubmissionResult, Task, TestResult, Verdict,
};
use crate::score;

/// All that an entry's tests need.
pub struct Kit<'a> {
    pub program: Arc<Program>,
    pub tools: Arc<Tools>,
    pub shelf: Option<Shelf<'a>>,
}

/// What came of a [`Step::Build`].
pub enum Prepared<'a> {
    Ready(Kit<'a>),
    /// Every test's result was stored, so nothing was built.
    Recalled(Vec<TestResult>),
    /// It cannot be run, and why.
    Refused(Verdict, String),
}

pub enum Step<'a> {
    Build(usize),
    /// An entry and one of its tests.
    Test(usize, usize, Arc<Kit<'a>>),
    /// An entry and the results of all its tests.
    Mark(usize, Vec<TestResult>),
    /// A build is under way, and its tests can be shared.
    Wait,
    Leave,
}

pub struct Board<'a> {
    entries: &'a [Entry<'a>],
    options: &'a Options,
    observer: Observer<'a>,
    /// Whether a finished entry keeps the details of only its first failures.
    pub is_brief: bool,
    next_entry: usize,
    building: usize,
    testing: BTreeMap<usize, Testing<'a>>,
    unmarked: Vec<(usize, Vec<TestResult>)>,
    finished: BTreeMap<usize, SubmissionResult>,
}

struct Testing<'a> {
    kit: Arc<Kit<'a>>,
    next_test: usize,
    sequence: Sequence<'a>,
    /// Results that wait for those of earlier tests.
    early: BTreeMap<usize, TestResult>,
}

impl<'a> Board<'a> {
    pub fn new(entries: &'a [Entry<'a>], options: &'a Options, observer: Observer<'a>) -> Self {
        let (testing, finished) = Default::default();
        Self {
            entries,
            options,
            observer,
            is_brief: false,
            next_entry: 0,
            building: 0,
            testing,
            unmarked: Vec::new(),
            finished,
        }
    }

    /// A worker keeps to its `own` entry, whose runner it has, and then starts a new one. It helps
    /// with others only when none is left.
    pub fn next_task(&mut self, own: Option<usize>) -> Step<'a> {
        if let Some(task) = own.and_then(|entry| self.next_test(entry)) {
            return task;
        }
        if let Some(task) = self.next_mark() {
            return task;
        }
        if self.next_entry < self.entries.len() {
            self.next_entry += 1;
            self.building += 1;
            return Step::Build(self.next_entry - 1);
        }
        let open: Vec<_> = self.testing.keys().copied().collect();
        let shared = open.into_iter().find_map(|entry| self.next_test(entry));
        // Skipping its last tests may just have finished an entry.
        shared.or_else(|| self.next_mark()).unwrap_or(if self.building > 0 {
            Step::Wait
        } else {
            Step::Leave
        })
    }

    pub fn prepared(&mut self, entry: usize, prepared: Prepared<'a>) {
        self.building -= 1;
        let problem = self.entries[entry].problem;
        match prepared {
            Prepared::Ready(kit) => {
                (self.observer)(entry, Event::Built(&kit.program));
                let testing = Testing {
                    kit: Arc::new(kit),
                    next_test: 0,
                    sequence: Sequence::new(problem, self.options),
                    early: BTreeMap::new(),
                };
                self.testing.insert(entry, testing);
                self.settle(entry);
            }
            Prepared::Recalled(tests) => {
                for (test, result) in tests.iter().enumerate() {
                    (self.observer)(entry, Event::Tested(test, result));
                }
                self.unmarked.push((entry, tests));
            }
            Prepared::Refused(verdict, message) => self.refuse(entry, verdict, message),
        }
    }

    pub fn tested(&mut self, entry: usize, test: usize, result: TestResult) {
        if let Some(testing) = self.testing.get_mut(&entry) {
            testing.early.insert(test, result);
            self.settle(entry);
        }
    }

    pub fn marked(&mut self, entry: usize, tests: Vec<TestResult>, mark: Result<Score>) {
        match mark {
            Ok(mark) => self.finish(
                entry,
                SubmissionResult { score: mark, message: String::new(), tests, doubt: None },
            ),
            Err(error) => self.refuse(entry, Verdict::JudgeError, error.to_string()),
        }
    }

    pub fn into_results(self) -> Vec<SubmissionResult> {
        self.finished.into_values().collect()
    }

    fn next_mark(&mut self) -> Option<Step<'a>> {
        self.unmarked.pop().map(|(entry, tests)| Step::Mark(entry, tests))
    }

    fn next_test(&mut self, entry: usize) -> Option<Step<'a>> {
        loop {
            let testing = self.testing.get_mut(&entry)?;
            let test = testing.next_test;
            if test == self.entries[entry].problem.tests.len() {
                return None;
            }
            testing.next_test += 1;
            match testing.sequence.skipped(test) {
                None => return Some(Step::Test(entry, test, Arc::clone(&testing.kit))),
                Some(skipped) => self.tested(entry, test, skipped),
            }
        }
    }

    fn settle(&mut self, entry: usize) {
        let Some(testing) = self.testing.get_mut(&entry) else { return };
        while let Some(result) = testing.early.remove(&testing.sequence.settled.len()) {
            let test = testing.sequence.settled.len();
            (self.observer)(entry, Event::Tested(test, testing.sequence.push(result)));
        }
        if testing.sequence.settled.len() == self.entries[entry].problem.tests.len()
            && let Some(testing) = self.testing.remove(&entry)
        {
            self.unmarked.push((entry, testing.sequence.settled));
        }
    }

    fn refuse(&mut self, entry: usize, verdict: Verdict, message: String) {
        let mark = score::unjudged(self.entries[entry].problem, verdict);
        self.finish(
            entry,
            SubmissionResult { score: mark, message, tests: Vec::new(), doubt: None },
        );
    }

    fn finish(&mut self, entry: usize, mut result: SubmissionResult) {
        result.doubt = judge::doubt(&self.entries[entry].bundle, &result);
        (self.observer)(entry, Event::Finished(&result));
        if self.is_brief {
            abridge(self.entries[entry].problem, &mut result.tests);
        }
        self.finished.insert(entry, result);
    }
}

fn abridge(problem: &Task, results: &mut [TestResult]) {
    for is_visible in [true, false] {
        let pairs = problem.tests.iter().zip(&mut *results);
        let explained =
            pairs.filter(|(test, result)| test.visible == is_visible && result.detail.is_some());
        explained.skip(EXPLAINED_FAILURES).for_each(|(_, result)| result.detail = None);
    }
}
