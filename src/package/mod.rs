//! From a path to problems: one reader per layout.

mod bare;
mod detect;
mod dmoj;
mod doubts;
mod file_starts;
mod finish;
mod folder;
mod handed_out;
mod hydro;
mod icpc;
mod labels;
mod languages;
mod lemon;
mod listed;
mod luogu;
mod native;
mod pairing;
mod polygon;
mod programs;
mod roles;
mod samples;
mod scratch;
mod survey;
#[cfg(test)]
mod tests;
mod wording;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::{Glob, GlobBuilder};

use crate::model::{Comparison, Error, Package, Points, Result};
pub use doubts::unlisted_inputs;
use scratch::Scratch;

const MOST_PASSES: u32 = 100;
const LONGEST_PATTERN: usize = 4096;

/// What the command line says about the problems.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether a bare tree is one problem, whatever its subfolders are called.
    pub one_problem: bool,
    /// Whether one submission is to be judged, which makes a bare tree one problem too.
    pub has_submission: bool,
    pub overrides: Overrides,
}

/// Settings that replace the problem's own, on every test.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub comparison: Option<Comparison>,
    pub checker: Option<PathBuf>,
}

/// The problems at a path. Their files may be temporary, and last only as long as this does.
#[derive(Debug)]
pub struct Found {
    /// At least one, each with a name of its own.
    pub problems: Vec<Package>,
    scratch: Scratch,
}

impl Found {
    /// Whether a file is gone when this is, as one from a zip.
    pub fn is_temporary(&self, path: &Path) -> bool {
        self.scratch.holds(path)
    }

    /// A path as messages name it.
    pub fn shown(&self, path: &Path) -> String {
        self.scratch.shown(&wording::path(path))
    }
}

/// Reads the problems at `path`, and refuses any that cannot be judged as it is.
///
/// Errors and warnings are safe to print, and may have several lines.
pub fn load(path: &Path, options: &Options) -> Result<Found> {
    let mut found = load_unfinished(path, options)?;
    for at in 0..found.problems.len() {
        for text in doubts::of(&found.problems[at], &found.problems) {
            found.problems[at].doubt(found.scratch.shown(&text));
        }
    }
    let faults = found.problems.iter().filter_map(|problem| finish::check_ready(problem).err());
    match wording::joined(faults) {
        Some(error) => Err(found.scratch.reword(error)),
        None => Ok(found),
    }
}

/// Like [`load`], but a problem may still lack tests or answers.
pub fn load_unfinished(path: &Path, options: &Options) -> Result<Found> {
    let mut scratch = Scratch::default();
    let problems = survey::problems_at(path, options, &mut scratch).and_then(|mut problems| {
        for problem in &mut problems {
            finish::apply(&options.overrides, problem)?;
            let texts = problem.flaws.warnings.iter_mut().chain(&mut problem.flaws.doubts);
            texts.for_each(|text| *text = scratch.shown(text));
        }
        handed_out::check(&problems)?;
        Ok(problems)
    });
    let problems = problems.map_err(|error| scratch.reword(error))?;
    Ok(Found { problems, scratch })
}

/// What is wrong with the file or folder at `path`.
fn fault(path: &Path, message: impl std::fmt::Display) -> Error {
    Error::unusable(format!("{}: {message}", wording::path(path)))
}

fn parse_points(text: &str) -> Result<Points, String> {
    let points = Points::parse(text).filter(|points| !points.is_negative());
    points.ok_or_else(|| format!("`{text}` is not a number of points, such as 0, 40 or 12.5"))
}

fn parse_factor(text: &str) -> Result<f64, String> {
    let factor = text.parse().ok().filter(|factor| (0.01..=100.0).contains(factor));
    factor.ok_or_else(|| format!("`{text}` is not a multiplier between 0.01 and 100"))
}

fn parse_pattern(text: &str, stars_stop_at_slashes: bool) -> Result<Glob, String> {
    if text.len() > LONGEST_PATTERN {
        return Err(format!("a pattern may have {LONGEST_PATTERN} bytes"));
    }
    let mut builder = GlobBuilder::new(text);
    let glob = builder.literal_separator(stars_stop_at_slashes).empty_alternates(true).build();
    let glob = glob.map_err(|error| error.kind().to_string())?;
    // A lone pattern's matcher panics on what a set reports.
    globset::GlobSet::new([&glob]).map_err(|_| "it is nested too deeply")?;
    Ok(glob)
}
