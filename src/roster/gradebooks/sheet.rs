//! The students and assignments of a gradebook, whichever platform wrote it.

use crate::model::Points;
use crate::roster::csv_file::CsvRow;
use crate::roster::people::listing::Listing;
use crate::submission::names::{folded, is_number};

/// What all platforms' gradebooks have in common.
#[derive(Debug, Default)]
pub struct Sheet {
    pub students: Vec<(Listing, CsvRow)>,
    pub columns: Vec<Assignment>,
    /// The lines of the students whose marks cannot be changed.
    pub locked_lines: Vec<usize>,
    pub delimiter: u8,
    pub has_title: bool,
}

/// An assignment.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub index: usize,
    pub title: String,
    /// The maximum as it is written.
    pub maximum: String,
}

impl Sheet {
    pub fn column(&self, wanted: Option<&str>) -> Result<&Assignment, String> {
        let is_wanted = |column: &&Assignment| {
            let (title, id) = title_and_id(&column.title).unwrap_or_default();
            wanted.is_none_or(|wanted| {
                [&column.title, title, id].map(folded).contains(&folded(wanted))
            })
        };
        let titles: Vec<_> = self.columns.iter().map(|it| format!("\n  {}", it.title)).collect();
        match (&self.columns.iter().filter(is_wanted).collect::<Vec<_>>()[..], wanted) {
            ([column], _) => Ok(column),
            _ if titles.is_empty() => {
                Err("it has no assignment; publish it, and export again".into())
            }
            ([], Some(wanted)) => {
                Err(format!("it has no column `{wanted}` to fill, only:{}", titles.concat()))
            }
            _ => Err(format!("choose one with --gradebook-column TITLE or ID:{}", titles.concat())),
        }
    }
}

/// Splits `Homework 1 (456)`.
pub fn title_and_id(header: &str) -> Option<(&str, &str)> {
    header.strip_suffix(')')?.rsplit_once('(').filter(|(_, id)| is_number(id))
}

/// Reads `12.5`, `12,5` or `1,000.00`, but not `1,000`, which may be either.
pub fn number(text: &str) -> Option<Points> {
    let text = text.replace(' ', "");
    let Some((whole, decimals)) = text.rsplit_once([',', '.']) else { return Points::parse(&text) };
    let may_be_thousands = decimals.len() == 3 && whole.len() == 1 && whole != "0";
    Points::parse(&format!("{}.{decimals}", whole.replace([',', '.'], "")))
        .filter(|_| !may_be_thousands)
}
