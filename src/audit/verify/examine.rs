//! Makes each check in turn.

use super::findings::{Check, Level, Report, Topic};
use super::subject::Subject;
use super::{checker, files, inputs, labels, mutate, runs, strength, timing, tool_tests};
use crate::engine::WorkerPool;
use crate::model::text::visible_lines;
use crate::model::{Error, Fault, Result};

type Examination<'a> = &'a dyn Fn(&Subject) -> Result<Vec<Check>>;

impl Subject<'_> {
    /// The only error is an interruption. `on_activity` is told what is being done.
    pub fn examine(
        &self,
        most_mutants: Option<usize>,
        on_activity: &dyn Fn(&'static str),
    ) -> Result<Report> {
        on_activity("building");
        self.build_all()?;
        let mut checks = Vec::new();
        let mut make = |topic, activity, check: Examination| {
            on_activity(activity);
            let made =
                check(self).or_else(|error| self.unfinished(topic, error).map(|it| vec![it]));
            made.map(|made| checks.extend(made))
        };
        make(Topic::Files, "reading the tests", &files::check)?;
        make(Topic::Inputs, "validating inputs", &inputs::validate)?;
        make(Topic::Generator, "generating inputs", &inputs::regenerate)?;
        make(Topic::ToolTests, "trying the tools", &tool_tests::check)?;
        let mut runs = Vec::new();
        if !self.ready.task.tests.is_empty() {
            make(Topic::Checker, "trying the checker", &checker::check)?;
            if let Some(most) = most_mutants {
                make(Topic::Mutants, "judging mutants", &|it| mutate::check(it, most))?;
            }
            on_activity("judging solutions");
            runs = runs::judge(self)?;
            let runs: Vec<_> = self.solutions.iter().zip(&runs).collect();
            let rules = [labels::answers, labels::solutions, timing::check, strength::check];
            checks.extend(rules.map(|rule| rule(self, &runs)));
        }
        checks.sort_by_key(|check| check.topic);
        Ok(Report {
            problem: self.whole.task.name.clone(),
            tests: self.ready.task.tests.iter().map(|test| test.name.clone()).collect(),
            checks,
            runs,
        })
    }

    /// Builds all programs at once. The builder remembers each outcome, for the check that needs it.
    fn build_all(&self) -> Result<()> {
        let (builder, problem) = (&self.workspace.engine.builder, &self.ready);
        let tools = self.tools().map(|source| -> Box<dyn Fn() + Send> {
            Box::new(move || drop(builder.tool(source, "program")))
        });
        let solutions = self.solutions.iter().map(|it| -> Box<dyn Fn() + Send> {
            Box::new(move || drop(builder.submission(&it.submission, &problem.task)))
        });
        let built =
            WorkerPool::new(self.workspace.engine).map(tools.chain(solutions), |_, build| {
                build();
                Ok(())
            });
        built.map(drop)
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
