//! Writes answers from the reference solution.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::naming::answer_path;
use super::programs::{Reference, Validators, read_output, read_test_file};
use super::rewrite::links_last;
use super::{FileStatus, Rewriter, Workspace, WrittenFile};
use crate::build::Builder;
use crate::engine::{Worker, WorkerPool};
use crate::judge::Tools;
use crate::model::{Error, Fault, Package, Result, Test, TestResult, Verdict};
use crate::store::TemporaryFolder;

pub(super) struct AnswerWriter<'a> {
    problem: &'a Package,
    reference: Reference<'a>,
    /// Those that judge answers.
    validators: Validators,
    tools: Tools,
    rewriter: &'a Rewriter<'a>,
    updates: bool,
}

/// One entry for each answer. With `updates`, answers that differ are replaced.
pub fn write_answers(
    workspace: Workspace,
    problem: &Package,
    (rewriter, updates): (&Rewriter, bool),
    on_step: &(dyn Fn() + Sync),
) -> Result<Vec<WrittenFile>> {
    let builder = &workspace.engine.builder;
    let reference = Reference::build(builder, problem)?;
    let validators = Validators::build(builder, problem)?;
    let writer = AnswerWriter::new(builder, problem, reference, (rewriter, updates))?;
    let answer = |worker: &mut Worker, test: &Test| {
        let path = test.answer.clone().unwrap_or_else(|| answer_path(problem, &test.input));
        let failed = |why: &str| Ok(WrittenFile::new(&path, FileStatus::Failed, why));
        if !test.input.exists() {
            return failed("its input is not generated yet; run `juror generate`");
        }
        let input = read_test_file(&test.input, problem.task.line_ends)?;
        if test.has_input()
            && let Some(why) = validators.objection(worker, test, &input)?
        {
            return failed(&format!("its input is not legal: {why}"));
        }
        writer.answer(worker, test, path)
    };
    let mut pool = WorkerPool::new(workspace.engine);
    let mut written = Vec::new();
    // A package may list a test in several subtasks, and the settings are the teacher's to write.
    let mut seen = HashSet::new();
    let (own, repeated): (Vec<_>, Vec<_>) = problem
        .task
        .tests
        .iter()
        .partition(|test| !test.is_in_settings() && seen.insert((&test.input, &test.answer)));
    repeated.iter().for_each(|_| on_step());
    for tests in links_last(own, |test| test.answer.as_ref().unwrap_or(&test.input)) {
        written
            .extend(pool.map(tests, |worker, test| answer(worker, test).inspect(|_| on_step()))?);
    }
    Ok(written)
}

impl<'a> AnswerWriter<'a> {
    pub fn new(
        builder: &Builder,
        problem: &'a Package,
        reference: Reference<'a>,
        (rewriter, updates): (&'a Rewriter, bool),
    ) -> Result<Self> {
        let validators = Validators::of_answers(builder, problem)?;
        let tools = Tools::build(builder, &problem.task)?;
        Ok(Self { problem, reference, validators, tools, rewriter, updates })
    }

    /// Writes the answer to a legal input at `path`.
    pub fn answer(&self, worker: &mut Worker, test: &Test, path: PathBuf) -> Result<WrittenFile> {
        let failed = |why: String| WrittenFile::new(&path, FileStatus::Failed, why);
        let run = self.reference.solve(worker, test)?;
        let TestResult { verdict, message, detail, .. } = run.result;
        let output = match (verdict, run.output) {
            (Verdict::Accepted, Some(output)) => output,
            (Verdict::JudgeError, _) => return Err(Error::judge(message)),
            _ => {
                let why = format!("the reference gets {verdict}: {message}");
                return Ok(WrittenFile { detail, ..failed(why) });
            }
        };
        let difference = match test.answer {
            Some(_) => match self.objection(worker, test, &output)? {
                None => return Ok(WrittenFile::new(path, FileStatus::Unchanged, "")),
                difference => difference,
            },
            None => None,
        };
        let bytes = read_output(&output)?;
        if let Some(own) = self.objection_to_itself(worker, test, &output, &bytes)? {
            return Ok(failed(format!("the reference's output is not accepted: {}", own.message)));
        }
        let input = read_test_file(&test.input, self.problem.task.line_ends)?;
        if let Some(why) = self.validators.objection_to(worker, test, &input, &bytes)? {
            return Ok(failed(format!("the reference's output is no legal answer: {why}")));
        }
        match difference {
            None => self
                .rewriter
                .create(&path, &bytes)
                .map(|()| WrittenFile::new(path, FileStatus::Written, "")),
            Some(old) => self.settle(&path, &bytes, old),
        }
    }

    fn settle(&self, path: &Path, bytes: &[u8], old: TestResult) -> Result<WrittenFile> {
        if self.updates {
            self.rewriter.replace(path, bytes)?;
        }
        let status = if self.updates { FileStatus::Replaced } else { FileStatus::Differs };
        Ok(WrittenFile { detail: old.detail, ..WrittenFile::new(path, status, old.message) })
    }

    /// A checker fails when the output is better than the answer, so that is an objection too.
    fn objection(
        &self,
        worker: &mut Worker,
        test: &Test,
        output: &File,
    ) -> Result<Option<TestResult>> {
        match worker.check_output((&self.problem.task, &self.tools), test, output) {
            Ok(result) => Ok(Some(result).filter(|result| result.verdict != Verdict::Accepted)),
            Err(error) if error.is(Fault::Judge) => {
                Ok(Some(TestResult::new(Verdict::JudgeError, error.to_string())))
            }
            Err(error) => Err(error),
        }
    }

    fn objection_to_itself(
        &self,
        worker: &mut Worker,
        test: &Test,
        output: &File,
        bytes: &[u8],
    ) -> Result<Option<TestResult>> {
        if self.tools.checkers.is_empty() {
            return Ok(None);
        }
        let folder = TemporaryFolder::new()?;
        let draft = folder.path().join("answer");
        fs::write(&draft, bytes).map_err(|cause| Error::cannot("write a temporary file", cause))?;
        self.objection(worker, &Test { answer: Some(draft), ..test.clone() }, output)
    }
}
