//! A problem's own programs, with the headers that they need.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::model::{
    Addition, Attachment, Building, CheckerStyle, Source, TestlibScales, Validator,
};
use crate::package::files::{files_at, has_extension};
use crate::package::settings::read_settings;

/// The program at `path`, with the headers (such as `testlib.h`) beside it and in `also`, or the
/// Python modules beside it that it imports.
pub fn with_headers(path: PathBuf, also: &[&Path]) -> Source {
    let mut additions: Vec<Addition> = Vec::new();
    let is_folder = path.is_dir();
    if is_folder || has_extension(&path, &["c", "cc", "cpp", "cxx", "c++"]) {
        for folder in path.parent().iter().chain(also) {
            let files = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            let mut headers: Vec<_> =
                files.filter(|it| is_header(it) && it.is_file()).map(addition).collect();
            headers.sort_by(|a, b| a.file.name.cmp(&b.file.name));
            // The nearest header of a name is the one meant.
            headers.retain(|Addition { file, .. }| {
                !(is_folder && path.join(&file.name).exists())
                    && additions.iter().all(|known| known.file.name != file.name)
            });
            additions.extend(headers);
        }
    }
    if has_extension(&path, &["py"]) {
        additions.extend(imported_modules(&path).into_iter().map(addition));
    }
    Source { additions, ..Source::at(path) }
}

fn imported_modules(script: &Path) -> Vec<PathBuf> {
    let (mut found, mut next) = (vec![script.to_owned()], 0);
    while let Some(file) = found.get(next) {
        next += 1;
        let text = read_settings(file).unwrap_or_default();
        let lines = text.lines().filter_map(|line| match line.trim_start().split_once(' ')? {
            ("import", names) => Some(names),
            ("from", rest) => rest.split_whitespace().next(),
            _ => None,
        });
        for name in lines.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')) {
            let module = script.with_file_name(format!("{name}.py"));
            if module.is_file() && !found.contains(&module) {
                found.push(module);
            }
        }
    }
    found.split_off(1)
}

/// Such a validator takes the name of a test's group as `--group NAME`.
pub fn is_testlib_validator(source: &Source) -> bool {
    let mut texts = files_at(&source.path).flat_map(|file| read_settings(&file));
    texts.any(|text| text.contains("registerValidation"))
}

/// A file that is added, under its own name, to a build in any language.
pub fn addition(path: PathBuf) -> Addition {
    let name = path.file_name().unwrap_or_default().into();
    Addition { file: Attachment { name, path }, language: None }
}

/// Adds a file that is compiled with submissions. Only languages that have one are allowed.
pub fn add_grader(building: &mut Building, path: PathBuf, language: &str) {
    let languages = building.languages.get_or_insert_default();
    if !languages.iter().any(|known| known == language) {
        languages.push(language.into());
    }
    building.additions.push(Addition { language: Some(language.into()), ..addition(path) });
}

/// The style of a testlib checker whose judge has no ideas of its own about points.
pub fn testlib() -> CheckerStyle {
    CheckerStyle::Testlib(TestlibScales::default())
}

/// A validator that exits 0 for a legal input.
pub fn validator(source: Source) -> Validator {
    Validator { source, ..Validator::default() }
}

pub fn is_header(name: impl AsRef<Path>) -> bool {
    has_extension(name, &["h", "hh", "hpp"])
}

/// Whether a file or folder among programs is a note, a template or what a compiler left.
pub fn is_no_program(name: &OsStr) -> bool {
    let extensions = ["md", "txt", "yaml", "template", "bin", "exe", "out", "o", "class", "pyc"];
    has_extension(name, &extensions) || name == "README" || name == "__pycache__"
}
