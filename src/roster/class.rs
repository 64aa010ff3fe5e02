//! Reads a class: first whose each file is, then who the students are, then their hand-ins.

use std::path::{Path, PathBuf};

use super::context::ClassContext;
use super::deadline::Deadline;
use super::gradebooks::Gradebook;
use super::hand_ins::{Lateness, Work, date_by_commits, files_after, work_of};
use super::overrides::{OverrideRule, Terms};
use super::people::{Person, enrol};
use super::{downloads, roster_file};
use crate::language::Languages;
use crate::model::{Attention, LateRule, ManualColumn, Result, RuledCell, Student, Task};
use crate::store::TemporaryFolder;
use crate::submission::unpacker::Unpacker;

/// What is known of a class besides its files.
#[derive(Clone, Copy)]
pub struct ClassOptions<'a> {
    pub roster: Option<&'a Path>,
    pub gradebook: Option<&'a Gradebook>,
    pub overrides: Option<&'a Path>,
    pub deadline: Option<&'a Deadline>,
    pub late_rule: &'a LateRule,
    pub manual: &'a [ManualColumn],
    /// Whether rows that look like one student wait for the teacher, as marks must.
    pub holds_lookalikes: bool,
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
    /// The teacher's marks and comments.
    pub ruled: Vec<RuledCell>,
    pub overrides_text: String,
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
    let terms = Terms { problems, manual: options.manual, deadline: options.deadline };
    let context = ClassContext::new(terms, options.languages, options.overrides, lists)?;
    let mut scratch = Unpacker::default();
    let mut layout = downloads::read(submissions, &context, &mut scratch)?;
    let gradebook = options.gradebook.map(|it| ("the gradebook", it.listings()));
    let roster = options.roster.map(roster_file::read).transpose()?.map(|it| ("the roster", it));
    let (lists, attention) = (gradebook.into_iter().chain(roster), &mut layout.attention);
    let people = enrol(layout.owners, lists, &context.code.names, &context.overrides, attention)?;

    let files = people.iter().map(|person| files_after(None, person, &context, &mut scratch));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    let lateness = Lateness::new(options.deadline, options.late_rule, &people, &files);
    attention.extend(date_by_commits(&people, &mut files, &lateness, &context));
    attention.extend(
        lateness
            .attention(&people, &files)
            .into_iter()
            .chain(context.overrides.odd_lines(options.deadline)),
    );

    let (mut students, mut ruled) = (Vec::new(), Vec::new());
    for (mut person, files) in people.into_iter().zip(files) {
        if lateness.has_time_left(&person, &context.overrides) {
            person.doubt.get_or_insert("the student's own deadline may still lie ahead".into());
        }
        if !options.holds_lookalikes {
            person.lookalikes.clear();
        }
        let (cells, entries) = work_of(&person, files, &lateness, &context, &mut scratch)?;
        attention.extend(entries);
        ruled.extend(OverrideRule::ruled_cells(&person.id, person.rules(&context.overrides)));
        let Person { name, id, account, is_in_gradebook, team, .. } = person;
        students.push(Student { name, id, account, is_in_gradebook, team, cells });
    }
    Attention::sort(attention, &students);
    Ok(Class {
        layout: layout.description,
        students,
        attention: layout.attention,
        copies: context.overrides.copies(),
        ruled,
        overrides_text: context.overrides.text,
        scratch: scratch.root,
    })
}
