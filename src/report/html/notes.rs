//! What is said about each run, for the report's data.

use std::collections::HashMap;

use serde::{Serialize, Serializer};

use super::words::side;
use crate::model::{Credit, Detail, DiffLine, Points, TestResult};

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Note<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retried: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diff: Vec<DiffLineData<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    transcript: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    stderr: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<&'a str>,
}

/// The side, the line's number, and its parts, of which the odd ones differ.
type DiffLineData<'a> = (&'static str, u64, Vec<&'a str>);

/// A class repeats its mistakes, so each note is written once.
#[derive(Default)]
pub struct Notes<'a>(HashMap<Note<'a>, usize>);

fn note(run: &TestResult) -> Note<'_> {
    let detail = run.detail.as_deref();
    let mismatch = detail.and_then(|detail| detail.mismatch.as_ref());
    Note {
        message: &run.message,
        credit: run.credit.as_ref().map(|credit| match credit {
            Credit::Fraction(share) => format!("{}%", share * &Points::from(100)),
            Credit::Absolute(score) => format!("{score} points"),
        }),
        retried: run.retried.as_deref(),
        diff: mismatch.into_iter().flat_map(|mismatch| &mismatch.diff).map(line).collect(),
        output: detail.and_then(|detail| detail.output.as_deref()),
        transcript: detail.map_or("", |detail| &detail.transcript),
        stderr: detail.map_or("", |detail| &detail.stderr),
        hints: detail.into_iter().flat_map(Detail::all_hints).collect(),
    }
}

fn line(line: &DiffLine) -> DiffLineData<'_> {
    let mut parts = Vec::new();
    for span in &line.spans {
        if span.changed != (parts.len() % 2 == 1) {
            parts.push("");
        }
        parts.push(&span.text);
    }
    (side(line.side), line.number, parts)
}

impl<'a> Notes<'a> {
    pub fn place_of(&mut self, run: &'a TestResult) -> usize {
        let next = self.0.len();
        *self.0.entry(note(run)).or_insert(next)
    }
}

impl Serialize for Notes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut notes: Vec<_> = self.0.iter().collect();
        notes.sort_unstable_by_key(|&(_, place)| place);
        serializer.collect_seq(notes.into_iter().map(|(note, _)| note))
    }
}
