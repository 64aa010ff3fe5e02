//! Finds the students of a class, and what each handed in for each problem.

mod deadline;
mod gradebook;

use std::fs;
use std::path::Path;

pub use deadline::Deadline;
pub use gradebook::{Filled, Gradebook};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::model::text::visible;
use crate::model::{Attention, Error, HandIn, Problem, Result, Source, Student, Work};

/// What a file's name says that it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// A source file in the language of this id.
    Source(String),
    /// A file that sources include.
    Header,
}

/// What is known of a class besides its files.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub roster: Option<&'a Path>,
    pub gradebook: Option<&'a Gradebook>,
    pub overrides: Option<&'a Path>,
    pub deadline: Option<Deadline>,
    /// Tells code from other files, by name alone.
    pub code: &'a dyn Fn(&Path) -> Option<Code>,
}

/// Keep it until judging ends: hand-ins may lie in its temporary folder.
#[derive(Debug)]
pub struct Class {
    /// What the submissions were taken for, such as "a Moodle download".
    pub layout: &'static str,
    /// By name, then by id.
    pub students: Vec<Student>,
    /// In the students' order, after the entries that concern nobody in particular.
    pub attention: Vec<Attention>,
    scratch: Option<TempDir>,
}

impl Class {
    /// Where zips were unpacked. Like the submissions themselves, programs must not see into it.
    pub fn temporary_folder(&self) -> Option<&Path> {
        self.scratch.as_ref().map(TempDir::path)
    }
}

/// Reads a folder or a zip of submissions.
pub fn read(submissions: &Path, problems: &[Problem], options: &Options) -> Result<Class> {
    let mut students = Vec::new();
    for entry in fs::read_dir(submissions).map_err(|cause| Error::unreadable(submissions, cause))? {
        let top = entry.map_err(|cause| Error::unreadable(submissions, cause))?.path();
        let files = WalkDir::new(&top).into_iter().flatten().filter(|f| f.file_type().is_file());
        let files: Vec<_> = files.map(|file| file.into_path()).collect();
        let work = problems.iter().map(|problem| {
            let found: Vec<_> = (files.iter())
                .filter(|file| matches!((options.code)(file), Some(Code::Source(_))))
                .filter(|file| {
                    problems.len() == 1 || file.file_stem() == Some(problem.name.as_ref())
                })
                .collect();
            match found[..] {
                [] if files.is_empty() || problems.len() > 1 => Work::Missing,
                [file] => {
                    let shown = file.strip_prefix(submissions).unwrap_or(file).as_os_str();
                    let shown = visible(shown.as_encoded_bytes());
                    Work::HandedIn(HandIn { source: Source::at(file), shown, late: false })
                }
                _ => Work::Unsettled("there is not exactly one source file".into()),
            }
        });
        let name = visible(top.file_stem().unwrap_or_default().as_encoded_bytes());
        students.push(Student { id: name.clone(), name, account: None, work: work.collect() });
    }
    students.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Class {
        layout: "a folder for each student",
        students,
        attention: Vec::new(),
        scratch: None,
    })
}
