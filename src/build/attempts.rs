//! The ways in which a program is built, each tried only if those before it fail: plainly, with its
//! spare sources, by its author's own tool, and under older standards.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::compile::{self, Compilation, Compiled};
use super::job::{Files, Job};
use super::{Builder, program};
use crate::language::{Language, Values};
use crate::model::Result;
use crate::submission::{Form, with_exit_status};

/// In a build's folder, instead of the program. No build can leave a hidden file.
const REJECTION_FILE: &str = ".rejected";
/// In a build's folder: the warnings that could explain a failure, one to a line.
pub const WARNINGS_FILE: &str = ".warnings";
/// Before C99, a `main` that just ends leaves any exit status.
const STANDARDS_WITHOUT_STATUS: [&str; 5] = ["-ansi", "=c89", "=c90", "=gnu89", "=gnu90"];

/// One run of the language's own `compile` command.
#[derive(Clone, Copy, Default)]
pub struct Attempt<'a> {
    /// In place of the toolchain's first choice.
    pub choice: Option<&'a str>,
    pub has_spares: bool,
    /// Whether the sources are only checked, as a part of some program.
    pub is_apart: bool,
}

impl Builder {
    /// The build's folder, or else the text of its compile error.
    pub(super) fn build_folder(&self, job: &Job) -> Result<Result<PathBuf, String>> {
        if let Some(folder) = self.cache.get(job.key) {
            return Ok(fs::read_to_string(folder.join(REJECTION_FILE)).map_or(Ok(folder), Err));
        }
        let warm_cache = job.language().map(|it| self.warm_cache(it)).transpose()?.flatten();
        let attempt = |attempt| match self.compile(job, attempt, warm_cache.clone())? {
            None => self.keep_as_they_are(job).map(Ok),
            Some(compiled) => self.keep(job, compiled),
        };
        let mut failure = match attempt(Attempt::default())? {
            Ok(folder) => return Ok(Ok(folder)),
            Err(failure) => failure,
        };
        let Some(language) = job.language() else { return Ok(Err(failure.said)) };
        self.check_compiler(language)?;
        if !failure.is_final {
            return Ok(Err(failure.said));
        }
        let spares = Attempt { has_spares: true, ..Attempt::default() };
        if !job.bundle.spare_sources.is_empty()
            && let Ok(folder) = attempt(spares)?
        {
            return Ok(Ok(folder));
        }
        if let Some(outcome) = self.build_project(job, warm_cache.clone())? {
            // What the author's own build says is what its author would see.
            match outcome {
                Ok(folder) => return Ok(Ok(folder)),
                Err(theirs) => failure = theirs,
            }
        }
        // A library that is installed later would mend it, and no older standard would.
        if !failure.is_final || language.lack(&failure.said).is_some() {
            return Ok(Err(failure.said));
        }
        for choice in job.toolchains[0].older_choices() {
            if let Ok(folder) = attempt(Attempt { choice: Some(choice), ..Attempt::default() })? {
                return Ok(Ok(folder));
            }
        }
        self.cache.put(job.key, |folder| fs::write(folder.join(REJECTION_FILE), &failure.said))?;
        Ok(Err(failure.said))
    }

    /// Puts what the compiler made into the cache.
    fn keep(&self, job: &Job, compiled: Compiled) -> Result<Result<PathBuf, Failure>> {
        let (runner, said) = match compiled.finished() {
            Ok(finished) => finished,
            Err(failure) => return Ok(Err(failure)),
        };
        if let Some(reason) = lacks_start(job, &runner.scratch.path_outside()) {
            return Ok(Err(Failure { said: reason.into(), is_final: true }));
        }
        let fill = |folder: &Path| {
            compile::collect(&runner, folder, false)?;
            // A program can read its own folder, so the problem's code stays only where it runs.
            let is_needless = |language: &&Language| !language.runs_from_source();
            let language = job.language().map(|language| &**language).filter(is_needless);
            let code =
                job.bundle.added.iter().filter(|name| language.is_some_and(|it| it.is_code(name)));
            code.into_iter().try_for_each(|name| fs::remove_file(folder.join(name)))?;
            write_warnings(job, &said, folder)
        };
        self.cache.put(job.key, fill).map(Ok)
    }

