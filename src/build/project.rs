//! A build by the author's own tool, such as make or Cargo. It is confined like any compiler.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::endian::AnyEndian;

use super::attempts::{file_values, give_exit_status};
use super::builder::Builder;
use super::compile::{self, BuildFailure, Compilation, Compiled};
use super::job::{BuildFiles, BuildJob};
use super::warnings;
use crate::model::Result;
use crate::sandbox::Scratch;
use crate::submission::{EXECUTABLE, file_name};

/// Go ignores a module that lies in the temporary folder itself, which the scratch folder is.
const FOLDER: &str = "project";

impl Builder {
    /// `None` if the program has no such build, or if that tells nothing about its code.
    pub(super) fn build_project(
        &self,
        job: &BuildJob,
        warm_cache: Option<PathBuf>,
    ) -> Result<Option<Result<PathBuf, BuildFailure>>> {
        let (Some(language), Some(project)) = (job.language(), &job.bundle.project) else {
            return Ok(None);
        };
        let mut files = job.project_files.clone();
        files.extend(job.files.clone());
        give_exit_status(job, &[], &mut files);
        let files: BuildFiles =
            files.into_iter().map(|(name, text)| (Path::new(FOLDER).join(name), text)).collect();

        let mut values = job.toolchains[0].values();
        let sources =
            job.bundle.sources.iter().filter_map(|it| it.strip_prefix(&project.folder).ok());
        values.extend(file_values("sources", sources));
        let start = ["/bin/sh", "-c", r#"cd "$0" && exec "$@""#].map(OsString::from);
        let start = [&start[..], &[Path::new(FOLDER).join(&project.folder).into()]].concat();

        let mut lack = None;
        for build in language.structure.project.iter().flat_map(|tool| &tool.build) {
            let compilation = Compilation {
                toolchains: &job.toolchains,
                files: &files,
                command: [start.clone(), build.fill(&values)].concat(),
                limits: job.limits,
                readable: None,
                warm_cache: warm_cache.clone(),
            };
            let compiled = compilation.run(&self.sandbox)?;
            if let Some(program) = program_of(job, &compiled, &files) {
                return self.keep_program(job, &compiled, &program).map(|it| Some(Ok(it)));
            }
            let Err(failure) = compiled.finished() else { continue };
            if !failure.is_final || job.is_blamed_in(&failure.said) {
                return Ok(Some(Err(failure)));
            }
            lack = language.lack(&failure.said).map(|_| Err(failure));
        }
        Ok(lack)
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

/// One Makefile may build several problems' programs, of which only this one has to work.
fn program_of(job: &BuildJob, compiled: &Compiled, given: &BuildFiles) -> Option<PathBuf> {
    let entry = job.bundle.entry.as_deref()?;
    let mut made = executables(&compiled.runner.scratch, given);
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
    let read =
        |path: PathBuf| Some(Executable { sources: sources_of(scratch.open(&path).ok()??)?, path });
    paths.into_iter().filter_map(read).collect()
}

/// `None` for anything but an executable.
fn sources_of(file: File) -> Option<Vec<String>> {
    let mut elf = ElfStream::<AnyEndian, _>::open_stream(file).ok()?;
    // Object files and libraries have no place to start.
    if elf.ehdr.e_entry == 0 {
        return None;
    }
    let Some((symbols, names)) = elf.symbol_table().ok()? else { return Some(Vec::new()) };
    let files = symbols.iter().filter(|symbol| symbol.st_symtype() == elf::abi::STT_FILE);
    Some(
        files
            .filter_map(|it| Some(file_name(names.get(it.st_name as usize).ok()?.as_ref())))
            .collect(),
    )
}
