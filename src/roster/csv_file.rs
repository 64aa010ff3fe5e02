//! A CSV file as spreadsheets and editors save it, with the place of each cell.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::text::visible;
use crate::model::units::{MIB, show_size};
use crate::model::{Error, Result};
use crate::submission::names::{folded, tidied};

const MAX_SIZE: u64 = 16 * MIB;
const MAX_CELLS: usize = 2_000_000;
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

impl CsvFile {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true);
        File::open(path)
            .and_then(|file| decoder.build(file).take(MAX_SIZE + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::unreadable(path, cause))?;
        let refuse = |why: String| Err(Error::unreadable(path, why));
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return refuse("it is a workbook; save it as \"CSV UTF-8\"".into());
        }
        if bytes.len() as u64 > MAX_SIZE {
            return refuse(format!("it is larger than {}", show_size(MAX_SIZE)));
        }
        if bytes.iter().filter(|byte| b",;\t\n\r".contains(byte)).count() > MAX_CELLS {
            return refuse(format!("it has more than {MAX_CELLS} cells"));
        }
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let text = valid.split('\0').next().unwrap_or_default();
        if text.len() < bytes.len() {
            let line = 1 + line_ends(text);
            return refuse(format!("line {line} is not UTF-8; save the file as \"CSV UTF-8\""));
        }
        Ok(Self { text: text.to_owned(), path: path.into() })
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
        let cell = last.spans.last().map_or("", |span| &self.text[span.clone()]);
        let is_open =
            cell.strip_prefix('"').is_some_and(|rest| !rest.replace("\"\"", "").contains('"'));
        if is_open { Err(self.fault_at(last.line, "a quote is left open")) } else { Ok(()) }
    }

    /// Something is wrong with the whole file.
    pub fn fault(&self, what: impl Display) -> Error {
        Error::unusable(what).in_file(&self.path)
    }

    pub fn fault_at(&self, line: usize, what: impl Display) -> Error {
        let name = visible(self.path.as_os_str().as_encoded_bytes());
        Error::unusable(format!("{name}, line {line}: {what}"))
    }
}

impl CsvRow {
    /// A cell is empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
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
