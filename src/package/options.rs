//! What the command line says about the problems.

use std::path::PathBuf;
use std::time::Duration;

use super::parts::programs;
use crate::model::text::visible;
use crate::model::{
    Checker, CheckerStyle, Comparison, Error, Kind, LineEnds, Package, Result, Task,
};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether a bare tree is one problem, whatever its subfolders are called.
    pub one_problem: bool,
    /// Whether one submission is to be judged, which makes a bare tree one problem too.
    pub has_submission: bool,
    /// Whether an input without an answer is no error.
    pub may_lack_answers: bool,
    pub overrides: Overrides,
}

/// Settings that replace the problem's own, on every test.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub comparison: Option<Comparison>,
    pub checker: Option<PathBuf>,
    pub ignore_case: bool,
    pub ignores_prompts: Option<bool>,
    pub show_tests: bool,
    /// Whether the tests are about to be made, so that recipes count and not the files at hand.
    pub is_generating: bool,
    /// The stem of the files that replace standard input and output.
    pub file_io: Option<String>,
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Package) -> Result<()> {
        let Package { task, authoring, derived_time_limit, .. } = problem;
        for test in task.tests.iter_mut().chain([&mut authoring.blank_test]) {
            test.limits.time = self.time_limit.unwrap_or(test.limits.time);
            test.limits.memory = self.memory_limit.unwrap_or(test.limits.memory);
            test.limits.output = self.output_limit.or(test.limits.output);
            test.comparison = self.comparison.unwrap_or(test.comparison);
            test.ignore_case |= self.ignore_case;
            test.visible |= self.show_tests;
        }
        derived_time_limit.take_if(|_| self.time_limit.is_some());
        task.line_ends = self.comparison.map_or(task.line_ends, line_ends_for);
        self.replace_checkers(task)?;
        if let Some(stem) = &self.file_io {
            let Kind::Batch(files) = &mut task.kind else {
                return Err(refusal("--file-io", task, "which has no plain input and output"));
            };
            (files.input, files.output) = (Some(format!("{stem}.in")), Some(format!("{stem}.out")));
        }
        task.ignores_prompts = self.ignores_prompts.unwrap_or(task.ignores_prompts);
        if let Some(why) = task.why_not_typed().filter(|_| task.ignores_prompts) {
            return Err(refusal("--prompts ignore", task, &format!("which {why}")));
        }
        if self.ignore_case && task.has_judge() {
            return Err(refusal(
                "--ignore-case",
                task,
                "whose checker, interactor or unit tests decide",
            ));
        }
        Ok(())
    }

    fn replace_checkers(&self, task: &mut Task) -> Result<()> {
        let refuse = |flag, why| Err(refusal(flag, task, why));
        let flag =
            self.checker.as_ref().map(|_| "--checker").or(self.comparison.map(|_| "--compare"));
        if let Some(flag) = flag.filter(|_| task.kind.suite().is_some()) {
            return refuse(flag, "which has unit tests");
        }
        if let Some(path) = &self.checker {
            let path = path.canonicalize().map_err(|cause| Error::unreadable(path, cause))?;
            let style = task.judges().next().map_or(programs::testlib(), |own| own.style);
            if task.kind.interactor().is_some() && !matches!(style, CheckerStyle::Testlib(_)) {
                return refuse("--checker", "whose interactor leaves nothing to check");
            }
            let folders: Vec<_> = task.folders.iter().map(|folder| &**folder).collect();
            let source = programs::with_headers(path, &folders);
            task.checking.checkers = vec![Checker { source, style }];
        } else if self.comparison.is_some() {
            if !task.has_plain_answers() {
                return refuse("--compare", "which is interactive or has several passes");
            }
            if task.tests.iter().any(|test| test.points.is_none()) {
                return refuse("--compare", "whose checker gives the scores");
            }
            task.checking.checkers.clear();
        }
        Ok(())
    }
}

fn refusal(flag: &str, task: &Task, why: &str) -> Error {
    Error::unusable(format!("{flag} cannot judge {}, {why}", visible(&task.name)))
}

/// Under `exact`, even the ends of lines count.
pub fn line_ends_for(comparison: Comparison) -> LineEnds {
    if comparison == Comparison::Exact { LineEnds::Untouched } else { LineEnds::Normalised }
}
