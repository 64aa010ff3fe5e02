//! A build by the author's own tool, such as make or Cargo. It is confined like any compiler.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::compile::{self, BuildFailure, Compilation, Compiled, file_values};
use super::job::{BuildFiles, BuildJob};
use super::program::linked_sources;
use super::{warnings, wrappers};
use crate::model::text::visible;
use crate::model::{Error, Result};
use crate::sandbox::Scratch;
use crate::submission::{EXECUTABLE, file_name};

/// Go ignores a module that lies in the temporary folder itself, which the scratch folder is.
const FOLDER: &str = "project";

/// The first argument is the folder to start in, and the second goes before the PATH.
const START: &str = r#"cd "$0" && PATH=${1:+$1:}$PATH && shift && exec "$@""#;

impl Builder {
    /// The build's folder, or else the text of its compile error.
    pub(super) fn build_with_make(&self, job: &BuildJob) -> Result<Result<PathBuf, String>> {
        let said = match (self.build_project(job, None)?, &job.rules.program) {
            (Some(Ok(folder)), _) => return Ok(Ok(folder)),
            (Some(Err(failure)), _) => failure.said,
            (None, Some(name)) => format!(
                "`make` ran, but made no program called `{}`; the Makefile needs a rule that makes it",
                visible(name)
            ),
            (None, None) => "`make` ran, but its first rule made no program of this code".into(),
        };
        job.language().map(|language| self.check_compiler(language)).transpose()?;
        Ok(Err(said))
    }

    /// `None` if the program has no such build, or if that tells nothing about its code.
    pub(super) fn build_project(
        &self,
        job: &BuildJob,
        warm_cache: Option<PathBuf>,
    ) -> Result<Option<Result<PathBuf, BuildFailure>>> {
        let (Some(language), Some(project)) = (job.language(), &job.bundle.project) else {
            return Ok(None);
        };
        // Only make is known to take the compiler from the PATH.
        if job.rules.changes_compiler() && !language.builds_with_make() {
            return Ok(None);
        }
        let mut files = job.project_files.clone();
        files.extend(job.files.clone());
        // make would take a file of the program's name as up to date.
        files.retain(|name, _| !is_named_program(job, name));
        let files: BuildFiles =
            files.into_iter().map(|(name, text)| (Path::new(FOLDER).join(name), text)).collect();

        let mut values = job.toolchains[0].values();
        let sources =
            job.bundle.sources.iter().filter_map(|it| it.strip_prefix(&project.folder).ok());
        values.extend(file_values("sources", sources));
        let wrappers = self.wrappers(job)?.map(|it| it.apply_to(&mut values));
        let folders =
            [Path::new(FOLDER).join(&project.folder), wrappers.clone().unwrap_or_default()];
        let start = ["/bin/sh", "-c", START].map(OsString::from);
        let start = [&start[..], &folders.map(OsString::from)].concat();

        let (mut telling, mut has_own_compiler) = (None, false);
        let goals = [None].into_iter().chain(own_goal(job, &project.folder).map(Some));
        let builds = language.structure.project.iter().flat_map(|tool| &tool.build);
        for (build, goal) in builds.flat_map(|it| goals.clone().map(move |goal| (it, goal))) {
            let compilation = Compilation {
                toolchains: &job.toolchains,
                files: &files,
                command: [start.clone(), build.fill(&values), Vec::from_iter(goal)].concat(),
                limits: job.limits,
                readable: Vec::from_iter(wrappers.clone()),
                warm_cache: warm_cache.clone(),
            };
            let compiled = self.run_with_exit_status(job, compilation, FOLDER.as_ref())?;
            if let Some(program) = program_of(job, &compiled, &files) {
                if wrappers.is_some() && !wrappers::were_used(&compiled.runner.scratch) {
                    has_own_compiler = true;
                    continue;
                }
                return self.keep_program(job, &compiled, &program).map(|it| Some(Ok(it)));
            }
            let Err(failure) = compiled.finished() else { continue };
            if !failure.is_final || job.is_blamed_in(&failure.said) {
                return Ok(Some(Err(failure)));
            }
            let tells = job.rules.uses_make || language.lack(&failure.said).is_some();
            telling = tells.then_some(Err(failure));
        }
        if has_own_compiler {
            let message =
                "the Makefile calls a compiler that the problem's flags and checks do not reach";
            return Err(Error::judge(message).help("have it call $(CC), $(CXX), gcc or g++"));
        }
        Ok(telling)
    }

