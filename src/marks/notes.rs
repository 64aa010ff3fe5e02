//! What the teacher should know of their own lines.

use super::mark::Mark;
use super::step::{MarkStep, one_line};
use crate::model::{Attention, ManualColumn, Points, RuledCell, Ruling, override_line};

/// Writing the mark again makes it one for the present work.
pub fn outdated(cell: &RuledCell) -> Attention {
    let (student, column) = (&cell.student[..], cell.column.as_deref().unwrap_or_default());
    let mut mark = Mark::default();
    mark.rule(&cell.rulings);
    let points = mark.points().unwrap_or_default().max(Points::default()).to_string();
    let reason = match mark.steps.first() {
        Some(MarkStep::Set { reason, .. }) => one_line(reason),
        _ => String::new(),
    };
    let entry = Attention::doubt(format!(
        "{column}: the work has changed since you marked it; your {points} still counts"
    ));
    Attention { student: Some(student.into()), ..entry }.offering([
        override_line(&["mark", student, column, &points, &reason]),
        override_line(&["clear", student, column]),
    ])
}

/// The same line twice is most often pasted twice.
pub fn repeated_addition(cell: &RuledCell) -> Option<Attention> {
    let counted = cell.rulings.rsplit(|ruling| matches!(ruling, Ruling::Mark(..))).next()?;
    let points = counted.iter().enumerate().find_map(|(at, ruling)| match ruling {
        Ruling::Add(points, _) if counted[..at].contains(ruling) => Some(points),
        _ => None,
    })?;
    let reason = format!(
        "{}: the same line adds {points} more than once, and each counts",
        cell.column.as_ref()?
    );
    Some(Attention::note(Some(&cell.student), reason))
}

/// No single line may pass a manual column's maximum, but several `add` lines together can.
pub fn excess(student: &str, column: &ManualColumn, mark: &Mark) -> Option<Attention> {
    let ManualColumn { name, max_score } = column;
    let points = mark.points().filter(|points| points > max_score && !max_score.is_zero())?;
    let reason = format!("{name}: your lines add up to {points}, and it is worth {max_score}");
    Some(Attention { student: Some(student.into()), ..Attention::doubt(reason) })
}
