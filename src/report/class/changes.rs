//! Whose marks a regrade changed, from what to what.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::model::units::count;
use crate::model::{Cell, GradedClass, GradedStudent};
use crate::report::style::{BOLD, paint};

const ABSENT: &str = "not listed";

/// The marks of a class as they are shown.
pub struct Marks(Vec<Row>);

struct Row {
    name: String,
    id: String,
    label: String,
    /// Those that were judged.
    files: String,
    /// By the problem's name.
    marks: BTreeMap<String, String>,
    total: String,
}

/// What tells a student from run to run, the surest first. A new roster changes ids and names.
const SIGNS: [fn(&Row) -> &str; 4] =
    [|row| &row.label, |row| &row.files, |row| &row.name, |row| &row.id];

impl Marks {
    pub fn of(class: &GradedClass) -> Self {
        let rows = class.students.iter().map(|student| {
            let names = class.problems.iter().map(|problem| problem.name.clone());
            Row {
                name: student.name.clone(),
                id: student.id.clone(),
                label: student.label(),
                files: student
                    .cells
                    .iter()
                    .filter_map(|it| Some(&it.attempt()?.shown[..]))
                    .collect(),
                marks: names.zip(student.cells.iter().map(shown)).collect(),
                total: student.total().map_or("none".into(), |total| total.to_string()),
            }
        });
        Self(rows.collect())
    }

    /// The lines that tell how `now` differs from these.
    pub fn changes_to(&self, now: &Self) -> String {
        let [mut old, mut new] =
            [self, now].map(|it| it.0.iter().enumerate().collect::<BTreeMap<_, _>>());
        let mut lines = BTreeMap::new();
        for sign in SIGNS {
            let [before, after] = [&old, &new].map(|rows| sole_bearers(rows, sign));
            for (from, to) in after.iter().filter_map(|(it, to)| before.get(it)?.zip(*to)) {
                lines.extend(change(old[&from], new[&to]).map(|line| (to, line)));
                old.remove(&from);
                new.remove(&to);
            }
        }
        lines.extend(
            new.iter().map(|(&at, it)| (at, format!("  {}: new, total {}\n", it.label, it.total))),
        );
        let gone = old.values().map(|it| format!("  {}: gone, had {}\n", it.label, it.total));
        let lines: Vec<_> = lines.into_values().chain(gone).collect();
        if lines.is_empty() {
            return "No mark changed since the last run.\n".into();
        }
        let title = format!("Marks changed for {}:", count(lines.len(), "student"));
        format!("{}\n{}", paint(BOLD, title), lines.concat())
    }
}

/// The students who had a mark, and whose mark, lateness or id is not the same `now`.
pub fn undone(before: &GradedClass, now: &GradedClass) -> Vec<String> {
    let current: HashSet<_> = marks_given(now).map(|(_, mark)| mark).collect();
    let undone = marks_given(before).filter(|(_, mark)| !current.contains(mark));
    let mut students: Vec<_> = undone.map(|(student, _)| student.label()).collect();
    students.dedup();
    students
}

/// Whether both classes would put the same into a gradebook.
pub fn have_same_totals(one: &GradedClass, other: &GradedClass) -> bool {
    let [first, second] = [one, other].map(|class| {
        let totals = class.students.iter().map(|student| (&student.id, student.total()));
        (class.max_total(), totals.collect::<Vec<_>>())
    });
    first == second
}

/// A student's id, a problem's name, the score, and whether the work was late.
type MarkGiven<'a> = (&'a str, &'a str, String, bool);

fn marks_given(class: &GradedClass) -> impl Iterator<Item = (&GradedStudent, MarkGiven<'_>)> {
    class.students.iter().flat_map(|student| {
        class.problems.iter().zip(&student.cells).filter_map(move |(problem, cell)| {
            let is_late = cell.attempt().is_some_and(|attempt| attempt.late);
            Some((
                student,
                (&student.id[..], &problem.name[..], cell.score()?.to_string(), is_late),
            ))
        })
    })
}

/// For each value of the sign, the place of its row, unless there are several.
fn sole_bearers<'a>(
    rows: &BTreeMap<usize, &'a Row>,
    sign: fn(&Row) -> &str,
) -> HashMap<&'a str, Option<usize>> {
    let mut bearers = HashMap::new();
    for (&at, row) in rows.iter().filter(|(_, row)| !sign(row).is_empty()) {
        bearers.entry(sign(row)).and_modify(|earlier| *earlier = None).or_insert(Some(at));
    }
    bearers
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
    (!changes.is_empty()).then(|| format!("  {}: {}\n", new.label, changes.join(", ")))
}

fn shown(cell: &Cell) -> String {
    match (cell.attempt(), cell.score()) {
        (Some(_), Some(score)) => score.to_string(),
        _ => cell.status(),
    }
}
