//! The overrides file as a whole.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::decision::{Decision, Reader, Terms};
use super::lines::{self, Slip};
use crate::model::{Attention, Diagnostic, Error, FileSpan, Result, RuledCell};
use crate::roster::csv_file::CsvFile;
use crate::roster::deadline::Deadline;
use crate::submission::names::ProblemNames;

/// How many faulty lines are shown at once.
pub const MOST_SLIPS: usize = 10;

#[derive(Default)]
pub struct OverridesFile {
    path: PathBuf,
    pub text: String,
    /// Where the teacher's own copies of files are looked for.
    pub folder: PathBuf,
    pub rules: Vec<OverrideRule>,
}

pub struct OverrideRule {
    bytes: Range<usize>,
    pub student: String,
    pub decision: Decision,
    pub was_applied: Cell<bool>,
}

impl OverridesFile {
    pub fn read(path: &Path, terms: Terms, names: &ProblemNames) -> Result<Self> {
        let (text, folder) = (CsvFile::read(path)?.text, path.parent().unwrap_or(path).into());
        let mut file = Self { path: path.into(), text, folder, rules: Vec::new() };
        let (reader, mut slips) = (Reader::new(terms, names), Vec::new());
        for line in lines::split(&file.text).map_err(|slip| file.error(slip))? {
            match reader.decision(&line) {
                Ok(decision) => file.rules.push(OverrideRule {
                    bytes: line.bytes(),
                    student: line.cell(1),
                    decision,
                    was_applied: Cell::new(false),
                }),
                Err(slip) => slips.push(slip),
            }
        }
        Error::all(slips.into_iter().take(MOST_SLIPS).map(|slip| file.error(slip)))?;
        Ok(file)
    }

    /// An error that points at the rule's line.
    pub fn fault(&self, rule: &OverrideRule, what: impl Display) -> Error {
        self.at(rule.bytes.clone(), what).into_error()
    }

    fn error(&self, Slip { bytes, message, help }: Slip) -> Error {
        self.at(bytes, message).help(help).into_error()
    }

    fn at(&self, bytes: Range<usize>, message: impl Display) -> Diagnostic {
        // Old Macs end lines with a lone carriage return, which a span does not count.
        let text = if self.text.contains('\n') {
            self.text.clone()
        } else {
            self.text.replace('\r', "\n")
        };
        Diagnostic { span: Some(FileSpan { text, bytes }), ..Diagnostic::at(&self.path, message) }
    }

    /// The files and folders beside the overrides file that `use` lines name.
    pub fn copies(&self) -> Vec<PathBuf> {
        let named = self.rules.iter().flat_map(|rule| match &rule.decision {
            Decision::Use { files, .. } => &files[..],
            _ => &[],
        });
        named.map(|name| self.folder.join(name)).filter(|path| path.exists()).collect()
    }

    /// An `ignore` line that hid nothing is no error, since it may apply again.
    pub fn odd_lines(&self, deadline: Option<&Deadline>) -> Vec<Attention> {
        let entries = self.rules.iter().filter_map(|rule| {
            let said = |what| self.fault(rule, what).to_string();
            match &rule.decision {
                Decision::Ignore(_) if !rule.was_applied.get() => {
                    Some(Attention::note(None, said("no file has this name")))
                }
                Decision::Extend(own) if deadline.is_some_and(|usual| own.0 < usual.0) => {
                    Some(Attention::doubt(said("this extension ends before --deadline")))
                }
                // Some tools add 00:00:00 to a date, which takes that whole day away.
                Decision::Extend(own)
                    if own.is_midnight() && !deadline.is_some_and(Deadline::is_midnight) =>
                {
                    let what = "this extension ends as that day starts; for its end, write no time";
                    Some(Attention::doubt(said(what)))
                }
                _ => None,
            }
        });
        entries.collect()
    }
}

impl OverrideRule {
    /// The marks and comments that are left of one student's rules after each `clear`.
    pub fn ruled_cells<'a>(student: &str, rules: impl Iterator<Item = &'a Self>) -> Vec<RuledCell> {
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for rule in rules {
            match &rule.decision {
                Decision::Rule(column, ruling) => {
                    cells.entry(column).or_default().push(ruling.clone())
                }
                Decision::Clear(column) => _ = cells.remove(column),
                _ => {}
            }
        }
        let cells = cells.into_iter().map(|(column, rulings)| RuledCell {
            student: student.into(),
            column: column.clone(),
            rulings,
            made_for: None,
        });
        cells.collect()
    }
}

/// Whether one of `rules` hides the file or folder that goes by these names.
pub fn is_ignored(rules: &[&OverrideRule], names: &[&str]) -> bool {
    let hiding = rules.iter().filter(|rule| match &rule.decision {
        Decision::Ignore(pattern) => names.iter().any(|name| pattern.matches(name)),
        _ => false,
    });
    hiding.map(|rule| rule.was_applied.set(true)).count() > 0
}