    /// `None` if there is nothing to compile.
    pub(super) fn compile(
        &self,
        job: &Job,
        attempt: Attempt,
        warm_cache: Option<PathBuf>,
    ) -> Result<Option<Compiled>> {
        let (mut files, mut readable) = (job.files.clone(), None);
        let command = match (&job.bundle.form, &job.toolchains[..]) {
            (Form::Scripted, _) if files.contains_key(Path::new("build")) => {
                program::script("./build".as_ref())
            }
            (Form::Source(language), [toolchain]) => {
                let Some(template) = &language.compile else { return Ok(None) };
                let mut values = toolchain.values_with(attempt.choice);
                let definition = language.online_judge.iter().filter(|_| job.defines_online_judge);
                values.extend(definition.map(|flag| ("online_judge", flag.into())));
                if attempt.choice.is_none() {
                    readable = self.precompiled(toolchain, &files, &values);
                }
                values.extend(readable.iter().flat_map(|folder| {
                    [("precompiled", "-I".into()), ("precompiled", folder.into())]
                }));
                let spares = job.bundle.spare_sources.iter().filter(|_| attempt.has_spares);
                values.extend(file_values("sources", job.bundle.sources.iter().chain(spares)));
                values.extend(file_values("entry", &job.bundle.entry));
                let apart = language.compile_apart.iter().flatten().filter(|_| attempt.is_apart);
                let command: Vec<_> =
                    template.fill(&values).into_iter().chain(apart.map(Into::into)).collect();
                give_exit_status(job, &command, &mut files);
                command
            }
            _ => return Ok(None),
        };
        let (toolchains, limits) = (&job.toolchains[..], job.limits);
        let compilation =
            Compilation { toolchains, files: &files, command, limits, readable, warm_cache };
        compilation.run(&self.sandbox).map(Some)
    }

    pub(super) fn keep_as_they_are(&self, job: &Job) -> Result<PathBuf> {
        self.cache.put(job.key, |folder| write_files(&job.files, folder))
    }
}

/// A build that gave no program.
pub struct Failure {
    pub said: String,
    /// Whether the same files would fail in the same way again, as they need not at a limit.
    pub is_final: bool,
}

pub fn write_files<'a>(
    files: impl IntoIterator<Item = (&'a PathBuf, &'a std::sync::Arc<[u8]>)>,
    folder: &Path,
) -> std::io::Result<()> {
    files.into_iter().try_for_each(|(name, text)| compile::create(folder, name)?.write_all(text))
}

pub fn write_warnings(job: &Job, said: &str, folder: &Path) -> std::io::Result<()> {
    let found = job.language().map(|language| language.telling_warnings(said)).unwrap_or_default();
    let own =
        found.iter().filter(|[file, ..]| !job.bundle.added.iter().any(|it| it.ends_with(file)));
    let lines = own.map(|[file, line, text]| match &job.bundle.renamed {
        Some((standard, _)) if file.ends_with(standard) => format!("line {line}: {text}\n"),
        _ => format!("{file}, line {line}: {text}\n"),
    });
    match lines.collect::<String>() {
        lines if lines.is_empty() => Ok(()),
        lines => fs::write(folder.join(WARNINGS_FILE), lines),
    }
}

/// Under a course's strict flags, `void main` stays the error that the course makes it.
pub fn give_exit_status(job: &Job, command: &[OsString], files: &mut Files) {
    let language = job.language().filter(|language| !language.is_strict());
    let Some((grammar, entry)) =
        language.and_then(|it| it.grammar()).zip(job.bundle.entry.as_ref())
    else {
        return;
    };
    let is_old = command.iter().any(|word| {
        STANDARDS_WITHOUT_STATUS.iter().any(|flag| word.to_string_lossy().ends_with(flag))
    });
    if let Some(text) = files.get_mut(entry)
        && let Some(mended) = with_exit_status(text, grammar, is_old)
    {
        *text = mended;
    }
}

/// Compilers read `-x.c` as an option and `@x.c` as a file of options.
pub fn file_values(
    name: &'static str,
    files: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Values {
    let plain = |file: &Path| match file.to_string_lossy().starts_with(['-', '@']) {
        true => Path::new(".").join(file).into(),
        false => file.into(),
    };
    files.into_iter().map(|file| (name, plain(file.as_ref()))).collect()
}

/// Why a build that succeeded still cannot be started, as when it made a library.
fn lacks_start(job: &Job, folder: &Path) -> Option<&'static str> {
    let Some(language) = job.language() else {
        return (!folder.join("run").is_file()).then_some("the `build` script made no `run`");
    };
    // A placeholder without a value vanishes, and an interpreter's argument would come first.
    let values = [("folder", folder.into()), ("tool", "tool".into())];
    let first = language.run.fill(&values).into_iter().next().map(PathBuf::from);
    let made = first.filter(|first| first.starts_with(folder));
    let lacks =
        job.bundle.entry.is_none() || made.is_some_and(|made| !program::is_executable(&made));
    lacks.then_some("there is no main function to start")
}
