//! Makes each check in turn, while the solutions are being judged.

use std::{panic, thread};

use super::findings::{Check, Level, Report, SolutionRun, Topic};
use super::subject::Subject;
use super::{checker, files, inputs, labels, mutate, runs, strength, timing, tool_tests};
use crate::engine::WorkerPool;
use crate::model::text::visible_lines;
use crate::model::{Error, Fault, Result};

type Examination<'a> = Box<dyn FnOnce(&Subject) -> Result<Vec<Check>> + 'a>;

pub enum VerifyEvent<'a> {
    /// What is being done now, such as "validating inputs".
    Activity(&'static str),
    Checked(&'a Check),
}

impl Subject<'_> {
    /// The only error is an interruption. `observer` is told what is being done, and of each check
    /// as it ends, in the order of the checklist.
    pub fn examine(self, observer: &mut dyn FnMut(VerifyEvent)) -> Result<Report> {
        // A slow solution keeps one core busy for seconds, and the other checks use the rest.
        let report = thread::scope(|scope| {
            let judging = thread::Builder::new().spawn_scoped(scope, || runs::judge(&self));
            self.make_checks(observer, || {
                let judging = judging.map_err(|why| Error::cannot("start a thread", why))?;
                judging.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
            })
        });
        match report {
            Err(_) => self.journal.retract_recent_failures(),
            // What cannot be tidied only takes room.
            Ok(_) if self.scope.is_whole() => drop(self.journal.tidy()),
            Ok(_) => {}
        }
        report
    }

    fn make_checks(
        &self,
        observer: &mut dyn FnMut(VerifyEvent),
        wait_for_runs: impl FnOnce() -> Result<Vec<SolutionRun>>,
    ) -> Result<Report> {
        observer(VerifyEvent::Activity("building"));
        self.build_tools()?;
        let (mut checks, mut runs) = (Vec::new(), Vec::new());
        let mut make = |topic, activity, check: Examination| {
            observer(VerifyEvent::Activity(activity));
            let made =
                check(self).or_else(|error| self.unfinished(topic, error).map(|it| vec![it]))?;
            made.iter().for_each(|check| observer(VerifyEvent::Checked(check)));
            checks.extend(made);
            Ok::<_, Error>(())
        };
        let (has_tests, is_whole) = (!self.ready.task.tests.is_empty(), self.scope.is_whole());
        make(Topic::Files, "reading the tests", Box::new(files::check))?;
        if self.whole.task.kind.suite().is_none() {
            make(Topic::Inputs, "validating inputs", Box::new(inputs::validate))?;
        }
        make(Topic::AnswerForm, "validating answers", Box::new(inputs::validate_answers))?;
        make(Topic::Generator, "generating inputs", Box::new(inputs::regenerate))?;
        if has_tests && is_whole {
            make(Topic::Checker, "trying the checker", Box::new(checker::check))?;
        }
        if is_whole {
            make(Topic::ToolTests, "trying the tools", Box::new(tool_tests::check))?;
        }
        if has_tests {
            make(
                Topic::Solutions,
                "judging solutions",
                Box::new(|it| {
                    runs = wait_for_runs()?;
                    let runs: Vec<_> = it.solutions.iter().zip(&runs).collect();
                    let rules =
                        [labels::answers, labels::solutions, timing::check, strength::check];
                    // The last two speak of the tests as a whole.
                    let rules = &rules[..if it.scope.tests.takes_all() { 4 } else { 2 }];
                    Ok(rules.iter().map(|rule| rule(it, &runs)).collect())
                }),
            )?;
        }
        if let Some(most) = self.scope.most_mutants.filter(|_| has_tests) {
            make(Topic::Mutants, "judging mutants", Box::new(|it| mutate::check(it, most)))?;
        }
        Ok(Report {
            problem: self.whole.task.name.clone(),
            tests: self.ready.task.tests.iter().map(|test| test.name.clone()).collect(),
            checks,
            runs,
        })
    }

    /// The builder remembers each outcome, for the check that needs it.
    fn build_tools(&self) -> Result<()> {
        let engine = self.workspace.engine;
        let build = |_: &mut _, source| Ok(engine.tool(source, "program").is_ok());
        WorkerPool::new(engine).map(self.tools(), build).map(drop)
    }

    /// A check that could not be made has not passed.
    fn unfinished(&self, topic: Topic, error: Error) -> Result<Check> {
        let mut why = error.diagnostic()?;
        let level = if why.fault == Fault::User { Level::Error } else { Level::JudgeError };
        let tool = why.file.take_if(|file| self.tools().any(|it| it.path == *file));
        let usual = match tool {
            Some(_) => "mend it",
            None => "mend this and verify again; `juror doctor` tries the compilers",
        };
        let fix = why.help.take().unwrap_or_else(|| usual.into());
        let file = tool.as_deref().unwrap_or(self.settings());
        let finding = self.finding(level, file, visible_lines(why.to_string()), fix);
        Ok(Check::new(topic, "could not be checked", vec![finding]))
    }
}
