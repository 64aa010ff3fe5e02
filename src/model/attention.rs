//! What about a class needs the teacher's attention.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::source_text::SourceText;
use super::student::Student;

/// One entry under "needs attention". All text here is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attention {
    /// The id of the student whom it concerns.
    pub student: Option<String>,
    /// One sentence, which names the files.
    pub reason: String,
    /// Whether a mark stays empty until this is settled.
    pub holds_mark: bool,
    /// Whether the marks that were given may be wrong until this is settled.
    #[serde(default)]
    pub doubts_marks: bool,
    /// Lines for the overrides file, of which one settles it. The likeliest comes first.
    pub choices: Vec<String>,
    /// The places of the problems that it concerns. Without any, it may concern all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<usize>,
    /// The files that the teacher is to choose among.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
}

impl Attention {
    /// Something that is worth a look, and changes no mark.
    pub fn note(student: Option<&str>, reason: String) -> Self {
        Self {
            student: student.map(str::to_owned),
            reason,
            holds_mark: false,
            doubts_marks: false,
            choices: Vec::new(),
            problems: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// Something that keeps a mark of this student's empty.
    pub fn hold(student: &str, reason: String) -> Self {
        Self { holds_mark: true, ..Self::note(Some(student), reason) }
    }

    /// Something about a problem that may make everyone's marks on it wrong.
    pub fn doubt(reason: String) -> Self {
        Self { doubts_marks: true, ..Self::note(None, reason) }
    }

    /// Whether it is more than a note, so that the marks are not ready to be handed out.
    pub fn is_pressing(&self) -> bool {
        self.holds_mark || self.doubts_marks
    }

    pub fn offering(self, choices: impl IntoIterator<Item = String>) -> Self {
        Self { choices: choices.into_iter().collect(), ..self }
    }

    pub fn showing(self, sources: Vec<SourceText>) -> Self {
        Self { sources, ..self }
    }

    pub fn about(self, problems: impl IntoIterator<Item = usize>) -> Self {
        Self { problems: problems.into_iter().collect(), ..self }
    }

    /// Puts entries in the order of these students, after those that concern nobody.
    pub fn sort<C>(entries: &mut [Self], students: &[Student<C>]) {
        let places: HashMap<_, _> = students.iter().map(|student| &student.id).zip(0..).collect();
        entries.sort_by_key(|entry| entry.student.as_ref().and_then(|id| places.get(id)));
    }
}

/// A line for the overrides file.
pub fn override_line(cells: &[&str]) -> String {
    cells.iter().map(|cell| csv_cell(cell, ',')).collect::<Vec<_>>().join(",")
}

/// Whether a spreadsheet would compute this cell. East Asian versions take full-width signs too.
pub fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// The text in quotes, if a CSV file needs them.
pub fn csv_cell(text: &str, delimiter: char) -> String {
    match text.contains([delimiter, '"', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.into(),
    }
}
