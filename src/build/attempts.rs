//! The ways in which a program is built, each tried only if those before it fail: by shortcuts,
//! plainly, with its spare sources, by its author's own tool, and under older standards.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::Builder;
use super::compile::{self, BuildFailure, Compilation, Compiled, file_values};
use super::job::BuildJob;
use super::program::{self, Program};
use super::quick::Quick;
use super::warnings;
use crate::language::{Language, Values};
use crate::model::Result;
use crate::submission::{Form, with_exit_status};

/// In a build's folder, instead of the program. No build can leave a hidden file.
pub const REJECTION_FILE: &str = ".rejected";
/// Before C99, a `main` that just ends leaves any exit status.
const STANDARDS_WITHOUT_STATUS: [&str; 5] = ["-ansi", "=c89", "=c90", "=gnu89", "=gnu90"];

/// A way to run the language's own `compile` command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant<'a> {
    Plain,
    /// With flags that only save time.
    Quick(&'a Quick),
    WithSpares,
    /// Sources of another language, such as C beside C++, are compiled as what they are.
    Mixed,
    /// This takes the place of the toolchain's first choice.
    Choice(&'a str),
    /// The sources are only checked, as a part of some program.
    Apart,
}

impl Builder {
    /// A program, or else a compile error that is still in the compiler's own words.
    pub(super) fn run_job(&self, job: &BuildJob) -> Result<Result<Arc<Program>, String>> {
        let folder = self.builds.get_or(job.key, || self.build_folder(job))?;
        Ok(folder.map(|folder| Arc::new(Program::built(job, folder))))
    }

    /// The build's folder, or else the text of its compile error.
    pub(super) fn build_folder(&self, job: &BuildJob) -> Result<Result<PathBuf, String>> {
        if let Some(folder) = self.cache.get(job.key) {
            return Ok(fs::read_to_string(folder.join(REJECTION_FILE)).map_or(Ok(folder), Err));
        }
        let warm_cache = job.language().map(|it| self.warm_cache(it)).transpose()?.flatten();
        if job.rules.uses_make {
            return self.build_with_make(job);
        }
        let attempt = |variant: Variant| match self.compile(job, variant, warm_cache.clone())? {
            None => self.keep_as_they_are(job).map(Ok),
            Some(compiled) => self.keep(job, variant, compiled),
        };
        if job.bundle.project.as_ref().is_some_and(|project| project.comes_first)
            && let Some(Ok(folder)) = self.build_project(job, warm_cache.clone())?
        {
            return Ok(Ok(folder));
        }
        if let Some(quick) = &self.shortcuts_for(job)
            && let Ok(Ok(folder)) = attempt(Variant::Quick(quick))
        {
            return Ok(Ok(folder));
        }
        let mut failure = match attempt(Variant::Plain)? {
            Ok(folder) => return Ok(Ok(folder)),
            Err(failure) => failure,
        };
        let Some(language) = job.language() else { return Ok(Err(failure.said)) };
        self.check_compiler(language)?;
        if !failure.is_final {
            return Ok(Err(failure.said));
        }
        let has_spares = !job.bundle.spare_sources.is_empty();
        let is_mixed = job.bundle.sources.iter().any(|source| language.is_foreign(source));
        for (variant, fits) in [(Variant::WithSpares, has_spares), (Variant::Mixed, is_mixed)] {
            if fits && let Ok(folder) = attempt(variant)? {
                return Ok(Ok(folder));
            }
        }
        match self.build_project(job, warm_cache.clone())? {
            Some(Ok(folder)) => return Ok(Ok(folder)),
            // What the author's own build says is what its author would see.
            Some(Err(theirs)) => failure = theirs,
            None => {}
        }
        // A library that is installed later would mend it, and no older standard would.
        if !failure.is_final || language.lack(&failure.said).is_some() {
            return Ok(Err(failure.said));
        }
        for choice in job.toolchains[0].older_choices().filter(|_| !job.rules.is_strict(language)) {
            if let Ok(folder) = attempt(Variant::Choice(choice))? {
                return Ok(Ok(folder));
            }
        }
        self.cache.put(job.key, |folder| fs::write(folder.join(REJECTION_FILE), &failure.said))?;
        Ok(Err(failure.said))
    }

    /// Puts what the compiler made into the cache.
    fn keep(
        &self,
        job: &BuildJob,
        variant: Variant,
        compiled: Compiled,
    ) -> Result<Result<PathBuf, BuildFailure>> {
        let (runner, said) = match compiled.finished() {
            Ok(finished) => finished,
            Err(failure) => return Ok(Err(failure)),
        };
        if let Some(reason) = lacks_start(job, &runner.scratch.path_outside()) {
            return Ok(Err(BuildFailure { said: reason.into(), is_final: true }));
        }
        let fill = |folder: &Path| {
            compile::collect(&runner, folder, false)?;
            // A program can read its own folder, so the problem's code stays only where it runs.
            let is_needless = |language: &&Language| !language.runs_from_source();
            let language = job.language().map(|language| &**language).filter(is_needless);
            let code =
                job.bundle.added.iter().filter(|name| language.is_some_and(|it| it.is_code(name)));
            code.into_iter().try_for_each(|name| fs::remove_file(folder.join(name)))?;
            warnings::write(job, &said, folder)
        };
        let folder = self.cache.put(job.key, fill)?;
        match variant {
            // Only the language's own compiler ran there, with flags that start nothing else.
            Variant::Quick(_) => self.sandbox.keep(runner),
            _ => self.sandbox.retire(runner),
        }
        Ok(Ok(folder))
    }

    /// `None` if there is nothing to compile.
    pub(super) fn compile(
        &self,
        job: &BuildJob,
        variant: Variant,
        warm_cache: Option<PathBuf>,
    ) -> Result<Option<Compiled>> {
        let (files, mut readable) = (&job.files, Vec::new());
        let command = match (&job.bundle.form, &job.toolchains[..]) {
            (Form::Scripted, _) if files.contains_key(Path::new("build")) => {
                program::script("./build".as_ref())
            }
            (Form::Source(language), [toolchain]) => {
                let Some(template) = &language.compile else { return Ok(None) };
                let choice = if let Variant::Choice(it) = variant { Some(it) } else { None };
                let mut values = job.compiler_values(toolchain, choice);
                if let Variant::Quick(quick) = variant {
                    values.extend(quick.compiler_values());
                    readable.extend(quick.prepared.iter().chain(&quick.precompiled).cloned());
                }
                values.extend(source_values(job, language, variant));
                values.extend(file_values("entry", &job.bundle.entry));
                if job.rules.sanitizing.is_some()
                    && let Some(wrappers) = self.wrappers(job)?
                {
                    readable.push(wrappers.apply_to(&mut values));
                }
                let mut command = job.rules.command(language, template, &values);
                if variant == Variant::Apart {
                    command.extend(language.compile_apart.iter().flatten().map(Into::into));
                }
                command
            }
            _ => return Ok(None),
        };
        let (toolchains, limits) = (&job.toolchains[..], job.limits);
        let compilation = Compilation { toolchains, files, command, limits, readable, warm_cache };
        self.run_with_exit_status(job, compilation, Path::new("")).map(Some)
    }

    /// Mends a `main` that would give no exit status, in the job's files under `top`. Where a course
    /// has said what the compiler is to reject, the code must first compile as it was written.
    pub(super) fn run_with_exit_status(
        &self,
        job: &BuildJob,
        compilation: Compilation,
        top: &Path,
    ) -> Result<Compiled> {
        let words = compilation.command.iter().map(|word| word.to_string_lossy());
        let mut words = words.chain(job.rules.flags.iter().map(Into::into));
        let is_old =
            words.any(|word| STANDARDS_WITHOUT_STATUS.iter().any(|flag| word.ends_with(flag)));
        let mended = job.language().zip(job.bundle.entry.as_ref()).and_then(|(language, entry)| {
            let text = with_exit_status(job.files.get(entry)?, language.grammar()?, is_old)?;
            Some((top.join(entry), text, job.rules.is_strict(language) || job.rules.uses_make))
        });
        let Some((entry, text, is_strict)) = mended else { return compilation.run(&self.sandbox) };
        if is_strict {
            let as_written = compilation.clone().run(&self.sandbox)?;
            if !as_written.is_done() {
                return Ok(as_written);
            }
        }
        let mut files = compilation.files.clone();
        files.insert(entry, text);
        Compilation { files: &files, ..compilation }.run(&self.sandbox)
    }

    pub(super) fn keep_as_they_are(&self, job: &BuildJob) -> Result<PathBuf> {
        self.cache.put(job.key, |folder| compile::write_files(&job.files, folder))
    }
}

fn source_values(job: &BuildJob, language: &Language, variant: Variant) -> Values {
    let has_spares = matches!(variant, Variant::WithSpares | Variant::Mixed);
    let spares = job.bundle.spare_sources.iter().filter(|_| has_spares);
    let sources = job.bundle.sources.iter().chain(spares);
    let (foreign, own): (Vec<_>, _) =
        sources.partition(|source| variant == Variant::Mixed && language.is_foreign(source));
    let mut values = file_values("sources", own);
    for source in foreign {
        values.extend(language.as_their_own.iter().map(|flag| ("sources", flag.into())));
        values.extend(file_values("sources", [source]));
    }
    values
}

/// Why a build that succeeded still cannot be started, as when it made a library.
fn lacks_start(job: &BuildJob, folder: &Path) -> Option<&'static str> {
    let Some(language) = job.language() else {
        return (!folder.join("run").is_file()).then_some("the `build` script made no `run`");
    };
    // A placeholder without a value vanishes, and an interpreter's argument would come first.
    let values = [("folder", folder.into()), ("tool", "tool".into()), ("helper", "helper".into())];
    let first = language.run.fill(&values).into_iter().next().map(PathBuf::from);
    let made = first.filter(|first| first.starts_with(folder));
    let lacks =
        job.bundle.entry.is_none() || made.is_some_and(|made| !program::is_executable(&made));
    lacks.then_some("there is no main function to start")
}
