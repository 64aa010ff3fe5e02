//! Stored results in the place of runs.

use super::contents::Contents;
use super::sequence::{Sequence, Skipping};
use crate::judge::{self, Tools};
use crate::model::{Hindrance, Result, Task, TestResult, Verdict};
use crate::store::{Journal, Key};
use crate::submission::Bundle;

/// Where results are kept, and what their keys are made of.
#[derive(Clone, Copy)]
pub struct ResultStore<'a> {
    pub journal: &'a Journal,
    pub contents: &'a Contents,
}

/// The stored results of one program on one task.
pub struct ProgramResults<'a> {
    store: ResultStore<'a>,
    task: &'a Task,
    programs: Key,
    /// Equal files share results, which must show each author's own name for the file.
    renamed: Option<(String, String)>,
}

impl<'a> ResultStore<'a> {
    /// The result of something else that is done with a test, which `what` tells from all others.
    pub fn get_or(
        self,
        (task, test): (&Task, usize),
        what: Option<Key>,
        run: impl FnOnce() -> Result<TestResult>,
    ) -> Result<TestResult> {
        let Some(what) = what else { return run() };
        self.journal.get_or(Key::of(&(what, self.contents.of_test(task, test))), || {
            run().and_then(|new| self.contents.check_unchanged(&task.tests[test]).map(|()| new))
        })
    }

    /// `None` for a program that cannot be told from others.
    pub(super) fn of_program(
        self,
        task: &'a Task,
        bundle: &Bundle,
        build: Option<Key>,
        tools: &Tools,
    ) -> Option<ProgramResults<'a>> {
        let programs = Key::of(&(
            build?,
            tools.key()?,
            judge::multipliers(task, bundle.language().map(|it| &**it)),
        ));
        Some(ProgramResults { store: self, task, programs, renamed: bundle.renamed.clone() })
    }
}

impl ProgramResults<'_> {
    pub fn get(&self, test: usize) -> Option<TestResult> {
        let mut result = self.store.journal.get(self.key(test))?;
        if let (Some(detail), Some((standard, own))) = (&mut result.detail, &self.renamed) {
            detail.stderr = detail.stderr.replace(standard, own);
            rename_place(&mut result.message, standard, own);
        }
        Some(result)
    }

    /// A result for every test, if none has to be run.
    pub fn get_all(&self, skipping: Skipping) -> Option<Vec<TestResult>> {
        let mut sequence = Sequence::new(self.task, skipping);
        for test in 0..self.task.tests.len() {
            sequence.push(sequence.skipped(test).or_else(|| self.get(test))?);
        }
        Some(sequence.settled)
    }

    /// Whether a run of the test just now was a run of what its key stands for.
    pub fn check_unchanged(&self, test: usize) -> Result<()> {
        self.store.contents.check_unchanged(&self.task.tests[test])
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
            rename_place(&mut result.message, own, standard);
        }
        self.store.journal.put(self.key(test), &result)
    }

    /// Gives `other` this test's result, if it `holds` there.
    pub fn copy_to(
        &self,
        other: &Self,
        test: usize,
        holds: impl Fn(&TestResult) -> bool,
    ) -> Result<()> {
        self.store.journal.copy(self.key(test), other.key(test), holds)
    }

    /// The compiler's warnings, for when no test is run and so nothing is built.
    pub fn warnings(&self) -> Vec<String> {
        let stored = self.store.journal.get(self.programs);
        stored.iter().flat_map(|it| it.message.lines()).map(String::from).collect()
    }

    pub fn put_warnings(&self, warnings: &[String]) -> Result<()> {
        if warnings.is_empty() || self.warnings() == warnings {
            return Ok(());
        }
        self.store
            .journal
            .put(self.programs, &TestResult::new(Verdict::Accepted, warnings.join("\n")))
    }

    fn key(&self, test: usize) -> Key {
        Key::of(&(self.programs, self.store.contents.of_test(self.task, test)))
    }
}

/// A memory error's message starts with its file and line.
fn rename_place(message: &mut String, from: &str, to: &str) {
    if message.strip_prefix(from).is_some_and(|rest| rest.starts_with(':')) {
        message.replace_range(..from.len(), to);
    }
}
