//! A class in a terminal: the grade table, the matching, and what needs attention.

use std::collections::{BTreeMap, HashMap};

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::attention::AttentionGroup;
use super::mistakes::SuspectTests;
use crate::marks::{Mark, MarkStep, MarkedClass, MarkedStudent, Standing};
use crate::model::text::{listed, visible_lines};
use crate::model::units::count;
use crate::model::{Attention, GradedProblem, Timing, unique};
use crate::report::detail::quoted;
use crate::report::style::{self, ADVICE, BAD, BOLD, CAUTION, DIM, paint};
use crate::report::terminal::extent;
use crate::roster::HandIn;

/// One long name must not push every row off the screen.
const WIDEST_COLUMN: usize = 40;
const PLAIN: Style = Style::new();

type StyledRow = Vec<(Style, String)>;

/// One line on what a problem holds.
pub fn problem(problem: &GradedProblem, note: Option<&str>) -> String {
    let mut facts = extent(problem.tests.iter().map(|test| (test.time_limit, test.memory_limit)));
    facts.extend(problem.max_score.as_ref().map(|most| format!("{most} points")));
    facts.extend(note.map(String::from));
    format!("{}: {}\n", paint(BOLD, &problem.name), facts.join(", "))
}

pub fn table(class: &MarkedClass) -> String {
    let score_width = |mark: &Mark| mark.points().map_or(0, |score| score.to_string().len());
    let widths: Vec<_> = (0..class.columns().count())
        .map(|at| class.students.iter().filter_map(|it| it.marks().nth(at)).map(score_width).max())
        .collect();
    let total = |student: &MarkedStudent| student.total().map_or("-".into(), |sum| sum.to_string());
    let total_width = class.students.iter().map(|student| total(student).len()).max().unwrap_or(0);
    let last_title = format!("{:>total_width$}", "total");
    let titles = ["student"].into_iter().chain(class.columns()).chain([last_title.as_str()]);
    let mut rows = vec![titles.map(|title| (BOLD, title.into())).collect::<StyledRow>()];
    for (student, name) in class.students.iter().zip(names(class)) {
        let cells = student.marks().zip(&widths);
        let mut row = vec![(PLAIN, name)];
        row.extend(cells.map(|(mark, width)| draw_mark(mark, width.unwrap_or(0))));
        row.push((BOLD, format!("{:>1$}", total(student), last_title.len())));
        rows.push(row);
    }
    aligned(&rows)
}

fn draw_mark(mark: &Mark, width: usize) -> (Style, String) {
    let standing = mark.standing();
    let style = match standing {
        _ if mark.is_blank() => return (DIM, format!("{:>width$}", "-")),
        Standing::Missing => DIM,
        Standing::Marked => PLAIN,
        Standing::Unsettled => return (CAUTION.bold(), standing.to_string()),
        Standing::Judged(verdict) => style::of_verdict(verdict),
    };
    if mark.is_missing() {
        return (style, standing.to_string());
    }
    let points = mark.points().map_or("-".into(), |points| points.to_string());
    let is_by_hand =
        |step: &MarkStep| matches!(step, MarkStep::Set { .. } | MarkStep::Added { .. });
    let late = if mark.is_late() { " late" } else { "" };
    let adjusted = if mark.steps.iter().any(is_by_hand) { " by hand" } else { "" };
    match standing {
        Standing::Marked => (style, format!("{points:>width$}{adjusted}")),
        _ => (style, format!("{points:>width$} {standing}{late}{adjusted}")),
    }
}

/// Which file stands for which problem, given the hand-ins with their students and problems.
pub fn matching<'a>(
    class: &MarkedClass,
    hand_ins: impl Iterator<Item = (usize, usize, &'a HandIn)>,
) -> String {
    let mut files = HashMap::<_, Vec<_>>::new();
    hand_ins.for_each(|(row, column, file)| files.entry((row, column)).or_default().push(file));
    let mut rows = vec![["student", "problem", "file"].map(|title| (BOLD, title.into())).into()];
    for (row, (student, name)) in class.students.iter().zip(names(class)).enumerate() {
        for (column, (problem, mark)) in class.problems.iter().zip(&student.cells).enumerate() {
            let cells = match files.get(&(row, column)) {
                Some(files) => files.iter().map(|file| draw_hand_in(file)).collect(),
                None => vec![draw_mark(mark, 0)],
            };
            let named = |cell| vec![(PLAIN, name.clone()), (PLAIN, problem.name.clone()), cell];
            rows.extend(cells.into_iter().map(named));
        }
    }
    aligned(&rows)
}

fn draw_hand_in(HandIn { shown, timing, .. }: &HandIn) -> (Style, String) {
    match timing {
        Timing::Late(Some(delay)) => (CAUTION, format!("{shown} (late) by {delay}")),
        Timing::Late(None) => (CAUTION, format!("{shown} (late)")),
        Timing::OnTime | Timing::Unknown => (PLAIN, shown.clone()),
    }
}

