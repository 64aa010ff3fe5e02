//! Which of an author's files the tests ask for, and which must stay away from them.

use crate::model::{Owner, Suite, SuiteLanguage, Wanted};
use crate::submission::context::Context;
use crate::submission::unit::Unit;
use crate::syntax::Import;

const FRAMEWORKS: [&str; 8] = [
    "unittest.",
    "pytest.",
    "org.junit.",
    "junit.",
    "org.hamcrest.",
    "org.opentest4j.",
    "org.assertj.",
    "juror.",
];

/// How surely a file is what the tests ask for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// It defines something that they take from the module.
    Contents,
    /// They take it from the package, as in `from shapes import circle`.
    Member,
    Name,
}

/// The problem's unit tests, if it has any and they can test this file.
pub fn suite_for<'a>(entry: &Unit, problem: usize, context: &Context<'a>) -> Option<&'a Suite> {
    context.problems[problem].kind.suite().filter(|suite| is_admitted(suite, entry))
}

/// Whether it may lie beside the tests: it takes the place of nothing that they count on.
pub fn is_admitted(suite: &Suite, unit: &Unit) -> bool {
    let teachers = suite.files.iter().filter(|file| file.owner != Owner::Either);
    let teachers = teachers.filter_map(|file| file.name.file_stem()?.to_str());
    let mut taken =
        teachers.filter(|it| *it != "__init__").chain(suite.reserved.iter().map(|it| &**it));
    unit.language.id == suite.language.id()
        && !taken
            .any(|name| name == unit.module || unit.is_index() && unit.folder().ends_with(name))
        && !unit.outline().package.as_ref().is_some_and(is_framework)
        && !is_own_test(unit)
}

fn is_own_test(unit: &Unit) -> bool {
    unit.is_aside
        && (unit.module.starts_with("test_") || unit.outline().imports.iter().any(is_framework))
}

fn is_framework(name: &Import) -> bool {
    let path = name.path.join(".") + ".";
    FRAMEWORKS.iter().any(|start| path.starts_with(start))
}

pub fn sureness(suite: &Suite, wanted: &Wanted, unit: &Unit) -> Option<Sureness> {
    let definitions = &unit.outline().definitions;
    match suite.language {
        SuiteLanguage::Java => (definitions.contains(&wanted.name) || unit.module == wanted.name)
            .then_some(Sureness::Name),
        SuiteLanguage::Python if unit.is_called(&wanted.name) => Some(Sureness::Name),
        SuiteLanguage::Python => {
            // `circle.py` may hold the function `circle` of the module that is wanted.
            let is_package = unit.folder().ends_with(&wanted.name)
                || !wanted.is_sure && wanted.members.is_disjoint(definitions);
            if is_package && wanted.members.contains(&unit.module) {
                Some(Sureness::Member)
            } else {
                (!wanted.members.is_disjoint(definitions)).then_some(Sureness::Contents)
            }
        }
    }
}
