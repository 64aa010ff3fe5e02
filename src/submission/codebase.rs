//! One author's files, with the code among them read.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::FileContent;
use super::context::Context;
use super::files::{File, FileKind};
use super::names::extension;
use super::notebook;
use super::paths::common_folder;
use super::selection::Selection;
use super::unit::{Unit, read_text};
use crate::language::Language;
use crate::model::units::{MIB, show_size};

/// For all of one student's source files and headers together.
pub const MOST_CODE: u64 = 8 * MIB;
/// Most of a notebook is pictures, which are not kept.
const LARGEST_NOTEBOOK: u64 = 64 * MIB;
/// Syntax is read in this many bytes of one author's code, the smallest files first.
const MOST_PARSED: usize = MIB as usize;
/// Following what files ask of each other stops after this many steps, of about one comparison of
/// names each. A limit on time would let the machine's load decide what a program is.
const MOST_STEPS: usize = 20_000_000;

#[derive(Default)]
pub struct Codebase {
    pub files: Vec<File>,
    /// By index into `files`.
    pub units: BTreeMap<usize, Arc<Unit>>,
    /// The deepest folder that holds all the code.
    top: PathBuf,
    steps: Cell<usize>,
}

impl Codebase {
    /// Code that cannot be read, or that passes `most_code` bytes, becomes [`FileKind::Sealed`].
    pub fn read(files: Vec<File>, author: &str, most_code: u64, context: &Context) -> Self {
        let source_language = |file: &File| match &file.kind {
            FileKind::Source(id) => context.languages.by_id(id).ok(),
            _ => None,
        };
        let mut present: Vec<_> = files.iter().filter_map(source_language).collect();
        // Beside other code, a shell script only builds or tests it.
        let has_only_scripts = present.iter().all(|language| language.role.may_fork());
        present.extend(context.added_languages());
        let paths: BTreeSet<_> = files.iter().map(|file| file.inner.clone()).collect();
        let top = common_folder(files.iter().filter(|it| it.is_code()).map(|it| &*it.inner));
        let (mut code, mut room) = (Self { files, top, ..Self::default() }, most_code);
        for at in 0..code.files.len() {
            let file = &code.files[at];
            let language = match file.kind {
                FileKind::Header => {
                    context.languages.for_header(&typed_path(&file.inner), &present)
                }
                _ => source_language(file),
            };
            let Some(language) = language else { continue };
            let text = match read_code(file, &mut room) {
                Ok(Some(text)) => text,
                outcome => {
                    let too_large = || format!("over {} of code", show_size(most_code));
                    code.files[at].kind = FileKind::Sealed(outcome.err().unwrap_or_else(too_large));
                    continue;
                }
            };
            let mut unit = Unit::new(buildable_path(file, language), text, language);
            unit.is_aside = language.role.may_fork() && !has_only_scripts
                || extension(&file.inner) == notebook::EXTENSION && paths.contains(&unit.path)
                || unit.text.trim_ascii().is_empty()
                || unit.stem == "__init__"
                || code.is_aside(&file.inner, context);
            (unit.file, unit.upload) = (Some(at), file.upload);
            unit.claim = file.claim(author, &context.names);
            code.units.insert(at, Arc::new(unit));
        }
        let mut by_size = Vec::from_iter(code.units.values());
        by_size.sort_by_key(|unit| unit.text.len());
        let mut total = 0;
        for unit in by_size {
            total += unit.text.len();
            if total > MOST_PARSED {
                unit.leave_unparsed();
            }
        }
        code
    }

    /// Takes all the code as meant for one problem, whatever it is called.
    pub fn assign_to(&mut self, problem: usize) {
        for unit in self.units.values_mut().filter_map(Arc::get_mut) {
            unit.claim.by_file &= unit.claim.problems == [problem];
            unit.claim.problems = vec![problem];
        }
    }

    /// Counts `steps` of work, and says whether they may be taken.
    pub fn afford(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        !self.is_too_tangled()
    }

    pub fn is_too_tangled(&self) -> bool {
        self.steps.get() > MOST_STEPS
    }

    /// Whether the text stands anywhere in the author's parts of a program.
    pub fn mentions(&self, selection: &Selection, text: &str) -> bool {
        selection.own().any(|it| self.afford(search_steps(&it.unit.text)) && it.unit.mentions(text))
    }

    /// Whether a file's path calls it a test or the like. The project's own name does not count.
    pub fn is_aside(&self, path: &Path, context: &Context) -> bool {
        context.names.is_aside(path.strip_prefix(&self.top).unwrap_or(path))
    }

    pub fn content(&self, file: usize) -> FileContent {
        match self.units.get(&file) {
            Some(unit) => FileContent::InMemory(Arc::clone(&unit.text)),
            None => FileContent::OnDisk(self.files[file].path.clone()),
        }
    }
}

/// What one search through a text costs.
pub fn search_steps(text: &[u8]) -> usize {
    1 + text.len() / 256
}

/// `None` if there is no room for it.
fn read_code(file: &File, room: &mut u64) -> Result<Option<Arc<[u8]>>, String> {
    let is_notebook = extension(&file.inner) == notebook::EXTENSION;
    let size = file.path.metadata().map_err(|cause| cause.to_string())?.len();
    if size > if is_notebook { LARGEST_NOTEBOOK } else { *room } {
        return Ok(None);
    }
    let mut text = read_text(&file.path).map_err(|cause| cause.to_string())?;
    if is_notebook {
        text = notebook::code(&text)?.as_bytes().into();
    }
    Ok(room.checked_sub(text.len() as u64).inspect(|left| *room = *left).map(|_| text))
}

/// `sum.c` for `sum.c.txt`, as Notepad saves it.
fn typed_path(path: &Path) -> PathBuf {
    if extension(path) == "txt" { path.with_extension("") } else { path.into() }
}

/// `.mjs` means something to the tool, while `.CPP` and `.C` would only confuse it.
fn buildable_path(file: &File, language: &Language) -> PathBuf {
    let path = typed_path(&file.inner);
    let is_usable = path.extension().is_some_and(|own| {
        own == own.to_ascii_lowercase() && language.extensions.iter().any(|known| own == &**known)
    });
    if is_usable || file.kind == FileKind::Header {
        return path;
    }
    let lower = extension(&path);
    let is_known = language.extensions.contains(&lower);
    path.with_extension(if is_known { &lower } else { &language.extensions[0] })
}
