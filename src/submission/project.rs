//! The author's own description of the build, such as a Makefile, and what that needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use super::bundle::{Macro, file_name};
use super::codebase::{Codebase, search_steps};
use super::context::Context;
use super::files::{File, FileKind};
use super::names::{NameVersion, extension, file_stem};
use super::paths::is_near;
use super::selection::Selection;
use super::unit::{Unit, read_text};
use crate::model::units::MIB;

const MOST_FILES: usize = 1000;
/// Macros with these words serve the author's own trials, and would spoil a judged run.
const PRIVATE_MACROS: [&str; 3] = ["DEBUG", "LOCAL", "TEST"];
/// What stands before a macro's name where the code builds without it too.
const MACRO_TESTS: [&str; 4] = ["def ", "defined(", "defined ", "#if "];

pub struct ProjectFile {
    pub file: usize,
    /// The name that its tool looks for.
    pub name: String,
    pub text: String,
}

impl ProjectFile {
    /// Whether it names this source, or a file that is made from it.
    pub fn names(&self, unit: &Unit) -> bool {
        let name = format!("{}.", unit.module);
        self.text.match_indices(&name).any(|(at, _)| !self.text[..at].ends_with(is_in_name))
    }

    /// The names after `-D`, and those in CMake's `compile_definitions(…)`.
    fn macros(&self) -> BTreeSet<&str> {
        let flags = self.text.split("-D").skip(1).flat_map(|rest| words(rest).next());
        let lists = self.text.split("compile_definitions(").skip(1);
        let listed = lists.flat_map(|rest| rest.split(')').next()).flat_map(words);
        let listed = listed.filter(|word| !word.contains(char::is_lowercase));
        flags.chain(listed).filter(|it| it.starts_with(|c: char| !c.is_ascii_digit())).collect()
    }
}

impl Codebase {
    /// The nearest file with one of these names, in the entry's folder or above it.
    pub fn nearest_file(&self, names: &[String], entry: &Unit) -> Option<ProjectFile> {
        let files = self.files.iter().enumerate().filter(|(_, file)| {
            !file.is_code() && self.afford(10) && is_near(&file.inner, entry.folder())
        });
        let offers = files.filter_map(|(at, file)| {
            let name = names.iter().find(|name| is_version_of(&file.inner, name))?;
            is_small(file).then_some((at, file, name))
        });
        let (at, file, name) = offers.max_by_key(|&(_, file, name)| {
            let rank = Reverse(names.iter().position(|known| known == name));
            (file.inner.iter().count(), rank, file.upload, file.inner.as_os_str().len())
        })?;
        let text = read_text(&file.path).ok().filter(|text| self.afford(text.len()))?;
        Some(ProjectFile {
            file: at,
            name: name.clone(),
            text: String::from_utf8_lossy(&text).into(),
        })
    }

    /// The macros that the author's build sets and the code names.
    pub fn macros_of(&self, selection: &Selection) -> Vec<Macro> {
        let names = &selection.language.structure.macro_files;
        let Some(build) = self.nearest_file(names, &selection.entry) else { return Vec::new() };
        let used = build.macros().into_iter().filter(|name| self.mentions(selection, name));
        let described = used.map(|name| {
            let is_tested = |test| self.mentions(selection, &format!("{test}{name}"));
            let is_private = PRIVATE_MACROS.iter().any(|word| name.contains(word));
            let is_optional = !is_private && MACRO_TESTS.iter().any(is_tested);
            Macro { name: name.into(), file: build.name.clone(), is_optional }
        });
        described.collect()
    }

    /// What else the project's tool may read: code, its own kinds of file, and what it names.
    pub fn files_of_project(
        &self,
        project: &ProjectFile,
        selection: &Selection,
        context: &Context,
    ) -> Vec<usize> {
        let folder = self.files[project.file].inner.parent().unwrap_or(Path::new(""));
        let is_needed = |at: usize, file: &File| match self.units.get(&at) {
            Some(unit) => !selection.parts.iter().map(|part| &part.unit).any(|part| {
                (part.is_header, &part.module, part.folder())
                    == (unit.is_header, &unit.module, unit.folder())
            }),
            None => {
                let name = file_name(&file.inner);
                let is_named = name == project.name
                    || self.afford(search_steps(project.text.as_bytes()))
                        && project.text.contains(&name);
                is_named
                    && is_small(file)
                    && !file.is_compiled()
                    && !context.is_test_file(&file.path)
            }
        };
        let inside = self.files.iter().enumerate().filter(|(_, it)| it.inner.starts_with(folder));
        let needed = inside.filter(|&(at, file)| at != project.file && is_needed(at, file));
        needed.map(|(at, _)| at).take(MOST_FILES).collect()
    }
}

fn is_small(file: &File) -> bool {
    !matches!(file.kind, FileKind::Sealed(_)) && file.path.metadata().is_ok_and(|it| it.len() < MIB)
}

/// Whether the file is called `name`, apart from letter case, an attempt's number and `.txt`.
fn is_version_of(file: &Path, name: &str) -> bool {
    let is_renamed = extension(file) == "txt" && !name.ends_with(".txt");
    let file = if is_renamed { &file.with_extension("") } else { file };
    NameVersion::of(&file_stem(&file_name(file))).base.eq_ignore_ascii_case(&file_stem(name))
        && extension(file) == extension(name.as_ref())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
