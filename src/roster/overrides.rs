//! The file in which the teacher settles what juror will not guess.

use std::cell::Cell;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::table::{DELIMITERS, Row, Table};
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
pub struct Overrides {
    table: Option<Table>,
    /// Where the teacher's own copies of files are looked for.
    pub folder: PathBuf,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub line: usize,
    pub student: String,
    pub action: Action,
    pub was_applied: Cell<bool>,
}

pub enum Action {
    Use {
        problem: usize,
        files: Vec<String>,
    },
    /// Without a problem: each one for which there is no program.
    Missing(Option<usize>),
    /// A held result stands as judged. Without a problem, every one does.
    Accept(Option<usize>),
    Ignore(Pattern),
    /// The student gets no row.
    Drop,
    /// Whose work this is. Several make a team.
    Same(Vec<String>),
    Unlisted,
    Late(bool),
}

/// A path as it stands, or with wildcards.
pub struct Pattern {
    text: String,
    glob: Option<GlobMatcher>,
}

impl Pattern {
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

impl Overrides {
    pub fn read(path: &Path, problems: &ProblemNames) -> Result<Self> {
        let table = Table::read(path)?;
        // Each line has its own delimiter, since lines are pasted into files that Excel saved.
        let mut rows: Vec<_> = DELIMITERS.iter().flat_map(|&it| table.rows(it)).collect();
        rows.sort_by_key(|row| (row.line, form(row).is_none()));
        rows.dedup_by_key(|row| row.line);
        let is_remark =
            |row: &Row| row.is_remark() || row.cell(0).to_lowercase().starts_with("action");
        let rules = rows.iter().filter(|row| !is_remark(row)).map(|row| {
            let action = action(row, problems).map_err(|why| table.fault_at(row.line, why))?;
            let student = row.cell(1).to_owned();
            Ok(Rule { line: row.line, student, action, was_applied: Cell::new(false) })
        });
        let rules = rules.collect::<Result<_>>()?;
        Ok(Self { table: Some(table), folder: path.parent().unwrap_or(path).to_owned(), rules })
    }

    pub fn fault(&self, rule: &Rule, what: impl Display) -> Error {
        match &self.table {
            Some(table) => table.fault_at(rule.line, what),
            None => Error::unusable(what.to_string()),
        }
    }

    /// The files and folders beside the overrides file that `use` lines name.
    pub fn copies(&self) -> Vec<PathBuf> {
        let named = self.rules.iter().flat_map(|rule| match &rule.action {
            Action::Use { files, .. } => &files[..],
            _ => &[],
        });
        named.map(|name| self.folder.join(name)).filter(|path| path.exists()).collect()
    }

    /// A slip in an `ignore` line for everybody is no error, since next week it may apply again.
    pub fn idle(&self) -> impl Iterator<Item = Attention> {
        let is_idle =
            |rule: &&Rule| matches!(rule.action, Action::Ignore(_)) && !rule.was_applied.get();
        self.rules.iter().filter(is_idle).map(|rule| {
            Attention::note(None, self.fault(rule, "no file has this name").to_string())
        })
    }
}

/// Whether one of `rules` hides the file or folder that goes by these names.
pub fn is_ignored(rules: &[&Rule], names: &[&str]) -> bool {
    let hiding = rules.iter().filter(|rule| match &rule.action {
        Action::Ignore(pattern) => names.iter().any(|name| pattern.matches(name)),
        _ => false,
    });
    hiding.map(|rule| rule.was_applied.set(true)).count() > 0
}

fn form(row: &Row) -> Option<(&'static str, &'static str)> {
    FORMS.into_iter().find(|(verb, _)| verb.eq_ignore_ascii_case(row.cell(0)))
}

fn action(row: &Row, problems: &ProblemNames) -> Result<Action, String> {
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
        ("ignore", [file]) => Action::Ignore(Pattern::new(file)),
        ("accept", [name]) if name == ALL => Action::Accept(None),
        ("accept", [name]) => Action::Accept(Some(problem(name)?)),
        _ if row.cell(1) == ALL && verb != "accept" => {
            return Err("only `ignore,*,FILE` and `accept` can be for everybody".into());
        }
        ("ignore", []) => Action::Drop,
        ("use", [name, files @ ..]) if !files.is_empty() => {
            Action::Use { problem: problem(name)?, files: files.to_vec() }
        }
        ("missing", [name]) if name == ALL => Action::Missing(None),
        ("missing", [name]) => Action::Missing(Some(problem(name)?)),
        ("same", [_, ..]) => Action::Same(rest),
        ("unlisted", []) => Action::Unlisted,
        ("late" | "on-time", []) => Action::Late(verb == "late"),
        _ => return Err(format!("write it as {form}, with quotes around a name that has a comma")),
    })
}
