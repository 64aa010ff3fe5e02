//! The marks of a whole class. They follow from the stored class alone.

use std::collections::HashMap;
use std::ops::Deref;

use super::mark::Mark;
use super::step::MarkStep;
use super::{judged, near_misses, notes, versions};
use crate::model::similarity::Similarity;
use crate::model::text::listed;
use crate::model::{
    Attention, GradedClass, GradedProblem, GradedStudent, Host, ManualColumn, OverridesText,
    Points, RuledCell, Student,
};

/// All text here is safe to print in a terminal, but not yet escaped for a page or a spreadsheet.
pub struct MarkedClass<'a> {
    pub problems: &'a [GradedProblem],
    pub manual: &'a [ManualColumn],
    pub students: Vec<MarkedStudent<'a>>,
    /// It is `None` if a problem has no upper bound.
    pub max_total: Option<Points>,
    /// The stored entries that are still open, the near misses, and what marking found.
    pub attention: Vec<Attention>,
    pub hosts: &'a [Host],
    pub overrides: &'a OverridesText,
    /// It decides no mark, and is added only for the reports. `None` if nothing was compared.
    pub similarity: Option<Vec<Similarity>>,
}

/// A student with a mark for each problem, and what the teacher gave besides.
#[derive(Clone, Debug, Default)]
pub struct MarkedStudent<'a> {
    row: Student<Mark<'a>>,
    /// One for each manual column.
    pub manual: Vec<Mark<'a>>,
    /// The teacher's, on the whole work.
    pub comments: Vec<String>,
}

impl<'a> MarkedClass<'a> {
    pub fn of(class: &'a GradedClass) -> Self {
        let (marking, mut attention) = (&class.marking, class.attention.clone());
        attention.extend(near_misses::notes(class));
        let mut ruled = HashMap::<_, Vec<_>>::new();
        marking.cells.iter().for_each(|cell| ruled.entry(&cell.student).or_default().push(cell));
        let students = class.students.iter().map(|student| {
            let ruled = ruled.remove(&student.id).unwrap_or_default();
            MarkedStudent::of(class, student, &ruled, &mut attention)
        });
        let students: Vec<_> = students.collect();
        let by_id: HashMap<_, _> = students.iter().map(|student| (&student.id, student)).collect();
        attention.retain(|entry| {
            let student = entry.student.as_ref().and_then(|id| by_id.get(id));
            !student.is_some_and(|student| student.has_settled(entry))
        });
        attention.extend(blanks(&marking.manual, &students));
        Attention::sort(&mut attention, &class.students);
        let maxima = class.problems.iter().map(|problem| problem.max_score.as_ref());
        Self {
            problems: &class.problems,
            manual: &marking.manual,
            students,
            max_total: maxima.chain(marking.manual.iter().map(|it| Some(&it.max_score))).sum(),
            attention,
            hosts: &class.hosts,
            overrides: &marking.overrides,
            similarity: None,
        }
    }

    /// The names of the problems, and then of the manual columns.
    pub fn columns(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let problems = self.problems.iter().map(|problem| &problem.name[..]);
        problems.chain(self.manual.iter().map(|column| &column.name[..]))
    }
}

impl<'a> MarkedStudent<'a> {
    fn of(
        class: &GradedClass,
        student: &'a GradedStudent,
        ruled: &[&RuledCell],
        attention: &mut Vec<Attention>,
    ) -> Self {
        let ruled_mark = |mut mark: Mark<'a>, column: Option<&String>| {
            let cell = ruled.iter().find(|cell| cell.column.as_ref() == column);
            cell.inspect(|cell| mark.rule(&cell.rulings));
            mark
        };
        let cells = class.problems.iter().enumerate().map(|(at, problem)| {
            let (judged, entry) = judged::mark(class, student, at);
            attention.extend(entry);
            let was_negative = judged.points().is_some_and(|points| points.is_negative());
            let mut mark = ruled_mark(judged, Some(&problem.name));
            let is_negative = mark.points().is_some_and(|points| points.is_negative());
            mark.steps.extend((is_negative && !was_negative).then_some(MarkStep::RaisedToZero));
            mark
        });
        let row = student.with_cells(cells);
        let blank = || Mark { score: Some(Points::default()), ..Mark::default() };
        let manual = class.marking.manual.iter().map(|it| ruled_mark(blank(), Some(&it.name)));
        let (manual, comments) = (manual.collect(), ruled_mark(blank(), None).comments);
        let marked = Self { row, manual, comments };
        for cell in ruled {
            attention
                .extend(versions::is_outdated(class, student, cell).then(|| notes::outdated(cell)));
            attention.extend(notes::repeated_addition(cell));
        }
        for (column, mark) in class.marking.manual.iter().zip(&marked.manual) {
            attention.extend(notes::excess(&student.id, column, mark));
        }
        marked
    }

    /// One for each of [`MarkedClass::columns`].
    pub fn marks(&self) -> impl Iterator<Item = &Mark<'a>> {
        self.cells.iter().chain(&self.manual)
    }

    /// The exact sum, or `None` while any mark is withheld.
    pub fn total(&self) -> Option<Points> {
        let marks: Option<Vec<_>> = self.marks().map(Mark::points).collect();
        Some(marks?.iter().sum())
    }

    pub fn is_late(&self) -> bool {
        self.cells.iter().any(Mark::is_late)
    }

    /// Whether nothing was handed in, and the teacher gave nothing.
    pub fn is_absent(&self) -> bool {
        self.cells.iter().all(Mark::is_missing) && self.manual.iter().all(Mark::is_blank)
    }

    /// Whether the teacher's marks have filled every cell that the entry kept empty.
    fn has_settled(&self, entry: &Attention) -> bool {
        let is_held = |at: &usize| entry.problems.is_empty() || entry.problems.contains(at);
        let mut marks = (0..self.cells.len()).filter(is_held).map(|at| &self.cells[at]);
        let is_set = |mark: &Mark| mark.steps.iter().any(|it| matches!(it, MarkStep::Set { .. }));
        entry.holds_mark && marks.clone().any(is_set) && marks.all(|mark| mark.points().is_some())
    }
}

impl<'a> From<Student<Mark<'a>>> for MarkedStudent<'a> {
    fn from(row: Student<Mark<'a>>) -> Self {
        Self { row, ..Self::default() }
    }
}

impl<'a> Deref for MarkedStudent<'a> {
    type Target = Student<Mark<'a>>;

    fn deref(&self) -> &Self::Target {
        &self.row
    }
}

/// Those who handed something in, and still lack a mark in a manual column.
fn blanks(columns: &[ManualColumn], students: &[MarkedStudent]) -> Vec<Attention> {
    let required = columns.iter().enumerate().filter(|(_, column)| !column.max_score.is_zero());
    let entries = required.filter_map(|(at, column)| {
        let lacking = students.iter().filter(|it| it.manual[at].is_blank() && !it.is_absent());
        let names: Vec<_> = lacking.map(|student| student.name.clone()).collect();
        let reason =
            format!("{}: no mark yet for {}, which counts as 0", column.name, listed(&names));
        (!names.is_empty()).then(|| Attention::doubt(reason))
    });
    entries.collect()
}
