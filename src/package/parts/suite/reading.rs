//! Finds the unit tests among a problem's files, and the code that goes with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::assembly::{add_tests, suite_of};
use super::code::{self, CodeFile};
use super::ownership::Ownership;
use super::{doubts, java, libraries, python};
use crate::model::{Attachment, Diagnostic, Error, Kind, Owner, Package, Result, SuiteLanguage};
use crate::package::files::{Folder, as_text, by_name, files_at};

const MOST_FILES: usize = 1000;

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
    let mut needs = Ownership { language, code: &code, roots: &roots, students, included }.settle();
    // What a solution does without is no student's work.
    needs.owners.retain(|_, owner| !has_solution || *owner == Owner::Either);
    for (at, own) in code.iter().enumerate() {
        let is_unused = is_named(&own.file)
            && !needs.files.contains_key(&at)
            && (!roots.is_empty() || code::looks_like_tests(&own.text));
        if is_unused && own.found.has_errors {
            return Err(Error::at(&own.file.path, "it has a syntax error").help("mend it"));
        }
        let doubt = match needs.owners.get(&at) {
            _ if is_unused => doubts::without_tests(own, language),
            Some(&owner) => doubts::of_owner(&own.file.path, owner).filter(|_| !has_solution),
            None if found.contains_key(&at) && needs.files.contains_key(&at) => {
                doubts::unlisted_tests(own, language)
            }
            None => None,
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
