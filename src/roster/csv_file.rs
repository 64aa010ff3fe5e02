//! A CSV file as spreadsheets and editors save it, with the place of each cell.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::units::{MIB, show_size};
use crate::model::{Error, FileSpan, Result};
use crate::submission::names::{folded, tidied};

pub const MAX_SIZE: u64 = 16 * MIB;
pub const MAX_CELLS: usize = 2_000_000;
/// How many rows may stand above a header.
pub const MAX_TITLE_ROWS: usize = 20;
pub const DELIMITERS: [u8; 3] = *b",;\t";
const BOM: char = '\u{FEFF}';

/// A file's text, with its byte order mark if it has one.
#[derive(Debug, Default)]
pub struct CsvFile {
    pub text: String,
    pub path: PathBuf,
}

/// A row that is not blank.
#[derive(Clone, Debug, Default)]
pub struct CsvRow {
    pub line: usize,
    /// They are trimmed, and safe to print.
    pub cells: Vec<String>,
    /// Where each cell stands in the text, with its quotes.
    pub spans: Vec<Range<usize>>,
}

/// Reads a file that is no larger than a list may be.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SIZE + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::unreadable(path, cause))?;
    if bytes.len() as u64 > MAX_SIZE {
        return Err(Error::unreadable(path, format!("it is larger than {}", show_size(MAX_SIZE))));
    }
    Ok(bytes)
}

impl CsvFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(&read_bytes(path)?, path)
    }

    pub fn is_workbook(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
    }

    /// `saved` is what the file at `path` holds.
    pub fn of(saved: &[u8], path: &Path) -> Result<Self> {
        let advice = "save the file as \"CSV UTF-8\"";
        if Self::is_workbook(saved) {
            return Err(Error::unreadable(path, "it is a workbook").help(advice));
        }
        let mut bytes = Vec::new();
        let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(saved);
        decoder.read_to_end(&mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
        if bytes.iter().filter(|byte| b",;\t\n\r".contains(byte)).count() > MAX_CELLS {
            return Err(Error::unreadable(path, format!("it has more than {MAX_CELLS} cells")));
        }
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let end = valid.find('\0').unwrap_or(valid.len());
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let table = Self { text, path: path.into() };
        if end < bytes.len() {
            let span = end..table.text.ceil_char_boundary(end + 1);
            return Err(table.fault_in(span, "this is not UTF-8").help(advice));
        }
        Ok(table)
    }

    pub fn rows(&self, delimiter: u8) -> Vec<CsvRow> {
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let mut at = self.text.len() - self.text.trim_start_matches(BOM).len();
        let mut cell = vec![0; self.text.len() + 1];
        let (mut rows, mut row) = (Vec::new(), CsvRow::default());
        let (mut start, mut length, mut line, mut counted) = (at, 0, 1, 0);
        loop {
            let input = &self.text.as_bytes()[at..];
            let (outcome, read, written) = reader.read_field(input, &mut cell[length..]);
            (at, length) = (at + read, length + written);
            let record_end = match outcome {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => return rows,
                _ => continue,
            };
            let end = if input.is_empty() { at } else { at - 1 };
            if row.cells.is_empty() {
                start = end - self.text[start..end].trim_start_matches(['\r', '\n']).len();
                line += line_ends(&self.text[counted..start]);
                (row.line, counted) = (line, start);
            }
            row.cells.push(tidied(&String::from_utf8_lossy(&cell[..length])));
            row.spans.push(start..end);
            (start, length) = (at, 0);
            if record_end {
                let row = std::mem::take(&mut row);
                rows.extend(Some(row).filter(|row| row.filled() > 0));
            }
        }
    }

    /// Refuses a quote that is left open, which takes all the rest of the file into its cell.
    pub fn check_quotes(&self, last: &CsvRow) -> Result<()> {
        let span = last.spans.last().cloned().unwrap_or_default();
        let cell = &self.text[span.clone()];
        let is_open =
            cell.strip_prefix('"').is_some_and(|rest| !rest.replace("\"\"", "").contains('"'));
        if is_open {
            let fault = self.fault_in(span.start..span.start + 1, "a quote is left open");
            return Err(fault.help("close it at the end of the cell, or take it out"));
        }
        Ok(())
    }

    /// Something is wrong with the whole file.
    pub fn fault(&self, what: impl Display) -> Error {
        Error::unusable(what).in_file(&self.path)
    }

    /// Something is wrong with these bytes of the text.
    pub fn fault_in(&self, bytes: Range<usize>, what: impl Display) -> Error {
        // Old Macs end lines with a carriage return, which messages would not count.
        let is_old = !self.text.contains('\n');
        let text = if is_old { self.text.replace('\r', "\n") } else { self.text.clone() };
        self.fault(what).changed(|fault| fault.span = Some(FileSpan { text, bytes }))
    }
}

impl CsvRow {
    /// A cell is empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells of these columns that are not empty.
    pub fn filled_cells(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        let cells = columns.into_iter().map(|column| self.cell(column));
        cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
    }

    /// Where a cell stands in the text. Beyond the row's end, it is an empty place at that end.
    pub fn span(&self, column: usize) -> Range<usize> {
        let end = self.whole().end;
        self.spans.get(column).cloned().unwrap_or(end..end)
    }

    /// Where the row stands in the text.
    pub fn whole(&self) -> Range<usize> {
        self.spans.first().map_or(0, |it| it.start)..self.spans.last().map_or(0, |it| it.end)
    }

    /// Whether it starts with `#`, is only a rule, or is where Excel names the delimiter.
    pub fn is_remark(&self) -> bool {
        self.cell(0).starts_with('#')
            || self.cell(0).starts_with("sep=")
            || !self.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The column with the first of these space-separated, folded titles that is present.
    pub fn column(&self, titles: &str) -> Option<usize> {
        let cells: Vec<_> = self.cells.iter().map(|cell| folded(cell)).collect();
        titles.split_whitespace().find_map(|title| cells.iter().position(|cell| cell == title))
    }
}

fn line_ends(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}
