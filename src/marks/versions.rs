//! Remembers which version of a hand-in each of the teacher's marks was made for.

use std::collections::HashMap;

use crate::model::{Cell, GradedClass, GradedStudent, RuledCell};

/// Carries over what the last run's class knew. A new mark was made for the work that the last
/// report showed, even if other work has come in since.
pub fn remember_versions(class: &mut GradedClass, earlier: Option<&GradedClass>) {
    let known = earlier.iter().flat_map(|earlier| &earlier.marking.cells);
    let known: HashMap<_, _> = known.map(|cell| ((&cell.student, &cell.column), cell)).collect();
    let made_for = |cell: &RuledCell| {
        cell.marks().next()?;
        let same =
            known.get(&(&cell.student, &cell.column)).filter(|it| it.marks().eq(cell.marks()));
        let seen = || version(earlier?, cell);
        same.and_then(|it| it.made_for.clone()).or_else(seen).or_else(|| version(class, cell))
    };
    let versions: Vec<_> = class.marking.cells.iter().map(made_for).collect();
    class.marking.cells.iter_mut().zip(versions).for_each(|(cell, it)| cell.made_for = it);
}

/// Whether the work is no longer what the cell's mark was made for.
pub fn is_outdated(class: &GradedClass, student: &GradedStudent, cell: &RuledCell) -> bool {
    let now = cell.made_for.as_ref().and_then(|_| version_of(class, student, cell));
    now.is_some() && now != cell.made_for
}

fn version(class: &GradedClass, cell: &RuledCell) -> Option<String> {
    version_of(class, class.students.iter().find(|it| it.id == cell.student)?, cell)
}

/// A mark in a manual column is made for all of a student's work.
fn version_of(class: &GradedClass, student: &GradedStudent, cell: &RuledCell) -> Option<String> {
    let problem = class.problems.iter().position(|it| Some(&it.name) == cell.column.as_ref());
    let cells = problem.map_or(&student.cells[..], |at| &student.cells[at..=at]);
    let versions = cells.iter().map(|cell| match cell {
        Cell::Missing => Some(""),
        Cell::Unsettled(reason) => Some(&reason[..]),
        Cell::Judged(attempt) => attempt.version.as_deref(),
    });
    versions.collect()
}