    fn keep_program(&self, job: &BuildJob, compiled: &Compiled, program: &Path) -> Result<PathBuf> {
        self.cache.put(job.key, |folder| {
            let data = job.files.iter().filter(|(name, _)| job.bundle.data.contains(name));
            compile::write_files(data, folder)?;
            let mut made = compiled.runner.scratch.open(program)?.ok_or(io::ErrorKind::NotFound)?;
            let mut room = compile::MOST_KEPT;
            compile::copy_within_limit(&mut made, folder, EXECUTABLE.as_ref(), &mut room)?;
            warnings::write(job, &compiled.said, folder)
        })
    }
}

/// The program's name, if the Makefile has a rule for it, which need not be its first. Without one,
/// make would use a rule of its own.
fn own_goal(job: &BuildJob, folder: &Path) -> Option<OsString> {
    let name =
        job.rules.program.as_ref().filter(|it| job.rules.uses_make && !it.starts_with('-'))?;
    let names = &job.language()?.structure.project.as_ref()?.files;
    let makefile = names.iter().find_map(|it| job.project_files.get(&folder.join(it)))?;
    let text = String::from_utf8_lossy(makefile);
    let rules = text.lines().filter(|line| !line.starts_with(['\t', '#']));
    let mut targets =
        rules.filter_map(|it| it.split_once(':')).flat_map(|it| it.0.split_whitespace());
    targets.any(|target| target == name).then(|| name.into())
}

fn is_named_program(job: &BuildJob, path: &Path) -> bool {
    job.rules.program.as_ref().is_some_and(|name| path.ends_with(name))
}

/// One Makefile may build several problems' programs, of which only this one has to work.
fn program_of(job: &BuildJob, compiled: &Compiled, given: &BuildFiles) -> Option<PathBuf> {
    let mut made = executables(&compiled.runner.scratch, given);
    let named = made.iter().filter(|it| is_named_program(job, &it.path));
    let named = named.min_by_key(|it| it.path.iter().count()).map(|it| it.path.clone());
    if named.is_some() || job.rules.uses_make && job.rules.program.is_some() {
        return named;
    }
    let entry = job.bundle.entry.as_deref()?;
    if let Some(own) = made.iter().find(|it| it.sources.contains(&file_name(entry))) {
        return Some(own.path.clone());
    }
    let is_named_after = |it: &Executable, source: &Path| it.path.file_name() == source.file_stem();
    if made.iter().any(|it| is_named_after(it, entry)) {
        made.retain(|it| is_named_after(it, entry));
    } else if made.len() > 1 {
        made.retain(|it| !job.project_files.keys().any(|other| is_named_after(it, other)));
    }
    made.pop().filter(|_| made.is_empty() && compiled.is_done()).map(|it| it.path)
}

/// A program that the tool made.
struct Executable {
    path: PathBuf,
    /// The names of the files that it was compiled from, unless it is stripped.
    sources: Vec<String>,
}

fn executables(scratch: &Scratch, given: &BuildFiles) -> Vec<Executable> {
    let is_new = |name: &Path| {
        let is_hidden = name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        name.starts_with(FOLDER) && !is_hidden && !given.contains_key(name)
    };
    let mut paths = compile::files_in(&scratch.path_outside(), is_new).unwrap_or_default();
    paths.sort();
    let read = |path: PathBuf| {
        Some(Executable { sources: linked_sources(scratch.open(&path).ok()??)?, path })
    };
    paths.into_iter().filter_map(read).collect()
}
