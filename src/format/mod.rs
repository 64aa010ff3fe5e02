//! From a path to problems: one reader per layout.

use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use crate::model::{Comparison, Error, LineEnds, Points, Problem, Result, Test};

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
    pub problems: Vec<Problem>,
    _scratch: Vec<tempfile::TempDir>,
}

/// Reads the problems at `path`.
pub fn load(path: &Path, options: &Options) -> Result<Found> {
    let folder = path.canonicalize().map_err(|cause| Error::unreadable(path, cause))?;
    let overrides = &options.overrides;
    let mut tests = Vec::new();
    for entry in WalkDir::new(&folder) {
        let input = entry.map_err(|cause| Error::unreadable(path, cause))?.into_path();
        if input.extension().is_some_and(|extension| extension == "in") {
            let name = input.strip_prefix(&folder).unwrap_or(&input).with_extension("");
            let mut test = Test {
                name: name.display().to_string(),
                answer: Some(input.with_extension("ans")),
                input,
                comparison: overrides.comparison.unwrap_or_default(),
                points: Some(Points::from(100)),
                ..Test::default()
            };
            test.limits.time = overrides.time_limit.unwrap_or(test.limits.time);
            test.limits.memory = overrides.memory_limit.unwrap_or(test.limits.memory);
            test.limits.output = overrides.output_limit;
            tests.push(test);
        }
    }
    tests.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    let is_exact = overrides.comparison == Some(Comparison::Exact);
    let problem = Problem {
        name: folder.file_name().unwrap_or_default().display().to_string(),
        format: "bare folder",
        folders: vec![folder],
        tests,
        line_ends: if is_exact { LineEnds::Untouched } else { LineEnds::Normalised },
        ..Problem::default()
    };
    Ok(Found { problems: vec![problem], _scratch: Vec::new() })
}
