//! What the report's script shows on a click, as JSON. `assets/details.js` states the same types.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::words::{VERDICTS, meaning, out_of, side};
use crate::marks::MarkedClass;
use crate::model::units::KIB;
use crate::model::{
    Attempt, Credit, Detail, DiffLine, GradedProblem, Points, SourceText, TestResult, Verdict,
};
use crate::report::json_line;

#[derive(Serialize)]
struct Data<'a, 'b> {
    meanings: BTreeMap<Verdict, &'static str>,
    problems: Vec<ProblemData<'a>>,
    students: Students<'a, 'b>,
    /// The notes are filled while the students are written, so they have to come last.
    notes: &'b RefCell<Notes<'a>>,
}

#[derive(Serialize)]
struct ProblemData<'a> {
    name: &'a str,
    tests: Vec<TestData<'a>>,
}

#[derive(Serialize)]
struct TestData<'a> {
    name: &'a str,
    visible: bool,
    millis: u128,
    kib: u64,
    input: &'a str,
    answer: &'a str,
    command: &'a str,
    hint: &'a str,
}

/// The students are written one at a time, so that the class is never in memory twice.
struct Students<'a, 'b>(&'a MarkedClass<'a>, &'b RefCell<Notes<'a>>);

#[derive(Serialize)]
struct StudentData<'a> {
    name: &'a str,
    id: &'a str,
    cells: Vec<CellData<'a>>,
}

#[derive(Serialize)]
struct CellData<'a> {
    status: String,
    score: String,
    message: &'a str,
    attempt: Option<AttemptData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AttemptData<'a> {
    path: &'a str,
    late: bool,
    language: &'a Option<String>,
    time_factor: f64,
    sources: &'a [SourceText],
    groups: Vec<(&'a str, Verdict, String)>,
    /// For each test: verdict, CPU time in tenths of a millisecond, KiB, place in the notes.
    runs: Vec<(Verdict, u128, u64, usize)>,
}

/// What is said about a run. A class repeats its mistakes, so each is written once.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Note<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retried: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diff: Vec<DiffLineData<'a>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    transcript: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    stderr: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<&'a str>,
}

/// The side, the line's number, and its parts, of which the odd ones differ.
type DiffLineData<'a> = (&'static str, u64, Vec<&'a str>);

#[derive(Default)]
struct Notes<'a>(HashMap<Note<'a>, usize>);

pub fn write(class: &MarkedClass, out: &mut dyn Write) -> io::Result<()> {
    let notes = RefCell::default();
    let data = Data {
        meanings: VERDICTS.map(|verdict| (verdict, meaning(verdict))).into(),
        problems: class.problems.iter().map(problem).collect(),
        students: Students(class, &notes),
        notes: &notes,
    };
    json_line::write_in_script(&data, out)
}

fn problem(problem: &GradedProblem) -> ProblemData<'_> {
    let tests = problem.tests.iter().map(|test| TestData {
        name: &test.name,
        visible: test.visible,
        millis: test.time_limit.as_millis(),
        kib: test.memory_limit / KIB,
        input: &test.input,
        answer: &test.answer,
        command: &test.command,
        hint: &test.hint,
    });
    ProblemData { name: &problem.name, tests: tests.collect() }
}

impl<'a> Serialize for Students<'a, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(class, notes) = *self;
        serializer.collect_seq(class.students.iter().map(|student| {
            let cells = student.cells.iter().zip(class.problems).map(|(mark, problem)| CellData {
                status: mark.standing().to_string(),
                score: out_of(&mark.points(), &problem.max_score),
                message: mark.message(),
                attempt: mark.shown_attempt().map(|it| attempt(it, &mut notes.borrow_mut())),
            });
            StudentData { name: &student.name, id: &student.id, cells: cells.collect() }
        }))
    }
}

fn attempt<'a>(attempt: &'a Attempt, notes: &mut Notes<'a>) -> AttemptData<'a> {
    let groups = attempt.result.score.groups.iter();
    let groups =
        groups.map(|it| (it.name.as_str(), it.verdict, out_of(&it.points, &it.max_points)));
    let runs = attempt.result.tests.iter().map(|run| {
        let tenths = (run.usage.cpu.as_micros() + 50) / 100;
        (run.verdict, tenths, run.usage.memory / KIB, notes.place_of(note(run)))
    });
    AttemptData {
        path: &attempt.shown,
        late: attempt.timing.is_late(),
        language: &attempt.language,
        time_factor: attempt.time_factor,
        sources: &attempt.sources,
        groups: groups.collect(),
        runs: runs.collect(),
    }
}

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
    fn place_of(&mut self, note: Note<'a>) -> usize {
        let next = self.0.len();
        *self.0.entry(note).or_insert(next)
    }
}

impl Serialize for Notes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut notes: Vec<_> = self.0.iter().collect();
        notes.sort_unstable_by_key(|&(_, place)| place);
        serializer.collect_seq(notes.into_iter().map(|(note, _)| note))
    }
}
