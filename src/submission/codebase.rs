//! One author's files, with the code among them read, and the programs that it makes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{File, Kind};
use super::link::{Linker, Selection};
use super::names::extension;
use super::unit::{Unit, read_text};
use super::{Context, notebook};
use crate::language::Language;
use crate::model::units::{MIB, show_size};

/// For all of one student's source files and headers together.
pub const MOST_CODE: u64 = 8 * MIB;
/// Most of a notebook is pictures, which are not kept.
const LARGEST_NOTEBOOK: u64 = 64 * MIB;

pub struct Codebase {
    pub files: Vec<File>,
    /// By index into `files`.
    pub units: BTreeMap<usize, Arc<Unit>>,
}

impl Codebase {
    /// Code that cannot be read, or that passes `most_code` bytes, becomes [`Kind::Sealed`].
    pub fn read(mut files: Vec<File>, author: &str, most_code: u64, context: &Context) -> Self {
        let ids = files.iter().filter_map(|file| match &file.kind {
            Kind::Source(id) => context.languages.by_id(id).ok(),
            _ => None,
        });
        let present: Vec<_> = ids.chain(context.added_languages()).collect();
        let scripts: BTreeSet<_> = files.iter().map(|file| file.inner.clone()).collect();
        let (mut units, mut room) = (BTreeMap::new(), most_code);
        for (index, file) in files.iter_mut().enumerate() {
            let language = match &file.kind {
                Kind::Source(id) => context.languages.by_id(id).ok(),
                Kind::Header => context.languages.for_header(&typed_path(&file.inner), &present),
                _ => None,
            };
            let Some(language) = language else { continue };
            let text = match read_code(file, &mut room) {
                Ok(Some(text)) => text,
                outcome => {
                    let too_large = || format!("over {} of code", show_size(most_code));
                    file.kind = Kind::Sealed(outcome.err().unwrap_or_else(too_large));
                    continue;
                }
            };
            let mut unit = Unit::new(buildable_path(file, language), text, language);
            let is_exported = unit.path != file.inner && scripts.contains(&unit.path);
            unit.is_aside = language.role.may_fork()
                || is_exported && extension(&file.inner) == notebook::EXTENSION
                || unit.text.trim_ascii().is_empty()
                || unit.stem == "__init__"
                || context.names.is_aside(&file.inner);
            (unit.file, unit.upload) = (Some(index), file.upload);
            unit.claim = file.claim(author, &context.names);
            units.insert(index, Arc::new(unit));
        }
        Self { files, units }
    }

    /// Takes all the code as meant for one problem, whatever it is called.
    pub fn assign_to(&mut self, problem: usize) {
        for unit in self.units.values_mut().filter_map(Arc::get_mut) {
            unit.claim.by_file &= unit.claim.problems == [problem];
            unit.claim.problems = vec![problem];
        }
    }

    /// Every file with a `main` starts a program, and so does one that no program needs.
    pub fn programs(&self, context: &Context) -> Vec<Selection> {
        let sources = self.units.values().filter(|unit| !unit.is_header);
        let mut all: Vec<_> = sources.map(|unit| Linker::new(self, unit).finish()).collect();
        // A test of the solution needs it too, which does not make the solution a part of the test.
        let users = all.iter().filter(|program| !program.is_aside);
        let pairs = users.flat_map(|user| user.files().map(|part| (part, user.file())));
        let needs: BTreeSet<_> = pairs.filter(|(part, user)| part != user).collect();
        let users_of = |part: usize| needs.range((part, 0)..(part + 1, 0)).map(|(_, user)| user);
        all.retain(|program| {
            let (at, entry) = (program.file(), &program.entry);
            let is_needed = users_of(at)
                .any(|user| !needs.contains(&(*user, at)) || self.units[user].has_main());
            // `max.py` is still a solution if `sum.py` imports it, or if it has a `main` of its own.
            let is_for_another = |user: &usize| {
                let problems = &self.units[user].claim.problems;
                !problems.is_empty() && *problems != entry.claim.problems
            };
            let has_problems = context.names.all().len() > 1;
            !is_needed
                || entry.claim.by_file
                    && (has_problems && users_of(at).all(is_for_another) || entry.has_main())
        });
        let entries: Vec<_> = all.iter().map(|program| Arc::clone(&program.entry)).collect();
        for program in all.iter_mut().filter(|program| !program.entry.is_script()) {
            let entry = &program.entry;
            let mut others = entries.iter().filter(|other| !Arc::ptr_eq(other, entry));
            // The only file with a problem's name is taken at its word, which saves reading it.
            let is_plain = entry.claim.by_file
                && entry.has_sign_of_main()
                && others.clone().all(|other| other.claim.by_file && other.claim != entry.claim);
            program.is_aside |= !is_plain
                && others.any(|other| entry.fits(&other.language) && other.has_main())
                && !entry.has_main();
        }
        all
    }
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
    if is_usable || file.kind == Kind::Header {
        return path;
    }
    let lower = extension(&path);
    let is_known = language.extensions.contains(&lower);
    path.with_extension(if is_known { &lower } else { &language.extensions[0] })
}