/// The paragraph on what needs attention, if anything does. What is pressing comes last.
pub fn attention(class: &MarkedClass, most_notes: usize) -> String {
    let names: HashMap<_, _> = class.students.iter().map(|s| &s.id).zip(names(class)).collect();
    let (pressing, notes): (Vec<_>, Vec<_>) =
        AttentionGroup::all(class).into_iter().partition(|group| group.entry.is_pressing());
    let (notes, left_out) = notes.split_at(notes.len().min(most_notes));
    let draw = |AttentionGroup { entry, students }: &AttentionGroup| {
        let who: Vec<_> = students.iter().map(|&id| names.get(id).unwrap_or(id).clone()).collect();
        let who = if who.is_empty() { String::new() } else { paint(BOLD, listed(&who)) + ": " };
        let tag = match entry {
            Attention { holds_mark: true, .. } => paint(CAUTION, "no mark  "),
            Attention { doubts_marks: true, .. } => paint(CAUTION, "doubt    "),
            _ => paint(DIM, "note     "),
        };
        let choices =
            entry.choices.iter().map(|line| format!("{:13}{}\n", "", paint(ADVICE, line)));
        format!("  {tag}{who}{}\n{}", entry.reason, choices.collect::<String>())
    };
    let mut text: String = notes.iter().map(draw).collect();
    if !left_out.is_empty() {
        text += &format!("{:11}and {} in report.html\n", "", count(left_out.len(), "more note"));
    }
    text.extend(suspect_tests(class));
    text.extend(pressing.iter().map(draw));
    let has_choices =
        |groups: &[AttentionGroup]| groups.iter().any(|it| !it.entry.choices.is_empty());
    if has_choices(notes) || has_choices(&pressing) {
        let purpose = if has_choices(&pressing) { "To settle one" } else { "To act on a note" };
        text += &match &class.overrides.path[..] {
            "" => format!(
                "  {purpose}, copy a line from below it into a file, and pass --overrides FILE.\n"
            ),
            path => {
                format!("  {purpose}, copy a line from below it into {path}, and grade again.\n")
            }
        };
    }
    titled(CAUTION, "Needs attention:", text)
}

fn suspect_tests(class: &MarkedClass) -> impl Iterator<Item = String> {
    SuspectTests::all(class).into_iter().map(|SuspectTests { problem, suspicion, tests }| {
        let (tag, noun) =
            (paint(CAUTION, "check    "), if tests.len() == 1 { "test" } else { "tests" });
        let (finding, question) = (suspicion.finding(), suspicion.question());
        format!("  {tag}{problem}: {finding} {noun} {}; {question}\n", listed(&tests))
    })
}

/// The paragraph on judge errors, if there are any. It has each cause once, with whom it hit.
pub fn judge_errors(class: &MarkedClass) -> String {
    let mut hit = BTreeMap::<_, Vec<_>>::new();
    for (student, name) in class.students.iter().zip(names(class)) {
        for (problem, mark) in class.problems.iter().zip(&student.cells) {
            let failed = mark.shown_attempt().filter(|_| mark.is_judge_error());
            if let Some(attempt) = failed {
                let (test, cause) = attempt.judge_error();
                let test = test.map(|at| format!(", test {}", problem.tests[at].name));
                hit.entry((&problem.name, cause)).or_default().push((name.clone(), test));
            }
        }
    }
    let mut text = String::new();
    for ((problem, cause), students) in hit {
        let (name, test) = &students[0];
        let others =
            (students.len() > 1).then(|| format!(" and {}", count(students.len() - 1, "other")));
        let (test, others) = (test.as_deref().unwrap_or(""), others.unwrap_or_default());
        text += &format!("  {problem}{test}, for {name}{others}:\n");
        text.extend(quoted(&visible_lines(cause)).map(|line| format!("  {line}\n")));
    }
    titled(BAD, "The judge failed, so these have no mark. Mend the cause and grade again:", text)
}

fn titled(style: Style, title: &str, text: String) -> String {
    if text.is_empty() { text } else { format!("\n{}\n{text}", paint(style.bold(), title)) }
}

/// The students' names, with the id where two share one.
fn names(class: &MarkedClass) -> impl Iterator<Item = String> {
    let sole = unique(class.students.iter().map(|student| (&student.name, ())));
    class.students.iter().map(move |it| sole[&it.name].map_or(it.label(), |()| it.name.clone()))
}

fn aligned(rows: &[StyledRow]) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(|at| widest(at).min(WIDEST_COLUMN)).collect();
    let line = |row: &StyledRow| {
        let cells = row.iter().zip(&widths).enumerate().map(|(at, ((style, text), width))| {
            let text = if at + 1 < row.len() { narrowed(text) } else { text.clone() };
            paint(*style, &text) + &" ".repeat(width.saturating_sub(text.width()) + 2)
        });
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// Text that is too wide loses its middle, since an id or a number at its end tells it apart.
fn narrowed(text: &str) -> String {
    if text.width() <= WIDEST_COLUMN {
        return text.into();
    }
    let fitting = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let widths = characters.scan(0, |width, c| {
            *width += c.width().unwrap_or(0);
            (*width < WIDEST_COLUMN / 2).then_some(c.len_utf8())
        });
        widths.sum()
    };
    let (start, end) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
    format!("{}…{}", &text[..start], &text[text.len() - end..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::invented::class;

    #[test]
    fn a_long_name_leaves_the_columns_in_line() {
        let mut class = class(&["AC", "AC", "AC"]);
        class.students[0].name = format!("{} Byron", "Ada ".repeat(12));
        class.students[1].name = "张伟".repeat(15);
        let table = anstream::adapter::strip_str(&table(&MarkedClass::of(&class))).to_string();
        let widths: Vec<_> = table.lines().map(UnicodeWidthStr::width).collect();
        assert!(widths == [widths[0]; 4] && table.contains("Byron"), "{table}");
    }
}
