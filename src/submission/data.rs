//! The files that a program reads as it runs, and those that its author's build tool needs.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Context;
use super::bundle::file_name;
use super::codebase::Codebase;
use super::files::Kind;
use super::link::Selection;
use super::names::{Attempt, extension, file_stem, is_among};
use super::unit::read_text;
use crate::model::units::MIB;

/// The bytes and the number of data files that the code names.
const MOST_NAMED: (u64, usize) = (64 * MIB, 1000);
/// The same for those that it does not, which every run has to copy all the same.
const MOST_UNNAMED: (u64, usize) = (MIB, 50);
/// What people read, and programs hardly ever do.
const DOCUMENTS: &str =
    "pdf doc docx odt rtf ppt pptx md tex html htm png jpg jpeg gif svg mp4 mov";
/// Programs that are written for a judge often read such a file if it is there, and the test if not.
const OWN_TESTS: &str = "in inp input out output ans answer expected test sample";

/// A file that goes with a program.
pub struct DataFile {
    pub file: usize,
    /// The ends of its path that the code spells out, such as `data/words.txt` and `words.txt`.
    pub names: Vec<PathBuf>,
}

/// The author's own description of the build.
pub struct ProjectFile {
    pub file: usize,
    /// The name that its tool looks for.
    pub name: String,
    pub text: Arc<[u8]>,
}

impl Codebase {
    /// `home` is the folder that holds the program's code.
    pub fn data_of(
        &self,
        selection: &Selection,
        home: &Path,
        problem: usize,
        context: &Context,
    ) -> Vec<DataFile> {
        let mentions = |text: &str| selection.own().any(|part| part.unit.mentions(text));
        let taken: BTreeSet<_> = selection.own().filter_map(|part| part.unit.file).collect();
        let mut found = Vec::new();
        for (at, file) in self.files.iter().enumerate() {
            let (name, stem) = (file_name(&file.inner), file_stem(&file_name(&file.inner)));
            let is_asked = selection.extras.contains(&at)
                || selection.language.structure.settings.contains(&name)
                    && is_near(&file.inner, home);
            let is_named = match self.units.get(&at) {
                // A shell script finds the files that it sources in the working folder.
                Some(_) if taken.contains(&at) => {
                    selection.language.role.may_fork() && at != selection.file() && mentions(&name)
                }
                Some(unit) if unit.module == selection.entry.module => continue,
                // Scripts can load a module by a name that they only quote.
                Some(unit) => {
                    let quoted = |text: &str| {
                        ["\"", "'", "/"].iter().any(|it| mentions(&format!("{it}{text}")))
                    };
                    unit.is_script() && unit.fits(&selection.language) && quoted(&stem)
                        || quoted(&name)
                }
                None => mentions(&name),
            };
            let is_data = match file.kind {
                Kind::Other => {
                    let base = stem.trim_end_matches(|c: char| !c.is_alphabetic());
                    !is_among(base, OWN_TESTS) && !is_among(&extension(&file.inner), OWN_TESTS)
                }
                _ => file.is_code() && is_named,
            };
            let is_likely = || {
                file.inner.starts_with(home)
                    && !is_among(&extension(&file.inner), DOCUMENTS)
                    && !context.names.is_aside(&file.inner)
                    && file.claim("", &context.names).problems.iter().all(|it| *it == problem)
            };
            let is_wanted =
                is_asked || is_data && (is_named || is_likely()) && !is_built(&file.path);
            if is_wanted && !context.is_problems_file(&file.path) {
                found.push((is_asked || is_named, at));
            }
        }
        // Of two that claim one name, the nearer comes last and wins.
        found.sort_by_key(|&(_, at)| shared_depth(&self.files[at].inner, &selection.entry.path));
        let mut room = [MOST_UNNAMED, MOST_NAMED];
        let fitting = found.into_iter().rev().filter_map(|(is_named, at)| {
            let (file, (bytes, count)) = (&self.files[at], &mut room[usize::from(is_named)]);
            let size = file.path.metadata().ok()?.len();
            (*bytes, *count) = (bytes.checked_sub(size)?, count.checked_sub(1)?);
            let parts: Vec<_> = file.inner.iter().collect();
            let ends = (0..parts.len()).map(|from| parts[from..].iter().collect::<PathBuf>());
            Some(DataFile {
                file: at,
                names: ends.filter(|it| mentions(&it.to_string_lossy())).collect(),
            })
        });
        fitting.collect()
    }

    /// The nearest such file in the entry's folder or above it.
    pub fn project_file(&self, selection: &Selection) -> Option<ProjectFile> {
        let known = &selection.language.structure.project.as_ref()?.files;
        let offers = self.files.iter().enumerate().filter_map(|(at, file)| {
            let name = known.iter().find(|name| is_version_of(&file.inner, name))?;
            let is_readable = !matches!(file.kind, Kind::Sealed(_));
            (is_readable && is_near(&file.inner, selection.entry.folder())).then_some((at, name))
        });
        let (file, name) = offers.max_by_key(|&(at, _)| {
            let file = &self.files[at];
            (file.inner.iter().count(), file.upload, file.inner.as_os_str().len())
        })?;
        let path = &self.files[file].path;
        let text = read_text(path).ok().filter(|_| path.metadata().is_ok_and(|it| it.len() < MIB));
        Some(ProjectFile { file, name: name.clone(), text: text? })
    }

    /// What else the project's tool may read: code, its own kinds of file, and what it names.
    pub fn files_of_project(&self, project: &ProjectFile, selection: &Selection) -> Vec<usize> {
        let folder = self.files[project.file].inner.parent().unwrap_or(Path::new(""));
        let is_needed = |&at: &usize| {
            let (file, name) = (&self.files[at], file_name(&self.files[at].inner));
            let is_named = || memchr::memmem::find(&project.text, name.as_bytes()).is_some();
            let is_needed = match self.units.get(&at) {
                Some(unit) => !selection.parts.iter().any(|part| {
                    let (other, is_same_kind) = (&part.unit, part.unit.is_header == unit.is_header);
                    is_same_kind && other.module == unit.module && other.folder() == unit.folder()
                }),
                None if matches!(file.kind, Kind::Sealed(_)) => false,
                None => {
                    let is_small = file.path.metadata().is_ok_and(|it| it.len() < MIB);
                    (name == project.name || is_named()) && is_small && !is_built(&file.path)
                }
            };
            at != project.file && file.inner.starts_with(folder) && is_needed
        };
        (0..self.files.len()).filter(is_needed).take(MOST_NAMED.1).collect()
    }
}

/// Whether the file lies in `folder` or in one above it.
fn is_near(file: &Path, folder: &Path) -> bool {
    file.parent().is_some_and(|own| folder.starts_with(own))
}

/// Whether the file is called `name`, apart from letter case, an attempt's number and `.txt`.
fn is_version_of(file: &Path, name: &str) -> bool {
    let file = if extension(file) == "txt" { &file.with_extension("") } else { file };
    Attempt::of(&file_stem(&file_name(file))).base.eq_ignore_ascii_case(&file_stem(name))
        && extension(file) == extension(name.as_ref())
}

/// Whether a compiler made the file. An old executable must never pass for the build's result.
fn is_built(path: &Path) -> bool {
    let mut start = [0; 4];
    let marks: [&[u8]; 3] = [b"\x7fELF", b"\xCF\xFA\xED\xFE", b"!<ar"];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && marks.contains(&&start[..])
}

fn shared_depth(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
