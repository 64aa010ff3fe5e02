//! The files that are asked for by their names, as with `import`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::linker::Linker;
use crate::submission::codebase::search_steps;
use crate::submission::names::extension;
use crate::submission::selection::ProgramPart;
use crate::submission::unit::Unit;

impl Linker<'_> {
    pub(super) fn take_modules(&mut self, user: &ProgramPart) {
        let outline = user.unit.outline();
        let imported: BTreeSet<_> = outline.imports.iter().flat_map(|it| &it.path).collect();
        // In `from lib import io`, the member may be a module too.
        let members = outline.members.iter();
        let members = members.filter(|(owner, _)| owner.is_empty() || imported.contains(owner));
        if !self.code.afford(outline.imports.len() + outline.members.len()) {
            return;
        }
        for name in imported.iter().copied().chain(members.map(|(_, member)| member)) {
            if !self.code.afford(self.pool.len()) {
                return;
            }
            for unit in self.modules_called(name, &user.unit) {
                let at = self.take(&unit);
                // `from shapes import Circle` names a class, and not `circle.py`.
                let is_module = imported.contains(name) || unit.module == *name;
                if is_module && unit.stem != *name && !unit.is_index() && unit.file.is_some() {
                    let place = &mut self.selection.parts[at].place;
                    place.set_file_name(format!("{name}.{}", extension(&unit.path)));
                }
            }
        }
        // Importing a module of a package runs the package's own file first.
        self.take_each(|_, unit| {
            unit.stem == "__init__" && user.unit.path.starts_with(unit.folder())
        });
    }

    /// Several folders may each have a module of this name. Of each, one version is taken.
    fn modules_called(&self, name: &str, user: &Arc<Unit>) -> Vec<Arc<Unit>> {
        let home = self.selection.entry.folder();
        let is_within_reach = |unit: &Unit| {
            let folder = unit.folder().file_name().unwrap_or_default().to_string_lossy();
            unit.file.is_none()
                || unit.path.starts_with(home)
                || home.starts_with(unit.folder())
                || self.code.afford(search_steps(&user.text)) && user.mentions(&folder)
        };
        let offers = self.pool.iter().filter(|unit| {
            !unit.is_header
                && unit.is_called(name)
                // `import random` in `random (1).py` does not mean an earlier attempt.
                && (unit.module != user.module || unit.folder() != user.folder())
                && is_within_reach(unit)
        });
        let mut by_folder = BTreeMap::<_, Vec<_>>::new();
        offers.for_each(|unit| by_folder.entry(unit.folder()).or_default().push(unit));
        let chosen = by_folder.into_values().filter_map(|versions| {
            let taken = versions.iter().find(|unit| self.selection.index_of(unit).is_some());
            self.nearest(taken.map_or_else(|| versions.clone(), |&unit| vec![unit]), None)
        });
        chosen.collect()
    }
}
