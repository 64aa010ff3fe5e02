//! The table of students and problems.

use crate::marks::{Mark, MarkedClass, MarkedStudent, Standing};
use crate::model::Points;

pub struct Matrix<'a> {
    pub rows: Vec<MatrixRow<'a>>,
    /// The kinds of cell that occur, the commonest first.
    pub statuses: Vec<StandingCount>,
    pub late: usize,
    pub unmarked: usize,
}

pub struct MatrixRow<'a> {
    pub student: &'a MarkedStudent<'a>,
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
        let max_total = class.max_total.clone();
        let row = |student: &'a MarkedStudent<'a>| {
            let cells = student.cells.iter().zip(class.problems);
            let cells = cells.map(|(mark, of)| (mark, Bar::new(mark.points(), &of.max_score)));
            MatrixRow {
                student,
                cells: cells.collect(),
                total: Bar::new(student.total(), &max_total),
            }
        };
        let rows: Vec<_> = class.students.iter().map(row).collect();
        Self {
            statuses: statuses(class.students.iter().flat_map(|student| &student.cells)),
            late: class.students.iter().filter(|student| student.is_late()).count(),
            unmarked: rows.iter().filter(|row| row.total.text.is_empty()).count(),
            rows,
        }
    }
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
