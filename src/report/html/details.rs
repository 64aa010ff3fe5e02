//! What the report's script shows on a click, as JSON. `assets/scripts/data.js` states the same types.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::failures::Analysis;
use super::groups::GroupRow;
use super::matrix::maxima;
use super::notes::Notes;
use super::words::{self, VERDICTS, hidden_names, out_of};
use crate::marks::{Mark, MarkStep, MarkedClass, MarkedStudent, Standing};
use crate::model::units::KIB;
use crate::model::{Attempt, OverridesText, Points, SourceText, Verdict};
use crate::report::class::mistakes::Mistake;
use crate::report::json_line;

#[derive(Serialize)]
struct Data<'a, 'b> {
    meanings: BTreeMap<String, &'static str>,
    overrides: &'a OverridesText,
    columns: Vec<ColumnData<'a>>,
    students: Students<'a, 'b>,
    /// The notes are filled while the students are written, so they have to come last.
    notes: &'b RefCell<Notes<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ColumnData<'a> {
    name: &'a str,
    max: Option<f64>,
    is_manual: bool,
    tests: Vec<TestData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestData<'a> {
    name: &'a str,
    hidden_as: Option<String>,
    groups: &'a [usize],
    millis: u128,
    kib: u64,
    input: &'a str,
    answer: &'a str,
    command: &'a str,
    hint: &'a str,
    passed: usize,
    mistakes: &'a [Mistake],
}

/// The students are written one at a time, so that the class is never in memory twice.
struct Students<'a, 'b>(&'a MarkedClass<'a>, &'b RefCell<Notes<'a>>);

#[derive(Serialize)]
struct StudentData<'a> {
    name: &'a str,
    id: &'a str,
    comments: &'a [String],
    /// The files that could be graded, and are not.
    candidates: Vec<&'a SourceText>,
    cells: Vec<CellData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CellData<'a> {
    status: String,
    score: String,
    is_late: bool,
    /// Why it is unsettled.
    hold: &'a str,
    /// What else changed the mark.
    account: Vec<String>,
    comments: &'a [String],
    is_teachers: bool,
    /// It changes with the files, so that a decision never passes to work that the teacher has not seen.
    version: String,
    attempt: Option<AttemptData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AttemptData<'a> {
    path: &'a str,
    language: &'a Option<String>,
    time_factor: f64,
    verdict: Verdict,
    score: String,
    message: &'a str,
    sources: &'a [SourceText],
    groups: Vec<GroupRow>,
    /// For each test: verdict, CPU time in tenths of a millisecond, KiB, place in the notes.
    runs: Vec<(Verdict, u128, u64, usize)>,
}

pub fn write(class: &MarkedClass, problems: &[Analysis], out: &mut dyn Write) -> io::Result<()> {
    let standings = [Standing::Missing, Standing::Unsettled, Standing::Marked];
    let standings = standings.into_iter().chain(VERDICTS.map(Standing::Judged));
    let meanings = standings.map(|standing| (standing.to_string(), words::standing(standing)));
    let columns =
        class.columns().zip(maxima(class)).enumerate().map(|(at, (name, max))| ColumnData {
            name,
            max: max.map(|max| max.nearest_float()),
            is_manual: at >= problems.len(),
            tests: problems.get(at).map(tests).unwrap_or_default(),
        });
    let notes = RefCell::default();
    let data = Data {
        meanings: meanings.chain([(words::BLANK.into(), words::NOT_MARKED)]).collect(),
        overrides: class.overrides,
        columns: columns.collect(),
        students: Students(class, &notes),
        notes: &notes,
    };
    json_line::write_in_script(&data, out)
}

fn tests<'a>(analysis: &'a Analysis) -> Vec<TestData<'a>> {
    let columns = analysis.columns.iter().zip(hidden_names(analysis.problem));
    let tests = columns.map(|(column, hidden_as)| TestData {
        name: &column.test.name,
        hidden_as,
        groups: &column.test.groups,
        millis: column.test.time_limit.as_millis(),
        kib: column.test.memory_limit / KIB,
        input: &column.test.input,
        answer: &column.test.answer,
        command: &column.test.command,
        hint: &column.test.hint,
        passed: column.passed,
        mistakes: &column.mistakes,
    });
    tests.collect()
}

impl Serialize for Students<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(class, notes) = *self;
        let mut offered = HashMap::<_, BTreeMap<_, _>>::new();
        for entry in &class.attention {
            let sources = entry.sources.iter().map(|source| (&source.name, source));
            offered.entry(entry.student.as_ref()).or_default().extend(sources);
        }
        serializer.collect_seq(class.students.iter().map(|it| {
            let candidates = offered.remove(&Some(&it.id)).unwrap_or_default();
            student(class, it, candidates.into_values().collect(), &mut notes.borrow_mut())
        }))
    }
}

fn student<'a>(
    class: &MarkedClass,
    student: &'a MarkedStudent,
    candidates: Vec<&'a SourceText>,
    notes: &mut Notes<'a>,
) -> StudentData<'a> {
    let graded = student.cells.iter().flat_map(|mark| mark.attempt).flat_map(|it| &it.sources);
    let of_all = version(graded.chain(candidates.iter().copied()));
    let cells = student.marks().zip(maxima(class)).enumerate().map(|(at, (mark, max))| {
        let version = match mark.attempt {
            Some(attempt) => version(attempt.sources.iter()),
            None if at < student.cells.len() => version(candidates.iter().copied()),
            None => of_all.clone(),
        };
        cell(mark, &max, version, notes)
    });
    let cells = cells.collect();
    StudentData {
        name: &student.name,
        id: &student.id,
        comments: &student.comments,
        candidates,
        cells,
    }
}

fn version<'a>(sources: impl Iterator<Item = &'a SourceText>) -> String {
    let mut hasher = blake3::Hasher::new();
    sources.for_each(|source| _ = hasher.update(source.text.as_bytes()));
    hasher.finalize().to_hex()[..12].into()
}

fn cell<'a>(
    mark: &'a Mark,
    max: &Option<Points>,
    version: String,
    notes: &mut Notes<'a>,
) -> CellData<'a> {
    let mut adjusted = Mark { comments: Vec::new(), ..mark.clone() };
    adjusted.steps.retain(|step| !matches!(step, MarkStep::Held(_) | MarkStep::HeldForTime(_)));
    CellData {
        status: words::status(mark),
        score: out_of(&mark.points(), max),
        is_late: mark.is_late(),
        hold: if mark.standing() == Standing::Unsettled { mark.message() } else { "" },
        account: adjusted.for_teacher(),
        comments: &mark.comments,
        is_teachers: words::is_teachers(mark),
        version,
        attempt: mark.attempt.map(|it| attempt(it, notes)),
    }
}

fn attempt<'a>(attempt: &'a Attempt, notes: &mut Notes<'a>) -> AttemptData<'a> {
    let (result, score) = (&attempt.result, &attempt.result.score);
    let names: Vec<_> = score.groups.iter().map(|group| group.name.clone()).collect();
    let runs = result.tests.iter().map(|run| {
        let tenths = (run.usage.cpu.as_micros() + 50) / 100;
        (run.verdict, tenths, run.usage.memory / KIB, notes.place_of(run))
    });
    AttemptData {
        path: &attempt.shown,
        language: &attempt.language,
        time_factor: attempt.time_factor,
        verdict: score.verdict,
        score: out_of(&score.points, &score.max_points),
        message: &result.message,
        sources: &attempt.sources,
        groups: GroupRow::all(result, &names),
        runs: runs.collect(),
    }
}
