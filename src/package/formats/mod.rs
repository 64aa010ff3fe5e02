//! The formats of problems, each in a file or a folder of its own.

mod bare;
mod cms;
mod dmoj;
mod format;
mod hydro;
mod icpc;
mod lemon;
mod luogu;
pub mod native;
mod polygon;
mod tps;
pub mod unread;

use std::path::Path;

use super::files::{Folder, TemporaryFiles, has_extension};
use super::options::Overrides;
use crate::model::{Error, Package, Result};
use format::Format;

/// A folder has the first format that recognises it, so plainer signs come first.
const FORMATS: &[Format] = &[
    native::FORMAT,
    hydro::EXPORT,
    icpc::FORMAT,
    polygon::FORMAT,
    cms::FORMAT,
    tps::FORMAT,
    dmoj::FORMAT,
    lemon::FORMAT,
    luogu::FORMAT,
    hydro::FORMAT,
    unread::FORMAT,
    icpc::WITHOUT_SETTINGS,
    luogu::WITHOUT_SETTINGS,
];

/// Returns `None` for a bare folder.
pub fn detect(folder: &Folder) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(folder))
}

pub fn read(
    folder: &Folder,
    overrides: &Overrides,
    temporary: &mut TemporaryFiles,
) -> Result<Vec<Package>> {
    let format = detect(folder);
    settings_names().try_for_each(|name| folder.check_entry(name))?;
    if format.is_none_or(|format| format.settings.is_empty()) {
        refuse_misnamed_settings(folder)?;
    }
    match format {
        Some(format) => (format.read)(folder, overrides, temporary),
        None => {
            let mut bare = bare::read(folder, overrides, temporary)?;
            let is_suite = native::suite::replaces(folder, &mut bare);
            Ok(vec![if is_suite {
                native::read(folder, None, overrides, temporary)?
            } else {
                bare
            }])
        }
    }
}

/// Reads a problem whose settings, if it has any, are in `home`, apart from its `tests`.
pub fn read_split(
    home: &Folder,
    tests: &Folder,
    overrides: &Overrides,
    temporary: &mut TemporaryFiles,
) -> Result<Vec<Package>> {
    if home.file(native::SETTINGS).is_none() {
        unread::refuse(home).and(unread::refuse(tests))?;
        refuse_misnamed_settings(home)?;
    }
    Ok(vec![native::read(home, Some(tests), overrides, temporary)?])
}

pub fn settings_names() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.settings).copied()
}

pub fn is_settings_file(path: &Path) -> bool {
    settings_names().any(|name| match name.strip_prefix("*.") {
        Some(extension) => has_extension(path, &[extension]),
        None => path.ends_with(name),
    })
}

/// Notepad and TextEdit add an extension, which the file manager then hides.
fn refuse_misnamed_settings(folder: &Folder) -> Result<()> {
    let extended =
        settings_names().flat_map(|name| ["txt", "rtf"].map(|it| (format!("{name}.{it}"), name)));
    for (wrong, right) in extended.chain([("problem.yml".into(), "problem.yaml")]) {
        if let Some(file) = folder.file(&wrong).filter(|_| folder.file(right).is_none()) {
            let message = format!("if these are settings, rename it to {right}, as plain text");
            return Err(Error::at(&file, message));
        }
    }
    Ok(())
}
