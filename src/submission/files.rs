//! Lists one author's files, through their archives and without following a link.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::context::Context;
use super::listing::children;
use super::names::{Claim, ProblemNames, extension, is_among};
use super::notebook;
use super::unpacker::Unpacker;
use crate::archive::{self, Allowance};
use crate::language::Languages;
use crate::model::Result;
use crate::model::units::MIB;

/// For all of one student's archives together.
pub const SHARE: Allowance = Allowance { bytes: 512 * MIB, entries: 20_000, depth: 32 };
const MAX_ARCHIVE_NESTING: usize = 3;
pub const MAX_CODE_FILES: usize = 200;

const TOOLS_FOLDERS: &str = "__pycache__ node_modules target CMakeFiles venv site-packages";
const BYPRODUCTS: &str = "o obj exe class pyc a so dll pdb ilk gch d ppu bak orig swp swo tmp log \
    iml sln vcxproj filters user cbp depend layout dev win lock cmake gradle in out ans \
    tlog idb ipch suo sdf recipe lastbuildstate mk";
const PROJECT_FILES: &str = "Makefile CMakeLists CMakeCache Cargo README LICENSE pom package go \
    requirements pyproject pyvenv gradlew mvnw";
const OTHER_LANGUAGES: &str = "cs kt rb php swift scala hs ml ts lua pl r jl m dart vb fs zig nim \
    rkt scm lisp f90 asm c cpp cc py java rs js pas";

/// What a file is, as far as grading goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// In the language of this id.
    Source(String),
    Header,
    Archive,
    /// It may well hold a solution, but juror cannot get at it, for this reason.
    Sealed(String),
    /// What compilers and editors make, and what projects keep beside their code.
    Byproduct,
    Other,
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    /// Its path among the student's own files, in which archives count as folders.
    pub inner: PathBuf,
    /// Its path below the submissions.
    pub shown: String,
    pub kind: FileKind,
    /// When it reached the teacher, or the archive that holds it did.
    pub received: Option<Timestamp>,
    /// What the student's own archive says of it.
    pub edited: Option<Timestamp>,
    /// When a platform or a commit says that it was handed in.
    pub handed_in: Option<Timestamp>,
    /// Where a download tells attempts apart, it is greater for the files of a later one.
    pub attempt: usize,
    pub upload: Option<u64>,
    pub marked_late: bool,
}

impl File {
    /// A file or folder of which nothing is known yet.
    pub fn at(path: impl Into<PathBuf>, inner: impl Into<PathBuf>) -> Self {
        let (path, inner, kind): (_, PathBuf, _) = (path.into(), inner.into(), FileKind::Other);
        let shown = inner.display().to_string();
        Self {
            path,
            inner,
            shown,
            kind,
            received: None,
            edited: None,
            handed_in: None,
            attempt: 0,
            upload: None,
            marked_late: false,
        }
    }

    /// Its name, and why it is sealed if it is.
    pub fn described(&self) -> String {
        match &self.kind {
            FileKind::Sealed(why) => format!("{} ({why})", self.name()),
            _ => self.name(),
        }
    }

    pub fn name(&self) -> String {
        self.inner.display().to_string()
    }

    /// Whether an overrides line may call it so.
    pub fn is_called(&self, name: &str) -> bool {
        [name, &name.replace('\\', "/")].iter().any(|it| self.name() == *it || self.shown == *it)
    }

    /// The problems that its path names. In Canvas, `1-2.c` is only a third upload of `1.c`.
    pub fn claim(&self, student: &str, names: &ProblemNames) -> Claim {
        let mut claim = names.claim(&self.inner, student);
        if self.upload.is_none() && claim.by_file {
            claim.problems.extend(names.numbered_at_end(&self.inner));
            claim.problems.sort_unstable();
            claim.problems.dedup();
        }
        claim
    }

    /// An old executable must never pass for the build's result.
    pub fn is_compiled(&self) -> bool {
        let mut start = [0; 4];
        let marks: [&[u8]; 3] = [b"\x7fELF", b"\xCF\xFA\xED\xFE", b"!<ar"];
        is_among(&extension(&self.inner), "o obj exe")
            || fs::File::open(&self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && marks.contains(&&start[..])
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, FileKind::Source(_) | FileKind::Header)
    }
}

/// Whether this is `sum.cpp.txt`, as Notepad saves `sum.cpp`.
pub fn is_code_as_text(name: &str, languages: &Languages) -> bool {
    let name = Path::new(name);
    extension(name) == "txt" && code_kind(&name.with_extension(""), languages).is_some()
}

/// Whether a folder of this name is one that tools fill.
pub fn is_tools_folder(name: &str, problems: &ProblemNames) -> bool {
    (is_among(name, TOOLS_FOLDERS) || name.starts_with("cmake-build-"))
        && problems.exactly(name).is_none()
}

fn code_kind(path: &Path, languages: &Languages) -> Option<FileKind> {
    let language = match &*extension(path) {
        notebook::EXTENSION => languages.by_id(notebook::LANGUAGE).ok(),
        _ => languages.by_extension(path),
    };
    let is_header = || languages.all().iter().any(|language| language.is_header(path));
    language
        .map(|it| FileKind::Source(it.id.clone()))
        .or_else(|| is_header().then_some(FileKind::Header))
}

