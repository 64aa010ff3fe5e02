//! Checks that a problem's tests are right, and that they catch wrong solutions.
//!
//! A [`Subject`] lists its [`Part`]s. None needs another, so any of them can be examined anywhere;
//! [`Subject::conclude`] then joins their outcomes into a report, and runs nothing.

mod checker;
mod files;
mod findings;
mod inputs;
mod labels;
mod mutate;
mod runs;
mod share;
mod strength;
mod timing;
mod tool_tests;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use findings::{Check, Finding, Level, Report, Topic};
use runs::Contestant;
pub use runs::Run;
pub use share::share;

use super::Workshop;
use crate::batch;
use crate::model::text::visible_lines;
use crate::model::{Error, Problem, Result, Test};

/// A piece of the work on one problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Files,
    /// Of the inputs, and of the validator itself.
    Validation,
    Generator,
    Checker,
    ToolTests,
    /// The reference or a labelled solution, on every test.
    Solution(usize),
    /// At most this many.
    Mutants(usize),
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Check(Check),
    /// Of the [`Part::Solution`] with this number.
    Run(usize, Box<Run>),
}

type Examination<'a> = &'a dyn Fn(&Subject) -> Result<Vec<Check>>;

/// A problem that is being verified.
pub struct Subject<'a> {
    shop: Workshop<'a>,
    whole: &'a Problem,
    /// With only the tests that can be judged, and its time limit settled.
    ready: Problem,
    contestants: Vec<Contestant>,
    /// Where the package stores no time limit: how it came about, or why there is none.
    derivation: Option<Result<String, String>>,
}

impl<'a> Subject<'a> {
    pub fn prepare(shop: Workshop<'a>, whole: &'a Problem) -> Result<Self> {
        let mut ready = whole.clone();
        let has_judge = !whole.checkers.is_empty() || whole.interactor.is_some();
        let is_ready = |test: &Test| test.input.exists() && (has_judge || test.answer.is_some());
        if !whole.tests.iter().all(is_ready) {
            ready.retain_tests(is_ready);
        }
        let derivation = match batch::derive_time_limit(shop.builder, &mut ready, shop.jobs) {
            Ok(origin) => origin.map(Ok),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => Some(Err(visible_lines(error.to_string()))),
        };
        Ok(Self { shop, whole, contestants: runs::contestants(&ready), ready, derivation })
    }

    /// As it is judged.
    pub fn problem(&self) -> &Problem {
        &self.ready
    }

    pub fn parts(&self, most_mutants: Option<usize>) -> Vec<Part> {
        let mut parts = vec![Part::Files, Part::Validation, Part::Generator, Part::ToolTests];
        if !self.ready.tests.is_empty() {
            parts.push(Part::Checker);
            parts.extend((0..self.contestants.len()).map(Part::Solution));
            parts.extend(most_mutants.map(Part::Mutants));
        }
        parts
    }

    /// The only error is an interruption. `on_activity` is told what is being done.
    pub fn examine(
        &self,
        parts: &[Part],
        on_activity: &dyn Fn(&'static str),
    ) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        let mut solutions = Vec::new();
        for &part in parts {
            let (topic, activity, check): (_, _, Examination) = match part {
                Part::Files => (Topic::Files, "reading the tests", &files::check),
                Part::Validation => (Topic::Inputs, "validating inputs", &inputs::validate),
                Part::Generator => (Topic::Generator, "generating inputs", &inputs::regenerate),
                Part::Checker => (Topic::Checker, "trying the checker", &checker::check),
                Part::ToolTests => (Topic::ToolTests, "trying the tools", &tool_tests::check),
                Part::Mutants(most) => {
                    (Topic::Mutants, "judging mutants", &move |it| mutate::check(it, most))
                }
                Part::Solution(number) => {
                    solutions.push(number);
                    continue;
                }
            };
            on_activity(activity);
            let checks =
                check(self).or_else(|error| self.unfinished(topic, error).map(|it| vec![it]))?;
            outcomes.extend(checks.into_iter().map(Outcome::Check));
        }
        on_activity("judging solutions");
        let runs = solutions.iter().zip(runs::judge(self, &solutions)?);
        outcomes.extend(runs.map(|(&number, run)| Outcome::Run(number, Box::new(run))));
        Ok(outcomes)
    }

    /// Takes the outcomes of all parts, in any order.
    pub fn conclude(&self, outcomes: Vec<Outcome>) -> Report {
        let (mut checks, mut runs) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Outcome::Check(check) => checks.push(check),
                Outcome::Run(number, run) => runs.push((number, *run)),
            }
        }
        runs.sort_by_key(|(number, _)| *number);
        let pairs: Vec<_> =
            runs.iter().map(|(number, run)| (&self.contestants[*number], run)).collect();
        if !self.ready.tests.is_empty() {
            let rules = [labels::answers, labels::solutions, timing::check, strength::check];
            checks.extend(rules.map(|rule| rule(self, &pairs)));
        }
        checks.sort_by_key(|check| check.topic);
        Report {
            problem: self.whole.name.clone(),
            tests: self.ready.tests.iter().map(|test| test.name.clone()).collect(),
            checks,
            runs: runs.into_iter().map(|(_, run)| run).collect(),
        }
    }

    /// A check that could not be made has not passed.
    fn unfinished(&self, topic: Topic, error: Error) -> Result<Check> {
        let level = match error {
            Error::Interrupted => return Err(error),
            Error::Unusable(_) => Level::Error,
            Error::Judge(_) => Level::JudgeError,
        };
        let fix = "mend this and verify again; `juror doctor` tries the compilers";
        let finding = self.finding(level, self.settings(), visible_lines(error.to_string()), fix);
        Ok(Check::new(topic, "could not be checked", vec![finding]))
    }

    fn finding(
        &self,
        level: Level,
        file: &Path,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Finding {
        Finding {
            level,
            file: self.shown(file),
            line: None,
            message: message.into(),
            fix: fix.into(),
            detail: None,
        }
    }

    fn shown(&self, file: &Path) -> String {
        self.shop.found.shown(file)
    }

    fn home(&self) -> &Path {
        &self.whole.folders[0]
    }

    /// The file of settings, or else the folder.
    fn settings(&self) -> &Path {
        self.whole.settings_file.as_deref().unwrap_or(self.home())
    }

    /// A command for this problem, ready to be pasted into a shell.
    fn command(&self, name: &str, flags: &str) -> String {
        let home = self.shown(self.home());
        let home = shlex::try_quote(&home).unwrap_or_default();
        format!("`{}`", format!("juror {name} {home} {flags}").trim_end())
    }
}
