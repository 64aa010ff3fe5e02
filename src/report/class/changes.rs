//! Whose marks a regrade changed, from what to what.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::units::count;
use crate::model::{Cell, GradedClass};
use crate::report::style::{BOLD, paint};

const ABSENT: &str = "not listed";

/// The marks of a class as they are shown, by each student's id.
pub struct Marks(BTreeMap<String, Row>);

#[derive(Default, PartialEq)]
struct Row {
    name: String,
    /// By the problem's name.
    marks: BTreeMap<String, String>,
    total: String,
}

impl Marks {
    pub fn of(class: &GradedClass) -> Self {
        let rows = class.students.iter().map(|student| {
            let names = class.problems.iter().map(|problem| problem.name.clone());
            let row = Row {
                name: student.label(),
                marks: names.zip(student.cells.iter().map(shown)).collect(),
                total: student.total().map_or("none".into(), |total| total.to_string()),
            };
            (student.id.clone(), row)
        });
        Self(rows.collect())
    }

    /// The lines that tell how `now` differs from these.
    pub fn changes_to(&self, now: &Self) -> String {
        let ids: BTreeSet<_> = self.0.keys().chain(now.0.keys()).collect();
        let lines = ids.into_iter().filter_map(|id| match (self.0.get(id), now.0.get(id)) {
            (Some(old), Some(new)) => change(old, new),
            (None, Some(new)) => Some(format!("  {}: new, total {}\n", new.name, new.total)),
            (Some(old), None) => Some(format!("  {}: gone, had {}\n", old.name, old.total)),
            (None, None) => None,
        });
        let mut lines: Vec<_> = lines.collect();
        lines.sort();
        if lines.is_empty() {
            return "No mark changed since the last run.\n".into();
        }
        let title = format!("Marks changed for {}:", count(lines.len(), "student"));
        format!("{}\n{}", paint(BOLD, title), lines.concat())
    }
}

fn change(old: &Row, new: &Row) -> Option<String> {
    let problems: BTreeSet<_> = old.marks.keys().chain(new.marks.keys()).collect();
    let changes = problems.into_iter().filter_map(|problem| {
        let [from, to] =
            [old, new].map(|row| row.marks.get(problem).map_or(ABSENT, String::as_str));
        (from != to).then(|| format!("{problem} {from} → {to}"))
    });
    let total = (old.total != new.total).then(|| format!("total {} → {}", old.total, new.total));
    let changes: Vec<_> = changes.chain(total).collect();
    (!changes.is_empty()).then(|| format!("  {}: {}\n", new.name, changes.join(", ")))
}

fn shown(cell: &Cell) -> String {
    match (cell.attempt(), cell.score()) {
        (Some(_), Some(score)) => score.to_string(),
        _ => cell.status(),
    }
}
