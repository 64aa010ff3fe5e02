//! Who does what next, and the results so far. Nothing here waits or runs anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Entry, Event, Observer, Options};
use crate::build::Program;
use crate::judge::Tools;
use crate::model::{SubmissionResult, TestResult, Verdict};
use crate::score::{self, Skipper};

/// All that an entry's tests need.
pub struct Kit {
    pub program: Arc<Program>,
    pub tools: Arc<Tools>,
}

pub enum Task {
    Build(usize),
    /// An entry and one of its tests.
    Test(usize, usize, Arc<Kit>),
    /// A build is under way, and its tests can be shared.
    Wait,
    Leave,
}

pub struct Board<'a> {
    entries: &'a [Entry<'a>],
    options: &'a Options,
    observer: Observer<'a>,
    next_entry: usize,
    building: usize,
    testing: BTreeMap<usize, Testing<'a>>,
    finished: BTreeMap<usize, SubmissionResult>,
}

struct Testing<'a> {
    kit: Arc<Kit>,
    next_test: usize,
    /// Results with no gap before them. Only these decide what is skipped, so that the order in
    /// which workers finish changes nothing.
    settled: Vec<TestResult>,
    early: BTreeMap<usize, TestResult>,
    skipper: Skipper<'a>,
    skips_the_rest: Option<&'static str>,
}

impl<'a> Board<'a> {
    pub fn new(entries: &'a [Entry<'a>], options: &'a Options, observer: Observer<'a>) -> Self {
        let (testing, finished) = Default::default();
        Self { entries, options, observer, next_entry: 0, building: 0, testing, finished }
    }

    /// A worker keeps to its `own` entry, whose runner it has, and then starts a new one. It helps
    /// with others only when none is left.
    pub fn next_task(&mut self, own: Option<usize>) -> Task {
        if let Some(task) = own.and_then(|entry| self.next_test(entry)) {
            return task;
        }
        if self.next_entry < self.entries.len() {
            self.next_entry += 1;
            self.building += 1;
            return Task::Build(self.next_entry - 1);
        }
        let open: Vec<_> = self.testing.keys().copied().collect();
        let shared = open.into_iter().find_map(|entry| self.next_test(entry));
        shared.unwrap_or(if self.building > 0 { Task::Wait } else { Task::Leave })
    }

    /// Takes the kit, or else the verdict and message of an entry that cannot be run.
    pub fn built(&mut self, entry: usize, kit: Result<Kit, (Verdict, String)>) {
        self.building -= 1;
        let problem = self.entries[entry].problem;
        match kit {
            Ok(kit) => {
                (self.observer)(entry, Event::Built(&kit.program));
                let testing = Testing {
                    kit: Arc::new(kit),
                    next_test: 0,
                    settled: Vec::with_capacity(problem.tests.len()),
                    early: BTreeMap::new(),
                    skipper: Skipper::new(problem),
                    skips_the_rest: None,
                };
                self.testing.insert(entry, testing);
                self.settle(entry);
            }
            Err((verdict, message)) => {
                let mark = score::unjudged(problem, verdict);
                self.finish(entry, SubmissionResult { mark, message, tests: Vec::new() });
            }
        }
    }

    pub fn tested(&mut self, entry: usize, test: usize, result: TestResult) {
        if let Some(testing) = self.testing.get_mut(&entry) {
            testing.early.insert(test, result);
            self.settle(entry);
        }
    }

    pub fn into_results(self) -> Vec<SubmissionResult> {
        self.finished.into_values().collect()
    }

    fn next_test(&mut self, entry: usize) -> Option<Task> {
        loop {
            let testing = self.testing.get_mut(&entry)?;
            let test = testing.next_test;
            if test == self.entries[entry].problem.tests.len() {
                return None;
            }
            testing.next_test += 1;
            match testing.skipped(test, self.options) {
                None => return Some(Task::Test(entry, test, Arc::clone(&testing.kit))),
                Some(skipped) => self.tested(entry, test, skipped),
            }
        }
    }

    fn settle(&mut self, entry: usize) {
        let Some(testing) = self.testing.get_mut(&entry) else { return };
        while let Some(result) = testing.early.remove(&testing.settled.len()) {
            let test = testing.settled.len();
            let result = testing.skipped(test, self.options).unwrap_or(result);
            testing.skipper.record(test, &result);
            if result.verdict == Verdict::JudgeError && !self.options.runs_all {
                testing.skips_the_rest = Some("not run after a judge error");
            } else if result.verdict.is_failure() && self.options.fails_fast {
                testing.skips_the_rest = Some("not run after the first failure");
            }
            (self.observer)(entry, Event::Tested(test, &result));
            testing.settled.push(result);
        }
        let problem = self.entries[entry].problem;
        if testing.settled.len() == problem.tests.len()
            && let Some(Testing { settled: tests, .. }) = self.testing.remove(&entry)
        {
            let mark = score::mark(problem, &tests);
            self.finish(entry, SubmissionResult { mark, message: String::new(), tests });
        }
    }

    fn finish(&mut self, entry: usize, result: SubmissionResult) {
        (self.observer)(entry, Event::Finished(&result));
        self.finished.insert(entry, result);
    }
}

impl Testing<'_> {
    fn skipped(&self, test: usize, options: &Options) -> Option<TestResult> {
        let is_needless = || if options.runs_all { None } else { self.skipper.reason(test) };
        let reason = self.skips_the_rest.map(String::from).or_else(is_needless)?;
        Some(TestResult::new(Verdict::Skipped, reason))
    }
}
