//! The file in which the teacher settles what juror will not guess.

use std::cell::Cell;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::csv_file::{CsvFile, CsvRow, DELIMITERS};
use crate::model::{Attention, Error, Result};
use crate::submission::names::ProblemNames;

/// Stands for every student, or every problem.
pub const ALL: &str = "*";
const FORMS: [(&str, &str); 8] = [
    ("use", "use,STUDENT,PROBLEM,FILE"),
    ("missing", "missing,STUDENT,PROBLEM"),
    ("accept", "accept,STUDENT,PROBLEM"),
    ("ignore", "ignore,STUDENT,FILE"),
    ("same", "same,STUDENT,STUDENT"),
    ("unlisted", "unlisted,STUDENT"),
    ("late", "late,STUDENT"),
    ("on-time", "on-time,STUDENT"),
];

#[derive(Default)]
pub struct OverridesFile {
    table: CsvFile,
    /// Where the teacher's own copies of files are looked for.
    pub folder: PathBuf,
    pub rules: Vec<OverrideRule>,
}

pub struct OverrideRule {
    pub line: usize,
    pub student: String,
    pub decision: Decision,
    pub was_applied: Cell<bool>,
}

pub enum Decision {
    Use {
        problem: usize,
        files: Vec<String>,
    },
    /// Without a problem, it is for each one that has no program.
    Missing(Option<usize>),
    /// A held result stands as judged. Without a problem, every one does.
    Accept(Option<usize>),
    Ignore(FilePattern),
    /// The student gets no row.
    Drop,
    /// Whose work this is. Several make a team.
    Same(Vec<String>),
    Unlisted,
    Late(bool),
}

/// A path as it stands, or with wildcards.
pub struct FilePattern {
    text: String,
    glob: Option<GlobMatcher>,
}

impl FilePattern {
    fn new(text: &str) -> Self {
        let text = text.trim_end_matches('/');
        let glob = GlobBuilder::new(text).case_insensitive(true).build().ok();
        let glob = glob.filter(|_| text.contains('*')).map(|glob| glob.compile_matcher());
        Self { text: text.to_owned(), glob }
    }

    fn matches(&self, path: &str) -> bool {
        path == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
    }
}

impl OverridesFile {
    pub fn read(path: &Path, problems: &ProblemNames) -> Result<Self> {
        let table = CsvFile::read(path)?;
        // Each line has its own delimiter, since lines are pasted into files that Excel saved.
        let mut rows: Vec<_> = DELIMITERS.iter().flat_map(|&it| table.rows(it)).collect();
        rows.sort_by_key(|row| (row.line, form(row).is_none()));
        rows.dedup_by_key(|row| row.line);
        let is_remark =
            |row: &CsvRow| row.is_remark() || row.cell(0).to_lowercase().starts_with("action");
        let rules = rows.iter().filter(|row| !is_remark(row)).map(|row| {
            let decision = decision(row, problems).map_err(|why| table.fault_at(row.line, why))?;
            let student = row.cell(1).to_owned();
            Ok(OverrideRule { line: row.line, student, decision, was_applied: Cell::new(false) })
        });
        let rules = rules.collect::<Result<_>>()?;
        Ok(Self { table, folder: path.parent().unwrap_or(path).to_owned(), rules })
    }

    pub fn fault(&self, rule: &OverrideRule, what: impl Display) -> Error {
        self.table.fault_at(rule.line, what)
    }

    /// The files and folders beside the overrides file that `use` lines name.
    pub fn copies(&self) -> Vec<PathBuf> {
        let named = self.rules.iter().flat_map(|rule| match &rule.decision {
            Decision::Use { files, .. } => &files[..],
            _ => &[],
        });
        named.map(|name| self.folder.join(name)).filter(|path| path.exists()).collect()
    }

    /// Notes the `ignore` lines that hid nothing. They are no error, since they may apply again.
    pub fn unused_lines(&self) -> impl Iterator<Item = Attention> {
        let is_unused = |rule: &&OverrideRule| {
            matches!(rule.decision, Decision::Ignore(_)) && !rule.was_applied.get()
        };
        self.rules.iter().filter(is_unused).map(|rule| {
            Attention::note(None, self.fault(rule, "no file has this name").to_string())
        })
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

fn form(row: &CsvRow) -> Option<(&'static str, &'static str)> {
    FORMS.into_iter().find(|(verb, _)| verb.eq_ignore_ascii_case(row.cell(0)))
}

fn decision(row: &CsvRow, problems: &ProblemNames) -> Result<Decision, String> {
    let Some((verb, form)) = form(row) else {
        let verbs = FORMS.map(|(verb, _)| verb).join(", ");
        return Err(format!("`{}` is none of {verbs}; start a remark with #", row.cell(0)));
    };
    let problem = |name: &str| {
        let known = || format!("there is no problem `{name}`, only {}", problems.all().join(", "));
        problems.exactly(name).ok_or_else(known)
    };
    let rest: Vec<_> = row.cells.iter().skip(2).filter(|it| !it.is_empty()).cloned().collect();
    Ok(match (verb, &rest[..]) {
        _ if row.cell(1).is_empty() => return Err(format!("write it as {form}")),
        ("ignore", [file]) => Decision::Ignore(FilePattern::new(file)),
        ("accept", [name]) if name == ALL => Decision::Accept(None),
        ("accept", [name]) => Decision::Accept(Some(problem(name)?)),
        _ if row.cell(1) == ALL && verb != "accept" => {
            return Err("only `ignore,*,FILE` and `accept` can be for everybody".into());
        }
        ("ignore", []) => Decision::Drop,
        ("use", [name, files @ ..]) if !files.is_empty() => {
            Decision::Use { problem: problem(name)?, files: files.to_vec() }
        }
        ("missing", [name]) if name == ALL => Decision::Missing(None),
        ("missing", [name]) => Decision::Missing(Some(problem(name)?)),
        ("same", [_, ..]) => Decision::Same(rest),
        ("unlisted", []) => Decision::Unlisted,
        ("late" | "on-time", []) => Decision::Late(verb == "late"),
        _ => return Err(format!("write it as {form}, with quotes around a name that has a comma")),
    })
}
