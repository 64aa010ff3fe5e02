//! Tells which platform a gradebook is from.

use super::sheet::Sheet;
use super::{blackboard, brightspace, canvas, moodle};
use crate::model::Result;
use crate::roster::csv_file::{CsvFile, CsvRow, DELIMITERS, MAX_TITLE_ROWS};

/// It takes a header, the rows below it and `--gradebook-column`. Another format gives `None`.
type SheetReader = fn(&CsvFile, &CsvRow, &[&CsvRow], Option<&str>) -> Option<Result<Sheet>>;

const READERS: &[SheetReader] = &[blackboard::read, brightspace::read, canvas::read, moodle::read];

/// Gives `None` if the file is no platform's.
pub fn find_sheet(table: &CsvFile, column: Option<&str>) -> Option<Result<Sheet>> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let rows = table.rows(delimiter);
        rows.iter().take(MAX_TITLE_ROWS).enumerate().find_map(|(at, header)| {
            let body: Vec<_> =
                rows[at + 1..].iter().filter(|row| row.cells != header.cells).collect();
            let sheet = READERS.iter().find_map(|read| read(table, header, &body, column))?;
            let sheet = table.check_quotes(rows.last()?).and(sheet);
            Some(sheet.map(|sheet| Sheet {
                delimiter,
                has_title: at > 0,
                header: header.clone(),
                ..sheet
            }))
        })
    })
}
