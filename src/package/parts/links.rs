//! Broken links, which matter only where they may stand for something that is needed.

use std::path::Path;

use super::roles::{self, COMPANION_EXTENSIONS, Evidence};
use crate::model::{Diagnostic, Package};
use crate::package::files::{Folder, as_text, has_extension};

/// Files that have no extension.
const PLAIN_FILES: [&str; 3] = ["makefile", "readme", "license"];

/// Whether a link in a folder of tests is named like a test's file, or like a folder of tests.
pub fn may_be_test(link: &Path) -> bool {
    let name = as_text(link.file_name().unwrap_or_default());
    let around = link.iter().rev().nth(1).and_then(|folder| roles::of_word(&as_text(folder)));
    let is_numbered = name.contains(|c: char| c.is_ascii_digit());
    let is_unit_test = name.to_lowercase().contains("test")
        && link.extension().is_some_and(|it| it == "py" || it == "java");
    roles::read(&name, around).is_some_and(|it| it.evidence != Evidence::Guess || is_numbered)
        || has_extension(link, &COMPANION_EXTENSIONS)
        || has_extension(link, &["files", "expected"])
        || is_unit_test
        || may_be_folder(link) && (is_numbered || roles::is_part(&name))
}

/// Whether neither the link's name nor its target's is that of a file.
pub fn may_be_folder(link: &Path) -> bool {
    let is_file = |path: &Path| {
        let extension = as_text(path.extension().unwrap_or_default());
        extension.starts_with(char::is_alphabetic)
            || extension == "7z"
            || PLAIN_FILES
                .iter()
                .any(|it| path.file_name().unwrap_or_default().eq_ignore_ascii_case(it))
    };
    !is_file(link) && !link.read_link().is_ok_and(|target| is_file(&target))
}

/// Where tests are found by searching, any folder might have held some.
pub fn doubt_lost_folders(folder: &Folder, problem: &mut Package) {
    for link in folder.broken_links().filter(|link| may_be_folder(link)) {
        let doubt =
            Diagnostic::saying(link, "is a broken link, so any tests behind it are missing");
        problem.doubt(doubt.help("mend or remove it"));
    }
}