pub fn kind(name: &str, languages: &Languages) -> FileKind {
    let path = Path::new(name);
    let as_typed = if is_code_as_text(name, languages) { &path.with_extension("") } else { path };
    let extension = extension(path);
    let stem = name.split('.').next().unwrap_or(name);
    match code_kind(as_typed, languages) {
        Some(kind) => kind,
        None if archive::stem(name).is_some() => FileKind::Archive,
        None if extension == "jar" => FileKind::Sealed("a jar, which is not opened".into()),
        None if is_among(&extension, OTHER_LANGUAGES) => {
            FileKind::Sealed("an unknown language".into())
        }
        None if is_among(name, "onlinetext.html text.html link.html") => {
            FileKind::Sealed("typed into the web page".into())
        }
        None if is_among(&extension, BYPRODUCTS)
            || name.ends_with(['~', '#'])
            || (is_among(stem, PROJECT_FILES) && extension != "pdf") =>
        {
            FileKind::Byproduct
        }
        None => FileKind::Other,
    }
}

/// Fails only where the judge does: what is wrong with a student's files is [`FileKind::Sealed`].
///
/// Each of `tops` comes with whether its files have times of their own.
pub fn list(
    tops: impl IntoIterator<Item = (File, bool)>,
    is_skipped: &dyn Fn(&File) -> bool,
    context: &Context,
    unpacker: &mut Unpacker,
) -> Result<Vec<File>> {
    let mut lister =
        Lister { context, is_skipped, unpacker, share: SHARE, visited: 0, files: Vec::new() };
    for (whole, has_times) in tops {
        lister.visit(whole.clone(), Nesting { archives: 0, depth: 0, has_times })?;
        let code_files = lister.files.iter().filter(|file| file.is_code()).count();
        if lister.visited > SHARE.entries || code_files > MAX_CODE_FILES {
            let why = format!("over {} files, or {MAX_CODE_FILES} of code", SHARE.entries);
            lister.files.clear();
            lister.seal(whole, why);
            break;
        }
    }
    Ok(lister.files)
}

#[derive(Clone, Copy)]
struct Nesting {
    archives: usize,
    depth: usize,
    /// False where files have the time of a download or a clone.
    has_times: bool,
}

struct Lister<'a> {
    context: &'a Context<'a>,
    is_skipped: &'a dyn Fn(&File) -> bool,
    unpacker: &'a mut Unpacker,
    share: Allowance,
    visited: usize,
    files: Vec<File>,
}

impl Lister<'_> {
    fn visit(&mut self, mut file: File, nesting: Nesting) -> Result<()> {
        self.visited += 1;
        let name = file.inner.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if self.visited > SHARE.entries || (self.is_skipped)(&file) {
            return Ok(());
        }
        match file.path.symlink_metadata() {
            Err(cause) => self.seal(file, cause.kind()),
            Ok(found) if found.is_dir() => {
                let is_in_python_environment = || file.path.with_file_name("pyvenv.cfg").exists();
                let is_environments = is_among(&name, "bin Scripts share")
                    && is_in_python_environment()
                    && self.context.names.exactly(&name).is_none();
                if !is_environments && !is_tools_folder(&name, &self.context.names) {
                    self.folder(file, nesting)?;
                }
            }
            Ok(found) if found.is_symlink() => self.seal(file, "a link, which is not followed"),
            Ok(found) if !found.is_file() => self.seal(file, "not an ordinary file"),
            Ok(_) => {
                let time = self.unpacker.time_of(&file.path).filter(|_| nesting.has_times);
                *(if nesting.archives == 0 { &mut file.received } else { &mut file.edited }) = time;
                file.kind = kind(&name, self.context.languages);
                match file.kind {
                    FileKind::Archive => self.archive(file, nesting)?,
                    _ => self.files.push(file),
                }
            }
        }
        Ok(())
    }

    fn folder(&mut self, folder: File, mut nesting: Nesting) -> Result<()> {
        nesting.depth += 1;
        nesting.has_times &= folder.path.join(".git").symlink_metadata().is_err();
        match children(&folder.path) {
            Err(cause) => self.seal(folder, cause),
            Ok(_) if nesting.depth > SHARE.depth => {
                self.seal(folder, format!("folders nested more than {} deep", SHARE.depth));
            }
            Ok(children) => {
                for child in children {
                    let inner = folder.inner.join(&child.name);
                    let shown = format!("{}/{}", folder.shown, child.name);
                    self.visit(File { path: child.path, inner, shown, ..folder.clone() }, nesting)?;
                }
            }
        }
        Ok(())
    }

    fn archive(&mut self, packed: File, nesting: Nesting) -> Result<()> {
        if nesting.archives == MAX_ARCHIVE_NESTING {
            self.seal(packed, format!("archives nested more than {MAX_ARCHIVE_NESTING} deep"));
            return Ok(());
        }
        match self.unpacker.unpack(&packed.path, &mut self.share)? {
            Ok(path) => {
                let listed = self.files.len();
                let inside = Nesting { archives: nesting.archives + 1, has_times: true, ..nesting };
                self.folder(File { path, ..packed.clone() }, inside)?;
                if self.files.len() == listed {
                    self.files.push(File { kind: FileKind::Other, ..packed });
                }
            }
            Err(refusal) => self.seal(packed, format!("cannot be unpacked: {}", refusal.cause)),
        }
        Ok(())
    }

    fn seal(&mut self, mut file: File, why: impl ToString) {
        if file.inner.as_os_str().is_empty() {
            file.inner = file.shown.clone().into();
        }
        self.files.push(File { kind: FileKind::Sealed(why.to_string()), ..file });
    }
}
