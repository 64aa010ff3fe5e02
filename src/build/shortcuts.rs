//! Faster ways to build and to start programs. None of them can fail a program: whatever does not
//! succeed by a shortcut is done again plainly.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, slice};

use super::attempts::{REJECTION_FILE, Variant};
use super::builder::Builder;
use super::compile::{self, BuildFailure, Compilation};
use super::health::try_in;
use super::job::BuildJob;
use super::program::Program;
use super::quick::Quick;
use super::toolchain::Toolchain;
use crate::language::{Shortcut, Template};
use crate::model::{Error, Result, Task, ToolLimits};
use crate::store::Key;
use crate::submission::EXECUTABLE;
use crate::{os, submission};

impl Builder {
    /// All that would speed this build up, if anything would.
    pub(super) fn shortcuts_for(&self, job: &BuildJob) -> Option<Quick> {
        let toolchain = job.language().and(job.toolchains.first())?;
        let rules = job.rules.for_headers()?;
        let mut quick = self.quick_build(toolchain).unwrap_or_default();
        quick.precompiled = self.precompiled(job, &rules, &quick);
        (quick != Quick::default()).then_some(quick)
    }

    /// The first of the language's quick builds that pays and works.
    fn quick_build(&self, toolchain: &Arc<Toolchain>) -> Option<Quick> {
        let language = &toolchain.language;
        let has_place = takes_flags(language.compile.as_ref()?);
        language.quick_builds.iter().filter(|_| has_place).find_map(|shortcut| {
            let key = key_of(toolchain, shortcut)?;
            let pays = self.count_use(key, shortcut.pays_from)? >= shortcut.pays_from;
            pays.then(|| self.working(toolchain, shortcut))?
        })
    }

    /// `program` once more, by the first of the language's quick starts that pays and works.
    pub(super) fn quick_start(
        &self,
        job: &BuildJob,
        program: &Program,
        problem: &Task,
    ) -> Option<Program> {
        let (language, toolchain) = (job.language()?, job.toolchains.first()?);
        if problem.kind.suite().is_some() || job.rules.uses_make || job.bundle.project.is_some() {
            return None;
        }
        let fits = |shortcut: &&Shortcut| {
            let has_many_tests = problem.tests.len() as u64 >= shortcut.pays_from;
            match shortcut.compile.is_empty() {
                // Without a second build, a whole class shares the cost.
                true => takes_flags(&language.run) && (has_many_tests || self.expects_many),
                false => has_many_tests && language.compile.as_ref().is_some_and(takes_flags),
            }
        };
        let mut fitting = language.quick_starts.iter().filter(fits);
        let quick = fitting.find_map(|shortcut| self.working(toolchain, shortcut))?;
        let mut rules = job.rules.clone();
        rules.flags.extend(quick.compile.iter().map(|flag| flag.to_string_lossy().into_owned()));
        let program = match quick.compile.is_empty() {
            true => program.clone(),
            false => Arc::unwrap_or_clone(self.run_job(&job.clone().under(rules)).ok()?.ok()?),
        };
        Some(program.with(&quick))
    }

    /// Counts a use of what `key` names, up to `most`. Entries never change, so each use is an empty
    /// entry of its own.
    pub(super) fn count_use(&self, key: Key, most: u64) -> Option<u64> {
        let of_use = |number| Key::of(&("use", key, number));
        let Some(number) = (1..most).find(|&number| self.cache.get(of_use(number)).is_none())
        else {
            return Some(most);
        };
        self.cache.put(of_use(number), |_| Ok(())).ok().map(|_| number)
    }

    fn working(&self, toolchain: &Arc<Toolchain>, shortcut: &Shortcut) -> Option<Quick> {
        let key = key_of(toolchain, shortcut)?;
        // An error may be the machine's, so nothing is kept of it but for this juror's life.
        self.shortcuts.get_or(key, || self.examine(toolchain, shortcut, key).ok()?)
    }

