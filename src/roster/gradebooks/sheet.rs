//! The students and assignments of a gradebook, whichever platform wrote it.

use crate::model::{Points, Result};
use crate::roster::csv_file::{CsvFile, CsvRow};
use crate::roster::people::listing::Listing;
use crate::submission::names::folded;

/// What all platforms' gradebooks have in common.
#[derive(Debug, Default)]
pub struct Sheet {
    pub students: Vec<(Listing, CsvRow)>,
    pub columns: Vec<Assignment>,
    /// The lines of the students whose marks cannot be changed.
    pub locked_lines: Vec<usize>,
    /// How the cells start that hold no mark yet, although the student has begun or handed in.
    pub awaiting: &'static [&'static str],
    /// Whether `5.000` is known to be five.
    pub never_groups_digits: bool,
    pub header: CsvRow,
    pub delimiter: u8,
    pub has_title: bool,
}

/// An assignment.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub index: usize,
    pub title: String,
    /// What else `--gradebook-column` may call it, such as its name alone and its id.
    pub handles: [String; 2],
    /// The maximum as it is written.
    pub maximum: String,
}

impl Sheet {
    pub fn column(&self, table: &CsvFile, wanted: Option<&str>) -> Result<&Assignment> {
        let is_wanted = |column: &&Assignment| {
            let mut handles = column.handles.iter().chain([&column.title]);
            wanted.is_none_or(|wanted| handles.any(|it| folded(it) == folded(wanted)))
        };
        let why = match (&self.columns.iter().filter(is_wanted).collect::<Vec<_>>()[..], wanted) {
            ([column], _) => return Ok(column),
            _ if self.columns.is_empty() => {
                let fault = table.fault_in(self.header.whole(), "it has no assignment with points");
                return Err(fault.help("publish the assignment, and export again with its points"));
            }
            ([], Some(wanted)) => format!("it has no column `{wanted}` to fill"),
            _ => "it has several assignments".into(),
        };
        let titles: Vec<_> = self.columns.iter().map(|it| format!("\n  {}", it.title)).collect();
        let help = format!("choose one with --gradebook-column TITLE or ID:{}", titles.concat());
        Err(table.fault(why).help(help))
    }

    /// Like [`number`], with what is known of how this platform writes them.
    pub fn number(&self, text: &str) -> Option<Points> {
        if self.never_groups_digits { decimal(text) } else { number(text) }
    }

    /// Whether the cell has neither a mark nor a word of the teacher's.
    pub fn is_blank(&self, cell: &str) -> bool {
        cell.is_empty() || cell == "-" || self.awaiting.contains(&cell)
    }

    /// The earlier attempt's mark in `Needs Grading(8.00)`, or else the cell as it is.
    pub fn mark_in<'a>(&self, cell: &'a str) -> &'a str {
        let rest = self.awaiting.iter().find_map(|start| cell.strip_prefix(start));
        rest.and_then(|rest| rest.trim().strip_prefix('(')?.strip_suffix(')')).unwrap_or(cell)
    }
}

/// Reads `12.5`, `12,5` or `1,000.00`, but not `1,000`, which may be either.
fn number(text: &str) -> Option<Points> {
    let text = text.replace(' ', "");
    let Some((whole, decimals)) = text.rsplit_once([',', '.']) else { return Points::parse(&text) };
    let may_be_thousands = decimals.len() == 3 && whole.len() == 1 && whole != "0";
    Points::parse(&format!("{}.{decimals}", whole.replace([',', '.'], "")))
        .filter(|_| !may_be_thousands)
}

/// Like [`number`], but `5.000` and `5,000` are five.
pub fn decimal(text: &str) -> Option<Points> {
    number(text).or_else(|| Points::parse(&text.replace(',', ".")))
}
