//! The sheets of an Excel or OpenDocument workbook, each as the CSV file that it would be saved as.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use calamine::{Reader, SheetType, SheetVisible};

use super::csv_file::{CsvFile, MAX_CELLS, MAX_SIZE, read_bytes};
use crate::model::units::show_size;
use crate::model::{Error, Result};

/// A sheet's XML is about this many times as large as its text.
const MARKUP: u128 = 8;

/// The visible sheets that have something in them. A text file is one sheet.
pub fn sheets(path: &Path) -> Result<Vec<CsvFile>> {
    let bytes = read_bytes(path)?;
    if !CsvFile::is_workbook(&bytes) {
        return Ok(vec![CsvFile::of(&bytes, path)?]);
    }
    let refusal = |cause: &dyn Display| {
        Error::unreadable(path, cause).help("open it, and save the list as \"CSV UTF-8\"")
    };
    let too_large =
        || refusal(&format!("it has more than {} or {MAX_CELLS} cells", show_size(MAX_SIZE)));
    let zip = zip::ZipArchive::new(Cursor::new(&bytes)).ok();
    if zip.and_then(|zip| zip.decompressed_size()) > Some(MARKUP * u128::from(MAX_SIZE)) {
        return Err(too_large());
    }
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes))
        .map_err(|_| refusal(&"it is damaged, has a password, or is no workbook"))?;
    let mut shown = book.sheets_metadata().to_vec();
    shown.retain(|it| it.visible == SheetVisible::Visible && it.typ == SheetType::WorkSheet);
    let (mut sheets, mut size) = (Vec::new(), 0);
    for sheet in shown {
        let range = book.worksheet_range(&sheet.name).map_err(|cause| refusal(&cause))?;
        let Some((top, _)) = range.start() else { continue };
        if range.width() * range.height() > MAX_CELLS {
            return Err(too_large());
        }
        // Messages then give the number of the row as the line.
        let mut text = csv::Writer::from_writer(vec![b'\n'; top as usize]);
        for row in range.rows() {
            let cells: Vec<_> = row.iter().map(|it| it.to_string().replace('\n', " ")).collect();
            size += cells.iter().map(|cell| cell.len() as u64).sum::<u64>();
            if size > MAX_SIZE {
                return Err(too_large());
            }
            text.write_record(cells).map_err(|cause| refusal(&cause))?;
        }
        sheets.push(CsvFile::of(&text.into_inner().map_err(|cause| refusal(&cause))?, path)?);
    }
    Ok(sheets)
}
