//! Loading: find and read the problems, apply the command line's settings, and check them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::checks::{doubts, leaks, readiness};
use super::files::TemporaryFiles;
use super::find::problems_at;
use super::options::Options;
use super::parts::commands::withhold_hidden_files;
use crate::model::{
    CheckerStyle, Diagnostic, Error, Package, Points, Result, Submission, visible_path,
};

/// The name of a problem that had to be left out, and the reason.
pub type Unusable = (String, Diagnostic);

/// The problems at a path. Their files may be temporary, and last only as long as this does.
#[derive(Debug)]
pub struct Found {
    /// There is at least one, and each has a name of its own.
    pub problems: Vec<Package>,
    pub unusable: Vec<Unusable>,
    temporary: TemporaryFiles,
}

impl Found {
    /// Fails if any problem had to be left out.
    pub fn check_whole(&self) -> Result<()> {
        Error::all(self.unusable.iter().map(|(_, why)| why.clone().into_error()))
    }

    /// Whether a file is gone when this is, as one from a zip.
    pub fn is_temporary(&self, path: &Path) -> bool {
        self.temporary.holds(path)
    }

    /// Gives a path as messages name it.
    pub fn shown(&self, path: &Path) -> String {
        visible_path(&as_named(path, &self.temporary))
    }
}

/// Reads the problems at `path`, and fails unless each can be judged as it is.
pub fn load(path: &Path, options: &Options) -> Result<Found> {
    let found = load_usable(path, options)?;
    found.check_whole().map(|()| found)
}

/// This is like [`load`], but fails only if no problem can be judged.
pub fn load_usable(path: &Path, options: &Options) -> Result<Found> {
    load_and_check(path, options, &|problems, at| {
        doubts::of(&problems[at], problems).into_iter().for_each(|it| problems[at].doubt(it));
        readiness::check(&problems[at], options)
    })
}

/// This is like [`load_usable`], but a problem may still lack tests or answers.
pub fn load_unfinished(path: &Path, options: &Options) -> Result<Found> {
    load_and_check(path, options, &|_, _| Ok(()))
}

/// A step of loading for one of the problems.
type Step<'a> = &'a dyn Fn(&mut [Package], usize) -> Result<()>;

fn load_and_check(path: &Path, options: &Options, check: Step) -> Result<Found> {
    let mut temporary = TemporaryFiles::default();
    let problems = problems_at(path, options, &mut temporary).and_then(|mut problems| {
        for_each_usable(&mut problems, &|problems, at| {
            options.overrides.apply(&mut problems[at])?;
            complete(&mut problems[at]).map(|()| withhold_hidden_files(&mut problems[at]))
        })?;
        leaks::check(&mut problems);
        for_each_usable(&mut problems, check).map(|()| problems)
    });
    let name_paths = |it: &mut Diagnostic| it.map_paths(&|path| as_named(path, &temporary));
    let mut problems = problems.map_err(|error| error.changed(name_paths))?;
    let mut unusable = Vec::new();
    problems.retain_mut(|Package { task, flaws, .. }| {
        let all = flaws.warnings.iter_mut().chain(&mut flaws.doubts).chain(&mut flaws.refusal);
        all.for_each(name_paths);
        flaws.refusal.take().map(|why| unusable.push((task.name.clone(), why))).is_none()
    });
    let found = Found { problems, unusable, temporary };
    if found.problems.is_empty() {
        found.check_whole()?;
    }
    Ok(found)
}

/// A problem for which the step fails is refused.
fn for_each_usable(problems: &mut [Package], step: Step) -> Result<()> {
    for at in 0..problems.len() {
        if problems[at].flaws.refusal.is_none()
            && let Err(error) = step(problems, at)
        {
            problems[at].flaws.refusal = Package::refused(error)?.flaws.refusal;
        }
    }
    Ok(())
}

/// Fills in what follows from the rest in any format.
fn complete(Package { task, authoring, flaws, .. }: &mut Package) -> Result<()> {
    let has_lemon_checker = task.checking.checkers.iter().any(|it| it.style == CheckerStyle::Lemon);
    let mut uses = HashMap::new();
    for test in &mut task.tests {
        // A test that is listed again is run again, as its own judge does, and is called `a (2)`.
        let uses = uses.entry(test.name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            test.name = format!("{} ({uses})", test.name);
        }
        let missing = test.answer.take_if(|answer| !answer.exists());
        flaws.missing_answers.extend(missing.map(|answer| (test.input.clone(), answer)));
        if has_lemon_checker {
            // Such a checker can only be told of whole points.
            let is_whole = |points: &Points| points.floor() == *points && !points.is_zero();
            test.points = test.points.take().filter(is_whole).or(Some(100.into()));
        }
    }
    let accepted = authoring.solutions.iter().filter(|it| it.label == "accepted");
    let reference = authoring.reference.iter().filter_map(Submission::source);
    task.building.right_solutions =
        reference.chain(accepted.map(|it| &it.source)).cloned().collect();
    for folder in &mut task.folders {
        *folder = folder.canonicalize().map_err(|cause| Error::at(folder, cause))?;
    }
    Ok(())
}

/// The path as its user knows it: through the archive that holds it, and from the current folder.
fn as_named(path: &Path, temporary: &TemporaryFiles) -> PathBuf {
    let path = temporary.origin(path);
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    let below = here.and_then(|here| path.strip_prefix(here).ok());
    below.filter(|below| !below.as_os_str().is_empty()).unwrap_or(&path).into()
}
