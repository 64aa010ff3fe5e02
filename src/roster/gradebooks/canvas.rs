//! Canvas's gradebook export.

use super::sheet::{Assignment, Sheet};
use crate::model::{Account, Result};
use crate::roster::csv_file::{CsvFile, CsvRow};
use crate::roster::people::listing::Listing;
use crate::submission::names::{folded, is_number};

const EXPORT_AGAIN: &str = "export the gradebook again";
const ALIASES: [&str; 4] = ["id", "sisuserid", "sisloginid", "integrationid"];

/// `None` unless the header is Canvas's and a row gives the points possible.
pub fn read(
    table: &CsvFile,
    header: &CsvRow,
    body: &[&CsvRow],
    _: Option<&str>,
) -> Option<Result<Sheet>> {
    let id = header.column("id")?;
    let names = [header.column("student lastname"), header.column("firstname")];
    let name = names[0]?;
    let assignments = (0..header.cells.len()).filter(|&at| title_and_id(header.cell(at)).is_some());
    let Some(points) = body.iter().find(|row| folded(row.cell(name)) == "pointspossible") else {
        let lacking = table.fault("the row `Points Possible` is missing").help(EXPORT_AGAIN);
        return header.column("section").and(assignments.min()).map(|_| Err(lacking));
    };
    // Totals for a grading period called `2026` end like an assignment, but are "(read only)".
    let columns =
        assignments.filter(|&at| !points.cell(at).starts_with('(')).map(|index| Assignment {
            index,
            title: header.cell(index).to_owned(),
            handles: <[_; 2]>::from(title_and_id(header.cell(index)).unwrap_or_default())
                .map(str::to_owned),
            maximum: points.cell(index).to_owned(),
        });
    let aliases: Vec<_> = ALIASES.iter().filter_map(|title| header.column(title)).collect();
    let students = body.iter().filter(|row| !row.cell(id).is_empty()).map(|&row| {
        let number = row.cell(id).parse().map_err(|_| {
            let why = format!("`{}` is not a Canvas ID", row.cell(id));
            table.fault_in(row.span(id), why).help(EXPORT_AGAIN)
        })?;
        let entry = Listing {
            name: names.iter().flatten().map(|&at| row.cell(at)).collect::<Vec<_>>().join(", "),
            id: Some(format!("{number}")),
            aliases: aliases.iter().map(|&at| row.cell(at).to_owned()).collect(),
            account: Some(Account::Canvas(number)),
            ..Listing::default()
        };
        Ok((entry, row.clone()))
    });
    let (students, columns) = (students.collect::<Result<_>>(), columns.collect());
    Some(students.map(|students| Sheet { students, columns, ..Sheet::default() }))
}

/// Splits `Homework 1 (456)`.
fn title_and_id(header: &str) -> Option<(&str, &str)> {
    header.strip_suffix(')')?.rsplit_once('(').filter(|(_, id)| is_number(id))
}
