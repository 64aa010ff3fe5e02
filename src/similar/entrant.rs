//! One program that is to be compared.

use std::collections::HashSet;

use serde::Serialize;

use crate::model::similarity::Author;
use crate::model::{GradedTest, SourceText, TestResult, Verdict};

#[derive(Serialize)]
pub struct Entrant<'a> {
    pub author: Author,
    pub sources: &'a [SourceText],
    /// The name of a test, and a digest of the wrong output that the program gave.
    pub wrong_outputs: Vec<(&'a str, &'a str)>,
}

impl<'a> Entrant<'a> {
    pub fn new(author: Author, sources: &'a [SourceText]) -> Self {
        Self { author, sources, wrong_outputs: Vec::new() }
    }

    /// An output that it gives on many tests counts once.
    pub fn behaving(self, tests: &'a [GradedTest], results: &'a [TestResult]) -> Self {
        let wrong = tests.iter().zip(results).filter(|it| it.1.verdict == Verdict::WrongAnswer);
        let outputs = wrong.map(|(test, result)| (&test.name[..], &result.output_digest[..]));
        let mut seen = HashSet::from([""]);
        Self { wrong_outputs: outputs.filter(|it| seen.insert(it.1)).collect(), ..self }
    }

    /// Its files without their names, by which copies are equal.
    pub(super) fn texts(&self) -> Vec<&'a str> {
        let mut texts: Vec<_> = self.sources.iter().map(|source| &source.text[..]).collect();
        texts.sort_unstable();
        texts
    }
}
