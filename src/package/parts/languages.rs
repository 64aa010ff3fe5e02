//! The languages that packages name, as juror's ids.

use std::path::Path;

use crate::language::Languages;
use crate::package::files::files_at;

/// The ids of the built-in languages. The usual choices for a reference come first.
pub fn ids() -> impl Iterator<Item = &'static str> {
    Languages::built_in().for_references().map(|language| &language.id[..])
}

/// The built-in language that has this name or extension.
pub fn named(name: &str) -> Option<&'static str> {
    Languages::built_in().named(name).map(|language| &language.id[..])
}

/// The id of the built-in language of this name, or else the name: the user may have added it.
pub fn id(name: &str) -> String {
    named(name).unwrap_or(name).to_owned()
}

/// The built-in language of a source file, or of the sources in a folder.
pub fn of_program(path: &Path) -> Option<&'static str> {
    let found: Vec<_> = files_at(path).filter_map(|it| named(it.extension()?.to_str()?)).collect();
    ids().find(|id| found.contains(id))
}
