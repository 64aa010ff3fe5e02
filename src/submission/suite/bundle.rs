//! Lays out a program for unit tests as a [`Bundle`].

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::java;
use super::matching::is_admitted;
use crate::model::text::visible;
use crate::model::{Doubt, Owner, Suite, SuiteLanguage};
use crate::submission::bundle::{Bundle, FileContent, Form, file_name};
use crate::submission::codebase::Codebase;
use crate::submission::context::Context;
use crate::submission::edits;
use crate::submission::paths::common_folder;
use crate::submission::selection::Selection;

/// Files with which a student could configure the framework.
const FRAMEWORK_SETTINGS: [&str; 3] = ["pytest.ini", "META-INF", "junit-platform.properties"];

impl Codebase {
    /// It holds none of the tests. Also returns the indices of the files that it is known to use.
    pub fn bundle_for_suite(
        &self,
        suite: &Suite,
        selection: &Selection,
        problem: usize,
        context: &Context,
    ) -> (Bundle, BTreeSet<usize>) {
        let mut bundle = Bundle {
            own: selection.own().map(|part| Arc::clone(&part.unit)).collect(),
            guess: selection.guess.clone().map(Doubt::of_environment),
            caveat: self.caveat_for_suite(suite, selection),
            suite_files: suite
                .files
                .iter()
                .filter(|it| !it.needs.is_empty())
                .map(|it| it.name.clone())
                .collect(),
            ..Bundle::of(Form::Source(Arc::clone(&selection.language)))
        };
        let mut used: BTreeSet<_> = selection.files().collect();
        let home = common_folder(selection.own().map(|part| &*part.unit.path));
        for found in self.data_of(selection, &home, problem, context) {
            let inner = &self.files[found.file].inner;
            let is_setting =
                inner.iter().any(|name| FRAMEWORK_SETTINGS.iter().any(|it| name == *it));
            if !is_setting && self.units.get(&found.file).is_none_or(|it| is_admitted(suite, it)) {
                used.insert(found.file);
                for name in
                    inner.strip_prefix(&home).map(PathBuf::from).into_iter().chain(found.names)
                {
                    bundle.files.insert(name.clone(), self.content(found.file));
                    bundle.data.push(name);
                }
            }
        }
        let added = context.added_code(problem, &selection.language);
        for part in selection.own() {
            let (name, text) = match suite.language {
                SuiteLanguage::Python => {
                    (part.place.clone(), edits::text_of(&part.unit, selection))
                }
                SuiteLanguage::Java => java::file_of(suite, &part.unit, selection),
            };
            if part.unit.file == selection.entry.file
                || !added.iter().any(|it| part.unit.is_called(&it.stem))
            {
                bundle.entry.get_or_insert(name.clone());
                bundle.sources.push(name.clone());
                bundle.files.insert(name, FileContent::InMemory(text));
            }
        }
        for unit in added {
            bundle.files.insert(unit.path.clone(), FileContent::InMemory(Arc::clone(&unit.text)));
            bundle.sources.push(unit.path.clone());
            bundle.added.push(unit.path.clone());
        }
        bundle.sources = Vec::from_iter(BTreeSet::from_iter(bundle.sources));
        let left_out = (0..self.files.len()).filter(|at| !used.contains(at));
        bundle.left_out = left_out.map(|at| self.files[at].inner.clone()).collect();
        (bundle, used)
    }

    /// Says where juror's guess at whose file is whose may cost points.
    fn caveat_for_suite(&self, suite: &Suite, selection: &Selection) -> Option<Doubt> {
        let is_used = |name: &str| {
            selection.own().map(|it| it.unit.outline()).any(|outline| match suite.language {
                SuiteLanguage::Python => {
                    outline.imports.iter().any(|it| it.path.iter().any(|it| it == name))
                }
                SuiteLanguage::Java => outline.uses.contains(name),
            })
        };
        let replaced = self.units.values().find(|unit| {
            let mut namesakes = suite
                .files
                .iter()
                .filter(|it| it.name.file_stem().is_some_and(|it| *it == *unit.module));
            namesakes.any(|file| {
                let is_changed = file.text.as_bytes().trim_ascii() != unit.text.trim_ascii();
                is_changed
                    && (file.owner == Owner::Unclear
                        || file.owner == Owner::Teacher && is_used(&unit.module))
            })
        });
        let is_own = |name: &String| {
            selection
                .own()
                .any(|it| it.unit.module == *name || it.unit.outline().definitions.contains(name))
        };
        let withheld = suite.withheld.iter().find(|name| is_used(name) && !is_own(name));
        let replaced =
            replaced.map(|it| format!("its own {} gave way to the problem's", file_name(&it.path)));
        let withheld = withheld.map(|it| {
            format!("it uses the problem's {}, which is not under `include`", visible(it))
        });
        replaced.or(withheld).map(Doubt::of_environment)
    }
}
