//! Walks a tree, and reads each problem in it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::folder_names::{holds_tests, is_one_problem, is_secret_part, problem_name};
use super::split::{OtherHalf, other_half};
use crate::archive;
use crate::model::{Diagnostic, Error, Package, Result, Task};
use crate::package::files::{Folder, TemporaryFiles, as_text, by_name};
use crate::package::formats::{self, native, unread};
use crate::package::options::Options;
use crate::package::parts::roles::is_part;
use crate::package::parts::{commands, links, samples, suite};

/// How many archives may lie one inside the other.
const DEEPEST_ARCHIVE: usize = 3;
/// A tool that olympiads copy into their contests, with unfinished example problems.
const VENDORED: &str = "testdata_tools";

struct ProblemSearch<'a> {
    options: &'a Options,
    temporary: &'a mut TemporaryFiles,
    /// Each problem comes with the path by which it was reached.
    problems: Vec<(PathBuf, Package)>,
    warnings: Vec<Diagnostic>,
    doubts: Vec<Diagnostic>,
    archives_open: usize,
}

pub fn problems_at(
    path: &Path,
    options: &Options,
    temporary: &mut TemporaryFiles,
) -> Result<Vec<Package>> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let is_folder = path.metadata().map_err(unreadable)?.is_dir();
    // Links stay unresolved: `testdata/NAME` may be one, and still belongs to `problems/NAME`.
    let goes_up = path.components().any(|part| part == Component::ParentDir);
    let named = if goes_up { path.canonicalize() } else { std::path::absolute(path) };
    let named = named.map_err(unreadable)?;
    let (problems, warnings, doubts) = Default::default();
    let mut search =
        ProblemSearch { options, temporary, problems, warnings, doubts, archives_open: 0 };
    match named.parent() {
        _ if is_folder => search.top(&Folder::read(path)?, &named)?,
        _ if is_archive(&named) => search.archive(&named, &named, ProblemSearch::top)?,
        Some(parent) if formats::is_settings_file(&named) => {
            search.top(&Folder::read(parent)?, parent)?;
        }
        _ => {
            let help = "name the folder that holds the tests";
            return Err(Error::at(path, "not a folder or an archive").help(help));
        }
    }
    Ok(search.finish(&named))
}

