//! The marks of a whole class. They follow from the stored class alone.

use super::mark::{Mark, MarkStep};
use super::{holds, near_misses};
use crate::model::text::visible;
use crate::model::{Attention, Cell, GradedClass, GradedProblem, Host, Points, Student};

pub type MarkedStudent<'a> = Student<Mark<'a>>;

/// All text here is safe to print in a terminal, but not yet escaped for a page or a spreadsheet.
pub struct MarkedClass<'a> {
    pub problems: &'a [GradedProblem],
    pub students: Vec<MarkedStudent<'a>>,
    /// It is `None` if a problem has no upper bound.
    pub max_total: Option<Points>,
    /// The stored entries, the near misses, and one for each mark that is held here.
    pub attention: Vec<Attention>,
    pub hosts: &'a [Host],
}

impl<'a> MarkedClass<'a> {
    pub fn of(class: &'a GradedClass) -> Self {
        let mut attention = class.attention.clone();
        attention.extend(near_misses::notes(class));
        let students = class.students.iter().map(|student| {
            let cells = student.cells.iter().enumerate();
            student.with_cells(
                cells
                    .map(|(problem, cell)| mark(class, &student.id, problem, cell, &mut attention)),
            )
        });
        let students = students.collect();
        Attention::sort(&mut attention, &class.students);
        let max_total = class.problems.iter().map(|problem| problem.max_score.as_ref()).sum();
        Self { problems: &class.problems, students, max_total, attention, hosts: &class.hosts }
    }
}

impl MarkedStudent<'_> {
    /// The exact sum, or `None` while any mark is withheld.
    pub fn total(&self) -> Option<Points> {
        let marks: Option<Vec<_>> = self.cells.iter().map(Mark::points).collect();
        Some(marks?.iter().sum())
    }

    pub fn is_late(&self) -> bool {
        self.cells.iter().any(Mark::is_late)
    }
}

fn mark<'a>(
    class: &GradedClass,
    student: &str,
    problem: usize,
    cell: &'a Cell,
    attention: &mut Vec<Attention>,
) -> Mark<'a> {
    let step = match cell {
        Cell::Missing => Some(MarkStep::Missing),
        Cell::Unsettled(reason) => Some(MarkStep::Held(reason.clone())),
        Cell::Judged(attempt) if attempt.result.score.points.is_none() => {
            let cause = attempt.judge_error().1.lines().next().unwrap_or_default();
            Some(MarkStep::JudgeError(visible(cause)))
        }
        Cell::Judged(attempt) => holds::doubt(class, problem, attempt).map(|doubt| {
            let name = &class.problems[problem].name;
            let reason = format!("{}: {}", attempt.name, doubt.reason);
            let reason = holds::with_first_error(&reason, attempt);
            let choices = holds::choices(student, name, attempt, &doubt);
            attention.push(Attention::hold(student, format!("{name}: {reason}")).offering(choices));
            MarkStep::Held(reason)
        }),
    };
    let score = cell.attempt().and_then(|attempt| attempt.result.score.points.clone());
    Mark { attempt: cell.attempt(), score, steps: step.into_iter().collect() }
}
