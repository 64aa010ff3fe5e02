//! The grade table for spreadsheets: `grades.csv` and `grades.xlsx`.

use std::collections::HashMap;
use std::io::{self, Cursor, Write};

use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};
use zip::ZipArchive;

use crate::marks::{MarkedClass, MarkedStudent, Standing, one_line};
use crate::model::{Points, is_formula};

/// Without it, Excel reads a CSV file in the system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// Excel's limit for a cell is 32,767 UTF-16 units.
const MOST_CHARACTERS: usize = 16_000;
const WIDEST_COLUMN_PIXELS: u32 = 500;

enum SheetValue {
    Text(String),
    Score(Points),
    /// Nothing was handed in. As text it differs from 0, and adds up like it.
    Missing,
    Empty,
}

type SheetRow = Vec<SheetValue>;

/// Starts a CSV file that spreadsheets read well.
pub fn csv_writer(out: &mut dyn Write) -> io::Result<csv::Writer<&mut dyn Write>> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    Ok(csv::WriterBuilder::new()
        .has_headers(false)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out))
}

pub fn write_csv(class: &MarkedClass, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv_writer(out)?;
    for row in grades(class) {
        writer.write_record(row.into_iter().map(|value| match value {
            SheetValue::Text(text) => inert(&text),
            SheetValue::Score(score) => score.to_string(),
            SheetValue::Missing => Standing::Missing.to_string(),
            SheetValue::Empty => String::new(),
        }))?;
    }
    writer.flush()
}

pub fn write_xlsx(class: &MarkedClass, out: &mut dyn Write) -> io::Result<()> {
    let build = || {
        let mut workbook = Workbook::new();
        fill(workbook.add_worksheet().set_name("Grades")?, grades(class))?;
        if !class.attention.is_empty() {
            fill(workbook.add_worksheet().set_name("Needs attention")?, attention(class))?;
        }
        workbook.save_to_buffer()
    };
    out.write_all(&build().map_err(io::Error::other)?)
}

/// Whether this is what [`write_xlsx`] gives for the class, at whatever time it was written.
pub fn is_xlsx_of(class: &MarkedClass, workbook: &[u8]) -> bool {
    let parts = |workbook: &[u8]| {
        let mut zip = ZipArchive::new(Cursor::new(workbook)).ok()?;
        let dated = zip.index_for_name("docProps/core.xml")?;
        let others = (0..zip.len()).filter(|&at| at != dated);
        others.map(|at| Some(zip.by_index_raw(at).ok()?.crc32())).collect::<Option<Vec<_>>>()
    };
    let mut own = Vec::new();
    write_xlsx(class, &mut own).is_ok()
        && parts(&own).is_some_and(|own| Some(own) == parts(workbook))
}

fn grades(class: &MarkedClass) -> Vec<SheetRow> {
    let titles = ["student", "student_id"]
        .into_iter()
        .chain(class.columns())
        .chain(["total", "late", "notes"]);
    let rows = class.students.iter().map(|student| row(class, student));
    [titles.map(text).collect()].into_iter().chain(rows).collect()
}

fn row(class: &MarkedClass, student: &MarkedStudent) -> SheetRow {
    let score = |score: Option<Points>| score.map_or(SheetValue::Empty, SheetValue::Score);
    let mut row = vec![text(&student.name), text(&student.id)];
    let (mut late, mut notes) = (Vec::new(), Vec::new());
    for (column, mark) in class.columns().zip(student.marks()) {
        let points = mark.points().filter(|_| !mark.is_blank());
        row.push(if mark.is_missing() { SheetValue::Missing } else { score(points) });
        late.extend(mark.is_late().then_some(column));
        let account = mark.for_teacher();
        notes.extend((!account.is_empty()).then(|| format!("{column}: {}", account.join(", "))));
    }
    notes.extend(student.comments.iter().map(|text| format!("comment: {}", one_line(text))));
    row.extend([score(student.total()), text(&late.join(", ")), text(&notes.join(" | "))]);
    row
}

fn attention(class: &MarkedClass) -> Vec<SheetRow> {
    let names: HashMap<_, _> = class.students.iter().map(|it| (&it.id[..], &it.name[..])).collect();
    let rows = class.attention.iter().map(|item| {
        let id = item.student.as_deref().unwrap_or_default();
        let name = names.get(id).copied().unwrap_or_default();
        [name, id, if item.holds_mark { "yes" } else { "no" }, &item.reason].map(text).into()
    });
    let titles = ["student", "student_id", "holds_mark", "reason"];
    [titles.map(text).into()].into_iter().chain(rows).collect()
}

fn text(text: &str) -> SheetValue {
    if text.is_empty() {
        SheetValue::Empty
    } else {
        SheetValue::Text(text.chars().take(MOST_CHARACTERS).collect())
    }
}

/// Where the list separator is a semicolon, each of those starts a cell too.
pub fn inert(text: &str) -> String {
    let parts =
        text.split(';').map(|part| if is_formula(part) { format!("'{part}") } else { part.into() });
    parts.collect::<Vec<_>>().join(";")
}

fn fill(sheet: &mut Worksheet, rows: Vec<SheetRow>) -> Result<(), XlsxError> {
    let (last_row, last_column) = (rows.len() as u32 - 1, rows[0].len() as u16 - 1);
    let (title, missing) = (Format::new().set_bold(), Format::new().set_align(FormatAlign::Right));
    for (row, values) in (0..).zip(rows) {
        for (column, value) in (0..).zip(values) {
            match value {
                SheetValue::Text(text) if row == 0 => {
                    sheet.write_string_with_format(row, column, text, &title)
                }
                SheetValue::Text(text) => sheet.write_string(row, column, text),
                SheetValue::Score(score) => sheet.write_number(row, column, score.shown_as_float()),
                SheetValue::Missing => sheet.write_string_with_format(
                    row,
                    column,
                    Standing::Missing.to_string(),
                    &missing,
                ),
                SheetValue::Empty => continue,
            }?;
        }
    }
    sheet.set_freeze_panes(1, 1)?.autofilter(0, 0, last_row, last_column)?;
    sheet.set_autofit_max_width(WIDEST_COLUMN_PIXELS).autofit();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_starts_a_formula() {
        let texts = ["=1+1", " @a", "-2", "＝1", "a;=1", "a;\"+1", "Anne-Marie; x=1"];
        let wanted = ["'=1+1", "' @a", "'-2", "'＝1", "a;'=1", "a;'\"+1", "Anne-Marie; x=1"];
        assert_eq!(texts.map(inert), wanted);
    }
}
