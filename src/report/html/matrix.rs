//! The table of students and problems.

use std::collections::{BTreeSet, HashSet};

use super::words::{is_teachers, standing};
use crate::marks::{Mark, MarkedClass, MarkedStudent, Standing};
use crate::model::Points;

const ATTENTION: &str = "attention";
const LATE: &str = "late";

pub struct Matrix<'a> {
    /// The name and the highest mark of each problem, and then of each manual column.
    pub columns: Vec<(&'a str, Option<Points>)>,
    pub rows: Vec<MatrixRow<'a>>,
    /// The kinds of cell that occur, the commonest first.
    pub statuses: Vec<StandingCount>,
    /// The kinds of row to which the table can be narrowed, each with its name.
    pub filters: Vec<(String, String)>,
    pub has_teachers_marks: bool,
    pub unmarked: usize,
}

pub struct MatrixRow<'a> {
    pub student: &'a MarkedStudent<'a>,
    pub kinds: BTreeSet<String>,
    pub cells: Vec<(&'a Mark<'a>, Bar)>,
    pub total: Bar,
}

/// A mark or a total, as the table draws it.
pub struct Bar {
    /// It is empty where there is no mark.
    pub text: String,
    /// How much of the bar is filled, in percent.
    pub fill: f64,
}

pub struct StandingCount {
    pub standing: Standing,
    pub cells: usize,
}

impl<'a> Matrix<'a> {
    pub fn of(class: &'a MarkedClass) -> Self {
        let columns: Vec<_> = class.columns().zip(maxima(class)).collect();
        let pressing = class.attention.iter().filter(|entry| entry.is_pressing());
        let pressing: HashSet<_> = pressing.flat_map(|entry| &entry.student).collect();
        let row = |student: &'a MarkedStudent<'a>| {
            let cells = student.marks().zip(&columns).map(|(mark, (_, max))| {
                (mark, Bar::new(mark.points().filter(|_| !mark.is_blank()), max))
            });
            MatrixRow {
                student,
                kinds: kinds(student, pressing.contains(&student.id)),
                cells: cells.collect(),
                total: Bar::new(student.total(), &class.max_total),
            }
        };
        let rows: Vec<_> = class.students.iter().map(row).collect();
        let statuses = statuses(class.students.iter().flat_map(|student| &student.cells));
        let general = [(ATTENTION, "Needs attention"), (LATE, "Late")];
        let general = general.into_iter().map(|(kind, name)| (kind.into(), name.into()));
        let manual = class.manual.iter().enumerate();
        let manual = manual.map(|(at, it)| (blank_in(at), format!("No mark yet for {}", it.name)));
        let standings =
            statuses.iter().map(|it| (it.standing.to_string(), standing(it.standing).into()));
        let mut filters: Vec<(String, String)> = general.chain(manual).chain(standings).collect();
        filters.retain(|(kind, _)| rows.iter().any(|row| row.kinds.contains(kind)));
        Self {
            columns,
            statuses,
            filters,
            has_teachers_marks: class.students.iter().any(|it| it.marks().any(is_teachers)),
            unmarked: rows.iter().filter(|row| row.total.text.is_empty()).count(),
            rows,
        }
    }
}

/// The most that can be earned in each of the class's columns, where there is a bound.
pub fn maxima(class: &MarkedClass) -> impl Iterator<Item = Option<Points>> {
    let manual = class.manual.iter().map(|column| Some(column.max_score.clone()));
    class.problems.iter().map(|problem| problem.max_score.clone()).chain(manual)
}

fn kinds(student: &MarkedStudent, is_pressing: bool) -> BTreeSet<String> {
    let standings = student.cells.iter().map(|mark| mark.standing().to_string());
    let blanks = student.manual.iter().enumerate().filter(|(_, mark)| mark.is_blank());
    let attention = (is_pressing || student.total().is_none()).then(|| ATTENTION.into());
    let late = student.is_late().then(|| LATE.into());
    standings.chain(blanks.map(|(at, _)| blank_in(at))).chain(attention).chain(late).collect()
}

fn blank_in(manual_column: usize) -> String {
    format!("blank-{manual_column}")
}

impl Bar {
    fn new(score: Option<Points>, max: &Option<Points>) -> Self {
        let share = score.as_ref().zip(max.as_ref()).and_then(|(score, max)| score.over(max));
        Self {
            text: score.map(|score| score.to_string()).unwrap_or_default(),
            fill: share
                .map_or(0.0, |share| (share.shown_as_float() * 100.0).round().clamp(0.0, 100.0)),
        }
    }
}

/// How many of the cells are of each kind, the commonest first.
pub fn statuses<'a>(cells: impl Iterator<Item = &'a Mark<'a>>) -> Vec<StandingCount> {
    let mut found: Vec<StandingCount> = Vec::new();
    for standing in cells.map(Mark::standing) {
        match found.iter_mut().find(|count| count.standing == standing) {
            Some(count) => count.cells += 1,
            None => found.push(StandingCount { standing, cells: 1 }),
        }
    }
    found.sort_by_key(|status| std::cmp::Reverse(status.cells));
    found
}