    fn examine(
        &self,
        toolchain: &Arc<Toolchain>,
        shortcut: &Shortcut,
        key: Key,
    ) -> Result<Option<Quick>> {
        let prepare = |command| self.prepare(toolchain, command, Key::of(&("prepared", key)));
        let prepared = shortcut.prepare.as_ref().map(prepare).transpose()?;
        if prepared.as_deref().is_some_and(is_rejection) {
            return Ok(None);
        }
        let values = Vec::from_iter(prepared.iter().map(|folder| ("prepared", folder.into())));
        let (compile, run) = (shortcut.compile.fill(&values), shortcut.run.fill(&values));
        let quick = Quick { compile, run, prepared, precompiled: None };
        let verdict = match self.cache.get(key) {
            Some(folder) => folder,
            None => {
                let works = self.greets_with(toolchain, &quick)?;
                self.cache.put(key, |folder| if works { Ok(()) } else { reject(folder) })?
            }
        };
        Ok((!is_rejection(&verdict)).then_some(quick))
    }

    /// No file of a submission or a problem is in reach, so none can change what others are given.
    fn prepare(&self, toolchain: &Arc<Toolchain>, command: &Template, key: Key) -> Result<PathBuf> {
        if let Some(folder) = self.cache.get(key) {
            return Ok(folder);
        }
        let language = &toolchain.language;
        let name = format!("sample.{}", language.extensions[0]);
        let sample =
            language.sample.iter().map(|text| (name.as_str().into(), text.as_bytes().into()));
        let compilation = Compilation {
            toolchains: slice::from_ref(toolchain),
            files: &sample.collect(),
            command: command.fill(&toolchain.values()),
            limits: ToolLimits::default(),
            readable: Vec::new(),
            warm_cache: None,
        };
        let made = if_final(compilation.run(&self.sandbox)?.finished())?;
        self.cache.put(key, |folder| match &made {
            Some((runner, _)) => compile::collect(runner, folder, false),
            None => reject(folder),
        })
    }

    /// Whether the language's smallest program builds and runs with these flags, and without a word
    /// from either tool.
    fn greets_with(&self, toolchain: &Toolchain, quick: &Quick) -> Result<bool> {
        let Some(hello) = submission::hello(&toolchain.language, &self.languages) else {
            return Ok(false);
        };
        let job = self.job(&hello, ToolLimits::default(), true)?;
        let (mut runner, program) = match self.compile(&job, Variant::Quick(quick), None)? {
            None => {
                let program = Program::built(&job, self.keep_as_they_are(&job)?).with(quick);
                (self.sandbox.runner(&program.access)?, program)
            }
            Some(compiled) => match if_final(compiled.finished())? {
                Some((runner, said)) if said.is_empty() => {
                    // A linker in the sandbox cannot make its file executable.
                    let _ = os::set_mode(&runner.scratch.path_outside().join(EXECUTABLE), 0o777);
                    let folder = runner.scratch.path_inside().into();
                    (runner, Program::built(&job, folder).with(quick))
                }
                _ => return Ok(false),
            },
        };
        let (facts, said) = try_in(&mut runner, &program, &[])?;
        Ok(facts.succeeded() && said.trim_ascii() == b"hello" && facts.stderr.size == 0)
    }
}

fn takes_flags(command: &Template) -> bool {
    command.uses("quick")
}

/// A prepared file may suit only the very file of the tool that made it.
fn key_of(toolchain: &Toolchain, shortcut: &Shortcut) -> Option<Key> {
    let stamp = os::stamp(&toolchain.tool.metadata().ok()?);
    Some(Key::of(&("shortcut", toolchain.key, stamp, shortcut)))
}

/// `None` for a failure that would recur, and an error for any other.
fn if_final<T>(built: Result<T, BuildFailure>) -> Result<Option<T>> {
    match built {
        Err(failure) if !failure.is_final => Err(Error::judge(failure.said)),
        built => Ok(built.ok()),
    }
}

fn reject(folder: &Path) -> std::io::Result<()> {
    fs::write(folder.join(REJECTION_FILE), "")
}

fn is_rejection(folder: &Path) -> bool {
    folder.join(REJECTION_FILE).exists()
}