impl ProblemSearch<'_> {
    /// Reads the folder that the user named.
    fn top(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        if has_settings(folder, named) {
            return self.problem(folder, named);
        }
        let holds_problems = holds_problems(folder, named);
        if self.options.one_problem && holds_problems {
            let message = "with --one-problem, the settings in subfolders are not used";
            self.warnings.push(Diagnostic::new(message));
        }

        let is_several = !self.options.one_problem
            && (holds_problems
                || holds_only_archives(folder)
                || !(self.options.has_submission || is_one_problem(folder)));
        if is_several {
            self.each_inside(folder, named)?;
        }
        if self.problems.is_empty() {
            self.problem(folder, named)?;
            let unused_settings = settings_above(named);
            // Settings that go unread may hide a test that is named like a sample.
            if holds_problems || unused_settings.is_some() || is_secret_part(named) {
                self.problems.iter_mut().for_each(|(_, problem)| hide_tests(problem));
            }
            self.doubts.extend(unused_settings);
        }
        Ok(())
    }

    fn each_inside(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        for (path, error) in folder.faults(|link| links::may_be_folder(link) || is_archive(link)) {
            self.set_aside(Err(error), path, &named.join(path.file_name().unwrap_or_default()))?;
        }
        if holds_tests(folder) {
            let doubt = Diagnostic::saying(&folder.path, "belong to no problem");
            self.doubts.push(doubt.lead("the tests directly in"));
        }
        // In a project, only these two hold problems.
        let is_project = ["problems", "testdata"].iter().all(|name| folder.folder(name).is_some());
        for inner in &folder.folders {
            let named = named.join(inner.name());
            match inner.name().to_str() {
                Some("problems" | "testdata") if is_project => self.each_inside(inner, &named)?,
                _ if is_project => {}
                Some(VENDORED) => {
                    let message = "is taken for a tool, and not for problems";
                    self.warnings.push(Diagnostic::saying(&inner.path, message));
                }
                _ => {
                    let outcome = self.inside(inner, &named);
                    self.set_aside(outcome, &inner.path, &named)?;
                }
            }
        }
        for name in folder.files.iter().filter(|name| is_archive(name) && !is_project) {
            let packed = folder.path.join(name);
            if folder.folders.iter().any(|inner| inner.path == without_ending(&packed)) {
                let message = "is not used, since a folder has its name";
                self.warnings.push(Diagnostic::saying(&packed, message));
            } else {
                let outcome = self.archive(&packed, &named.join(name), Self::inside);
                self.set_aside(outcome, &packed, &without_ending(&named.join(name)))?;
            }
        }
        Ok(())
    }

    /// A problem among several that cannot be read keeps its place, and does not stop the search.
    fn set_aside(&mut self, outcome: Result<()>, path: &Path, named: &Path) -> Result<()> {
        if let Err(error) = outcome {
            let mut problem = Package::refused(error)?;
            problem.task.folders = vec![path.into()];
            self.problems.push((named.into(), problem));
        }
        Ok(())
    }

    /// Reads a folder among several, which is a problem, more problems, or something else.
    fn inside(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        if has_settings(folder, named) {
            return self.problem(folder, named);
        }
        if holds_problems(folder, named) || self.archives_open > 0 && holds_only_archives(folder) {
            return self.each_inside(folder, named);
        }
        for mut problem in formats::read(folder, &self.options.overrides, self.temporary)? {
            if samples::is_secret_folder(&as_text(folder.name())) {
                hide_tests(&mut problem);
            }
            if !(problem.task.tests.is_empty() && problem.flaws.stray_answers.is_empty()) {
                self.add(problem, folder, named);
            }
        }
        Ok(())
    }

    fn archive(
        &mut self,
        packed: &Path,
        named: &Path,
        then: fn(&mut Self, &Folder, &Path) -> Result<()>,
    ) -> Result<()> {
        if self.archives_open == DEEPEST_ARCHIVE {
            let message = format!("archives are nested more than {DEEPEST_ARCHIVE} deep");
            return Err(Error::at(packed, message));
        }
        let unpacked = self.temporary.unpack(packed)?;
        // An archive of a folder is that folder.
        let folder = match (&unpacked.files[..], &unpacked.folders[..]) {
            ([], [only]) if unpacked.check_needed(links::may_be_folder).is_ok() => only,
            _ => &unpacked,
        };
        let first = self.problems.len();
        self.archives_open += 1;
        let outcome = then(self, folder, &folder.path);
        self.archives_open -= 1;
        let is_part = is_part(&as_text(folder.name()));
        for (path, _) in &mut self.problems[first..] {
            let inner = path.strip_prefix(if is_part { &folder.path } else { &unpacked.path });
            *path = without_ending(named).join(inner.unwrap_or(path));
        }
        outcome
    }

    fn problem(&mut self, folder: &Folder, named: &Path) -> Result<()> {
        let overrides = &self.options.overrides;
        let format = formats::detect(folder);
        // Tests beside a checker look like Luogu's, but they may be a split problem's tests too.
        let is_plain = format.is_none_or(|it| it.settings.is_empty() && folder.folders.is_empty());
        let is_native = format.is_none() || folder.file(native::SETTINGS).is_some();
        let problems = match other_half(named) {
            Some(OtherHalf::Settings(home)) if is_plain => {
                let home = Folder::read(&home)?;
                if self.problems.iter().any(|(_, known)| known.task.folders.contains(&home.path)) {
                    return Ok(());
                }
                formats::read_split(&home, folder, overrides, self.temporary)?
            }
            Some(OtherHalf::Tests(tests)) if is_native => {
                formats::read_split(folder, &Folder::read(&tests)?, overrides, self.temporary)?
            }
            _ => formats::read(folder, overrides, self.temporary)?,
        };
        problems.into_iter().for_each(|problem| self.add(problem, folder, named));
        Ok(())
    }

    fn add(&mut self, mut problem: Package, folder: &Folder, named: &Path) {
        let Task { folders, name, .. } = &mut problem.task;
        if !folders.contains(&folder.path) {
            folders.insert(0, folder.path.clone());
        }
        let mut files = formats::settings_names().map(|name| folders[0].join(name));
        problem.settings_file = files.find(|file| file.is_file());
        let path = if name.is_empty() { named.into() } else { named.join(name) };
        self.problems.push((path, problem));
    }

    fn finish(mut self, top: &Path) -> Vec<Package> {
        let mut uses = HashMap::new();
        for (path, Package { task, .. }) in &mut self.problems {
            if task.name.is_empty() {
                task.name = problem_name(path, top);
            }
            *uses.entry(task.name.clone()).or_insert(0) += 1;
        }
        for (path, problem) in self.problems.iter_mut().filter(|(_, it)| uses[&it.task.name] > 1) {
            let below = path.strip_prefix(top).or(path.strip_prefix(without_ending(top)));
            problem.task.name = as_text(below.unwrap_or(path)).trim_end_matches('/').into();
        }
        let mut problems: Vec<_> = self.problems.into_iter().map(|(_, problem)| problem).collect();
        if let Some(first) = problems.iter_mut().find(|it| it.flaws.refusal.is_none()) {
            first.flaws.warnings.append(&mut self.warnings);
            self.doubts.into_iter().for_each(|doubt| first.doubt(doubt));
        }
        // The problems of one contest file keep its order.
        if problems.windows(2).any(|pair| pair[0].task.folders != pair[1].task.folders) {
            problems.sort_by(|a, b| by_name(&a.task.name, &b.task.name));
        }
        problems
    }
}

