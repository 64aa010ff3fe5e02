//! The reference and a submission on one input.

use std::io::Write;
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::Draw;
use crate::audit::Workspace;
use crate::audit::programs::{Generator, Reference, Validators, read_output};
use crate::build::Program;
use crate::engine::{Worker, WorkerPool};
use crate::judge::{Case, Tools};
use crate::model::text::visible;
use crate::model::{Error, Fault, Package, Result, Submission, Test, TestResult, Verdict};
use crate::store::TemporaryFolder;

/// A reference may be a brute force, so it gets this many times the time limit.
const REFERENCE_TIME: u32 = 5;

/// All that a stress test runs.
pub struct StressTest<'a> {
    problem: &'a Package,
    pub(super) generator: Generator,
    pub(super) validators: Validators,
    reference: Reference<'a>,
    tools: Tools,
    submission: Arc<Program>,
    /// Its limits, comparison and arguments serve for every input.
    model: &'a Test,
    folder: TemporaryFolder,
}

/// A legal input that the submission fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    /// The reference's output; there is none in a dialogue.
    pub answer: Option<Vec<u8>>,
    pub output: Option<Vec<u8>>,
    pub result: TestResult,
    /// What the generator made it from, before any editing.
    pub draw: Draw,
    pub is_edited: bool,
    /// Whether it is so near the time limit that another run might pass.
    pub(super) is_near_miss: bool,
}

pub(super) enum Trial {
    Passed,
    Failed(Box<Counterexample>),
    ReferenceFailed(TestResult),
}

impl<'a> StressTest<'a> {
    pub fn build(
        workspace: Workspace,
        problem: &'a Package,
        submission: &Submission,
    ) -> Result<Self> {
        let builder = &workspace.engine.builder;
        let generator = problem.authoring.generator.as_ref().ok_or_else(|| {
            Error::unusable(format!(
                "{} has no generator; name one with --generator FILE\n\
                 it is called with SEED SIZE, and prints an input",
                visible(&problem.task.name)
            ))
        })?;
        let build_submission = || {
            builder.submission(submission, &problem.task)?.map_err(|said| {
                Error::unusable(format!("{} does not compile:\n{said}", visible(submission.name())))
            })
        };
        // The builder remembers its builds, so these are made side by side and fetched below.
        let builds: [&(dyn Fn() -> Result<()> + Sync); 5] = [
            &|| Reference::build(builder, problem).map(drop),
            &|| build_submission().map(drop),
            &|| Generator::build(builder, problem, generator).map(drop),
            &|| Validators::build(builder, problem).map(drop),
            &|| Tools::build(builder, &problem.task).map(drop),
        ];
        WorkerPool::new(workspace.engine).map(builds, |_, build| build())?;
        let most_lenient =
            problem.task.tests.iter().max_by_key(|test| (test.limits.time, !test.visible));
        Ok(Self {
            problem,
            generator: Generator::build(builder, problem, generator)?,
            validators: Validators::build(builder, problem)?,
            reference: Reference::build(builder, problem)?,
            tools: Tools::build(builder, &problem.task)?,
            submission: build_submission()?,
            model: most_lenient.unwrap_or(&problem.authoring.blank_test),
            folder: TemporaryFolder::new()?,
        })
    }

    /// Whether an illegal input would be noticed.
    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty() && self.validators.unusable.is_empty()
    }

    pub(super) fn generate(&self, worker: &mut Worker, draw: Draw) -> Result<Vec<u8>> {
        let made = self.generator.make(worker, draw.seed, draw.size)?;
        made.map_err(|how| Error::judge(with_size_advice(how, draw)))
    }

    /// Only an input that shows something is validated, which saves a run on all the others.
    pub(super) fn try_input(
        &self,
        worker: &mut Worker,
        input: &[u8],
        draw: Draw,
    ) -> Result<Option<Counterexample>> {
        let Draw { seed, size } = draw;
        let advised = |what| with_size_advice(what, draw);
        let trial = self.run(worker, input, draw);
        if matches!(trial, Ok(Trial::Passed)) {
            return Ok(None);
        }
        let origin = format!("the input of `{} {seed} {size}`", self.generator.name);
        if let Some(why) = self.objection(worker, input)? {
            return Err(Error::unusable(advised(format!("{origin} is not legal: {why}"))));
        }
        match trial {
            Ok(Trial::Passed) => Ok(None),
            Ok(Trial::Failed(found)) => Ok(Some(*found)),
            Ok(Trial::ReferenceFailed(TestResult { verdict, message, .. })) => Err(Error::judge(
                advised(format!("the reference gets {verdict} on {origin}: {message}")),
            )),
            Err(error) if error.is(Fault::Judge) => {
                Err(Error::judge(format!("on {origin}: {error}")))
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn objection(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        self.validators.objection(worker, self.model, input)
    }

    pub(super) fn run(&self, worker: &mut Worker, input: &[u8], draw: Draw) -> Result<Trial> {
        let input_file = self.file(input)?;
        let mut test = Test { input: input_file.path().into(), ..self.model.clone() };
        test.limits.time *= REFERENCE_TIME;
        let solved = self.reference.solve(worker, &test)?;
        if solved.result.verdict != Verdict::Accepted {
            return Ok(Trial::ReferenceFailed(solved.result));
        }
        let answer = solved.output.as_ref().filter(|_| self.problem.task.has_plain_answers());
        let answer = answer.map(read_output).transpose()?;
        let answer_file = answer.as_deref().map(|bytes| self.file(bytes)).transpose()?;
        test.answer = answer_file.as_ref().map(|file| file.path().into());
        test.limits = self.model.limits;
        let (problem, program, tools) = (self.problem, &*self.submission, &self.tools);
        let case = Case::new(&problem.task, &test, program, tools);
        let judged = worker.judge(&case)?;
        let result = judged.result;
        Ok(match result.verdict {
            Verdict::Accepted => Trial::Passed,
            Verdict::JudgeError => return Err(Error::judge(result.message)),
            _ => Trial::Failed(Box::new(Counterexample {
                input: input.into(),
                answer,
                output: judged.output.as_ref().map(read_output).transpose()?,
                is_near_miss: result.verdict == Verdict::TimeLimit
                    && case.limits()?.is_near_miss(result.usage.cpu),
                result,
                draw,
                is_edited: false,
            })),
        })
    }

    fn file(&self, bytes: &[u8]) -> Result<NamedTempFile> {
        let file = NamedTempFile::new_in(self.folder.path());
        file.and_then(|mut file| file.write_all(bytes).map(|()| file))
            .map_err(|cause| Error::cannot("write a temporary file", cause))
    }
}

fn with_size_advice(what: String, draw: Draw) -> String {
    match draw.size {
        size @ 2.. => format!("{what}; if that size is too large, pass --max-size {}", size - 1),
        _ => what,
    }
}
