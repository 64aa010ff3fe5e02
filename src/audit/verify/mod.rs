//! Checks that a problem's tests are right, and that they catch wrong solutions.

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

pub use findings::{Check, Finding, Level, Report, Topic};
use runs::AuthorSolution;
pub use runs::Run;
pub use share::share;

use super::Workspace;
use crate::engine::WorkerPool;
use crate::engine::settle;
use crate::model::text::{visible, visible_lines};
use crate::model::{Error, Fault, Package, Result, Source, Test};

type Examination<'a> = &'a dyn Fn(&Subject) -> Result<Vec<Check>>;

/// A problem that is being verified.
pub struct Subject<'a> {
    workspace: Workspace<'a>,
    whole: &'a Package,
    /// With only the tests that can be judged, and its time limit settled.
    ready: Package,
    solutions: Vec<AuthorSolution>,
    /// Where the package stores no time limit: how it came about, or why there is none.
    derivation: Option<Result<String, String>>,
    /// The user's flags that a suggested command needs too.
    flags: &'a [String],
}

impl<'a> Subject<'a> {
    pub fn prepare(
        workspace: Workspace<'a>,
        whole: &'a Package,
        flags: &'a [String],
    ) -> Result<Self> {
        let mut ready = whole.clone();
        let is_ready = |test: &Test| {
            let needs_none =
                whole.task.has_judge() && !whole.flaws.missing_answers.contains_key(&test.input);
            test.input.exists() && (needs_none || test.answer.is_some())
        };
        if !whole.task.tests.iter().all(is_ready) {
            ready.task.retain_tests(is_ready);
        }
        let (ready, derivation) = match settle(workspace.engine, ready.clone(), None) {
            Ok(settled) => (settled.package, settled.origin.map(Ok)),
            Err(error) => (ready, Some(Err(visible_lines(error.diagnostic()?.to_string())))),
        };
        Ok(Self { workspace, whole, solutions: runs::solutions(&ready), ready, derivation, flags })
    }

    /// With all its tests, and the time limit under which they are judged.
    pub fn problem(&self) -> Package {
        let mut problem = self.whole.clone();
        if let (Some(Ok(_)), Some(first)) = (&self.derivation, self.ready.task.tests.first()) {
            problem.task.tests.iter_mut().for_each(|test| test.limits.time = first.limits.time);
        }
        problem
    }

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

    /// Side by side. The builder remembers each outcome, for the check that needs it.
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

    fn tools(&self) -> impl Iterator<Item = &Source> + Send {
        let problem = &self.ready;
        let judges = problem.task.judges().map(|it| &it.source);
        let generator =
            problem.authoring.generator.iter().filter(|_| !problem.authoring.recipes.is_empty());
        problem.authoring.validators.iter().map(|it| &it.source).chain(judges).chain(generator)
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
        self.workspace.found.shown(file)
    }

    fn home(&self) -> &Path {
        &self.whole.task.folders[0]
    }

    /// The file of settings, or else the folder.
    fn settings(&self) -> &Path {
        self.whole.settings_file.as_deref().unwrap_or(self.home())
    }

    /// A command for this problem, ready to be pasted into a shell.
    fn command(&self, name: &str, arguments: &[&str]) -> String {
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.home());
        let (home, caveat) = match self.workspace.found.is_temporary(self.home()) {
            true => ("FOLDER".into(), " on the unpacked zip"),
            false if is_here => (".".into(), ""),
            false => (self.shown(self.home()), ""),
        };
        // `generate` runs no solution, and judges nothing.
        let flags = self.flags.iter().filter(|_| name != "generate").map(String::as_str);
        let words = ["juror", name, &home].into_iter().chain(arguments.iter().copied());
        let line = shlex::try_join(words.chain(flags)).unwrap_or_default();
        format!("`{}`{caveat}", visible(line))
    }
}
