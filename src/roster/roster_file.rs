//! The roster file: names, one to a line, or a table with or without a header.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::csv_file::{CsvFile, CsvRow, DELIMITERS, MAX_TITLE_ROWS};
use super::gradebooks::find_sheet;
use super::people::listing::Listing;
use super::workbook;
use crate::model::{Error, Result};
use crate::submission::names::folded;

const NAMES: &str = "fullname studentname name student vollstandigername nomcomplet 姓名";
const FIRST_NAMES: &str = "firstname givenname forename first vorname prenom nombre";
const LAST_NAMES: &str = "lastname surname familyname last nachname nom apellidos apellido";
const IDS: &str = "studentid studentnumber studentno idnumber id identifier rosteridentifier orgdefinedid matrikelnummer 学号 \
    考号 准考证号 userid username login user email emailaddress";
const ALIASES: &str = "username login user email emailaddress mail github githubusername folder";

#[derive(Default)]
struct Columns {
    names: Vec<usize>,
    id: Option<usize>,
    aliases: Vec<usize>,
    /// GitHub Classroom's grades name each student's repository, and the team that shares it.
    repository: Option<usize>,
    group: Option<usize>,
}

/// In a workbook, every sheet with a header lists students, or else the first sheet does.
pub fn read(path: &Path) -> Result<Vec<Listing>> {
    let sheets = workbook::sheets(path)?;
    let mut lists: Vec<_> = sheets.iter().filter(|it| header(&rows(it)).is_some()).collect();
    if lists.is_empty() {
        lists.extend(sheets.first());
    }
    let mut entries: Vec<Listing> = Vec::new();
    for sheet in lists {
        // Another sheet may have the same students again, with their marks or their groups.
        let ids: HashSet<_> = entries.iter().filter_map(|it| it.id.clone()).collect();
        let names: HashMap<_, _> =
            entries.iter().map(|it| (folded(&it.name), it.id.is_some())).collect();
        entries.extend(listings(sheet)?.into_iter().filter(|new| {
            let is_namesake = |had_id: &bool| *had_id && new.id.is_some();
            new.id.as_ref().is_none_or(|id| !ids.contains(id))
                && names.get(&folded(&new.name)).is_none_or(is_namesake)
        }));
    }
    if entries.is_empty() {
        return Err(Error::at(path, "it names no student").help("write one to a line"));
    }
    Ok(entries)
}

fn rows(table: &CsvFile) -> Vec<CsvRow> {
    let mut readings = DELIMITERS.map(|delimiter| table.rows(delimiter));
    readings.iter_mut().for_each(|rows| rows.retain(|row| !row.is_remark()));
    // On a tie the last wins, which keeps `Byron, Ada;17` in two cells.
    let split = |rows: &Vec<CsvRow>| rows.iter().filter(|row| row.cells.len() > 1).count();
    readings.into_iter().max_by_key(split).unwrap_or_default()
}

/// The place of the header, if its words are known.
fn header(rows: &[CsvRow]) -> Option<(usize, Columns)> {
    let headers = rows.iter().take(MAX_TITLE_ROWS).enumerate().filter_map(|(at, row)| {
        // `Student` in every row is a role, not a title.
        let repeats = |&column: &usize| {
            rows.iter()
                .any(|other| other.cells != row.cells && other.cell(column) == row.cell(column))
        };
        titled(row).filter(|it| !it.names.iter().any(repeats) || it.id.is_some()).map(|it| (at, it))
    });
    headers.min_by_key(|(_, it)| std::cmp::Reverse(it.names.len() + usize::from(it.id.is_some())))
}

fn listings(table: &CsvFile) -> Result<Vec<Listing>> {
    if let Some(Ok(sheet)) = find_sheet(table, None) {
        return Ok(sheet.students.into_iter().map(|(entry, _)| entry).collect());
    }
    let rows = rows(table);
    let (columns, body) = match header(&rows) {
        Some((at, columns)) => (columns, &rows[at + 1..]),
        None => untitled(&rows),
    };
    let header = &rows[..rows.len() - body.len()].last().map(|row| &row.cells);
    let width = header.map_or(0, Vec::len);

    let mut entries = Vec::new();
    let mut seen: HashMap<String, (usize, String)> = HashMap::new();
    for row in body.iter().filter(|row| Some(&row.cells) != *header) {
        let cells = |columns: &[usize]| row.filled_cells(columns.iter().copied());
        let (name, id) = (cells(&columns.names).join(" "), cells(columns.id.as_slice()).pop());
        let is_broken = |cell: &str| cell.contains("\\n") || cell.contains("\\r");
        if is_broken(&name) || is_broken(row.cell(columns.id.unwrap_or(0))) {
            let fault = table.fault_in(row.whole(), "a name runs over several lines");
            return Err(fault.help("close the quote that is left open"));
        }
        if width > 1 && row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let fault = table.fault_in(row.whole(), "it has more cells than the header");
            return Err(fault.help("put quotes around a name that has a comma"));
        }
        // Under a header of one cell, `Byron, Ada` is one name.
        let name = if width == 1 && !name.is_empty() {
            row.cells.join(", ").trim_end_matches([',', ' ']).to_owned()
        } else {
            name
        };
        // A student who has not linked their account to a row has only a login.
        let id = id.or_else(|| cells(&columns.aliases).pop().filter(|_| name.is_empty()));
        match id.as_ref().and_then(|id| seen.insert(id.clone(), (row.line, folded(&name)))) {
            Some((_, earlier)) if earlier == folded(&name) => continue,
            Some((line, _)) => {
                let (span, why) =
                    (row.span(columns.id.unwrap_or(0)), format!("line {line} has this id too"));
                return Err(table.fault_in(span, why).help("give each student an id of their own"));
            }
            None if name.is_empty() && id.is_none() => continue,
            None => {}
        }
        let aliases = cells(&columns.aliases).into_iter().chain(id.clone()).collect();
        let teams = cells(columns.repository.as_slice());
        let teams = if cells(columns.group.as_slice()).is_empty() { Vec::new() } else { teams };
        entries.push(Listing { name, id, aliases, teams, ..Listing::default() });
    }
    rows.last().map_or(Ok(()), |last| table.check_quotes(last))?;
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
    // In GitHub Classroom's roster, `name` is whatever the student's profile says, and the
    // identifier is what the teacher calls them.
    let is_classroom = header.column("githubid rosteridentifier").is_some();
    let names = if is_classroom { Vec::from_iter(id) } else { names };
    let aliases = ALIASES.split_whitespace().filter_map(|title| header.column(title)).collect();
    let (repository, group) = (header.column("studentrepositoryname"), header.column("groupname"));
    (id.is_some() || !names.is_empty()).then_some(Columns { names, id, aliases, repository, group })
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
    (
        Columns {
            id: aliases.iter().copied().find(is_distinct),
            names,
            aliases,
            ..Columns::default()
        },
        body,
    )
}
