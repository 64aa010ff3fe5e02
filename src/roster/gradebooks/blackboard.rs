//! Blackboard's Grade Center, as "Work Offline" downloads it.

use std::sync::LazyLock;

use regex::Regex;

use super::sheet::{Assignment, Sheet};
use crate::model::{Account, Result};
use crate::roster::csv_file::{CsvFile, CsvRow};
use crate::roster::people::listing::Listing;
use crate::submission::names::is_among;

/// `Lab 1 [Total Pts: 10 Score] |4567`. The words in the brackets are translated.
static TITLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.*?) ?\[[^\[\]:：]+[:：] ?([^\[\]]+)\] ?\|([0-9]+)$")
        .expect("the pattern is valid")
});

/// `None` unless the header has a column of Blackboard's.
pub fn read(
    _: &CsvFile,
    header: &CsvRow,
    body: &[&CsvRow],
    _: Option<&str>,
) -> Option<Result<Sheet>> {
    let first = header.cells.iter().position(|title| TITLE.is_match(title))?;
    // In every language, the first columns are the last name, first name, login and student id.
    let is_translated = header.column("username lastname firstname").is_none();
    let column = |title, place| header.column(title).or(Some(place).filter(|_| is_translated));
    let column = |title, place| column(title, place).filter(|&at| at < first || !is_translated);
    let login = column("username", 2)?;
    let (names, id) = ([column("firstname", 1), column("lastname", 0)], column("studentid", 3));
    let columns = header.cells.iter().enumerate().filter_map(|(index, title)| {
        let (_, [name, points, id]) = TITLE.captures(title)?.extract();
        let (maximum, display) = points.split_once(' ').unwrap_or((points, "Score"));
        // Totals have `up to 10`, and columns of text have 0.
        maximum.contains(|c| matches!(c, '1'..='9')).then_some(())?;
        // The cells of a column that is shown as a percentage or a letter are not points.
        let maximum = if is_among(display, "Score") { maximum } else { points };
        let (title, maximum) = (title.clone(), maximum.to_owned());
        Some(Assignment { index, title, handles: [name, id].map(str::to_owned), maximum })
    });
    let students = body.iter().filter(|row| !row.cell(login).is_empty()).map(|&row| {
        let aliases = row.filled_cells(id.into_iter().chain([login]));
        let entry = Listing {
            name: row.filled_cells(names.into_iter().flatten()).join(" "),
            id: aliases.first().cloned(),
            account: Some(Account::Blackboard(row.cell(login).to_lowercase())),
            aliases,
            ..Listing::default()
        };
        (entry, row.clone())
    });
    Some(Ok(Sheet {
        students: students.collect(),
        columns: columns.collect(),
        awaiting: &["Needs Grading", "Needs Marking", "In Progress"],
        ..Sheet::default()
    }))
}
