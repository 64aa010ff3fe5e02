//! Brightspace's export of grades. It puts `#` before ids, so that spreadsheets keep them as text.

use std::sync::LazyLock;

use regex::Regex;

use super::sheet::{Assignment, Sheet};
use crate::model::{Account, Result};
use crate::roster::csv_file::{CsvFile, CsvRow};
use crate::roster::people::listing::Listing;

/// `Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>`.
static TITLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i)^((.+) Points Grade) <Numeric MaxPoints:([^ >]+)")
        .expect("the pattern is valid")
});

/// `None` unless the header has the column that ends each of Brightspace's rows.
pub fn read(
    _: &CsvFile,
    header: &CsvRow,
    body: &[&CsvRow],
    _: Option<&str>,
) -> Option<Result<Sheet>> {
    let end = header.column("orgdefinedid username").and(header.column("endoflineindicator"))?;
    let is_student = |row: &&&CsvRow| row.cell(end) == "#" || row.cell(0).starts_with('#');
    let titled = |titles: &str| titles.split(' ').filter_map(|it| header.column(it)).collect();
    let (keys, names, addresses): (Vec<_>, Vec<_>, Vec<_>) =
        (titled("orgdefinedid username"), titled("firstname lastname"), titled("email"));
    let students = body.iter().filter(is_student).filter_map(|&row| {
        let keys = keys.iter().map(|&at| row.cell(at).trim_start_matches('#').to_owned());
        let keys: Vec<_> = keys.filter(|key| !key.is_empty()).collect();
        let entry = Listing {
            name: row.filled_cells(names.iter().copied()).join(" "),
            id: keys.first().cloned(),
            account: Some(Account::Brightspace(keys.first()?.clone())),
            aliases: [keys, row.filled_cells(addresses.iter().copied())].concat(),
            ..Listing::default()
        };
        Some((entry, row.clone()))
    });
    let columns = header.cells.iter().enumerate().filter_map(|(index, title)| {
        let (_, [long, name, maximum]) = TITLE.captures(title)?.extract();
        let (handles, maximum) = ([name, long].map(str::to_owned), maximum.to_owned());
        Some(Assignment { index, title: title.clone(), handles, maximum })
    });
    Some(Ok(Sheet { students: students.collect(), columns: columns.collect(), ..Sheet::default() }))
}
