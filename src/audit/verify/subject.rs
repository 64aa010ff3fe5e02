//! A problem that is being verified, and the wording of findings about it.

use std::path::{Path, PathBuf};
use std::slice;

use super::author_solution::{self, AuthorSolution};
use super::findings::{Finding, Level};
use super::scope::Scope;
use crate::audit::Workspace;
use crate::engine::{Contents, ResultStore, settle};
use crate::model::text::{visible, visible_lines};
use crate::model::{Package, Result, Source, Submission, Test, TestResult, Verdict};
use crate::os;
use crate::store::{Journal, Key};

pub struct Subject<'a> {
    pub(super) workspace: Workspace<'a>,
    pub(super) whole: &'a Package,
    /// With only the tests that can be judged, and its time limit settled.
    pub(super) ready: Package,
    pub(super) solutions: Vec<AuthorSolution>,
    /// Where the package stores no time limit: how it came about, or why there is none.
    pub(super) derivation: Option<Result<String, String>>,
    pub(super) scope: &'a Scope,
    /// What earlier runs on this kind of machine found.
    pub(super) journal: Journal,
    /// `None` if a test cannot be read, which the checks then report.
    contents: Option<Contents>,
}

impl<'a> Subject<'a> {
    pub fn prepare(workspace: Workspace<'a>, whole: &'a Package, scope: &'a Scope) -> Result<Self> {
        let mut ready = whole.clone();
        let is_ready = |test: &Test| {
            let needs_none =
                whole.task.has_judge() && !whole.flaws.missing_answers.contains_key(&test.input);
            test.input.exists() && (needs_none || test.has_expectation())
        };
        if !whole.task.tests.iter().all(is_ready) {
            ready.task.retain_tests(is_ready);
        }
        let builder = &workspace.engine.builder;
        let solutions_of = |problem: &Package| {
            author_solution::all_of(problem)
                .into_iter()
                .filter(|it| scope.solutions.takes(&it.name))
        };
        // Deriving the time limit builds the first of them, so the plan must come before that.
        let resolve = |it: AuthorSolution| builder.resolve(&it.submission, &ready.task);
        let bundles = Vec::from_iter(solutions_of(whole).flat_map(resolve));
        builder.plan_headers(bundles.iter().map(|it| &**it));
        let tier = builder.sandbox.tier.protects_files();
        let journal = builder.cache.journal(Key::of(&(&ready.task.name, os::processor(), tier)))?;
        let read = |problem: &Package| Contents::read(builder, slice::from_ref(problem)).ok();
        let mut contents = scope.is_whole().then(|| read(&ready)).flatten();
        let results = contents.as_ref().map(|contents| ResultStore { journal: &journal, contents });
        let (mut ready, derivation) = match settle(workspace.engine, ready.clone(), results, None) {
            Ok(settled) => (settled.package, settled.origin.map(Ok)),
            Err(error) => (ready, Some(Err(visible_lines(error.diagnostic()?.to_string())))),
        };
        if !scope.tests.takes_all() {
            ready.task.retain_tests(|test| scope.tests.takes(&test.name));
        }
        let solutions = solutions_of(&ready).collect();
        if !scope.is_whole() {
            contents = read(&ready);
        }
        Ok(Self { workspace, whole, ready, solutions, derivation, scope, journal, contents })
    }

    pub(super) fn store(&self) -> Option<ResultStore<'_>> {
        Some(ResultStore { journal: &self.journal, contents: self.contents.as_ref()? })
    }

    /// What `find` finds wrong, unless it found nothing in an earlier run with the same `key`.
    /// Faults are always looked for again, since a missing library may have caused them.
    pub(super) fn unless_passed<T>(
        &self,
        key: Option<Key>,
        find: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(key) = key else { return find() };
        if self.journal.get(key).is_some() {
            return Ok(None);
        }
        let found = find()?;
        if found.is_none() {
            self.journal.put(key, &TestResult::new(Verdict::Accepted, ""))?;
        }
        Ok(found)
    }

    /// With all its tests, and the time limit under which they are judged.
    pub fn problem(&self) -> Package {
        let mut problem = self.whole.clone();
        if let (Some(Ok(_)), Some(first)) = (&self.derivation, self.ready.task.tests.first()) {
            problem.task.tests.iter_mut().for_each(|test| test.limits.time = first.limits.time);
        }
        problem
    }

    pub(super) fn tools(&self) -> impl Iterator<Item = &Source> + Send {
        let problem = &self.ready;
        let judges = problem.task.judges().map(|it| &it.source);
        let recipes = problem.authoring.recipes.iter().filter(|_| problem.authoring.checks_recipes);
        let generator = recipes.filter_map(|recipe| Some(&recipe.call()?.generator));
        problem.authoring.validators.iter().map(|it| &it.source).chain(judges).chain(generator)
    }

    pub(super) fn finding(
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

    pub(super) fn shown(&self, file: &Path) -> String {
        self.workspace.found.shown(file)
    }

    pub(super) fn file_of(&self, solution: &AuthorSolution) -> PathBuf {
        match &solution.submission {
            Submission::Source(source) => source.path.clone(),
            _ => self.settings().into(),
        }
    }

    pub(super) fn home(&self) -> &Path {
        &self.whole.task.folders[0]
    }

    /// The file of settings, or else the folder.
    pub(super) fn settings(&self) -> &Path {
        self.whole.settings_file.as_deref().unwrap_or(self.home())
    }

    /// A command for this problem, ready to be pasted into a shell.
    pub(super) fn command(&self, name: &str, arguments: &[&str]) -> String {
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.home());
        let (home, caveat) = match self.workspace.found.is_temporary(self.home()) {
            true => ("FOLDER".into(), " on the unpacked zip"),
            false if is_here => (".".into(), ""),
            false => (self.shown(self.home()), ""),
        };
        // `generate` runs no solution, and judges nothing.
        let flags = self.scope.flags.iter().filter(|_| name != "generate").map(String::as_str);
        let words = ["juror", name, &home].into_iter().chain(arguments.iter().copied());
        let line = shlex::try_join(words.chain(flags)).unwrap_or_default();
        format!("`{}`{caveat}", visible(line))
    }
}
