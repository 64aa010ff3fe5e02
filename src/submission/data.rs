//! The files that a program reads as it runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::bundle::file_name;
use super::codebase::Codebase;
use super::context::Context;
use super::files::{File, FileKind};
use super::names::{extension, file_stem, is_among};
use super::paths::{is_near, shared_depth};
use super::selection::Selection;
use crate::model::units::MIB;

/// The bytes and the number of data files that the code names.
const MOST_NAMED: (u64, usize) = (64 * MIB, 1000);
/// The bytes and the number of data files that it does not name, which every run has to copy all the same.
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

/// Why a file goes with a program.
#[derive(Clone, Copy)]
enum Need {
    /// It lies among the code.
    Likely,
    Named,
    /// The teacher or the language wants it.
    Asked,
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
        let taken: BTreeSet<_> = selection.own().filter_map(|part| part.unit.file).collect();
        let is_likely = |file: &File| {
            file.inner.starts_with(home)
                && !is_among(&extension(&file.inner), DOCUMENTS)
                && !self.is_aside(&file.inner, context)
                && file.claim("", &context.names).problems.iter().all(|it| *it == problem)
        };
        let need_of = |at: usize, file: &File| {
            let is_setting =
                selection.language.structure.settings.contains(&file_name(&file.inner));
            if selection.extras.contains(&at) || is_setting && is_near(&file.inner, home) {
                Some(Need::Asked)
            } else if file.is_code() {
                self.loads_code(selection, at, taken.contains(&at)).then_some(Need::Named)
            } else if file.kind != FileKind::Other || is_own_test(file) || file.is_compiled() {
                None
            } else if self.mentions(selection, &file_name(&file.inner)) {
                Some(Need::Named)
            } else {
                is_likely(file).then_some(Need::Likely)
            }
        };
        let files = self.files.iter().enumerate();
        let mut found: Vec<_> = files.filter_map(|(at, it)| Some((at, need_of(at, it)?))).collect();
        found.retain(|&(at, _)| !context.is_test_file(&self.files[at].path));
        // Of two that claim one name, the nearer wins.
        found.sort_by_key(|&(at, _)| shared_depth(&self.files[at].inner, &selection.entry.path));
        let mut room = [MOST_UNNAMED, MOST_NAMED, (u64::MAX, usize::MAX)];
        let fitting = found.into_iter().rev().filter_map(|(at, need)| {
            let (file, (bytes, count)) = (&self.files[at], &mut room[need as usize]);
            let size = file.path.metadata().ok()?.len();
            (*bytes, *count) = (bytes.checked_sub(size)?, count.checked_sub(1)?);
            Some(DataFile { file: at, names: self.names_in_code(selection, &file.inner) })
        });
        fitting.collect()
    }

    /// Whether the program reads this file of code while it runs.
    fn loads_code(&self, selection: &Selection, file: usize, is_part: bool) -> bool {
        let (unit, name) = (&self.units[&file], file_name(&self.files[file].inner));
        if is_part {
            // A shell script finds the files that it sources in the working folder.
            let is_script = selection.language.role.may_fork();
            return is_script && file != selection.file() && self.mentions(selection, &name);
        }
        let is_quoted = |text: &str| {
            ["\"", "'", "/"].iter().any(|mark| self.mentions(selection, &format!("{mark}{text}")))
        };
        // Scripts can load a module by a name that they only quote.
        let is_module = unit.is_script() && unit.fits(&selection.language);
        unit.module != selection.entry.module
            && (is_quoted(&name) || is_module && is_quoted(&file_stem(&name)))
    }

    fn names_in_code(&self, selection: &Selection, path: &Path) -> Vec<PathBuf> {
        let ends = (0..path.iter().count()).map(|from| path.iter().skip(from).collect::<PathBuf>());
        let mut names: Vec<_> =
            ends.filter(|it| self.mentions(selection, &it.to_string_lossy())).collect();
        // A class finds its resources in the folder of its package.
        if selection.language.names_follow_classes
            && let Some(package) = &selection.entry.outline().package
        {
            let folder = PathBuf::from_iter(&package.path);
            let resources = names.iter().map(|name| folder.join(name));
            names.extend(Vec::from_iter(resources.filter(|it| path.ends_with(it))));
        }
        names
    }
}

fn is_own_test(file: &File) -> bool {
    let stem = file_stem(&file_name(&file.inner));
    let base = stem.trim_end_matches(|c: char| !c.is_alphabetic());
    is_among(base, OWN_TESTS) || is_among(&extension(&file.inner), OWN_TESTS)
}