fn hide_tests(problem: &mut Package) {
    problem.task.tests.iter_mut().for_each(|test| test.visible = false);
}

fn has_settings(folder: &Folder, named: &Path) -> bool {
    formats::detect(folder).is_some() || other_half(named).is_some()
}

/// Whether any folder below this one has settings.
fn holds_problems(folder: &Folder, named: &Path) -> bool {
    folder.folders.iter().filter(|inner| !commands::is_test_part(folder, inner)).any(|inner| {
        let named = named.join(inner.name());
        has_settings(inner, &named) || holds_problems(inner, &named)
    })
}

fn holds_only_archives(folder: &Folder) -> bool {
    folder.files.iter().any(is_archive)
        && !folder.tree().any(holds_tests)
        && suite::test_files(folder).is_empty()
}

fn is_archive(path: impl AsRef<Path>) -> bool {
    archive::is_supported(&as_text(path.as_ref().file_name().unwrap_or_default()))
}

/// The path without the ending of an archive, which may have two parts, as in `sum.tar.gz`.
fn without_ending(path: &Path) -> PathBuf {
    let stem = archive::stem(&as_text(path.file_name().unwrap_or_default()));
    stem.map_or(path.into(), |stem| path.with_file_name(stem))
}

/// Gives a doubt if a bare folder seems to be only a part of a problem that has settings.
fn settings_above(named: &Path) -> Option<Diagnostic> {
    // Other names, such as `config.yml`, are common outside problems too.
    let names = || formats::settings_names().filter(|name| name.starts_with("problem."));
    let mut above = named.ancestors().skip(1).take(3);
    let file = above.find_map(|folder| {
        let locate = |name: &str| Some(folder.join(name)).filter(|file| file.is_file());
        names().find_map(locate).or_else(|| Some(unread::find(locate)?.0))
    })?;
    let doubt = Diagnostic::saying(&file, "are not used").lead("the settings in");
    Some(doubt.help("to use them, name their folder"))
}
