//! Other judges' names for languages, as juror's ids.

use std::path::Path;

/// Each built-in language, and the extensions and names by which packages know it.
const LANGUAGES: [(&str, &[&str]); 9] = [
    ("cpp", &["C", "cc", "cxx", "c++"]),
    ("c", &[]),
    ("rust", &["rs"]),
    ("java", &[]),
    ("python", &["py", "py3", "python3"]),
    ("javascript", &["js"]),
    ("go", &[]),
    ("pascal", &["pas"]),
    ("shell", &["sh", "bash"]),
];

/// The ids of the built-in languages, the usual choices for a reference first.
pub fn ids() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|(id, _)| *id)
}

/// The built-in language that has this name or extension.
pub fn named(name: &str) -> Option<&'static str> {
    LANGUAGES.iter().find(|(id, others)| *id == name || others.contains(&name)).map(|(id, _)| *id)
}

/// The id of the built-in language of this name, or else the name: the user may have added it.
pub fn id(name: &str) -> String {
    named(name).unwrap_or(name).to_owned()
}

/// The built-in language of a source file, or of the sources in a folder.
pub fn of_program(path: &Path) -> Option<&'static str> {
    let files = walkdir::WalkDir::new(path).into_iter().flatten();
    let found: Vec<_> =
        files.filter_map(|file| named(file.path().extension()?.to_str()?)).collect();
    ids().find(|id| found.contains(id))
}
