//! Makes a [`Suite`] and its tests of what was found in the teacher's files.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{CodeFile, ListedTest, Located};
use super::ownership::Needs;
use super::{gradescope, java, libraries};
use crate::model::text::listed;
use crate::model::units::count;
use crate::model::{
    Diagnostic, Package, Result, Suite, SuiteFile, SuiteLanguage, SuitePart, Test, UnitTest,
};
use crate::package::files::as_text;
use crate::package::parts::samples;

/// Tests whose code holds one of these may start processes.
const PROCESS_SIGNS: [&str; 6] =
    ["subprocess", "multiprocessing", "os.system", "os.popen", "ProcessBuilder", ".exec("];

/// The tests of each file that was searched, by its index.
pub type Found<'a> = BTreeMap<usize, Vec<ListedTest<'a>>>;

/// It has no tests yet. Files keep their indices, and those that are not needed stay empty.
pub fn suite_of(language: SuiteLanguage, code: &[CodeFile], found: &Found, needs: Needs) -> Suite {
    let mut suite =
        Suite { language, wanted: needs.wanted, reserved: needs.reserved, ..Suite::default() };
    if language == SuiteLanguage::Python {
        suite.reserved.extend(libraries::PYTHON_FRAMEWORKS.split_whitespace().map(String::from));
    }
    let declared = found.values().flatten().flat_map(|it| it.classes.iter().chain([&it.function]));
    let declared: Vec<Located> = declared.copied().collect();
    let unneeded = (0..code.len()).filter(|at| !needs.files.contains_key(at));
    suite.withheld = unneeded.map(|at| code[at].stem()).collect();
    // A student who lacks what is wanted has left it out.
    suite.withheld.retain(|name| suite.wanted.iter().all(|it| it.name != *name));
    suite.files.resize_with(code.len(), SuiteFile::default);
    for &at in needs.files.keys() {
        let own =
            declared.iter().filter(|(file, _)| *file == at).map(|(_, it)| (it.span.start, *it));
        let parts = BTreeMap::from_iter(own).into_values().map(|it| SuitePart {
            name: it.name.clone(),
            span: it.span.clone(),
            uses: BTreeSet::new(),
        });
        let CodeFile { file, text, found } = &code[at];
        let (name, path, text) = (file.name.clone(), file.path.clone(), text.clone());
        suite.starts_processes |= PROCESS_SIGNS.iter().any(|sign| text.contains(sign));
        let mut file = SuiteFile {
            name,
            path,
            text,
            parts: parts.collect(),
            owner: needs.owners.get(&at).copied().unwrap_or_default(),
            is_malformed: found.has_errors,
            ..SuiteFile::default()
        };
        for (place, name) in &found.uses {
            let innermost = file.parts.iter_mut().rfind(|part| part.span.contains(place));
            innermost.map_or(&mut file.uses, |part| &mut part.uses).insert(name.clone());
        }
        let mut waiting = vec![at];
        while let Some(next) = waiting.pop() {
            if file.needs.insert(next) {
                waiting.extend(&needs.files[&next]);
            }
        }
        suite.files[at] = file;
    }
    suite
}

pub fn add_tests(
    code: &[CodeFile],
    found: &Found,
    suite: &mut Suite,
    problem: &mut Package,
) -> Result<()> {
    let (mut tests, mut weights, mut disabled) = (Vec::new(), Vec::new(), Vec::new());
    for (&file, test) in
        found.iter().flat_map(|(file, tests)| tests.iter().map(move |it| (file, it)))
    {
        let classes: Vec<_> = test.classes.iter().map(|(_, it)| &*it.name).collect();
        let (own, function) = (&code[file].file, test.function.1.name.clone());
        let stem = as_text(&own.name.with_extension("")).into_owned();
        let name = [&[&*stem], &classes[..], &[&*function]].concat().join("/");
        if test.is_disabled {
            disabled.push(function);
            continue;
        }
        let class = match (suite.language, test.classes.last()) {
            (SuiteLanguage::Java, Some(&class)) => java::binary_name(code, class),
            _ => classes.join("::"),
        };
        let places = [&test.function].into_iter().chain(&test.classes);
        let places = places.map(|(file, it)| (*file, it.span.clone())).collect();
        let unit = UnitTest { framework: test.framework, file, class, function, places };
        if suite.tests.insert(name.clone(), unit).is_none() {
            let visible = gradescope::visibility(test).unwrap_or(samples::is_sample(&name));
            weights.push(gradescope::weight(code, test)?);
            tests.push(Test { name, input: own.path.clone(), visible, ..Test::default() });
        }
    }
    if !disabled.is_empty() {
        let (number, names) = (count(disabled.len(), "unit test"), listed(&disabled));
        problem.doubt(Diagnostic::new(format!("{number} marked as skipped will not run: {names}")));
    }
    if weights.iter().any(Option::is_some) {
        let unweighted = weights.iter().filter(|it| it.is_none()).count();
        if unweighted > 0 {
            let message = format!(
                "no weight for {}, so failing there costs nothing, as in Gradescope",
                count(unweighted, "unit test")
            );
            problem.doubt(Diagnostic::new(message).help("give each a weight, which may be 0"));
        }
        for (test, weight) in tests.iter_mut().zip(weights) {
            test.weight = Some(weight.unwrap_or_default());
        }
    }
    problem.task.tests = tests;
    Ok(())
}
