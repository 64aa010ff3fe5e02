//! Stored results in the place of runs.

use super::sequence::Sequence;
use super::{Contents, Options};
use crate::build::Identity;
use crate::judge::{self, Tools};
use crate::model::{Problem, Result, TestResult};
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
    problem: &'a Problem,
    programs: Key,
    /// Equal files share results, which must show each author's own name for the file.
    renamed: Option<(String, String)>,
}

impl<'a> Reuse<'a> {
    /// `None` for a program that cannot be told from others.
    pub(super) fn shelf(
        self,
        problem: &'a Problem,
        identity: &Identity,
        tools: &Tools,
    ) -> Option<Shelf<'a>> {
        let tools = tools.checkers.iter().chain(&tools.interactor).map(|tool| tool.program.key);
        let programs = Key::of(&(
            identity.build?,
            tools.collect::<Option<Vec<_>>>()?,
            judge::language_multipliers(problem, identity.language.as_deref()),
        ));
        Some(Shelf { reuse: self, problem, programs, renamed: identity.renamed.clone() })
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
