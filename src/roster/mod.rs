//! Finds the students of a class, and what each handed in for each problem.

mod class;
mod deadline;
mod gradebook;
mod identity;
mod layout;
mod list;
mod matching;
mod overrides;
mod person;
mod platform;
mod strays;
mod student;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use deadline::Clock;
pub use deadline::Deadline;
pub use gradebook::Gradebook;
use overrides::Overrides;
use person::Person;
pub use student::{HandIn, Work};

use crate::language::Languages;
use crate::model::{Attention, Result, Student, Task};
use crate::store::TemporaryFolder;
use crate::submission::{
    self,
    files::{self, File},
    scratch::Scratch,
};

/// What is known of a class besides its files.
#[derive(Clone, Copy)]
pub struct Options<'a> {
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
    /// By name, then by id.
    pub students: Vec<Student<Work>>,
    /// In the students' order, after the entries that concern nobody in particular.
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
pub fn read(submissions: &Path, problems: &[Task], options: &Options) -> Result<Class> {
    let context = Context::new(problems, options)?;
    let mut scratch = Scratch::default();
    let layout = layout::read(submissions, &context, &mut scratch)?;
    let mut attention = layout.attention;
    let people = class::enrol(layout.people, &context, &mut attention)?;

    let files = people.iter().map(|person| {
        let rules: Vec<_> = person.rules(&context).collect();
        let is_ignored = |file: &File| {
            let name = file.inner.file_name().unwrap_or_default().to_string_lossy();
            overrides::is_ignored(&rules, &[&name, &file.name(), &file.shown])
        };
        files::list(
            person.tops.iter().map(layout::Top::listed),
            &is_ignored,
            &context.code,
            &mut scratch,
        )
    });
    let files = files.collect::<Result<Vec<_>>>()?;
    let clock = Clock::new(options.deadline, &files);
    attention.extend(clock.attention(&people, &files).into_iter().chain(context.overrides.idle()));

    let mut students = Vec::new();
    for (person, files) in people.into_iter().zip(files) {
        let (cells, entries) = matching::settle(&person, files, &clock, &context, &mut scratch)?;
        attention.extend(entries);
        let Person { name, id, account, is_in_gradebook, team, .. } = person;
        students.push(Student { name, id, account, is_in_gradebook, team, cells });
    }
    Attention::sort(&mut attention, &students);
    Ok(Class {
        layout: layout.description,
        students,
        attention,
        copies: context.overrides.copies(),
        scratch: scratch.root,
    })
}

/// What every step of reading a class may consult.
struct Context<'a> {
    options: &'a Options<'a>,
    code: submission::Context<'a>,
    overrides: Overrides,
    /// The problems and the files that the options name, which may lie among the submissions.
    teachers: Vec<PathBuf>,
}

impl<'a> Context<'a> {
    fn new(problems: &'a [Task], options: &'a Options<'a>) -> Result<Self> {
        let code = submission::Context::new(problems, options.languages)?;
        let overrides =
            options.overrides.map(|path| Overrides::read(path, &code.names)).transpose()?;
        let named = [options.roster, options.overrides, options.gradebook.map(Gradebook::path)];
        let folders = problems.iter().flat_map(|problem| &problem.folders).map(PathBuf::as_path);
        let teachers = named.into_iter().flatten().chain(folders);
        let teachers = teachers.filter_map(|path| path.canonicalize().ok()).collect();
        Ok(Self { options, code, overrides: overrides.unwrap_or_default(), teachers })
    }

    fn is_teachers(&self, path: &Path) -> bool {
        let mut namesakes = self.teachers.iter().filter(|own| own.file_name() == path.file_name());
        !path.is_symlink()
            && namesakes.any(|own| path.canonicalize().is_ok_and(|path| path == *own))
    }
}
