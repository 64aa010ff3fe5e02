//! The solution that gives the right answers.

use std::sync::Arc;

use crate::build::{Builder, Program};
use crate::builtin::{self, BuiltIn};
use crate::engine::Worker;
use crate::judge::{Case, Outcome, Tools};
use crate::model::text::visible;
use crate::model::{Error, Package, Result, Submission, Test};

/// The reference solution, as a maker of answers.
pub struct Reference<'a> {
    problem: &'a Package,
    program: Arc<Program>,
    /// Without checkers where the reference's output is the answer, since they would need it.
    tools: Tools,
}

/// Gives tests that bring no programs a built-in solver, if most of them are its inputs.
pub fn assume_built_in(problem: &mut Package) -> Option<&'static BuiltIn> {
    let Package { task, authoring, .. } = problem;
    if authoring.reference.is_some() || !authoring.solutions.is_empty() || task.has_judge() {
        return None;
    }
    let built_in = builtin::ALL.iter().find(|built_in| {
        let fitting = task.tests.iter().filter(|test| built_in.objection(task, test) == Ok(None));
        fitting.count() >= task.tests.len().div_ceil(2).max(1)
    })?;
    authoring.reference = Some(built_in.solver());
    Some(built_in)
}

impl<'a> Reference<'a> {
    pub fn build(builder: &Builder, problem: &'a Package) -> Result<Self> {
        let reference = problem.authoring.reference.as_ref().ok_or_else(|| {
            Error::unusable(format!(
                "{} has no reference solution; name one with --reference FILE",
                visible(&problem.task.name)
            ))
        })?;
        Self::of(builder, problem, reference)
    }

    pub fn of(builder: &Builder, problem: &'a Package, reference: &Submission) -> Result<Self> {
        let program = builder.submission(reference, &problem.task)?.map_err(|said| {
            let name = visible(reference.name());
            Error::unusable(format!("the reference {name} does not compile:\n{said}"))
        })?;
        let tools = if problem.task.has_plain_answers() {
            Tools::default()
        } else {
            Tools::build(builder, &problem.task)?
        };
        Ok(Self { problem, program, tools })
    }

    pub fn solve(&self, worker: &mut Worker, test: &Test) -> Result<Outcome> {
        let mut test = test.clone();
        let old_size =
            test.answer.take().and_then(|it| it.metadata().ok()).map_or(0, |it| it.len());
        test.limits.output = Some(test.limits.output_for(old_size));
        let (problem, program, tools) = (self.problem, &*self.program, &self.tools);
        worker.judge(&Case::new(&problem.task, &test, program, tools))
    }
}
