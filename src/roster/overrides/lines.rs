//! Splits the overrides file into lines of cells.
//!
//! Each line has its own delimiter, since lines are appended to files that a spreadsheet saved.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::model::is_formula;
use crate::model::text::visible;
use crate::submission::names::tidied;

const DELIMITERS: [char; 3] = [',', ';', '\t'];
const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// A line, with those that a quoted cell goes on into.
pub struct Line {
    pub delimiter: char,
    /// They are as written, less their quotes. The last is not empty.
    cells: Vec<(String, Range<usize>)>,
}

/// What is wrong with some bytes of the file, and what to do about it.
pub struct Slip {
    pub bytes: Range<usize>,
    pub message: String,
    pub help: String,
}

/// The lines that are neither blank nor remarks.
pub fn split(text: &str) -> Result<Vec<Line>, Slip> {
    let (mut lines, mut at) = (Vec::new(), 0);
    let mut buffer = vec![0; text.len() + 1];
    loop {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        at = text.len() - rest.len();
        if rest.is_empty() {
            break;
        } else if rest.starts_with('#') {
            at += rest.find(LINE_ENDS).unwrap_or(rest.len());
        } else {
            lines.push(Line::read(text, &mut at, &mut buffer)?);
        }
    }
    let outer = lines.iter().map(|line| line.delimiter).find(|&it| it != ',');
    for line in &mut lines {
        line.unwrap(&mut buffer)?;
        line.trim_padding(outer.filter(|&it| it != line.delimiter), text);
    }
    lines.retain(|line| !line.is_remark());
    Ok(lines)
}

impl Line {
    fn read(text: &str, at: &mut usize, buffer: &mut [u8]) -> Result<Self, Slip> {
        let first = text[*at..].split(LINE_ENDS).next().unwrap_or_default();
        let mut is_quoted = false;
        let mut signs = first.chars().filter(|&c| {
            is_quoted ^= c == '"';
            !is_quoted
        });
        let delimiter = signs.find(|c| DELIMITERS.contains(c)).unwrap_or(',');
        let mut reader = ReaderBuilder::new().delimiter(delimiter as u8).build();
        let (mut cells, mut start, mut length) = (Vec::new(), *at, 0);
        loop {
            let input = &text.as_bytes()[*at..];
            let (outcome, read, written) = reader.read_field(input, &mut buffer[length..]);
            (*at, length) = (*at + read, length + written);
            let ends_line = match outcome {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => return Ok(Self { delimiter, cells }),
                _ => continue,
            };
            let bytes = start..*at - usize::from(!input.is_empty());
            check_quotes(text, &bytes)?;
            cells.push((String::from_utf8_lossy(&buffer[..length]).into_owned(), bytes));
            (start, length) = (*at, 0);
            if ends_line {
                return Ok(Self { delimiter, cells });
            }
        }
    }

    /// A spreadsheet that expects another delimiter takes a line for one cell, and saves it so.
    fn unwrap(&mut self, buffer: &mut [u8]) -> Result<(), Slip> {
        if !self.cells.first().is_some_and(|(first, _)| is_wrapped(first)) {
            return Ok(());
        }
        self.trim_padding(None, "");
        let (bytes, whole) = (self.bytes(), self.joined(0));
        let placed = |slip| Slip { bytes: bytes.clone(), ..slip };
        *self = Self::read(&whole, &mut 0, buffer).map_err(placed)?;
        self.cells.iter_mut().for_each(|(_, place)| place.clone_from(&bytes));
        Ok(())
    }

    /// A spreadsheet fills lines up with its own delimiter, also those that have another.
    fn trim_padding(&mut self, outer: Option<char>, text: &str) {
        while let Some((last, bytes)) = self.cells.last_mut() {
            let outer = outer.filter(|_| !text[bytes.clone()].ends_with('"'));
            last.truncate(
                last.trim_end_matches(|c: char| c.is_whitespace() || Some(c) == outer).len(),
            );
            if !last.is_empty() {
                return;
            }
            self.cells.pop();
        }
    }

    /// Whether it starts with `#`, is a header or a rule, or is where Excel names the delimiter.
    fn is_remark(&self) -> bool {
        let first = self.cell(0).to_lowercase();
        ["#", "sep=", "action"].iter().any(|start| first.starts_with(start))
            || !self.cells.iter().any(|(cell, _)| cell.contains(char::is_alphanumeric))
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    /// A cell as names are compared. It is empty beyond the line's end.
    pub fn cell(&self, at: usize) -> String {
        self.cells.get(at).map(|(cell, _)| tidied(&unguarded(cell))).unwrap_or_default()
    }

    /// The teacher's words from this cell on, since nobody quotes a sentence for its commas.
    pub fn prose(&self, from: usize) -> String {
        let text = unguarded(&self.joined(from)).replace("\r\n", "\n");
        let text = text.replace('\r', "\n").replace('\t', "    ");
        // Emoji and many scripts need the characters that `visible` would spell out.
        let safe = text.trim_start_matches(self.delimiter).trim().chars();
        safe.map(|c| if c.is_control() && c != '\n' { visible(c.to_string()) } else { c.into() })
            .collect()
    }

    fn joined(&self, from: usize) -> String {
        let cells: Vec<_> = self.cells.iter().skip(from).map(|(cell, _)| &cell[..]).collect();
        cells.join(&self.delimiter.to_string())
    }

    pub fn bytes(&self) -> Range<usize> {
        let ends = self.cells.first().zip(self.cells.last());
        ends.map_or(0..0, |(first, last)| first.1.start..last.1.end)
    }

    /// It points at a cell, or at the whole line if that lacks it.
    pub fn slip(&self, at: usize, message: impl ToString, help: impl ToString) -> Slip {
        let bytes = self.cells.get(at).map_or(self.bytes(), |(_, bytes)| bytes.clone());
        Slip { bytes, message: message.to_string(), help: help.to_string() }
    }
}

/// Takes out each `'` that keeps a spreadsheet from seeing a formula, as the report writes them.
fn unguarded(cell: &str) -> String {
    let parts =
        cell.split(';').map(|it| it.strip_prefix('\'').filter(|it| is_formula(it)).unwrap_or(it));
    parts.collect::<Vec<_>>().join(";")
}

/// Whether a cell holds a delimiter right after its first word.
fn is_wrapped(text: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphabetic() || c == '-';
    text.trim_start_matches(is_in_word).starts_with(DELIMITERS)
}

/// A quote that is left open would take the following lines into its cell.
fn check_quotes(text: &str, bytes: &Range<usize>) -> Result<(), Slip> {
    let Some(rest) = text[bytes.clone()].strip_prefix('"') else { return Ok(()) };
    let is_closed = rest.replace("\"\"", "").split_once('"').is_some_and(|(inside, after)| {
        !inside.contains(LINE_ENDS) || after.trim_matches([' ', ';', '\t']).is_empty()
    });
    is_closed.then_some(()).ok_or_else(|| Slip {
        bytes: bytes.start..bytes.start + 1,
        message: "a quote is left open".into(),
        help: "end the cell with a quote, and double each one inside it".into(),
    })
}
