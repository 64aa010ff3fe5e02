//! Whose marks a regrade changed, from what to what.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::marks::{Mark, MarkedClass, MarkedStudent};
use crate::model::unique;
use crate::model::units::count;
use crate::report::style::{BOLD, paint};

const ABSENT: &str = "not listed";

/// A student's marks as they are shown.
struct Snapshot {
    name: String,
    id: String,
    label: String,
    /// The files that were judged.
    files: String,
    /// The key is the column's name.
    marks: BTreeMap<String, String>,
    total: String,
}

/// What tells a student from run to run, the surest first. A new roster changes ids and names,
/// and a `same` line gives one row's files to another.
const KEYS: [fn(&Snapshot) -> &str; 4] =
    [|row| &row.label, |row| &row.name, |row| &row.files, |row| &row.id];

/// The lines that tell how the marks differ.
pub fn between(before: &MarkedClass, now: &MarkedClass) -> String {
    let (mut old, mut new) = (snapshots(before), snapshots(now));
    let owners = unique(new.values().map(|row| (row.files.clone(), row.label.clone())));
    let mut lines = BTreeMap::new();
    for key in KEYS {
        let [before, after] =
            [&old, &new].map(|rows| unique(rows.iter().map(|(&at, row)| (key(row), at))));
        let pairs = after.iter().filter(|(value, _)| !value.is_empty());
        let pairs: Vec<_> = pairs.filter_map(|(value, to)| before.get(value)?.zip(*to)).collect();
        for (from, to) in pairs {
            lines.extend(change(&old[&from], &new[&to]).map(|line| (to, line)));
            old.remove(&from);
            new.remove(&to);
        }
    }
    lines.extend(
        new.iter().map(|(&at, it)| (at, format!("  {}: new, total {}\n", it.label, it.total))),
    );
    let gone = old.values().map(|it| match owners.get(&it.files) {
        Some(Some(owner)) if !it.files.is_empty() => format!("  {}: is now {owner}\n", it.label),
        _ => format!("  {}: gone, had {}\n", it.label, it.total),
    });
    let lines: Vec<_> = lines.into_values().chain(gone).collect();
    if lines.is_empty() {
        return "No mark changed since the last run.\n".into();
    }
    let title = format!("Marks changed for {}:", count(lines.len(), "student"));
    format!("{}\n{}", paint(BOLD, title), lines.concat())
}

/// The key is the student's place in the class.
fn snapshots(class: &MarkedClass) -> BTreeMap<usize, Snapshot> {
    let snapshots = class.students.iter().map(|student| {
        let attempts = student.cells.iter().filter_map(|mark| mark.attempt);
        Snapshot {
            name: student.name.clone(),
            id: student.id.clone(),
            label: student.label(),
            files: attempts.map(|attempt| &attempt.shown[..]).collect(),
            marks: class.columns().map(String::from).zip(student.marks().map(shown)).collect(),
            total: student.total().map_or("none".into(), |total| total.to_string()),
        }
    });
    snapshots.enumerate().collect()
}

/// The students who had a mark, and whose mark, comments, lateness or id is not the same `now`.
pub fn undone(before: &MarkedClass, now: &MarkedClass) -> Vec<String> {
    let current: HashSet<_> = marks_given(now).map(|(_, mark)| mark).collect();
    let undone = marks_given(before).filter(|(_, mark)| !current.contains(mark));
    let mut students: Vec<_> = undone.map(|(student, _)| student).collect();
    students.dedup();
    students
}

/// Whether both classes would put the same into a gradebook.
pub fn have_same_totals(one: &MarkedClass, other: &MarkedClass) -> bool {
    let total = |student: &MarkedStudent| (student.id.clone(), student.total());
    one.max_total == other.max_total
        && one.students.iter().map(total).eq(other.students.iter().map(total))
}

/// A student's id, a column's name, the mark, whether the work was late, and the comments.
type MarkGiven<'a> = (&'a str, &'a str, String, bool, [&'a [String]; 2]);

fn marks_given<'a>(class: &'a MarkedClass) -> impl Iterator<Item = (String, MarkGiven<'a>)> {
    class.students.iter().flat_map(|student| {
        class.columns().zip(student.marks()).filter_map(move |(column, mark)| {
            let points = mark.points()?.to_string();
            let comments = [&mark.comments[..], &student.comments];
            Some((student.label(), (&student.id[..], column, points, mark.is_late(), comments)))
        })
    })
}

fn change(old: &Snapshot, new: &Snapshot) -> Option<String> {
    let problems: BTreeSet<_> = old.marks.keys().chain(new.marks.keys()).collect();
    let changes = problems.into_iter().filter_map(|problem| {
        let [from, to] =
            [old, new].map(|row| row.marks.get(problem).map_or(ABSENT, String::as_str));
        (from != to).then(|| format!("{problem} {from} → {to}"))
    });
    let total = (old.total != new.total).then(|| format!("total {} → {}", old.total, new.total));
    let changes: Vec<_> = changes.chain(total).collect();
    (!changes.is_empty()).then(|| format!("  {}: {}\n", new.label, changes.join(", ")))
}

fn shown(mark: &Mark) -> String {
    if mark.is_blank() {
        return "none".into();
    }
    let points = mark.points().filter(|_| !mark.is_missing());
    points.map_or(mark.standing().to_string(), |points| points.to_string())
}
