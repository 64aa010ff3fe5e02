//! Which folders are problems, and of which format.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::detect::{Format, SETTINGS_FILES};
use super::folder::{Folder, has_extension};
use super::pairing::{self, text};
use super::{Options, Scratch, bare, fault, native, roles, samples, wording};
use crate::archive;
use crate::model::{Error, Package, Result};

/// How many archives may lie one inside the other.
const DEEPEST_ARCHIVE: usize = 3;
/// Names of subfolders that are parts of one problem, without a plural `s` or a number.
const PARTS: [&str; 18] = [
    "sample", "example", "secret", "hidden", "public", "private", "visible", "test", "testcase",
    "testdata", "testset", "pretest", "systest", "case", "data", "subtask", "group", "batch",
];
/// A tool that olympiads copy into their contests, with unfinished example problems.
const VENDORED: &str = "testdata_tools";

struct Survey<'a> {
    options: &'a Options,
    scratch: &'a mut Scratch,
    /// Each with the path by which it was reached.
    problems: Vec<(PathBuf, Package)>,
    errors: Vec<Error>,
    warnings: Vec<String>,
    doubts: Vec<String>,
    archives_open: usize,
}

pub fn problems_at(path: &Path, options: &Options, scratch: &mut Scratch) -> Result<Vec<Package>> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let is_folder = path.metadata().map_err(unreadable)?.is_dir();
    // Links stay unresolved: `testdata/NAME` may be one, and still belongs to `problems/NAME`.
    let goes_up = path.components().any(|part| part == Component::ParentDir);
    let named = if goes_up { path.canonicalize() } else { std::path::absolute(path) };
    let named = named.map_err(unreadable)?;
    let (problems, errors, warnings, doubts) = Default::default();
    let mut survey =
        Survey { options, scratch, problems, errors, warnings, doubts, archives_open: 0 };
    let is_settings = SETTINGS_FILES.iter().any(|name| named.ends_with(name));
    match named.parent() {
        _ if is_folder => survey.top(&Folder::read(path)?, &named)?,
        _ if is_archive(&named) => survey.archive(&named, &named, Survey::top)?,
        Some(parent) if is_settings || has_extension(path, &["cdf"]) => {
            survey.top(&Folder::read(parent)?, parent)?;
        }
        _ => {
            return Err(fault(
                path,
                "not a folder or an archive; name the folder that holds the tests",
            ));
        }
    }
    survey.finish(&named)
}

