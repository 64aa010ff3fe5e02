//! Lays out an author's modules as the tests import them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::model::Wanted;
use crate::submission::paths::place_of;
use crate::submission::selection::{ProgramPart, Selection};

/// A part of a program, by index, as the tests know it.
pub struct Asked<'a> {
    pub part: usize,
    pub wanted: &'a Wanted,
    /// Its name, if it is a module of the wanted package.
    pub member: Option<&'a String>,
}

/// Puts each part that is `asked` for where the tests import it, and the others around them.
pub fn place_modules(selection: &mut Selection, asked: &[Asked]) {
    let mut moves = Vec::new();
    for &Asked { part: at, wanted, member } in asked {
        let ProgramPart { unit, place, .. } = &selection.parts[at];
        let mut target: PathBuf =
            wanted.package.iter().chain([&wanted.name]).chain(member).collect();
        target = if unit.stem == "__init__" {
            target.join("__init__.py")
        } else {
            target.with_extension("py")
        };
        moves.push((at, place.clone(), target));
    }
    // The author's folder that becomes the working folder, and the package that lacks there.
    let (mut home, mut package) = match moves.first() {
        Some((_, place, target)) => (place.clone(), target.clone()),
        None => (place_of(&selection.entry.path), "entry".into()),
    };
    home.pop();
    package.pop();
    while package.file_name().is_some() && home.file_name() == package.file_name() {
        home.pop();
        package.pop();
    }
    for part in &mut selection.parts {
        let alone = Path::new(part.place.file_name().unwrap_or_default());
        let above = home.ancestors().find_map(|folder| part.place.strip_prefix(folder).ok());
        let is_moved = part.place.starts_with(&home) && part.unit.stem == "__init__";
        part.place = if is_moved { &package } else { Path::new("") }.join(above.unwrap_or(alone));
    }
    let mut placed = BTreeSet::new();
    for (at, _, target) in moves {
        // The author's other modules may still import it by its own name.
        let copy = selection.parts[at].clone();
        if !placed.insert(at) || copy.place != target && selection.parts.len() > 1 {
            selection.parts.push(copy);
        }
        selection.parts[at].place = target;
    }
    selection.parts.retain(|part| part.place != Path::new("__init__.py"));
}
