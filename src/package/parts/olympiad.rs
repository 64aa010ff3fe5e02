//! What the tasks of CMS, task-maker and TPS have in common.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{languages, programs};
use crate::language::interpreter;
use crate::model::text::{listed, visible};
use crate::model::{
    Addition, Building, Checker, CheckerStyle, Comparison, Error, Kind, LineEnds, Origin, Package,
    Recipe, Result, Source, Test, Validator,
};
use crate::package::files::{Folder, as_text, has_extension};
use crate::package::settings::{parse_file_name, read_settings};

/// A task of this kind without tests. `name` is used where the folder has another.
pub fn package(format: &'static str, folder: &Folder, name: Option<String>, kind: Kind) -> Package {
    let mut problem = Package { format, ..Package::default() };
    let name = name.filter(|name| parse_file_name(name).is_ok() && folder.name() != &name[..]);
    problem.task.name = name.unwrap_or_default();
    problem.task.line_ends = LineEnds::Untouched;
    problem.task.kind = kind;
    problem.task.building.flags = eval_flags();
    problem.authoring.blank_test =
        Test { comparison: Comparison::WhiteDiff, points: Some(1.into()), ..Test::default() };
    // Generators of large tests are often scripts, and the tools set them no limit.
    problem.authoring.limits.time = Some(Duration::from_secs(120));
    problem
}

/// Solutions open their files only under this macro.
pub fn eval_flags() -> BTreeMap<String, Vec<String>> {
    let flags = [("c", "-DEVAL"), ("cpp", "-DEVAL"), ("pascal", "-dEVAL")];
    flags.map(|(id, flag)| (id.into(), vec![flag.into()])).into()
}

/// Adds a test like the blank one. The task's kind and reference are known by now.
pub fn add_test(
    problem: &mut Package,
    name: String,
    [input, answer]: [PathBuf; 2],
    origin: Option<Origin>,
) -> &mut Test {
    let Package { task, authoring, .. } = problem;
    let solver = authoring.reference.clone();
    authoring.recipes.extend(origin.map(|it| Recipe { solver, ..Recipe::new(&input, it) }));
    let answer = Some(answer).filter(|it| task.has_plain_answers() || it.exists());
    task.tests.push(Test { name, input, answer, ..authoring.blank_test.clone() });
    task.tests.last_mut().expect("it was just added")
}

/// The program that is called one of `stems`, such as `gen/generator`, with any extension or none.
/// Its source goes before an executable.
pub fn program(top: &Folder, stems: &[&str]) -> Result<Option<Source>> {
    let mut found = Vec::new();
    for stem in stems {
        let (folder, stem) = stem.rsplit_once('/').unwrap_or(("", stem));
        let Some(folder) = top.folder(folder) else { continue };
        folder.check_where(|path| path.file_stem().is_some_and(|it| it == stem))?;
        let files = folder.files.iter().map(|name| folder.path.join(name));
        found.extend(files.filter(|path| path.file_stem().is_some_and(|it| it == stem)));
    }
    found.retain(|path| {
        !programs::is_header(path)
            && !programs::is_no_program(path.as_os_str())
            && !has_extension(path, &["orig", "bak", "pdf", "tex"])
    });
    if found.iter().any(|path| languages::of_program(path).is_some()) {
        found.retain(|path| languages::of_program(path).is_some());
    }
    if found.len() > 1 {
        let names: Vec<_> = found.iter().flat_map(|it| it.file_name()).map(as_text).collect();
        let names: Vec<_> = names.iter().map(|name| visible(name.as_bytes())).collect();
        let error = Error::at(&found[0], format!("cannot tell which of {} to use", listed(&names)));
        return Err(error.help("keep one of them"));
    }
    Ok(found.pop().map(tool))
}

/// A checker or a manager.
pub fn judge(top: &Folder, stems: &[&str]) -> Result<Option<Checker>> {
    Ok(program(top, stems)?.map(|source| Checker { source, style: CheckerStyle::Cms }))
}

/// One of the task's own programs.
pub fn tool(path: PathBuf) -> Source {
    // Tasks whose inputs stand in their list of tests have a link to `echo` for a generator.
    let target = path.canonicalize().ok().filter(|target| target.extension().is_none());
    let path = target.unwrap_or(path);
    Source { language: stated_language(&path), ..programs::with_headers(path, &[]) }
}

/// Python 3 would run some scripts for Python 2, and draw other random numbers.
pub fn stated_language(path: &Path) -> Option<String> {
    let text = has_extension(path, &["py"]).then(|| read_settings(path).ok())??;
    let name = interpreter(text.as_bytes())?.rsplit('/').next()?;
    (name.starts_with("python2") || matches!(name, "pypy" | "pypy2")).then(|| "python2".into())
}

/// The index of this validator, which is added if it is new.
pub fn validator_index(validators: &mut Vec<Validator>, validator: Validator) -> usize {
    validators.iter().position(|known| *known == validator).unwrap_or_else(|| {
        validators.push(validator);
        validators.len() - 1
    })
}

/// Whether this is a header or a unit for Pascal that goes with a grader.
pub fn is_library(path: &Path) -> bool {
    programs::is_header(path) || as_text(path).ends_with("lib.pas")
}

/// Adds the sources in `folder` that are called `stem`, and with them its libraries.
pub fn add_graders(building: &mut Building, folder: &Folder, stem: &str) -> Result<()> {
    let is_grader = |path: &Path| path.file_stem().is_some_and(|it| it == stem);
    folder.check_where(is_grader)?;
    let files = folder.files.iter().map(|name| folder.path.join(name));
    let (libraries, rest): (Vec<_>, Vec<_>) = files.partition(|path| is_library(path));
    for path in rest.into_iter().filter(|path| is_grader(path)) {
        if let Some(language) = languages::of_program(&path) {
            programs::add_grader(building, path, language);
        }
    }
    for path in libraries.into_iter().filter(|_| building.languages.is_some()) {
        let language = languages::of_program(&path).filter(|_| !programs::is_header(&path));
        let language = language.map(String::from);
        building.additions.push(Addition { language, ..programs::addition(path) });
    }
    Ok(())
}

/// The lines of a list of tests, each with the way to blame it.
pub fn numbered_lines<'a>(
    file: &'a Path,
    text: &'a str,
) -> impl Iterator<Item = (&'a str, impl Fn(String) -> Error + 'a)> {
    text.lines().zip(1..).map(move |(line, number): (_, usize)| {
        (line.trim(), move |why| Error::at(file, format!("line {number}: {}", visible(why))))
    })
}