impl Survey<'_> {
    /// The folder that the user named.
    fn top(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        if has_settings(folder, named) {
            return self.problem(folder, named);
        }
        let holds_problems = holds_problems(folder, named);
        if self.options.one_problem && holds_problems {
            self.warnings
                .push("with --one-problem, the settings in subfolders are not used".into());
        }

        let is_several = !self.options.one_problem
            && (holds_problems
                || holds_only_archives(folder)
                || !(self.options.has_submission || is_one_problem(folder)));
        if is_several {
            self.each_inside(folder, named);
        }
        if self.problems.is_empty() && self.errors.is_empty() {
            self.problem(folder, named)?;
            let unused_settings = settings_above(named);
            // Settings that go unread may hide a test that is named like a sample.
            if holds_problems || unused_settings.is_some() || is_secret_part(named) {
                let tests =
                    self.problems.iter_mut().flat_map(|(_, problem)| &mut problem.task.tests);
                tests.for_each(|test| test.visible = false);
            }
            self.doubts.extend(unused_settings);
        }
        Ok(())
    }

    fn each_inside(&mut self, folder: &Folder, named: &Path) {
        self.errors.extend(folder.check().err());
        if pairing::holds_tests(folder) {
            let path = wording::path(&folder.path);
            self.doubts.push(format!("the tests directly in {path} belong to no problem"));
        }
        // In a project, only these two hold problems.
        let is_project = ["problems", "testdata"].iter().all(|name| folder.folder(name).is_some());
        for inner in &folder.folders {
            let named = named.join(inner.name());
            let outcome = match inner.name().to_str() {
                Some("problems" | "testdata") if is_project => {
                    self.each_inside(inner, &named);
                    Ok(())
                }
                _ if is_project => Ok(()),
                Some(VENDORED) => {
                    let path = wording::path(&inner.path);
                    self.warnings.push(format!("{path} is taken for a tool, and not for problems"));
                    Ok(())
                }
                _ => self.inside(inner, &named),
            };
            self.errors.extend(outcome.err());
        }
        for name in folder.files.iter().filter(|name| is_archive(name) && !is_project) {
            let packed = folder.path.join(name);
            if folder.folders.iter().any(|inner| inner.path == without_ending(&packed)) {
                let packed = wording::path(&packed);
                self.warnings.push(format!("{packed} is not used, since a folder has its name"));
            } else {
                let outcome = self.archive(&packed, &named.join(name), Self::inside);
                self.errors.extend(outcome.err());
            }
        }
    }

    /// A folder among several: a problem, more problems, or something else.
    fn inside(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        if has_settings(folder, named) {
            self.problem(folder, named)
        } else if holds_problems(folder, named)
            || self.archives_open > 0 && holds_only_archives(folder)
        {
            self.each_inside(folder, named);
            Ok(())
        } else {
            let mut problem = bare::read(folder, &self.options.overrides)?;
            if samples::is_secret_folder(&text(folder.name())) {
                problem.task.tests.iter_mut().for_each(|test| test.visible = false);
            }
            if !(problem.task.tests.is_empty() && problem.flaws.stray_answers.is_empty()) {
                self.add(problem, folder, named);
            }
            Ok(())
        }
    }

    fn archive(
        &mut self,
        packed: &Path,
        named: &Path,
        then: fn(&mut Self, &Folder, &Path) -> Result<()>,
    ) -> Result<()> {
        if self.archives_open == DEEPEST_ARCHIVE {
            return Err(fault(
                packed,
                format!("archives are nested more than {DEEPEST_ARCHIVE} deep"),
            ));
        }
        let unpacked = self.scratch.unpack(packed)?;
        // An archive of a folder is that folder.
        let folder = match (&unpacked.files[..], &unpacked.folders[..]) {
            ([], [only]) if unpacked.check().is_ok() => only,
            _ => &unpacked,
        };
        let first = self.problems.len();
        self.archives_open += 1;
        let outcome = then(self, folder, &folder.path);
        self.archives_open -= 1;
        let is_part = is_part(&text(folder.name()));
        for (path, _) in &mut self.problems[first..] {
            let inner = path.strip_prefix(if is_part { &folder.path } else { &unpacked.path });
            *path = without_ending(named).join(inner.unwrap_or(path));
        }
        outcome
    }

    fn problem(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        let overrides = &self.options.overrides;
        let problems = match (Format::of(folder), twin(named)) {
            (None | Some(Format::Luogu), Some(Twin::Settings(home))) => {
                let home = Folder::read(&home)?;
                if self.problems.iter().any(|(_, known)| known.task.folders.contains(&home.path)) {
                    return Ok(());
                }
                vec![native::read(&home, Some(folder), overrides)?]
            }
            (None | Some(Format::Native), Some(Twin::Tests(tests))) => {
                vec![native::read(folder, Some(&Folder::read(&tests)?), overrides)?]
            }
            (Some(format), _) => format.read(folder, overrides, self.scratch)?,
            (None, _) => vec![bare::read(folder, overrides)?],
        };
        problems.into_iter().for_each(|problem| self.add(problem, folder, named));
        Ok(())
    }

    fn add(&mut self, mut problem: Package, folder: &Folder, named: &Path) {
        if !problem.task.folders.contains(&folder.path) {
            problem.task.folders.insert(0, folder.path.clone());
        }
        let home = &problem.task.folders[0];
        problem.settings_file =
            SETTINGS_FILES.iter().map(|name| home.join(name)).find(|file| file.is_file());
        let path = if problem.task.name.is_empty() {
            named.into()
        } else {
            named.join(&problem.task.name)
        };
        self.problems.push((path, problem));
    }

    fn finish(mut self, top: &Path) -> Result<Vec<Package>> {
        if let Some(error) = wording::joined(self.errors) {
            return Err(error);
        }
        let mut uses = HashMap::new();
        for (path, problem) in &mut self.problems {
            if problem.task.name.is_empty() {
                problem.task.name =
                    text(path.file_name().unwrap_or("problem".as_ref())).into_owned();
            }
            *uses.entry(problem.task.name.clone()).or_insert(0) += 1;
        }
        for (path, problem) in self.problems.iter_mut().filter(|(_, it)| uses[&it.task.name] > 1) {
            let below = path.strip_prefix(top).or(path.strip_prefix(without_ending(top)));
            problem.task.name =
                text(below.unwrap_or(path).as_os_str()).trim_end_matches('/').into();
        }
        let mut problems: Vec<_> = self.problems.into_iter().map(|(_, problem)| problem).collect();
        if let Some(first) = problems.first_mut() {
            first.flaws.warnings.append(&mut self.warnings);
            self.doubts.into_iter().for_each(|text| first.doubt(text));
        }
        // The problems of one contest file keep its order.
        if problems.windows(2).any(|pair| pair[0].task.folders != pair[1].task.folders) {
            problems.sort_by(|a, b| pairing::by_name(&a.task.name, &b.task.name));
        }
        Ok(problems)
    }
}

