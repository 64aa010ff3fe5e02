//! Stored results in the place of runs.

use super::sequence::Sequence;
use super::{Contents, Entry, Options};
use crate::build::Identity;
use crate::judge::{self, Tools};
use crate::model::{Hindrance, Result, Task, TestResult};
use crate::store::{Journal, Key};

/// Where results are kept, and what their keys are made of.
#[derive(Clone, Copy)]
pub struct Reuse<'a> {
    pub journal: &'a Journal,
    pub contents: &'a Contents,
}

/// The stored results of one program on one problem.
pub struct Shelf<'a> {
    reuse: Reuse<'a>,
    problem: &'a Task,
    programs: Key,
    /// Equal files share results, which must show each author's own name for the file.
    renamed: Option<(String, String)>,
}

impl<'a> Reuse<'a> {
    /// `None` for a program that cannot be told from others.
    pub(super) fn shelf(
        self,
        &Entry { problem, ref bundle }: &Entry<'a>,
        identity: &Identity,
        tools: &Tools,
    ) -> Option<Shelf<'a>> {
        let tools = tools.checkers.iter().chain(&tools.interactor).map(|tool| tool.program.key);
        let programs = Key::of(&(
            identity.build?,
            tools.collect::<Option<Vec<_>>>()?,
            judge::language_multipliers(problem, bundle.language().map(|it| &**it)),
        ));
        Some(Shelf { reuse: self, problem, programs, renamed: bundle.renamed.clone() })
    }
}

impl Shelf<'_> {
    pub fn get(&self, test: usize) -> Option<TestResult> {
        let mut result = self.reuse.journal.get(self.key(test))?;
        if let (Some(detail), Some((standard, own))) = (&mut result.detail, &self.renamed) {
            detail.stderr = detail.stderr.replace(standard, own);
        }
        Some(result)
    }

    /// A result for every test, if none has to be run.
    pub fn get_all(&self, options: &Options) -> Option<Vec<TestResult>> {
        let mut sequence = Sequence::new(self.problem, options);
        for test in 0..self.problem.tests.len() {
            sequence.push(sequence.skipped(test).or_else(|| self.get(test))?);
        }
        Some(sequence.settled)
    }

    /// Whether a run of the test just now was a run of what its key stands for.
    pub fn check_unchanged(&self, test: usize) -> Result<()> {
        self.reuse.contents.check_unchanged(&self.problem.tests[test])
    }

    pub fn put(&self, test: usize, result: &TestResult) -> Result<()> {
        // No key changes when a library is installed, so such a test is always run again.
        let mut hindrances = result.detail.iter().flat_map(|detail| &detail.hindrances);
        if hindrances.any(|hindrance| matches!(hindrance, Hindrance::Lack(_))) {
            return Ok(());
        }
        let mut result = result.clone();
        if let (Some(detail), Some((standard, own))) = (&mut result.detail, &self.renamed) {
            detail.stderr = detail.stderr.replace(own, standard);
        }
        self.reuse.journal.put(self.key(test), &result)
    }

    fn key(&self, test: usize) -> Key {
        Key::of(&(self.programs, self.reuse.contents.of_test(self.problem, test)))
    }
}
