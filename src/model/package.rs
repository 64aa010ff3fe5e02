//! A problem as its authors keep it: a task, and what only they need.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::checker::{ToolLimits, Validator};
use super::diagnostic::{Diagnostic, Error, Fault, Result};
use super::points::Points;
use super::program::{Source, Submission};
use super::recipe::Recipe;
use super::solution::{DerivedTimeLimit, Solution};
use super::task::Task;
use super::test::Test;

#[derive(Clone, Debug, Default)]
pub struct Package {
    pub task: Task,
    /// Set where no time limit is stored or given. Some solution then has `sets_time_limit`, and
    /// the tests carry a generous limit to measure it under. The engine gives the final task.
    pub derived_time_limit: Option<DerivedTimeLimit>,
    pub authoring: Authoring,
    pub flaws: Flaws,
    /// The format's name, for showing only.
    pub format: &'static str,
    /// The file that holds its settings.
    pub settings_file: Option<PathBuf>,
}

/// What makes and checks the tests.
#[derive(Clone, Debug, Default)]
pub struct Authoring {
    /// Without the task's additions, which it needs like any submission.
    pub reference: Option<Submission>,
    pub solutions: Vec<Solution>,
    pub validators: Vec<Validator>,
    pub tool_tests: Vec<ToolTest>,
    /// It is called with SEED SIZE, and prints an input.
    pub generator: Option<Source>,
    /// What `generate` makes. Each input is a test, even before its file is written.
    pub recipes: Vec<Recipe>,
    /// Whether `verify` holds inputs against their generators. Another judge's tools may have
    /// built those with other compilers.
    pub checks_recipes: bool,
    /// Files of tests that the recipes have replaced, which `generate` sets aside.
    pub leftovers: Vec<PathBuf>,
    /// For each run of a validator or a generator.
    pub limits: ToolLimits,
    /// The text that contestants read. Its pictures lie beside it.
    pub statement: Option<PathBuf>,
    /// The limits and comparison that a further test would get, where the format has such.
    pub blank_test: Test,
    /// What all the points should add up to.
    pub total: Option<Total>,
}

/// What was found amiss in reading a package.
#[derive(Clone, Debug, Default)]
pub struct Flaws {
    /// Why the problem cannot be used at all. Nothing but its name and folder is then known.
    pub refusal: Option<Diagnostic>,
    /// Answers for which there is no input.
    pub stray_answers: Vec<PathBuf>,
    /// By input: the answer that the settings name, where there is no such file.
    pub missing_answers: BTreeMap<PathBuf, PathBuf>,
    /// The ids that the settings name and juror does not have built in, so the user must add them.
    pub languages_to_add: Vec<String>,
    /// Things that the user should know, which stop nothing.
    pub warnings: Vec<Diagnostic>,
    /// Those of the warnings that may make marks wrong. Each is one line.
    pub doubts: Vec<Diagnostic>,
}

/// A test of the problem's validators or checkers, on which no submission runs.
#[derive(Clone, Debug)]
pub struct ToolTest {
    pub test: Test,
    pub claim: Claim,
}

/// What a [`ToolTest`] says of its files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    IllegalInput,
    IllegalAnswer,
    WrongOutput(PathBuf),
    RightOutput(PathBuf),
}

/// The points that a problem is meant to be out of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Total {
    Stated(Points),
    Usual(Points),
}

impl Package {
    /// Stands for a problem that could not be read, unless the error is not the problem's.
    pub fn refused(error: Error) -> Result<Self> {
        if !error.is(Fault::User) {
            return Err(error);
        }
        let flaws = Flaws { refusal: Some(error.diagnostic()?), ..Flaws::default() };
        Ok(Self { flaws, ..Self::default() })
    }

    /// Warns of something that may make marks wrong.
    pub fn doubt(&mut self, doubt: impl Into<Diagnostic>) {
        let doubt = doubt.into();
        self.flaws.warnings.push(doubt.clone());
        self.flaws.doubts.push(doubt);
    }
}
