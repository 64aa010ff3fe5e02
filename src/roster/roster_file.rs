//! The roster file: names, one to a line, or a table with or without a header.

use std::collections::HashMap;
use std::path::Path;

use super::csv_file::{CsvFile, CsvRow, DELIMITERS, MAX_TITLE_ROWS};
use super::gradebooks::find_sheet;
use super::people::listing::Listing;
use crate::model::Result;
use crate::submission::names::folded;

const NAMES: &str = "fullname studentname name student vollstandigername nomcomplet 姓名";
const FIRST_NAMES: &str = "firstname givenname forename first vorname prenom nombre";
const LAST_NAMES: &str = "lastname surname familyname last nachname nom apellidos apellido";
const IDS: &str = "studentid studentnumber studentno idnumber id identifier matrikelnummer 学号 \
    考号 准考证号 userid username login user email emailaddress";
const ALIASES: &str = "username login user email emailaddress mail github githubusername folder";

#[derive(Default)]
struct Columns {
    names: Vec<usize>,
    id: Option<usize>,
    aliases: Vec<usize>,
}

pub fn read(path: &Path) -> Result<Vec<Listing>> {
    let table = CsvFile::read(path)?;
    if let Some(Ok(sheet)) = find_sheet(&table, None) {
        return Ok(sheet.students.into_iter().map(|(entry, _)| entry).collect());
    }
    let mut readings = DELIMITERS.map(|delimiter| table.rows(delimiter));
    readings.iter_mut().for_each(|rows| rows.retain(|row| !row.is_remark()));
    // On a tie the last wins, which keeps `Byron, Ada;17` in two cells.
    let split = |rows: &Vec<CsvRow>| rows.iter().filter(|row| row.cells.len() > 1).count();
    let rows = readings.into_iter().max_by_key(split).unwrap_or_default();
    let headers = rows.iter().take(MAX_TITLE_ROWS).enumerate().filter_map(|(at, row)| {
        // `Student` in every row is a role, not a title.
        let repeats = |&column: &usize| {
            rows.iter()
                .any(|other| other.cells != row.cells && other.cell(column) == row.cell(column))
        };
        titled(row).filter(|it| !it.names.iter().any(repeats) || it.id.is_some()).map(|it| (at, it))
    });
    let header = headers
        .min_by_key(|(_, it)| std::cmp::Reverse(it.names.len() + usize::from(it.id.is_some())));
    let (columns, body) = match header {
        Some((at, columns)) => (columns, &rows[at + 1..]),
        None => untitled(&rows),
    };
    let header = &rows[..rows.len() - body.len()].last().map(|row| &row.cells);
    let width = header.map_or(0, Vec::len);

    let mut entries = Vec::new();
    let mut seen: HashMap<String, (usize, String)> = HashMap::new();
    for row in body.iter().filter(|row| Some(&row.cells) != *header) {
        let cells = |columns: &[usize]| {
            let cells = columns.iter().map(|&column| row.cell(column).to_owned());
            cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()
        };
        let (name, id) = (cells(&columns.names).join(" "), cells(columns.id.as_slice()).pop());
        let is_broken = |cell: &str| cell.contains("\\n") || cell.contains("\\r");
        if is_broken(&name) || is_broken(row.cell(columns.id.unwrap_or(0))) {
            let why = "a name runs over several lines; is a quote left open?";
            return Err(table.fault_at(row.line, why));
        }
        if width > 1 && row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let why = "it has more cells than the header; quote a name that has a comma";
            return Err(table.fault_at(row.line, why));
        }
        // Under a header of one cell, `Byron, Ada` is one name.
        let name = if width == 1 && !name.is_empty() {
            row.cells.join(", ").trim_end_matches([',', ' ']).to_owned()
        } else {
            name
        };
        match id.as_ref().and_then(|id| seen.insert(id.clone(), (row.line, folded(&name)))) {
            Some((_, earlier)) if earlier == folded(&name) => continue,
            Some((line, _)) => {
                return Err(table.fault_at(row.line, format!("line {line} has this id too")));
            }
            None if name.is_empty() && id.is_none() => continue,
            None => {}
        }
        let aliases = cells(&columns.aliases).into_iter().chain(id.clone()).collect();
        entries.push(Listing { name, id, aliases, ..Listing::default() });
    }
    rows.last().map_or(Ok(()), |last| table.check_quotes(last))?;
    if entries.is_empty() {
        return Err(table.fault("it names no student; write one to a line"));
    }
    Ok(entries)
}

fn titled(header: &CsvRow) -> Option<Columns> {
    let (name, first, last) =
        (header.column(NAMES), header.column(FIRST_NAMES), header.column(LAST_NAMES));
    let names: Vec<_> = match (first, last) {
        (Some(first), Some(last)) => vec![first, last],
        // Beside `Vorname` or `Surname`, `Name` is the other half.
        _ => [first, name, last].into_iter().flatten().collect(),
    };
    let id = header.column(IDS);
    let aliases = ALIASES.split_whitespace().filter_map(|title| header.column(title)).collect();
    (id.is_some() || !names.is_empty()).then_some(Columns { names, id, aliases })
}

/// Tells ids from names by their looks, and skips a header whose words are unknown.
fn untitled(rows: &[CsvRow]) -> (Columns, &[CsvRow]) {
    let is_id =
        |cell: &str| cell.contains(|c: char| c.is_ascii_digit() || c == '@') && !cell.contains(' ');
    let is_login = |cell: &str| {
        cell.is_ascii()
            && !cell.is_empty()
            && !cell.contains(|c: char| c == ' ' || c.is_uppercase())
    };
    let width = rows.last().map_or(0, |row| row.cells.len());
    let holds_ids = |column: &usize| {
        2 * rows.iter().filter(|row| is_id(row.cell(*column))).count() > rows.len()
    };
    let mut aliases: Vec<_> = (0..width).filter(holds_ids).collect();
    let title_rows = aliases.first().filter(|_| width > 1).map_or(0, |&column| {
        rows.iter()
            .take_while(|row| !row.cell(column).is_empty() && !is_id(row.cell(column)))
            .count()
    });
    let body = &rows[title_rows..];
    let holds_logins = |column: &usize| body.iter().all(|row| is_login(row.cell(*column)));
    if aliases.is_empty() && !(0..width).all(|column| holds_logins(&column)) {
        aliases.extend((0..width).filter(holds_logins));
    }
    let widest = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let names: Vec<_> = (0..widest).filter(|column| !aliases.contains(column)).take(2).collect();
    // A column that repeats, such as the class, is no id.
    let is_distinct = |column: &usize| {
        let mut names_by_id = HashMap::new();
        body.iter().all(|row| {
            let name = names.first().map(|&name| row.cell(name));
            *names_by_id.entry(row.cell(*column)).or_insert(name) == name
        })
    };
    (Columns { id: aliases.iter().copied().find(is_distinct), names, aliases }, body)
}
