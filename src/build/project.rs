//! A build by the author's own tool, such as make or Cargo. It is confined like any compiler.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::endian::AnyEndian;

use super::Builder;
use super::attempts::{Failure, file_values, give_exit_status, write_files, write_warnings};
use super::compile::{self, Compilation};
use super::job::{Files, Job};
use crate::model::Result;
use crate::model::text::listed;
use crate::sandbox::Scratch;
use crate::submission::{EXECUTABLE, file_name};

/// Go ignores a module that lies in the temporary folder itself, which the scratch folder is.
const FOLDER: &str = "project";

impl Builder {
    /// `None` if the program has no such build.
    pub(super) fn build_project(
        &self,
        job: &Job,
        warm_cache: Option<PathBuf>,
    ) -> Result<Option<Result<PathBuf, Failure>>> {
        let tool = job.language().and_then(|language| language.structure.project.as_ref());
        let Some((tool, project)) = tool.zip(job.bundle.project.as_ref()) else { return Ok(None) };
        let mut files = job.project_files.clone();
        files.extend(job.files.clone());
        give_exit_status(job, &[], &mut files);
        let files: Files =
            files.into_iter().map(|(name, text)| (Path::new(FOLDER).join(name), text)).collect();

        let mut values = job.toolchains[0].values();
        let sources =
            job.bundle.sources.iter().filter_map(|it| it.strip_prefix(&project.folder).ok());
        values.extend(file_values("sources", sources));
        let start = ["/bin/sh", "-c", r#"cd "$0" && exec "$@""#].map(OsString::from);
        let folder = Path::new(FOLDER).join(&project.folder).into();
        let command = start.into_iter().chain([folder]).chain(tool.build.fill(&values)).collect();
        let (toolchains, limits) = (&job.toolchains[..], job.limits);
        let compilation =
            Compilation { toolchains, files: &files, command, limits, readable: None, warm_cache };
        let compiled = compilation.run(&self.sandbox)?;

        // One Makefile may build several problems' programs, of which only this one has to work.
        let entry = job.bundle.entry.as_deref().unwrap_or(Path::new(""));
        let mut made = executables(&compiled.runner.scratch, &files);
        let own: Vec<_> = made.iter().filter(|it| it.sources.contains(&file_name(entry))).collect();
        let is_finished = compiled.is_done();
        let named = made.iter().filter(|it| it.path.file_name() == entry.file_stem());
        let mut likely = own.iter().copied().chain(named.filter(|_| is_finished));
        let chosen = match (likely.next().map(|it| it.path.clone()), made.len()) {
            (Some(path), _) => path,
            (None, 1) if is_finished => made.remove(0).path,
            _ if is_finished => {
                let names: Vec<_> = made.iter().map(|it| file_name(&it.path)).collect();
                let made = if names.is_empty() { "no program".into() } else { listed(&names) };
                let said = format!("its own build made {made}, and none from {}", file_name(entry));
                return Ok(Some(Err(Failure { said, is_final: true })));
            }
            _ => return Ok(compiled.finished().err().map(Err)),
        };
        let fill = |folder: &Path| {
            write_files(
                job.files.iter().filter(|(name, _)| job.bundle.data.contains(name)),
                folder,
            )?;
            let mut program =
                compiled.runner.scratch.open(&chosen)?.ok_or(io::ErrorKind::NotFound)?;
            compile::copy_within_limit(&mut program, folder, EXECUTABLE.as_ref(), &mut {
                compile::MOST_KEPT
            })?;
            write_warnings(job, &compiled.said, folder)
        };
        Ok(Some(Ok(self.cache.put(job.key, fill)?)))
    }
}

/// A program that the tool made.
struct Executable {
    path: PathBuf,
    /// The names of the files that it was compiled from, unless it is stripped.
    sources: Vec<String>,
}

fn executables(scratch: &Scratch, given: &Files) -> Vec<Executable> {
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