/// The other half of a problem that is split between `problems/NAME` and `testdata/NAME`.
enum Twin {
    Settings(PathBuf),
    Tests(PathBuf),
}

fn twin(named: &Path) -> Option<Twin> {
    let (name, parent) = (named.file_name()?, named.parent()?);
    let beside = |other| Some(parent.with_file_name(other).join(name)).filter(|it| it.is_dir());
    let is_foreign = |home: &PathBuf| {
        !home.join(SETTINGS_FILES[0]).exists()
            && SETTINGS_FILES.iter().any(|name| home.join(name).exists())
    };
    match parent.file_name()?.to_str()? {
        "problems" => beside("testdata").map(Twin::Tests),
        "testdata" => beside("problems").filter(|home| !is_foreign(home)).map(Twin::Settings),
        _ => None,
    }
}

fn has_settings(folder: &Folder, named: &Path) -> bool {
    Format::of(folder).is_some() || twin(named).is_some()
}

/// Whether any folder below this one has settings.
fn holds_problems(folder: &Folder, named: &Path) -> bool {
    folder.folders.iter().any(|inner| {
        let named = named.join(inner.name());
        has_settings(inner, &named) || holds_problems(inner, &named)
    })
}

fn holds_only_archives(folder: &Folder) -> bool {
    folder.files.iter().any(is_archive) && !folder.tree().any(pairing::holds_tests)
}

fn is_one_problem(folder: &Folder) -> bool {
    let is_part_with_tests = |inner: &Folder| {
        let name = text(inner.name());
        roles::of_word(&name) == Some(roles::Role::Input)
            || (is_part(&name) && inner.tree().any(|it| !it.files.is_empty()))
    };
    folder.folders.iter().any(is_part_with_tests) || pairing::holds_tests(folder)
}

fn is_part(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let mut words = words.map(|word| word.strip_suffix('s').unwrap_or(word)).peekable();
    words.peek().is_some_and(|first| matches!(*first, "subtask" | "group"))
        || (words.peek().is_some() && words.all(|word| PARTS.contains(&word)))
}

/// Whether the path is that of a problem's hidden tests, and not of a whole problem.
fn is_secret_part(path: &Path) -> bool {
    let name = text(path.file_name().unwrap_or_default());
    is_part(&name) && samples::is_secret_folder(&name)
}

fn is_archive(path: impl AsRef<Path>) -> bool {
    archive::is_supported(&text(path.as_ref().file_name().unwrap_or_default()))
}

/// The path without the ending of an archive, which may have two parts, as in `sum.tar.gz`.
fn without_ending(path: &Path) -> PathBuf {
    let stem = archive::stem(&text(path.file_name().unwrap_or_default()));
    stem.map_or(path.into(), |stem| path.with_file_name(stem))
}

/// A doubt if a bare folder seems to be only a part of a problem that has settings.
fn settings_above(named: &Path) -> Option<String> {
    let mut files = (named.ancestors().skip(1).take(3))
        .flat_map(|folder| SETTINGS_FILES[..3].iter().map(|name| folder.join(name)));
    let file = wording::path(&files.find(|file| file.is_file())?);
    Some(format!("the settings in {file} are not used; to use them, name their folder"))
}
