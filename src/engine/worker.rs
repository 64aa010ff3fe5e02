//! What runs a program, and decides whether its result stands or the machine may have caused it.

use std::fs::File;
use std::sync::{Arc, RwLock};

use crate::build::{Builder, Built, Program};
use crate::judge::{self, Case, Outcome, Runners, Tools};
use crate::model::{Points, Result, Task, Test, TestResult, Verdict};
use crate::submission::Bundle;

/// What all workers share.
pub struct Engine {
    pub builder: Builder,
    /// The number of workers.
    pub jobs: usize,
    /// All work holds it for reading, and a run that is to be alone holds it for writing.
    turns: RwLock<()>,
}

/// One thread's way to run programs. It keeps its runners from one piece of work to the next.
pub struct Worker<'a> {
    pub engine: &'a Engine,
    runners: Runners<'a>,
}

impl Engine {
    pub fn new(builder: Builder, jobs: usize) -> Self {
        Self { builder, jobs: jobs.max(1), turns: RwLock::default() }
    }

    /// A build never runs beside a test that is to be alone.
    pub fn build(&self, bundle: &Bundle, task: &Task) -> Result<Built> {
        let _turn = self.turns.read();
        self.builder.build(bundle, task)
    }

    pub fn tools(&self, task: &Task) -> Result<Arc<Tools>> {
        let _turn = self.turns.read();
        Tools::build(&self.builder, task).map(Arc::new)
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self { engine, runners: Runners::new(&engine.builder.sandbox) }
    }

    /// The outcome that stands, once the machine is ruled out as its cause. An error is the judge's
    /// own failure on this test, or an interruption.
    pub fn judge(&mut self, case: &Case) -> Result<Outcome> {
        let mut outcome = {
            let _turn = self.engine.turns.read();
            self.run(case)?
        };
        if let Some(reason) = outcome.retry_reason.take() {
            let _alone = self.engine.turns.write();
            outcome = self.run(&Case { is_retry: true, ..*case })?;
            outcome.result.retried = Some(reason);
        }
        let outcome = {
            let _turn = self.engine.turns.read();
            judge::check_memory(&mut self.runners, case, outcome)?
        };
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
        let _turn = self.engine.turns.read();
        judge::check_output(&mut self.runners, (task, tools), test, output)
    }

    /// The verdict and score that the task's grader gives a group whose members have these.
    pub(super) fn grade_group(
        &mut self,
        (task, grader): (&Task, &Program),
        arguments: &[String],
        members: &[(Verdict, Points)],
    ) -> Result<(Verdict, Points)> {
        let _turn = self.engine.turns.read();
        judge::grade(&mut self.runners, (task, grader), arguments, members)
    }

    /// Runs a validator or a generator to its end.
    pub fn run_tool(&mut self, call: &judge::ToolCall) -> Result<judge::ToolRun> {
        let _turn = self.engine.turns.read();
        self.runners.with(call.program, |_, runner| call.run(runner))
    }
}
