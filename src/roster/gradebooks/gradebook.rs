//! The teacher's own gradebook, with the marks filled in.

use std::collections::HashMap;
use std::path::Path;

use super::formats::find_sheet;
use super::sheet::{Assignment, Sheet};
use crate::marks::MarkedStudent;
use crate::model::text::listed;
use crate::model::{Account, Attention, Points, Result, csv_cell};
use crate::roster::csv_file::{CsvFile, CsvRow};
use crate::roster::people::listing::{Listing, names_agree};

/// Read it before judging, so that a bad file fails early.
#[derive(Debug)]
pub struct Gradebook {
    table: CsvFile,
    sheet: Sheet,
    column: Assignment,
    maximum: Points,
}

/// A gradebook with marks in it.
#[derive(Debug)]
pub struct Filled {
    /// The whole file, in which only marks differ.
    pub bytes: Vec<u8>,
    /// How many cells got a mark.
    pub marks: usize,
    /// Who matched nobody, and rows that were left as they were.
    pub attention: Vec<Attention>,
}

impl Gradebook {
    /// `column` is `--gradebook-column`: the title or id of the assignment, where there are several.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let table = CsvFile::read(path)?;
        let sheet = find_sheet(&table, column).ok_or_else(|| {
            table.fault("it is no gradebook that juror knows").help(
                "use Moodle's grading worksheet, or the export of Canvas, Blackboard or Brightspace",
            )
        })??;
        let mut lines = HashMap::new();
        for (entry, row) in &sheet.students {
            if let Some(line) = lines.insert(&entry.account, row.line) {
                let fault = table.fault_in(row.whole(), format!("line {line} is this student too"));
                return Err(fault.help("delete one of the two rows"));
            }
        }
        if sheet.students.is_empty() {
            return Err(table
                .fault("it lists no student")
                .help("export it again for the whole class"));
        }
        let column = sheet.column(&table, column)?.clone();
        let maximum = sheet
            .number(&column.maximum)
            .filter(|it| *it > Points::default())
            .ok_or_else(|| {
                let Assignment { index, title, maximum, .. } = &column;
                let why = format!("the maximum of {title} is `{maximum}`");
                table
                    .fault_in(sheet.header.span(*index), why)
                    .help("it must be plain points, such as 10 or 12.5")
            })?;
        Ok(Self { table, sheet, column, maximum })
    }

    pub fn path(&self) -> &Path {
        &self.table.path
    }

    pub fn listings(&self) -> Vec<Listing> {
        let listing = |(entry, row): &(Listing, CsvRow)| {
            let mut entry = entry.clone();
            entry.status.has_handed_in |=
                self.sheet.awaiting.contains(&row.cell(self.column.index));
            entry
        };
        self.sheet.students.iter().map(listing).collect()
    }

    /// Scales each total from `maximum` to the gradebook's own. Without a total, a cell stays.
    pub fn fill(&self, students: &[MarkedStudent], maximum: &Points) -> Filled {
        let mut rows: HashMap<_, _> =
            self.sheet.students.iter().map(|found| (&found.0.account, found)).collect();
        // Those whom a gradebook has named go first, in case a team has the same number.
        let mut students: Vec<_> = students.iter().collect();
        students.sort_by_key(|student| !student.is_in_gradebook);
        let (mut changes, mut rowless, mut attention) = (Vec::new(), Vec::new(), Vec::new());
        for student in &students {
            let found = rows.get(&student.account).copied();
            let Some((_, row)) = found.filter(|(entry, _)| {
                student.is_in_gradebook
                    || student.account.as_ref().is_some_and(Account::is_personal)
                    || names_agree(&student.name, entry)
            }) else {
                rowless.push(student.name.clone());
                continue;
            };
            rows.remove(&student.account);
            let old = self.sheet.mark_in(row.cell(self.column.index));
            let outcome = match student.total().and_then(|total| total.over(maximum)) {
                None if self.sheet.is_blank(old) => continue,
                None => Err(format!("has no total yet, and keeps {old} in the gradebook")),
                Some(share) => {
                    let mark = (&share * &self.maximum).rounded();
                    let outcome = self.check(student, row, &mark);
                    changes.extend(outcome.is_ok().then_some((row, mark)));
                    outcome
                }
            };
            if let Ok(Some(what)) | Err(what) = outcome {
                attention.push(Attention::note(Some(&student.id), what));
            }
        }
        let left =
            self.sheet.students.iter().filter(|(entry, _)| rows.contains_key(&entry.account));
        let left =
            left.map(|(entry, row)| if entry.name.is_empty() { row.cell(0) } else { &entry.name });
        let left: Vec<_> = left.map(str::to_owned).collect();
        let was_consulted = students.iter().any(|student| student.is_in_gradebook);
        let remarks = [
            (self.sheet.has_title, "delete the rows above the gradebook's header before importing it".into()),
            (!rowless.is_empty(), format!("the gradebook has no row for {}", listed(&rowless))),
            (!left.is_empty(), format!("the gradebook's rows for {} match no student, and are as they were", listed(&left))),
            (
                !was_consulted && !left.is_empty(),
                "to match by name, and give 0 to those who handed in nothing, pass --gradebook to `juror grade`".into(),
            ),
        ];
        let remarks = remarks.into_iter().filter(|(applies, _)| *applies);
        attention.splice(..0, remarks.map(|(_, remark)| Attention::note(None, remark)));
        changes.sort_by_key(|(row, _)| row.line);
        Filled { bytes: self.with(&changes).into_bytes(), marks: changes.len(), attention }
    }

    /// Whether the mark may go into the row, and in either case what the teacher should know.
    fn check(
        &self,
        student: &MarkedStudent,
        row: &CsvRow,
        mark: &Points,
    ) -> Result<Option<String>, String> {
        let old = self.sheet.mark_in(row.cell(self.column.index));
        let is_absent = student.is_absent();
        let is_locked = self.sheet.locked_lines.contains(&row.line);
        let is_beyond = mark.is_negative() || *mark > self.maximum;
        match self.sheet.number(old) {
            Some(same) if same == *mark => Ok(None),
            _ if is_locked => Err(format!("is locked in the gradebook, and did not get {mark}")),
            _ if is_beyond && matches!(student.account, Some(Account::Moodle(_))) => {
                Err(format!("did not get {mark}, as Moodle takes only 0 to {}", self.maximum))
            }
            None if self.sheet.is_blank(old) => Ok(None),
            None => Err(format!("keeps `{old}` in the gradebook, and did not get {mark}")),
            Some(_) if is_absent => {
                Err(format!("handed in nothing, and keeps {old} in the gradebook"))
            }
            Some(_) => Ok(Some(format!("had {old} in the gradebook, and now has {mark}"))),
        }
    }

    /// The file's text with these marks, which are in the order of their rows.
    fn with(&self, changes: &[(&CsvRow, Points)]) -> String {
        let (text, Assignment { index, maximum, .. }) = (&self.table.text, &self.column);
        let has_comma = maximum.rfind(',') > maximum.rfind('.');
        let (mut filled, mut copied) = (String::new(), 0);
        for (row, mark) in changes {
            let span = row.span(*index);
            let lacking = (index + 1).saturating_sub(row.spans.len());
            filled += &text[copied..span.start];
            filled.extend(std::iter::repeat_n(char::from(self.sheet.delimiter), lacking));
            let mark = mark.to_string().replace('.', if has_comma { "," } else { "." });
            filled += &csv_cell(&mark, self.sheet.delimiter.into());
            copied = span.end;
        }
        filled + &text[copied..]
    }
}
