//! Tells from the names of its subfolders whether a bare tree is one problem or several.

use std::path::Path;

use crate::package::files::{Folder, as_text};
use crate::package::parts::roles::{self, FileRole, is_part};
use crate::package::parts::{commands, pairing, samples, suite};

pub fn is_one_problem(folder: &Folder) -> bool {
    let is_part_with_tests = |inner: &Folder| {
        let name = as_text(inner.name());
        roles::of_word(&name) == Some(FileRole::Input) || (is_part(&name) && inner.has_files())
    };
    folder.folders.iter().any(is_part_with_tests)
        || holds_tests(folder)
        || suite::holds_unit_tests(folder) && !folder.tree().any(holds_tests)
}

/// Whether there are tests of any kind directly in this folder.
pub fn holds_tests(folder: &Folder) -> bool {
    commands::holds_commands(folder) || pairing::holds_tests(folder)
}

/// What a problem at `path` is called. A folder such as `hw1/tests` is named after its owner, unless
/// that is the folder of problems, `top`.
pub fn problem_name(path: &Path, top: &Path) -> String {
    let name_of = |path: &Path| Some(as_text(path.file_name()?).into_owned());
    let own = name_of(path).unwrap_or_else(|| "problem".into());
    let letters = own.to_lowercase().replace(['_', '-', ' '], "");
    let is_general = ["test", "testcase", "testdata"].contains(&letters.trim_end_matches('s'));
    let owner = path.parent().filter(|owner| is_general && *owner != top && path.is_dir());
    owner.and_then(name_of).filter(|name| !name.starts_with('.')).unwrap_or(own)
}

/// Whether the path is that of a problem's hidden tests, and not of a whole problem.
pub fn is_secret_part(path: &Path) -> bool {
    let name = as_text(path.file_name().unwrap_or_default());
    is_part(&name) && samples::is_secret_folder(&name)
}
