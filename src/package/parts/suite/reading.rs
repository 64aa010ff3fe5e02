//! Makes a [`Suite`] and its tests from a problem's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::code::{self, CodeFile, ListedTest, Located};
use super::ownership::{Needs, Ownership};
use super::{gradescope, java, libraries, python};
use crate::model::text::listed;
use crate::model::units::count;
use crate::model::{
    Attachment, Diagnostic, Error, Kind, Package, Points, Result, Suite, SuiteFile, SuiteLanguage,
    SuitePart, Test, UnitTest,
};
use crate::package::files::{Folder, as_text, by_name, files_at};
use crate::package::parts::samples;

const MOST_FILES: usize = 1000;
/// Tests whose code holds one of these may start processes.
const PROCESS_SIGNS: [&str; 6] =
    ["subprocess", "multiprocessing", "os.system", "os.popen", "ProcessBuilder", ".exec("];

/// What a problem's settings say. All paths are real.
#[derive(Default)]
pub struct SuiteSettings {
    /// Files or folders of tests. Without any, files are known by their names.
    pub named: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub included: Vec<PathBuf>,
    pub reference: Option<PathBuf>,
}

/// Makes the problem a suite, unless no unit test is found.
pub fn read(folders: &[&Folder], settings: SuiteSettings, problem: &mut Package) -> Result<()> {
    let mut files: Vec<_> = folders.iter().flat_map(|folder| code::files_below(folder)).collect();
    let is_real_in = |file: &Attachment, places: &[PathBuf]| {
        file.path.canonicalize().is_ok_and(|real| places.iter().any(|it| real.starts_with(it)))
    };
    let is_listed = |file: &Attachment| {
        settings.named.iter().any(|it| file.path.canonicalize().is_ok_and(|real| real == *it))
    };
    let is_offered =
        |file: &Attachment| settings.named.is_empty() || is_real_in(file, &settings.named);
    let is_named = |file: &Attachment| {
        is_listed(file) || is_offered(file) && code::subject(&file.name).is_some()
    };
    let Some(language) = language_of(files.iter().filter(|it| is_named(it)))? else {
        return Ok(());
    };
    files.retain(|file| code::language_of(&file.name) == Some(language));
    if files.len() > MOST_FILES {
        let message = format!("it holds more than {MOST_FILES} files of code");
        return Err(
            Error::at(&folders[0].path, message).help("keep the tests in a folder of their own")
        );
    }
    files.sort_by(|a, b| by_name(&as_text(&a.name), &as_text(&b.name)));
    let included = settings.included.iter().flat_map(|it| files_at(it)).map(|it| code::stem(&it));
    let included: BTreeSet<_> = included.collect();
    files.retain(|file| is_named(file) || !is_real_in(file, &settings.included));
    let code = files.into_iter().map(|file| CodeFile::read(file, language));
    let code = code.collect::<Result<Vec<_>>>()?;

    let mut found = BTreeMap::new();
    for (at, own) in code.iter().enumerate() {
        // Other names do for JUnit's runners and for unittest, so such tests must not go unrun.
        let may_hold_tests = language == SuiteLanguage::Java || own.stem().starts_with("test");
        if is_named(&own.file) || is_offered(&own.file) && may_hold_tests {
            let list = if language == SuiteLanguage::Java { java::list } else { python::list };
            found.insert(at, list(&code, at));
        }
    }
    let roots: BTreeSet<_> =
        found.iter().filter(|(_, it)| !it.is_empty()).map(|(at, _)| *at).collect();
    let (students, has_solution) =
        students_names(folders, &settings, roots.iter().map(|&at| &code[at]));
    let (needs, unclear) =
        Ownership { language, code: &code, roots: &roots, students, included }.settle();
    for (at, own) in code.iter().enumerate() {
        let is_unused = is_named(&own.file)
            && !needs.files.contains_key(&at)
            && (!roots.is_empty() || code::looks_like_tests(&own.text));
        if is_unused && own.found.has_errors {
            return Err(Error::at(&own.file.path, "it has a syntax error").help("mend it"));
        }
        let doubt = match () {
            () if is_unused && !own.text.contains("SuiteClasses") => {
                Some(without_tests(&own.file.path, language))
            }
            () if unclear.contains(&at) && !has_solution => Some(unclear_owner(&own.file.path)),
            () => unlisted_tests(own, language)
                .filter(|_| found.contains_key(&at) && needs.files.contains_key(&at)),
        };
        doubt.into_iter().for_each(|doubt| problem.doubt(doubt));
    }
    if !roots.is_empty() {
        let mut suite = suite_of(language, &code, &found, needs);
        suite.classpath = settings.classpath;
        add_tests(&code, &found, &mut suite, problem)?;
        problem.task.kind = Kind::Suite(Arc::new(suite));
        problem.flaws.stray_answers.clear();
    }
    Ok(())
}

