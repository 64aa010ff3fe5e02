//! What runs a program, and decides whether its result stands or the machine may have caused it.

use std::fs::File;
use std::sync::Arc;

use super::turns::Turns;
use crate::build::{Builder, Built, Program};
use crate::judge::{self, Case, Outcome, Runners, Tools};
use crate::model::{Points, Result, Source, Task, Test, TestResult, Verdict};
use crate::submission::Bundle;

/// What all workers share.
pub struct Engine {
    pub builder: Builder,
    /// The number of workers.
    pub jobs: usize,
    turns: Turns,
}

/// One thread's way to run programs. It keeps its runners from one piece of work to the next.
pub struct Worker<'a> {
    pub engine: &'a Engine,
    runners: Runners<'a>,
}

impl Engine {
    pub fn new(builder: Builder, jobs: usize) -> Self {
        let jobs = jobs.max(1);
        Self { builder, jobs, turns: Turns::new(jobs) }
    }

    /// A build never runs beside a test that is to be alone.
    pub fn build(&self, bundle: &Bundle, task: &Task) -> Result<Built> {
        self.turns.beside_others(|| self.builder.build(bundle, task))
    }

    /// Builds one of a problem's own programs. `what` is such as "checker".
    pub fn tool(&self, source: &Source, what: &str) -> Result<Arc<Program>> {
        self.turns.beside_others(|| self.builder.tool(source, what))
    }

    pub fn tools(&self, task: &Task) -> Result<Arc<Tools>> {
        self.turns.beside_others(|| Tools::build(&self.builder, task).map(Arc::new))
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self { engine, runners: Runners::new(&engine.builder.sandbox) }
    }

    /// The outcome that stands, once the machine is ruled out as its cause. An error is the judge's
    /// own failure on this test, or an interruption.
    pub fn judge(&mut self, case: &Case) -> Result<Outcome> {
        let turns = &self.engine.turns;
        let mut outcome = turns.beside_others(|| self.run(case))?;
        if let Some(reason) = outcome.retry_reason.take() {
            outcome = turns.alone(|| self.run(&Case { is_retry: true, ..*case }))?;
            outcome.result.retried = Some(reason);
        }
        if case.program.sanitized.is_some() {
            outcome =
                turns.beside_others(|| judge::check_memory(&mut self.runners, case, outcome))?;
        }
        let (verdict, program) = (outcome.result.verdict, case.program);
        if verdict.is_failure() {
            program.check_present()?;
        }
        // A broken runtime would crash every program.
        if let (Verdict::RuntimeError, Some(language)) = (verdict, &program.language) {
            self.engine.builder.check_runtime(language)?;
        }
        Ok(outcome)
    }

    /// A runtime that is left to itself is fast, but lets garbage pile up. So an MLE stands only if
    /// the program cannot finish with a tight heap either.
    fn run(&mut self, case: &Case) -> Result<Outcome> {
        let first = judge::run(&mut self.runners, case)?;
        let is_over = first.result.verdict == Verdict::MemoryLimit;
        let Some(tight) = is_over.then(|| case.program.with_less_memory()).flatten() else {
            return Ok(first);
        };
        let second = judge::run(&mut self.runners, &Case { program: &tight, ..*case })?;
        Ok(match second.result.verdict {
            // A heap that is too small also shows as endless collecting.
            Verdict::MemoryLimit | Verdict::TimeLimit => {
                Outcome { retry_reason: second.retry_reason, ..first }
            }
            _ => second,
        })
    }

    /// What the checkers, or else the comparison, make of an output that is already at hand.
    pub fn check_output(
        &mut self,
        (task, tools): (&Task, &Tools),
        test: &Test,
        output: &File,
    ) -> Result<TestResult> {
        self.engine
            .turns
            .beside_others(|| judge::check_output(&mut self.runners, (task, tools), test, output))
    }

    /// The verdict and score that the task's grader gives a group whose members have these.
    pub(super) fn grade_group(
        &mut self,
        (task, grader): (&Task, &Program),
        arguments: &[String],
        members: &[(Verdict, Points)],
    ) -> Result<(Verdict, Points)> {
        self.engine
            .turns
            .beside_others(|| judge::grade(&mut self.runners, (task, grader), arguments, members))
    }

    /// Runs a validator or a generator to its end.
    pub fn run_tool(&mut self, call: &judge::ToolCall) -> Result<judge::ToolRun> {
        self.engine
            .turns
            .beside_others(|| self.runners.with(call.program, |_, runner| call.run(runner)))
    }
}
