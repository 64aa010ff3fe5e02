//! Canvas's gradebook export.

use super::{Column, Sheet};
use crate::model::{Account, Result};
use crate::roster::person::Entry;
use crate::roster::table::{Row, Table};
use crate::submission::names::{folded, is_number};

const ALIASES: [&str; 4] = ["id", "sisuserid", "sisloginid", "integrationid"];

/// `None` unless the header is Canvas's and a row gives the points possible.
pub fn read(table: &Table, header: &Row, body: &[&Row]) -> Option<Result<Sheet>> {
    let id = header.column("id")?;
    let names = [header.column("student lastname"), header.column("firstname")];
    let name = names[0]?;
    let assignments = (0..header.cells.len()).filter(|&at| title_and_id(header.cell(at)).is_some());
    let Some(points) = body.iter().find(|row| folded(row.cell(name)) == "pointspossible") else {
        let lacking =
            table.fault("the row `Points Possible` is missing; export the gradebook again");
        return header.column("section").and(assignments.min()).map(|_| Err(lacking));
    };
    // Totals for a grading period called `2026` end like an assignment, but are "(read only)".
    let columns = assignments.filter(|&at| !points.cell(at).starts_with('(')).map(|index| Column {
        index,
        title: header.cell(index).to_owned(),
        maximum: points.cell(index).to_owned(),
    });
    let aliases: Vec<_> = ALIASES.iter().filter_map(|title| header.column(title)).collect();
    let students = body.iter().filter(|row| !row.cell(id).is_empty()).map(|&row| {
        let number = row.cell(id).parse().map_err(|_| {
            table.fault_at(
                row.line,
                format!("`{}` is not a Canvas ID; export the gradebook again", row.cell(id)),
            )
        })?;
        let entry = Entry {
            name: names.iter().flatten().map(|&at| row.cell(at)).collect::<Vec<_>>().join(", "),
            id: Some(format!("{number}")),
            aliases: aliases.iter().map(|&at| row.cell(at).to_owned()).collect(),
            account: Some(Account::Canvas(number)),
            ..Entry::default()
        };
        Ok((entry, row.clone()))
    });
    let students = students.collect::<Result<_>>();
    Some(students.map(|students| Sheet {
        students,
        columns: columns.collect(),
        ..Sheet::default()
    }))
}

/// Splits `Homework 1 (456)`.
pub fn title_and_id(header: &str) -> Option<(&str, &str)> {
    header.strip_suffix(')')?.rsplit_once('(').filter(|(_, id)| is_number(id))
}
