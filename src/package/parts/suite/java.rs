//! The tests that JUnit would find in a file.

use super::code::{CodeFile, ListedTest, Located, lineage};
use crate::model::Framework;
use crate::syntax::{Declaration, Declared};

const TEST_MARKS: [&str; 6] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];
const SKIP_MARKS: [&str; 2] = ["Disabled", "Ignore"];

pub fn list(code: &[CodeFile], file: usize) -> Vec<ListedTest<'_>> {
    let mut tests = Vec::new();
    for class in &code[file].found.all {
        list_class(code, vec![(file, class)], &mut tests);
    }
    tests
}

fn list_class<'a>(
    code: &'a [CodeFile],
    classes: Vec<Located<'a>>,
    tests: &mut Vec<ListedTest<'a>>,
) {
    let Some(&class) = classes.last().filter(|(_, it)| it.kind == Declared::Class) else { return };
    let ancestors = lineage(code, class);
    let is_junit3 = ancestors.iter().any(|(_, it)| it.bases.iter().any(|base| base == "TestCase"));
    let members =
        ancestors.iter().flat_map(|&(file, it)| it.members.iter().map(move |it| (file, it)));
    let members: Vec<_> = members.collect();
    let is_concrete = !class.1.is("abstract");
    let mut names = Vec::new();
    for (at, &function @ (file, member)) in members.iter().enumerate() {
        let framework = framework_of(&code[file]);
        if member.is_type() {
            let is_own = class.1.members.iter().any(|it| std::ptr::eq(it, member));
            let is_nested = member.mark(&["Nested"]).is_some();
            let is_new = classes.iter().all(|(_, it)| !std::ptr::eq(*it, member));
            if is_new && is_concrete && is_nested || is_own && member.is("static") {
                list_class(code, [&classes[..], &[function]].concat(), tests);
            }
        } else if is_concrete
            && is_test(member, framework, is_junit3)
            && !names.contains(&&member.name)
        {
            // JUnit 5 forgets a test that is overridden without its annotation.
            let overrides =
                |(_, it): &Located| it.name == member.name && it.mark(&["Override"]).is_some();
            if framework == Framework::JUnit5 && members[..at].iter().any(overrides) {
                continue;
            }
            names.push(&member.name);
            let mut marked = classes.iter().chain([&function]);
            let is_disabled = marked.any(|(_, it)| it.mark(&SKIP_MARKS).is_some());
            tests.push(ListedTest { framework, classes: classes.clone(), function, is_disabled });
        }
    }
}

fn is_test(method: &Declaration, framework: Framework, is_junit3: bool) -> bool {
    // JUnit 5 passes over these, while JUnit 4 fails on them.
    let is_passed_over =
        framework == Framework::JUnit5 && (method.is("private") || method.is("static"));
    method.kind == Declared::Function
        && (method.mark(&TEST_MARKS).is_some() && !is_passed_over
            || is_junit3 && method.name.starts_with("test") && method.is("public"))
}

/// A file may take its assertions from one JUnit and its annotations from the other.
fn framework_of(file: &CodeFile) -> Framework {
    let is_new = file.text.contains("org.junit.jupiter") && !file.imports("org.junit.Test");
    if is_new { Framework::JUnit5 } else { Framework::JUnit4 }
}

/// As `Class.forName` takes it.
pub fn binary_name(code: &[CodeFile], (file, class): Located) -> String {
    let around = code[file].types().into_iter().filter(|it| it.span.contains(&class.span.start));
    let classes = around.map(|it| &*it.name).collect::<Vec<_>>().join("$");
    [&code[file].found.package[..], &[classes]].concat().join(".")
}
