//! The keys of `problem.toml` for unit tests, and the folders that are suites without them.

use std::path::PathBuf;

use super::settings::Settings;
use crate::model::{Diagnostic, Package, Result, SuiteLanguage};
use crate::package::files::{Folder, files_at, has_extension};
use crate::package::parts::suite::{self, SuiteSettings};
use crate::package::settings::{SpannedText, TomlFile};

/// Makes the problem a suite if its settings say so, or if it has unit tests and no others.
pub fn read(
    document: &TomlFile,
    settings: &Settings,
    folders: &[&Folder],
    problem: &mut Package,
) -> Result<()> {
    let programs = [
        &settings.checker,
        &settings.interactor,
        &settings.manager,
        &settings.generator,
        &settings.validator,
    ];
    let files = [&settings.input_file, &settings.output_file];
    let keys = programs.into_iter().chain(files).flatten().map(|it| it.span());
    let for_other_tests = keys.chain(settings.tests.iter().map(|it| it.span())).next();
    let is_asked = settings.suite.as_ref().is_some_and(|it| !it.is_empty());
    if let Some(span) = for_other_tests.clone().filter(|_| is_asked) {
        let help = "make the other tests a problem of their own";
        return Err(document.error(span, "this does not go with `suite`", help));
    }
    if let Some(listed) = settings.tests.first().filter(|_| is_asked) {
        let message = "a problem has either unit tests or [[tests]]";
        return Err(document.error(listed.span(), message, "make two problems of it"));
    }
    if is_asked
        || settings.suite.is_none() && for_other_tests.is_none() && !has_other_tests(problem)
    {
        let answers: Vec<_> = problem.task.tests.iter().flat_map(|it| it.answer.clone()).collect();
        suite::read(folders, suite_settings(document, settings, folders)?, problem)?;
        doubt_replaced(answers, problem);
    } else if settings.suite.is_none() {
        doubt_unused(folders[0], problem);
    }
    let suite = problem.task.kind.suite();
    if let Some(name) = settings.suite.iter().flatten().next().filter(|_| suite.is_none()) {
        return Err(document.error(
            name.span(),
            "no unit test is found here",
            "name a file for unittest, pytest or JUnit",
        ));
    }
    match settings
        .classpath
        .first()
        .filter(|_| suite.is_none_or(|it| it.language != SuiteLanguage::Java))
    {
        Some(jar) => {
            Err(document.error(jar.span(), "only JUnit tests have a classpath", "remove it"))
        }
        None => Ok(()),
    }
}

/// Whether a folder without settings, which was read as `bare`, is a suite instead.
pub fn replaces(folder: &Folder, bare: &mut Package) -> bool {
    if has_other_tests(bare) {
        doubt_unused(folder, bare);
        return false;
    }
    !suite::test_files(folder).is_empty()
}

/// An input without an answer may well be a unit test's data.
fn has_other_tests(problem: &Package) -> bool {
    problem.task.tests.iter().any(|test| test.answer.is_some() || test.command.is_some())
}

/// Warns of inputs and answers that `suite` has put aside, unless the unit tests read such files.
fn doubt_replaced(mut answers: Vec<PathBuf>, problem: &mut Package) {
    let code = problem.task.kind.suite().map_or(&[][..], |suite| &suite.files);
    answers.retain(|answer| {
        let extension = format!(".{}", answer.extension().unwrap_or_default().display());
        !code.iter().any(|file| file.text.contains(&extension))
    });
    if !answers.is_empty() {
        let doubt =
            Diagnostic::new("only the unit tests run, and not the tests with these answers");
        problem.doubt(doubt.files(answers).help("make those a problem of their own"));
    }
}

/// Warns of unit tests that lie directly beside other tests, and so do not run.
fn doubt_unused(folder: &Folder, problem: &mut Package) {
    let is_near = |name: &PathBuf| name.parent().is_some_and(|it| it.as_os_str().is_empty());
    let has_tests =
        |path| std::fs::read_to_string(path).is_ok_and(|it| suite::looks_like_tests(&it));
    for file in
        suite::test_files(folder).iter().filter(|it| is_near(&it.name) && has_tests(&it.path))
    {
        let doubt = Diagnostic::saying(&file.path, "is not run, since there are other tests");
        problem.doubt(doubt.help(
            "to run it instead, name it under `suite` in problem.toml; `suite = []` leaves it out",
        ));
    }
}

fn suite_settings(
    document: &TomlFile,
    settings: &Settings,
    folders: &[&Folder],
) -> Result<SuiteSettings> {
    let existing = |names: &[SpannedText]| {
        names.iter().map(|it| document.existing(it)).collect::<Result<Vec<_>>>()
    };
    let mut read = SuiteSettings {
        included: existing(&settings.include)?,
        reference: settings.reference.as_ref().and_then(|it| document.existing(it).ok()),
        ..SuiteSettings::default()
    };
    let usable: Vec<_> = folders
        .iter()
        .flat_map(|it| suite::files_below(it))
        .flat_map(|it| it.path.canonicalize())
        .collect();
    for name in settings.suite.iter().flatten() {
        let path = document.existing(name)?;
        if !usable.iter().any(|it| it.starts_with(&path) && has_extension(it, &["py", "java"])) {
            let help =
                "name .py or .java files in the problem's folder, and not among its solutions";
            return Err(document.error(name.span(), "no unit test is found here", help));
        }
        read.named.push(path);
    }
    for name in &settings.classpath {
        let jars: Vec<_> =
            files_at(&document.existing(name)?).filter(|it| has_extension(it, &["jar"])).collect();
        if jars.is_empty() {
            return Err(document.error(
                name.span(),
                "this is no jar",
                "name a .jar file, or a folder of them",
            ));
        }
        read.classpath.extend(jars);
    }
    Ok(read)
}
