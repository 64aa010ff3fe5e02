//! One program, one test, and the files that the program is given.

use std::fs::File;

use super::checker::Tools;
use super::limits::TestLimits;
use super::verdict::{self, MemorySigns, Opinion};
use crate::build::Program;
use crate::compare::open_test_file;
use crate::model::{Addition, Attachment, Error, Result, Task, Test};
use crate::os::BorrowedFd;
use crate::sandbox::{Facts, Scratch};

/// What is to be judged.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub task: &'a Task,
    /// With neither an answer nor a checker, any output is accepted.
    pub test: &'a Test,
    pub program: &'a Program,
    pub tools: &'a Tools,
    /// Whether this is the second try, in which waiting for a CPU does not count.
    pub is_retry: bool,
    /// A run that gets TLE goes on up to this many times the limit, to see by how much.
    pub timed_up_to: Option<f64>,
    /// It turns readable once nobody needs the result. The run may then end as if interrupted.
    pub unwanted: Option<BorrowedFd<'a>>,
}

impl<'a> Case<'a> {
    pub fn new(task: &'a Task, test: &'a Test, program: &'a Program, tools: &'a Tools) -> Self {
        Self { task, test, program, tools, is_retry: false, timed_up_to: None, unwanted: None }
    }

    pub fn limits(&self) -> Result<TestLimits> {
        let limits = TestLimits::of(self.task, self.test, self.program)?;
        Ok(TestLimits { timed_up_to: self.timed_up_to.unwrap_or(limits.timed_up_to), ..limits })
    }

    pub(super) fn fault(&self, facts: &Facts, allowed: &TestLimits) -> Option<Opinion> {
        let expected = self.test.command.as_ref().and_then(|command| command.status);
        verdict::fault_with_status(facts, allowed, self.memory_signs(), expected)
    }

    pub(super) fn memory_signs(&self) -> MemorySigns<'_> {
        let messages =
            self.program.language.as_ref().map_or(&[][..], |language| &language.out_of_memory);
        MemorySigns { static_size: self.program.static_size, messages }
    }

    /// What the program finds in its working folder: its own data, the problem's, and the test's files.
    pub(super) fn files(&self) -> impl Iterator<Item = &Attachment> {
        let language = self.program.language.as_deref();
        let is_data = move |Addition { file, language: meant }: &&Addition| {
            meant.as_ref().is_none_or(|meant| language.is_some_and(|own| own.id == *meant))
                && !language
                    .is_some_and(|own| own.compiles(&file.name) || own.is_header(&file.name))
                && self.test.files.iter().all(|own| own.name != file.name)
        };
        // An old output that came with the program must not pass for this run's.
        let named = self.task.kind.named_files();
        let is_free = |it: &&Attachment| {
            let command = self.test.command.iter();
            let mut expected = command.clone().flat_map(|command| &command.expected_files);
            // Nor may its files be in the way of the test's.
            let folders =
                command.flat_map(|command| &command.folders).any(|own| own.starts_with(&it.name));
            let mut given = self.test.files.iter().map(|own| &own.name);
            named.all().all(|name| it.name != **name)
                && expected.all(|file| it.name != file.name)
                && !folders
                && !given.any(|own| own.starts_with(&it.name) || it.name.starts_with(own))
                && !self.test.shell().is_some_and(|shell| it.name.starts_with(&shell.program))
        };
        let added = self.task.building.additions.iter().filter(is_data).map(|it| &it.file);
        self.program.data.iter().filter(is_free).chain(added).chain(&self.test.files)
    }

    pub(super) fn stage_files(&self, scratch: &mut Scratch) -> Result<()> {
        let command = self.test.command.as_deref();
        for folder in command.iter().flat_map(|command| &command.folders) {
            scratch.make_folder(folder).map_err(|cause| Error::cannot("make a folder", cause))?;
        }
        self.files().try_for_each(|file| {
            // A command's files are its input, and reach the program as that does.
            let put = if command.is_some() && self.test.files.contains(file) {
                open_test_file(&file.path, self.task.line_ends)
                    .and_then(|it| scratch.put(&file.name, it))
            } else {
                File::open(&file.path).and_then(|content| scratch.put(&file.name, content))
            };
            put.map_err(|cause| Error::cannot(format!("copy {}", file.path.display()), cause))
        })
    }
}
