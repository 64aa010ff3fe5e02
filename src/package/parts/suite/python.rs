//! The tests that unittest or pytest would find in a file.

use super::code::{CodeFile, ListedTest, Located, lineage};
use crate::model::Framework;
use crate::syntax::{Declaration, Declared};

pub fn list(code: &[CodeFile], file: usize) -> Vec<ListedTest<'_>> {
    let mut tests = Vec::new();
    let own = &code[file];
    let all = in_effect(own.found.all.iter().map(|it| (file, it)).rev());
    let has_cases = all.iter().any(|&it| it.1.is_type() && is_test_case(code, it));
    let has_conftest =
        code.iter().any(|it| it.stem() == "conftest" && own.folder().starts_with(it.folder()));
    let is_pytest = has_conftest || own.imports("pytest") || !has_cases;
    for found @ (_, declaration) in all {
        if declaration.is_type() {
            list_class(code, vec![found], &mut tests);
        } else if is_test(declaration) && (is_pytest || !own.uses(&declaration.name)) {
            // Beside unittest's classes, a function that they call is a helper.
            let (framework, is_disabled) = (Framework::Pytest, is_skipped(declaration));
            tests.push(ListedTest { framework, classes: Vec::new(), function: found, is_disabled });
        }
    }
    tests.iter_mut().filter(|_| is_pytest).for_each(|test| test.framework = Framework::Pytest);
    tests
}

fn list_class<'a>(
    code: &'a [CodeFile],
    classes: Vec<Located<'a>>,
    tests: &mut Vec<ListedTest<'a>>,
) {
    let Some(&class) = classes.last() else { return };
    let ancestors = lineage(code, class);
    let members =
        ancestors.iter().flat_map(|&(file, it)| it.members.iter().rev().map(move |it| (file, it)));
    let members = in_effect(members);
    let member = |name: &str| members.iter().find(|(_, it)| it.name == name).map(|(_, it)| it);
    let framework = match is_test_case(code, class) {
        true if classes.len() == 1 => Framework::Unittest,
        true => Framework::Pytest,
        false
            if class.1.name.starts_with("Test")
                && member("__init__").is_none()
                && !is_mixin(code, class) =>
        {
            Framework::Pytest
        }
        false => return,
    };
    if member("__test__").is_some_and(|it| it.kind == Declared::Variable("False".into())) {
        return;
    }
    for &function @ (file, declaration) in &members {
        if is_test(declaration) {
            let mut around = classes.iter().chain(&ancestors);
            let is_disabled = is_skipped(declaration) || around.any(|(_, it)| is_skipped(it));
            tests.push(ListedTest { framework, classes: classes.clone(), function, is_disabled });
        } else if declaration.is_type() && !is_test_case(code, class) && file == class.0 {
            let is_new = classes.iter().all(|(_, it)| !std::ptr::eq(*it, declaration));
            if is_new {
                list_class(code, [&classes[..], &[function]].concat(), tests);
            }
        }
    }
}

/// The first of each name, unless that deletes it. They come back in the order of the source.
fn in_effect<'a>(latest_first: impl Iterator<Item = Located<'a>>) -> Vec<Located<'a>> {
    let mut names = std::collections::HashSet::new();
    let mut all: Vec<_> = latest_first.filter(|(_, it)| names.insert(&it.name)).collect();
    all.retain(|(_, it)| it.kind != Declared::Deleted);
    all.sort_by_key(|(file, it)| (*file, it.span.start));
    all
}

fn is_test(declaration: &Declaration) -> bool {
    declaration.kind == Declared::Function
        && declaration.name.starts_with("test")
        && declaration.mark(&["fixture", "property"]).is_none()
}

fn is_skipped(declaration: &Declaration) -> bool {
    declaration.mark(&["skip"]).is_some()
}

fn is_test_case(code: &[CodeFile], class: Located) -> bool {
    lineage(code, class).iter().any(|&(file, class)| {
        let imports = &code[file].found.imports;
        let renamed = imports
            .iter()
            .filter(|it| class.bases.iter().any(|base| it.alias.as_ref() == Some(base)));
        let mut bases = class.bases.iter().chain(renamed.flat_map(|it| &it.member));
        bases.any(|base| base.ends_with("TestCase"))
    })
}

/// Whether it only lends its tests to classes of unittest's.
fn is_mixin(code: &[CodeFile], (_, class): Located) -> bool {
    let mut all =
        code.iter().enumerate().flat_map(|(at, it)| it.types().into_iter().map(move |it| (at, it)));
    all.any(|heir| heir.1.bases.contains(&class.name) && is_test_case(code, heir))
}

/// What the file makes tests with as it runs, if anything.
pub fn maker_of_tests(file: &CodeFile) -> Option<&'static str> {
    let sets_tests = file
        .text
        .lines()
        .any(|line| line.trim_start().starts_with("setattr(") && !line.contains("(self,"));
    let signs = [
        ("setattr", sets_tests),
        ("a metaclass", file.uses("metaclass")),
        ("load_tests", file.found.all.iter().any(|it| it.name == "load_tests")),
    ];
    signs.into_iter().find(|(_, is_there)| *is_there).map(|(name, _)| name)
}
