//! A worker: takes tasks from the board until none is left.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use super::board::{Board, Kit, Prepared, Step};
use super::{Entry, Options, Reuse};
use crate::build::Builder;
use crate::judge::{self, Bench, Case, Judged, Tools};
use crate::model::{Error, OncePerKey, Result, Score, TestResult, Verdict};
use crate::score;

pub struct Shared<'a> {
    builder: &'a Builder,
    entries: &'a [Entry<'a>],
    options: &'a Options,
    reuse: Option<Reuse<'a>>,
    /// Why results cannot be stored, which ends all work.
    failure: OnceLock<Error>,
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
        reuse: Option<Reuse<'a>>,
        board: Board<'a>,
    ) -> Self {
        let (failure, build_ended, floor, tools) = Default::default();
        let board = Mutex::new(board);
        Self { builder, entries, options, reuse, failure, board, build_ended, floor, tools }
    }

    pub fn into_board(self) -> Result<Board<'a>> {
        let board = self.board.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.failure.into_inner().map_or(Ok(board), Err)
    }

    pub fn work(&self) {
        let mut bench = Bench::new(&self.builder.sandbox);
        let mut own = None;
        let mut board = self.lock();
        while self.builder.sandbox.interrupt.check().is_ok() && self.failure.get().is_none() {
            match board.next_task(own) {
                Step::Build(entry) => {
                    drop(board);
                    own = Some(entry);
                    let prepared = self.prepare(&self.entries[entry]);
                    board = self.lock();
                    match prepared {
                        Ok(prepared) => board.prepared(entry, prepared),
                        Err(Error::Interrupted) => {}
                        Err(error) => board.prepared(
                            entry,
                            Prepared::Refused(Verdict::JudgeError, error.to_string()),
                        ),
                    }
                    self.build_ended.notify_all();
                }
                Step::Test(entry, test, kit) => {
                    drop(board);
                    own = Some(entry);
                    let result = self.recall_or_test(&mut bench, &self.entries[entry], test, &kit);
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
                Step::Mark(entry, tests) => {
                    drop(board);
                    let mark = self.mark(&mut bench, &self.entries[entry], &tests);
                    board = self.lock();
                    if !matches!(mark, Err(Error::Interrupted)) {
                        board.marked(entry, tests, mark);
                    }
                }
                Step::Wait => {
                    board = self.build_ended.wait(board).unwrap_or_else(PoisonError::into_inner)
                }
                Step::Leave => break,
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn prepare(&self, entry: &Entry<'a>) -> Result<Prepared<'a>> {
        let _shared = self.floor.read();
        let (mut shelf, mut expected) = (None, None);
        if let Some(reuse) = self.reuse {
            let identity = self.builder.identify(&entry.bundle, entry.problem)?;
            shelf = reuse.shelf(entry, &identity, &*self.tools(entry)?);
            expected = identity.build;
        }
        if let Some(results) = shelf.as_ref().and_then(|shelf| shelf.get_all(self.options)) {
            return Ok(Prepared::Recalled(results));
        }
        let built = self.builder.build(&entry.bundle, entry.problem)?;
        let tools = self.tools(entry)?;
        Ok(match built {
            // A data file may have been edited since it was identified.
            Ok(program) => {
                let shelf = shelf.filter(|_| program.key == expected);
                Prepared::Ready(Kit { program, tools, shelf })
            }
            Err(said) => Prepared::Refused(Verdict::CompileError, said),
        })
    }

    fn tools(&self, entry: &Entry) -> Result<Arc<Tools>> {
        let build = || Tools::build(self.builder, entry.problem).map(Arc::new);
        self.tools.get_or(std::ptr::from_ref(entry.problem).addr(), build)
    }

    fn mark(&self, bench: &mut Bench, entry: &Entry, tests: &[TestResult]) -> Result<Score> {
        score::of_tests(entry.problem, tests, &mut |args, members| {
            let _shared = self.floor.read();
            let tools = self.tools(entry)?;
            let grader = tools.grader.as_ref().expect("a problem with graded groups has a grader");
            judge::grade(bench, (entry.problem, grader), args, members)
        })
    }

    fn recall_or_test(
        &self,
        bench: &mut Bench,
        entry: &Entry,
        test: usize,
        kit: &Kit,
    ) -> Result<TestResult> {
        let Some(shelf) = &kit.shelf else { return self.test(bench, entry, test, kit) };
        if let Some(stored) = shelf.get(test) {
            return Ok(stored);
        }
        let result = self.test(bench, entry, test, kit)?;
        shelf.check_unchanged(test)?;
        if let Err(error) = shelf.put(test, &result) {
            let _ = self.failure.set(error);
        }
        Ok(result)
    }

    fn test(&self, bench: &mut Bench, entry: &Entry, test: usize, kit: &Kit) -> Result<TestResult> {
        let (problem, test) = (entry.problem, &entry.problem.tests[test]);
        let case =
            Case { problem, test, program: &kit.program, tools: &kit.tools, is_retry: false };
        let Judged { result, output, .. } = self.judge_fairly(bench, &case)?;
        if result.verdict.is_failure() {
            kit.program.check_present()?;
        }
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
