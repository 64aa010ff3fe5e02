//! A worker: takes tasks from the board until none is left.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, RwLock};

use super::board::{Board, Kit, Task};
use super::{Entry, Options};
use crate::build::{Builder, OncePerKey};
use crate::judge::{self, Bench, Case, Judged, Tools};
use crate::model::{Error, Result, TestResult, Verdict};

pub struct Shared<'a> {
    builder: &'a Builder,
    entries: &'a [Entry<'a>],
    options: &'a Options,
    board: Mutex<Board<'a>>,
    build_ended: Condvar,
    /// Held for reading by all work, and for writing by a run that is to be alone.
    floor: RwLock<()>,
    /// By the problem's address.
    tools: OncePerKey<usize, Result<Arc<Tools>>>,
}

impl<'a> Shared<'a> {
    pub fn new(
        builder: &'a Builder,
        entries: &'a [Entry<'a>],
        options: &'a Options,
        board: Board<'a>,
    ) -> Self {
        let (build_ended, floor, tools) = Default::default();
        Self { builder, entries, options, board: Mutex::new(board), build_ended, floor, tools }
    }

    pub fn into_board(self) -> Board<'a> {
        self.board.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn work(&self) {
        let mut bench = Bench::new(&self.builder.sandbox);
        let mut own = None;
        let mut board = self.lock();
        while self.builder.sandbox.interrupt.check().is_ok() {
            match board.next_task(own) {
                Task::Build(entry) => {
                    drop(board);
                    own = Some(entry);
                    let kit = self.build(&self.entries[entry]);
                    board = self.lock();
                    match kit {
                        Ok(kit) => {
                            board.built(entry, kit.map_err(|said| (Verdict::CompileError, said)))
                        }
                        Err(Error::Interrupted) => {}
                        Err(error) => {
                            board.built(entry, Err((Verdict::JudgeError, error.to_string())))
                        }
                    }
                    self.build_ended.notify_all();
                }
                Task::Test(entry, test, kit) => {
                    drop(board);
                    own = Some(entry);
                    let result = self.test(&mut bench, &self.entries[entry], test, &kit);
                    board = self.lock();
                    match result {
                        Ok(result) => board.tested(entry, test, result),
                        Err(Error::Interrupted) => {}
                        Err(error) => board.tested(
                            entry,
                            test,
                            TestResult::new(Verdict::JudgeError, error.to_string()),
                        ),
                    }
                }
                Task::Wait => {
                    board = self.build_ended.wait(board).unwrap_or_else(PoisonError::into_inner)
                }
                Task::Leave => break,
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn build(&self, entry: &Entry) -> Result<Result<Kit, String>> {
        let _shared = self.floor.read();
        let built = self.builder.submission(&entry.submission, entry.problem, entry.purpose)?;
        let build_tools = || Tools::build(self.builder, entry.problem).map(Arc::new);
        let tools = self.tools.get_or(std::ptr::from_ref(entry.problem).addr(), build_tools)?;
        Ok(built.map(|program| Kit { program, tools }))
    }

    fn test(&self, bench: &mut Bench, entry: &Entry, test: usize, kit: &Kit) -> Result<TestResult> {
        let (problem, test) = (entry.problem, &entry.problem.tests[test]);
        let case =
            Case { problem, test, program: &kit.program, tools: &kit.tools, is_retry: false };
        let Judged { result, output, .. } = self.judge_fairly(bench, &case)?;
        // A broken runtime would crash every program.
        if let (Verdict::RuntimeError, Some(language)) = (result.verdict, &kit.program.language) {
            self.builder.check_runtime(language)?;
        }
        if let (Some(folder), Some(output), true) =
            (&self.options.keep_output, output, result.verdict.is_failure())
        {
            let folder = if self.entries.len() > 1 {
                folder.join(inside(&problem.name))
            } else {
                folder.clone()
            };
            let path = folder.join(inside(&format!("{}.got", test.name)));
            save(output, &path)
                .map_err(|cause| Error::cannot(format!("write {}", path.display()), cause))?;
        }
        Ok(result)
    }

    fn judge_fairly(&self, bench: &mut Bench, case: &Case) -> Result<Judged> {
        let first = {
            let _shared = self.floor.read();
            judge::judge(bench, case)?
        };
        let Some(reason) = first.retry_reason else { return Ok(first) };
        let _alone = self.floor.write();
        let mut second = judge::judge(bench, &Case { is_retry: true, ..*case })?;
        second.result.retried = Some(reason);
        Ok(second)
    }
}

/// A package may call a test anything, so only the plain parts of its name are used.
fn inside(name: &str) -> PathBuf {
    Path::new(name).components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

fn save(mut output: File, path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    output.rewind()?;
    io::copy(&mut output, &mut File::create(path)?).map(drop)
}
