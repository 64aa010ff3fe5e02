//! Reads a class: first whose each file is, then who the students are, then their hand-ins.

use std::path::{Path, PathBuf};

use super::context::ClassContext;
use super::gradebooks::Gradebook;
use super::hand_ins::{Deadline, Lateness, Work, match_files};
use super::people::{Person, enrol};
use super::{downloads, overrides, roster_file};
use crate::language::Languages;
use crate::model::{Attention, Result, Student, Task};
use crate::store::TemporaryFolder;
use crate::submission::files::{self, File};
use crate::submission::unpacker::Unpacker;

/// What is known of a class besides its files.
#[derive(Clone, Copy)]
pub struct ClassOptions<'a> {
    pub roster: Option<&'a Path>,
    pub gradebook: Option<&'a Gradebook>,
    pub overrides: Option<&'a Path>,
    pub deadline: Option<Deadline>,
    pub languages: &'a Languages,
}

/// Keep it until judging ends: hand-ins may lie in its temporary folder.
#[derive(Debug)]
pub struct Class {
    /// What the submissions were taken for, such as "a Moodle download".
    pub layout: &'static str,
    /// They are sorted by name, then by id.
    pub students: Vec<Student<Work>>,
    /// The entries are in the students' order, after those that concern nobody in particular.
    pub attention: Vec<Attention>,
    /// The teacher's own copies of hand-ins, which the overrides name.
    pub copies: Vec<PathBuf>,
    scratch: Option<TemporaryFolder>,
}

impl Class {
    /// Where archives were unpacked. Like the submissions, programs must not see into it.
    pub fn temporary_folder(&self) -> Option<&Path> {
        self.scratch.as_ref().map(TemporaryFolder::path)
    }
}

/// Reads a folder or an archive of submissions.
pub fn read(submissions: &Path, problems: &[Task], options: &ClassOptions) -> Result<Class> {
    let lists = [options.roster, options.gradebook.map(Gradebook::path)].into_iter().flatten();
    let context = ClassContext::new(problems, options.languages, options.overrides, lists)?;
    let mut scratch = Unpacker::default();
    let mut layout = downloads::read(submissions, &context, &mut scratch)?;
    let gradebook = options.gradebook.map(|it| ("the gradebook", it.listings()));
    let roster = options.roster.map(roster_file::read).transpose()?.map(|it| ("the roster", it));
    let (lists, attention) = (gradebook.into_iter().chain(roster), &mut layout.attention);
    let people = enrol(layout.owners, lists, &context.overrides, attention)?;

    let files = people.iter().map(|person| {
        let rules: Vec<_> = person.rules(&context.overrides).collect();
        let is_ignored = |file: &File| {
            let name = file.inner.file_name().unwrap_or_default().to_string_lossy();
            overrides::is_ignored(&rules, &[&name, &file.name(), &file.shown])
        };
        files::list(
            person.tops.iter().map(downloads::TopEntry::listed),
            &is_ignored,
            &context.code,
            &mut scratch,
        )
    });
    let files = files.collect::<Result<Vec<_>>>()?;
    let lateness = Lateness::new(options.deadline, &files);
    attention.extend(
        lateness.attention(&people, &files).into_iter().chain(context.overrides.unused_lines()),
    );

    let mut students = Vec::new();
    for (person, files) in people.into_iter().zip(files) {
        let (cells, entries) = match_files(&person, files, &lateness, &context, &mut scratch)?;
        attention.extend(entries);
        let Person { name, id, account, is_in_gradebook, team, .. } = person;
        students.push(Student { name, id, account, is_in_gradebook, team, cells });
    }
    Attention::sort(attention, &students);
    Ok(Class {
        layout: layout.description,
        students,
        attention: layout.attention,
        copies: context.overrides.copies(),
        scratch: scratch.root,
    })
}
