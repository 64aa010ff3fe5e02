//! Moves an author's classes to where the tests look for them.

use std::path::PathBuf;
use std::sync::Arc;

use super::matching::sureness;
use crate::model::Suite;
use crate::submission::edits::{self, Replacement};
use crate::submission::selection::Selection;
use crate::submission::unit::Unit;

/// The file's name and text, as it is built.
pub fn file_of(suite: &Suite, unit: &Unit, selection: &Selection) -> (PathBuf, Arc<[u8]>) {
    let outline = unit.outline();
    let mut changes = moved_imports(suite, unit, selection);
    let moved = new_package(suite, package_of(unit), selection);
    if let Some(package) = moved {
        let statement = if package.is_empty() {
            String::new()
        } else {
            format!("package {};", package.join("."))
        };
        changes.push((outline.package.as_ref().map_or(0..0, |it| it.statement.clone()), statement));
    }
    // A class of the author's must not stand in for JUnit's.
    let defined = selection.own().flat_map(|it| &it.unit.outline().definitions);
    let clashing: Vec<_> = defined.filter(|it| suite.reserved.contains(*it)).cloned().collect();
    changes.extend(edits::renamed(unit, &clashing));
    let text = String::from_utf8_lossy(&edits::applied(&unit.text, changes)).as_bytes().into();
    let stem = match &outline.public_class {
        Some(class) if clashing.contains(class) => format!("own_{class}"),
        class => class.clone().unwrap_or(unit.module.clone()),
    };
    (PathBuf::from_iter(moved.unwrap_or(package_of(unit))).join(format!("{stem}.java")), text)
}

fn package_of(unit: &Unit) -> &[String] {
    unit.outline().package.as_ref().map_or(&[], |package| &package.path)
}

/// A package moves as a whole, to where the first of its wanted classes belongs.
fn new_package<'a>(
    suite: &'a Suite,
    package: &[String],
    selection: &Selection,
) -> Option<&'a [String]> {
    let units = selection.own().map(|it| &*it.unit).filter(|it| package_of(it) == package);
    let first = suite
        .wanted
        .iter()
        .find(|it| units.clone().any(|unit| sureness(suite, it, unit).is_some()))?;
    let may_stay = suite.wanted.iter().any(|it| it.name == first.name && it.package == package);
    (!may_stay).then_some(&first.package)
}

fn moved_imports(suite: &Suite, unit: &Unit, selection: &Selection) -> Vec<Replacement> {
    let moved = unit.outline().imports.iter().filter_map(|import| {
        let length =
            import.path.iter().take_while(|it| !it.starts_with(char::is_uppercase)).count();
        let old = Some(&import.path[..length]).filter(|it| !it.is_empty())?;
        let new = new_package(suite, old, selection)?;
        let written = String::from_utf8_lossy(&unit.text[import.statement.clone()]);
        let mended =
            written.replacen(&format!(" {}", old.join(".")), &format!(" {}", new.join(".")), 1);
        Some((import.statement.clone(), if new.is_empty() { String::new() } else { mended }))
    });
    moved.collect()
}