fn language_of<'a>(files: impl Iterator<Item = &'a Attachment>) -> Result<Option<SuiteLanguage>> {
    let mut known = files.filter_map(|file| Some((code::language_of(&file.name)?, &file.path)));
    let Some((language, first)) = known.next() else { return Ok(None) };
    match known.find(|(other, _)| *other != language) {
        None => Ok(Some(language)),
        Some((_, other)) => {
            let error =
                Diagnostic::at(first, "a problem's unit tests must all be in one language, unlike");
            let help =
                "give each its own folder, or name those to run with `suite` in problem.toml";
            Err(error.files([other]).help(help).into_error())
        }
    }
}

/// The names of what students write, and whether a solution shows them.
fn students_names<'a>(
    folders: &[&Folder],
    settings: &SuiteSettings,
    test_files: impl Iterator<Item = &'a CodeFile>,
) -> (BTreeSet<String>, bool) {
    let usual = folders
        .iter()
        .flat_map(|it| ["solutions/accepted", "solution"].map(|name| it.folder(name)));
    let solutions = usual.flatten().map(|it| &it.path).chain(&settings.reference);
    let files =
        solutions.flat_map(|path| files_at(path)).filter(|it| code::language_of(it).is_some());
    let mut names: BTreeSet<_> = files.map(|file| code::stem(&file)).collect();
    names.retain(|name| !["__init__", "conftest"].contains(&&**name));
    let has_solution = !names.is_empty();
    names.insert(as_text(folders[0].name()).replace('-', "_"));
    // `test_random.py` more likely tests at random than tests `random.py`.
    let subjects = test_files.filter_map(|it| code::subject(&it.file.name));
    names.extend(subjects.filter(|it| {
        !it.is_empty() && !libraries::is_python_library(it) && !libraries::is_reserved_class(it)
    }));
    (names, has_solution)
}

fn without_tests(file: &Path, language: SuiteLanguage) -> Diagnostic {
    Diagnostic::saying(file, "holds no test").help(match language {
        SuiteLanguage::Python => {
            "a test's name starts with `test`, and its class extends TestCase or starts with `Test`"
        }
        SuiteLanguage::Java => "mark each test with JUnit's @Test",
    })
}

fn unclear_owner(file: &Path) -> Diagnostic {
    Diagnostic::saying(
        file,
        "is taken for a helper of the tests, and replaces any student's file of that name",
    )
    .help("if students write it, move it into solutions/accepted/; if not, name it in `include`")
}

fn unlisted_tests(file: &CodeFile, language: SuiteLanguage) -> Option<Diagnostic> {
    if file.found.has_errors {
        let doubt = Diagnostic::saying(
            &file.file.path,
            "has syntax that juror cannot read, so a test may be missed",
        );
        return Some(doubt.help("mend it, or check the list of tests"));
    }
    let maker = python::maker_of_tests(file).filter(|_| language == SuiteLanguage::Python)?;
    let doubt = Diagnostic::saying(
        &file.file.path,
        format!("may make tests with {maker}, which are not run"),
    );
    Some(doubt.help("write each as a function, or use subTest or parametrize"))
}

type Found<'a> = BTreeMap<usize, Vec<ListedTest<'a>>>;

/// It has no tests yet. Files keep their indices, and those that are not needed stay empty.
fn suite_of(language: SuiteLanguage, code: &[CodeFile], found: &Found, needs: Needs) -> Suite {
    let mut suite =
        Suite { language, wanted: needs.wanted, reserved: needs.reserved, ..Suite::default() };
    if language == SuiteLanguage::Python {
        suite.reserved.extend(libraries::PYTHON_FRAMEWORKS.split_whitespace().map(String::from));
    }
    let declared = found.values().flatten().flat_map(|it| it.classes.iter().chain([&it.function]));
    let declared: Vec<Located> = declared.copied().collect();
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

fn add_tests(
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
            test.weight = Some(weight.unwrap_or(Points::default()));
        }
    }
    problem.task.tests = tests;
    Ok(())
}
