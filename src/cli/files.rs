//! What a command reads and what it will write, checked against each other before it starts work.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Error, Package, Result, Source, Submission, visible_path};
use crate::os;
use crate::report::file::{STDOUT, is_report};

/// Linux follows this many links in one path.
const MOST_LINKS: usize = 40;

#[derive(Default)]
pub struct Files {
    /// Files, and folders in which any file may be read.
    inputs: Vec<PathBuf>,
    /// Where the class's work lies.
    submissions: Option<PathBuf>,
    outputs: Vec<Output>,
}

struct Output {
    flag: &'static str,
    path: PathBuf,
    kind: OutputKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// A report at a path that the user chose.
    Report,
    /// A file that juror names, in a folder that the user chose.
    File,
    /// A folder that juror names and fills.
    Folder,
}

/// A file's device and inode, which are the same by any path and through any link.
type Identity = (u64, u64);

impl Files {
    pub fn reads(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> &mut Self {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    pub fn reads_problems(&mut self, problems: &[Package]) -> &mut Self {
        self.reads(problems.iter().flat_map(paths_of))
    }

    /// Any word of the user's own command may name a file that it reads.
    pub fn reads_words(&mut self, command: &[OsString]) -> &mut Self {
        self.reads(command.iter().filter(|word| Path::new(word).is_file()))
    }

    /// No output may lie among these, since the next run would take it for a student's work.
    pub fn reads_class(&mut self, submissions: &Path) -> &mut Self {
        self.submissions = Some(submissions.into());
        self.reads([submissions])
    }

    pub fn writes(
        &mut self,
        flag: &'static str,
        kind: OutputKind,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> &mut Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
        let paths = paths.filter(|path| !(kind == OutputKind::Report && path == STDOUT));
        self.outputs.extend(paths.map(|path| Output { flag, path, kind }));
        self
    }

    /// Refuses an output that cannot be written, or that would replace an input or another output.
    pub fn check(&self) -> Result<()> {
        // A pipe or a device has no content to lose, and opening it may have effects.
        let is_stream = |path: &Path| path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let outputs = self.outputs.iter().filter(|output| !is_stream(&output.path));
        let outputs: Vec<_> = outputs.map(|output| (output, resolved(&output.path))).collect();
        let submissions = self.submissions.as_deref().map(resolved).filter(|path| path.is_dir());
        let mut writable = HashSet::new();
        for (output, target) in &outputs {
            if submissions.as_ref().is_some_and(|folder| target.starts_with(folder)) {
                return Err(output.fault("lies among the submissions; put it beside them"));
            }
            if let Some(input) = self.input_replaced_by(output, target) {
                let input = visible_path(&input);
                return Err(output.fault(format!(
                    "would replace {input}, which this run reads; choose another"
                )));
            }
            check_writable(output, target, &mut writable)
                .map_err(|cause| output.fault(format!("cannot be written: {cause}")))?;
        }
        check_apart(&outputs)
    }

    fn input_replaced_by(&self, output: &Output, target: &Path) -> Option<PathBuf> {
        let own = identity(target)?;
        if output.kind == OutputKind::Folder {
            let is_inside = |input: &&PathBuf| {
                input.canonicalize().is_ok_and(|input| input.starts_with(target))
            };
            return self.inputs.iter().find(is_inside).cloned();
        }
        if !target.is_file() {
            return None;
        }
        if let Some(input) = self.inputs.iter().find(|input| identity(input) == Some(own)) {
            return Some(input.clone());
        }
        // What an earlier run wrote into a folder of tests or sources is no input.
        let is_earlier_output = match output.kind {
            OutputKind::Report => is_report(target),
            _ => {
                output.path.symlink_metadata().is_ok_and(|it| it.is_file() && os::has_one_name(&it))
            }
        };
        let folders = self.inputs.iter().filter(|input| !is_earlier_output && input.is_dir());
        let files = folders.flat_map(WalkDir::new).flatten().map(|entry| entry.into_path());
        files.into_iter().find(|file| identity(file) == Some(own))
    }
}

impl Output {
    fn fault(&self, what: impl std::fmt::Display) -> Error {
        Error::unusable(format!("{}: {} {what}", self.flag, visible_path(&self.path)))
    }
}

/// Settings may name files outside the problem's folders.
fn paths_of(problem: &Package) -> impl Iterator<Item = &PathBuf> {
    let tests =
        problem.task.tests.iter().chain(problem.authoring.tool_tests.iter().map(|it| &it.test));
    let data = tests.flat_map(|test| test.paths());
    let suite = problem.task.kind.suite().into_iter();
    let data = data
        .chain(suite.flat_map(|it| it.files.iter().map(|file| &file.path).chain(&it.classpath)));
    let reference = problem.authoring.reference.iter().filter_map(|reference| match reference {
        Submission::Source(source) => Some(source),
        _ => None,
    });
    let programs = reference
        .chain(problem.task.judges().map(|it| &it.source))
        .chain(problem.authoring.solutions.iter().map(|it| &it.source))
        .chain(problem.authoring.validators.iter().map(|it| &it.source))
        .chain(problem.authoring.recipes.iter().filter_map(|it| Some(&it.call()?.generator)))
        .chain(&problem.authoring.generator)
        .chain(&problem.task.checking.grader);
    let programs = programs.flat_map(|Source { path, additions, .. }| {
        [path].into_iter().chain(additions.iter().map(|it| &it.file.path))
    });
    let additions = problem.task.building.additions.iter().map(|it| &it.file.path);
    data.chain(programs).chain(additions).chain(&problem.settings_file).chain(&problem.task.folders)
}

fn identity(path: &Path) -> Option<Identity> {
    path.metadata().ok().map(|file| os::identity(&file))
}

/// Where a write to `path` lands, even if the file, its folder or a link's target is not there yet.
pub fn resolved(path: &Path) -> PathBuf {
    let mut pending = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MOST_LINKS {
        let (mut done, mut parts) = (PathBuf::new(), pending.components());
        let link = parts.find_map(|part| {
            match part {
                Component::ParentDir => _ = done.pop(),
                part => done.push(part),
            }
            done.read_link().ok()
        });
        let Some(link) = link else { return done };
        done.pop();
        pending = done.join(link).join(parts.as_path());
    }
    pending
}

/// Missing folders are made on writing, so the nearest one that exists must take a new file.
fn check_writable(
    output: &Output,
    target: &Path,
    writable: &mut HashSet<PathBuf>,
) -> io::Result<()> {
    match output.path.metadata() {
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
        _ if output.kind == OutputKind::Folder => {}
        _ if target.is_dir() || output.path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
            return Err(io::Error::other("it is a folder, and a file must be named"));
        }
        // A file behind a link is written in place.
        Ok(_) if output.path.is_symlink() => {
            return File::options().write(true).open(&output.path).map(drop);
        }
        _ => {}
    }
    let start = usize::from(output.kind != OutputKind::Folder);
    match target.ancestors().skip(start).find(|folder| folder.exists()) {
        Some(folder) if writable.insert(folder.into()) => tempfile::tempfile_in(folder).map(drop),
        _ => Ok(()),
    }
}

fn check_apart(outputs: &[(&Output, PathBuf)]) -> Result<()> {
    let mut places = HashMap::new();
    for (at, (_, target)) in outputs.iter().enumerate() {
        places.entry(target.as_path()).or_insert(at);
    }
    for (output, target) in outputs {
        let mut others = target.ancestors().filter_map(|path| Some(outputs[*places.get(path)?].0));
        if let Some(Output { flag, path, .. }) = others.find(|other| other.flag != output.flag) {
            let path = visible_path(path);
            return Err(output.fault(format!("clashes with {path}, which {flag} writes")));
        }
    }
    Ok(())
}
