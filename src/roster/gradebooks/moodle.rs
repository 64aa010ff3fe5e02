//! Moodle's grading worksheet. Its titles are translated, but its columns keep their order.

use std::collections::HashSet;

use super::sheet::{Assignment, Sheet, decimal};
use crate::model::{Account, Result};
use crate::roster::csv_file::{CsvFile, CsvRow};
use crate::roster::dates::DateInText;
use crate::roster::deadline::Deadline;
use crate::roster::people::listing::{HandInStatus, Listing};
use crate::submission::names::{folded, is_among};

/// Identifier, status, grade, maximum, whether it can be changed, and when it last was.
const FEWEST_COLUMNS: usize = 6;
const DOWNLOAD_AGAIN: &str = "download the worksheet again";

/// `None` unless this is a worksheet. `wanted` may give the title of the grade's column.
pub fn read(
    table: &CsvFile,
    header: &CsvRow,
    body: &[&CsvRow],
    wanted: Option<&str>,
) -> Option<Result<Sheet>> {
    let identifier = header.column("identifier").unwrap_or(0);
    let (rows, others): (Vec<&CsvRow>, Vec<&CsvRow>) =
        body.iter().partition(|row| participant(row.cell(identifier)).is_some());
    let titled = header.column("identifier").and(header.column("grade"));
    let (grade, maximum) = match titled {
        Some(grade) => (grade, header.column("maximumgrade").unwrap_or(grade + 1)),
        None if participant(body.first()?.cell(identifier)).is_none() => return None,
        None if header.filled() < FEWEST_COLUMNS || participant(header.cell(0)).is_some() => {
            return None;
        }
        None => {
            let named = wanted.and_then(|title| header.column(&folded(title)));
            named.or_else(|| grade_by_shape(header, &rows)).map(|grade| (grade, grade + 1))?
        }
    };
    if let Some(scale) = header.column("scale") {
        let fault = table.fault_in(header.span(scale), "the assignment is graded on a scale");
        return Some(Err(fault.help("give it a maximum grade in points, and download again")));
    }
    let most = rows.first().map_or("", |row| row.cell(maximum));
    let is_shifted = |row: &&&CsvRow| decimal(row.cell(maximum)) != decimal(most);
    let is_student = |row: &&&CsvRow| row.filled() > 2 && !row.cell(maximum).is_empty();
    if let Some(row) = rows.iter().find(is_shifted) {
        let why = format!("its maximum is `{}`, and the first row's `{most}`", row.cell(maximum));
        return Some(Err(table.fault_in(row.span(maximum), why).help(DOWNLOAD_AGAIN)));
    } else if let Some(row) = others.iter().find(is_student) {
        let why = format!("`{}` is not like `Participant 12`", row.cell(identifier));
        return Some(Err(table.fault_in(row.span(identifier), why).help(DOWNLOAD_AGAIN)));
    }

    // An anonymous worksheet has the status where the name would be.
    let distinct: HashSet<_> = rows.iter().map(|row| row.cell(1)).collect();
    let has_names = titled.is_none() && grade > 2 && 2 * distinct.len() > rows.len();
    let name = header.column("fullname").or(has_names.then_some(1));
    // A marking workflow puts one more column after the maximum.
    let holds_times = |at: &usize| {
        rows.iter().all(|row| row.cell(*at) == "-" || row.cell(*at).contains(char::is_numeric))
    };
    let by_place = || (maximum + 2..maximum + 4).find(holds_times).filter(|_| titled.is_none());
    let time = header.column("lastmodifiedsubmission").or_else(by_place);
    // Where the assignment has overrides, three dates follow the status.
    let is_date = |row: &CsvRow, at| DateInText::find(row.cell(at)).is_some();
    let is_due = |at: &usize| {
        let is_empty_or_date = |row: &&CsvRow| {
            (at - 1..=at + 1).all(|at| is_date(row, at) || matches!(row.cell(at), "" | "-"))
        };
        rows.iter().all(is_empty_or_date) && rows.iter().any(|row| is_date(row, *at))
    };
    let due = header.column("duedate").or_else(|| (3..grade.saturating_sub(1)).rfind(is_due));
    let status = header
        .column("status")
        .unwrap_or(due.map_or(grade, |at| at.saturating_sub(1)).saturating_sub(1));
    let moment = |text: &str| DateInText::find(text)?.moment();
    let students = rows.iter().map(|&row| {
        let cells =
            |columns: std::ops::Range<usize>| columns.map(|at| row.cell(at).to_owned()).collect();
        let time = time.map_or("", |at| row.cell(at));
        // In any language, the only date in a status is the end of an extension.
        let extension = DateInText::find(row.cell(status));
        let has_extension = extension.is_some() || row.cell(status).contains("Extension granted");
        let own_due = || moment(row.cell(due?)).filter(|_| !has_extension);
        let number = participant(row.cell(identifier));
        let entry = Listing {
            name: name.map_or("", |at| row.cell(at)).to_owned(),
            id: number.map(|number| number.to_string()),
            aliases: name.map_or(Vec::new(), |name| cells(name + 1..status)),
            account: number.map(Account::Moodle),
            teams: cells(grade.saturating_sub(2).max(name.map_or(1, |at| at + 1))..grade),
            status: HandInStatus {
                has_handed_in: time.contains(char::is_numeric),
                handed_in_at: moment(time),
                due: extension.and_then(|date| date.moment()).or_else(own_due).map(Deadline::from),
                marked_late: row.cell(status).split(" - ").any(|part| part.ends_with(" late")),
                has_extension,
                is_draft: row.cell(status).starts_with("Draft"),
            },
        };
        (entry, row.clone())
    });
    let (title, handles) = (header.cell(grade).to_owned(), Default::default());
    let column = Assignment { index: grade, title, handles, maximum: most.to_owned() };
    let unlocked = header.column("gradecanbechanged").or(time.and_then(|time| time.checked_sub(1)));
    let locked = rows.iter().filter(|row| unlocked.is_some_and(|at| is_no(row.cell(at))));
    Some(Ok(Sheet {
        students: students.collect(),
        columns: vec![column],
        locked_lines: locked.map(|row| row.line).collect(),
        // Moodle groups no digits, but in English a comma is no decimal mark either.
        never_groups_digits: titled.is_none() || !most.contains(','),
        ..Sheet::default()
    }))
}

fn is_no(cell: &str) -> bool {
    is_among(&folded(cell), "no non nein nao nee nej nie нет 否")
}

/// The number of `Participant 12`, in any language.
fn participant(identifier: &str) -> Option<u64> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    identifier[word.len()..].parse().ok().filter(|_| is_word)
}

/// The one column of marks or blanks that is followed by a constant number and then by words.
fn grade_by_shape(header: &CsvRow, rows: &[&CsvRow]) -> Option<usize> {
    let first = rows.first()?;
    let mut fitting = (2..header.cells.len()).filter(|&at| {
        decimal(first.cell(at + 1)).is_some()
            && rows.iter().all(|row| {
                (row.cell(at).is_empty() || decimal(row.cell(at)).is_some())
                    && row.cell(at + 1) == first.cell(at + 1)
                    && row.cell(at + 2).starts_with(char::is_alphabetic)
            })
    });
    fitting.next().filter(|_| fitting.next().is_none())
}
