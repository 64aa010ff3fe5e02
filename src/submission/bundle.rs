//! One program's files, laid out as its build needs them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::unit::Unit;
use crate::language::Language;
use crate::model::text::visible;
use crate::model::{Doubt, Error, Result};

/// A lone file is built under this name. Its own could be anything, even that of a module that it
/// imports, and equal files share one build.
pub const STANDARD_STEM: &str = "juror_main";
/// The name of a program that the machine starts directly.
pub const EXECUTABLE: &str = "program";

/// Files by their paths in the build's folder.
pub type BundleFiles = BTreeMap<PathBuf, FileContent>;

#[derive(Clone, Debug)]
pub enum FileContent {
    InMemory(Arc<[u8]>),
    /// Data stays on disk until it is built with, since a whole class's would fill the memory.
    OnDisk(PathBuf),
}

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub form: Form,
    pub files: BundleFiles,
    /// Those of the files that the compiler is given.
    pub sources: Vec<PathBuf>,
    /// Sources that nothing seems to ask for. They are added if the build fails without them.
    pub spare_sources: Vec<PathBuf>,
    /// The file or class to start; `None` where there is none.
    pub entry: Option<PathBuf>,
    /// Those of the files that also lie in the working folder of each run.
    pub data: Vec<PathBuf>,
    /// Those of the files that the problem put in.
    pub added: Vec<PathBuf>,
    /// The names of the teacher's unit tests and their helpers, which are not among the files.
    pub suite_files: Vec<PathBuf>,
    pub project: Option<Project>,
    /// The standard name of a lone file, and its own.
    pub renamed: Option<(String, String)>,
    /// The author's code as it was handed in.
    pub own: Vec<Arc<Unit>>,
    /// The paths of the author's other files.
    pub left_out: Vec<PathBuf>,
    /// What juror had to guess. It matters if the program passes no test.
    pub guess: Option<Doubt>,
    /// What may differ from its author's build. It matters if the program loses any points.
    pub caveat: Option<Doubt>,
    pub macros: Vec<Macro>,
}

/// A macro that the author's own build sets, and that the code names.
#[derive(Clone, Debug)]
pub struct Macro {
    pub name: String,
    /// The name of the file that sets it.
    pub file: String,
    /// Whether the code tests for it, and so would build into another program without it.
    pub is_optional: bool,
}

impl Macro {
    pub fn doubt(&self) -> Doubt {
        Doubt::of_environment(format!("its {} sets {}, but was not used", self.file, self.name))
    }
}

#[derive(Clone, Debug, Default)]
pub enum Form {
    Source(Arc<Language>),
    #[default]
    Executable,
    /// A folder with a `build` or `run` script, as ICPC packages have.
    Scripted,
    /// One of juror's own solvers, by its name.
    BuiltIn(&'static str),
    /// The user's own command.
    Command(Vec<OsString>),
    /// The outputs for an output-only task, each under its test's name.
    Outputs,
}

/// The author's own description of the build, such as a Makefile.
#[derive(Clone, Debug)]
pub struct Project {
    /// Where its tool is started.
    pub folder: PathBuf,
    /// Whether a plain build would succeed, but give another program.
    pub comes_first: bool,
    /// What it needs besides the bundle's files.
    pub files: BundleFiles,
}

impl FileContent {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::InMemory(bytes.as_ref().into())
    }

    pub fn read(&self) -> Result<Arc<[u8]>> {
        match self {
            Self::InMemory(bytes) => Ok(Arc::clone(bytes)),
            Self::OnDisk(path) => {
                std::fs::read(path).map(Into::into).map_err(|cause| Error::unreadable(path, cause))
            }
        }
    }
}

impl Bundle {
    pub fn of(form: Form) -> Self {
        Self { form, ..Self::default() }
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.form {
            Form::Source(language) => Some(language),
            _ => None,
        }
    }

    pub fn is_for_suite(&self) -> bool {
        !self.suite_files.is_empty()
    }

    /// Whether the problem put in code of its own, such as a `main`.
    pub fn has_added_code(&self) -> bool {
        self.language().is_some_and(|language| self.added.iter().any(|it| language.compiles(it)))
    }

    /// The bytes of code that the author wrote.
    pub fn code_size(&self) -> u64 {
        self.own.iter().map(|unit| unit.text.len() as u64).sum()
    }
}

/// The last part of a path, safe to print.
pub fn file_name(path: &Path) -> String {
    visible(path.file_name().unwrap_or_default().as_encoded_bytes())
}
