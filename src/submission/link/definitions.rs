//! The files that define what another uses, as in C and Java.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::linker::Linker;
use crate::submission::selection::ProgramPart;
use crate::submission::unit::Unit;

impl Linker<'_> {
    pub(super) fn take_definers(&mut self, user: &ProgramPart) {
        if user.unit.is_header {
            self.take_source_of_header(user);
        }
        let is_class = self.selection.language.names_follow_classes;
        let helpers = self.helpers().filter(|it| is_class || !self.is_for_another_problem(it));
        let helpers: Vec<_> = helpers.filter(|it| !it.has_own_start()).cloned().collect();
        let uses = &user.unit.outline().uses;
        // Two packages may each have a class of one name.
        let mut offers = BTreeMap::<_, Vec<_>>::new();
        for unit in &helpers {
            let definitions = &unit.outline().definitions;
            if !self.code.afford(definitions.len().min(uses.len())) {
                return;
            }
            let package = package_of(unit).filter(|it| user.unit.mentions(&format!("{it}.")));
            for name in definitions.intersection(uses) {
                offers.entry((name, package.clone())).or_default().push(unit);
            }
        }
        for ((name, package), offers) in offers {
            let defines = |ProgramPart { unit, .. }: &ProgramPart| {
                self.code.afford(1)
                    && unit.outline().definitions.contains(name)
                    && (package.is_none() || package == package_of(unit))
            };
            if !self.selection.parts.iter().any(defines) && !self.code.is_too_tangled() {
                self.take_one_of(offers, user);
            }
        }
    }

    /// `list.c` goes with `list.h`.
    fn take_source_of_header(&mut self, header: &ProgramPart) {
        let is_source = |unit: &Unit| !unit.is_header && unit.is_called(&header.unit.module);
        let sources = self.helpers().filter(|unit| is_source(unit) && !unit.has_own_start());
        if !self.selection.parts.iter().any(|part| is_source(&part.unit))
            && let Some(source) = self.nearest(sources, Some(&header.place))
        {
            self.take(&source);
        }
    }

    /// The author's build file knows best. Without it, a file beside the one taken may be meant.
    fn take_one_of(&mut self, mut offers: Vec<&Arc<Unit>>, user: &ProgramPart) {
        let names = &self.selection.language.structure.macro_files;
        if offers.len() > 1
            && let Some(build) = self.code.nearest_file(names, &self.selection.entry)
            && offers.iter().any(|unit| build.names(unit))
        {
            offers.retain(|unit| build.names(unit));
        }
        let Some(taken) = self.nearest(offers.clone(), Some(&user.place)) else { return };
        self.take(&taken);
        let others = offers.iter().filter(|it| {
            it.folder() == taken.folder() && it.module != taken.module && it.text != taken.text
        });
        self.selection.passed_over.extend(others.filter(|it| !it.is_aside).flat_map(|it| it.file));
    }
}

fn package_of(unit: &Unit) -> Option<String> {
    Some(unit.outline().package.as_ref()?.path.join("."))
}
