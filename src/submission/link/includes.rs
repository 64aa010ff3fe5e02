//! The files that are asked for by their paths, as with `#include`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::linker::Linker;
use crate::submission::names::{extension, file_stem};
use crate::submission::paths::without_dots;
use crate::submission::selection::{ProgramPart, Selection};
use crate::submission::unit::Unit;
use crate::syntax::Include;

/// Each may have to be looked for on the disk.
const STEPS_FOR_INCLUDE: usize = 100;

impl Linker<'_> {
    pub(super) fn take_included(&mut self, user: &ProgramPart) {
        for include in &user.unit.outline().includes {
            if !self.code.afford(STEPS_FOR_INCLUDE + self.pool.len() * 2) {
                return;
            }
            let Some((unit, place)) = self.included(user, include) else { continue };
            let at = self.take(&unit);
            self.selection.parts[at].is_included |= at > 0 || self.selection.driver.is_some();
            match include.is_system {
                // The compiler looks for these in the build's top folder.
                true => drop(self.selection.forwards.insert(include.path.clone().into(), at)),
                false => self.offer_at(place, at),
            }
        }
    }

    /// The file that `include` means, and the place where the compiler will look for it.
    pub fn included(&self, user: &ProgramPart, include: &Include) -> Option<(Arc<Unit>, PathBuf)> {
        let wanted = PathBuf::from(include.path.replace('\\', "/"));
        let name = wanted.file_name()?.to_string_lossy();
        if include.is_system && is_system_header(&include.path) {
            return None;
        }
        let (stem, ending) = (file_stem(&name), extension(&wanted));
        let namesakes = self.pool.iter().filter(|unit| {
            let is_named = match include.is_system {
                true => unit.path.ends_with(&wanted),
                false => !unit.is_index() && unit.is_called(&stem),
            };
            let is_for_driver =
                Arc::ptr_eq(unit, &self.selection.entry) && user.unit.file.is_none();
            (is_named || unit.path.ends_with(&*name))
                && extension(&unit.path) == ending
                && !Arc::ptr_eq(unit, &user.unit)
                && (unit.file.is_none() || is_for_driver || !unit.has_own_start())
        });
        let folder = user.place.parent()?;
        let meant = without_dots(&folder.join(&wanted));
        let unit = self.nearest(namesakes, meant.as_deref().or(Some(&user.place)))?;
        Some((unit, without_dots(&folder.join(&include.path))?))
    }

    /// Lets a file that looks in `place` find the part `at`.
    pub fn offer_at(&mut self, place: PathBuf, at: usize) {
        let Selection { parts, forwards, language, .. } = &mut self.selection;
        if parts.iter().any(|part| part.place == place) {
            return;
        }
        match language.structure.forward {
            Some(_) => drop(forwards.insert(place, at)),
            None => parts[at].place = place,
        }
    }
}

pub fn is_system_header(path: &str) -> bool {
    Path::new("/usr/include").join(path).exists() || !path.contains('.')
}
