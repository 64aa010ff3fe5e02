//! The compiler's warnings about the author's own files, kept with the build.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use super::job::BuildJob;

const TELLING_FILE: &str = ".warnings";
const ALL_FILE: &str = ".all-warnings";
const MOST_TELLING: usize = 3;
const MOST: usize = 20;

/// Each is one line.
#[derive(Clone, Default)]
pub struct Warnings {
    /// Those that could explain a failure.
    pub telling: Vec<String>,
    pub all: Vec<String>,
}

pub fn write(job: &BuildJob, said: &str, folder: &Path) -> io::Result<()> {
    let Some(language) = job.language() else { return Ok(()) };
    let lists =
        [(TELLING_FILE, &language.warnings, MOST_TELLING), (ALL_FILE, &language.any_warning, MOST)];
    for (name, pattern, most) in lists {
        let found = pattern.iter().flat_map(|pattern| pattern.groups_in(said));
        let is_added = |file: &str| {
            job.bundle.added.iter().any(|it| it.ends_with(file.trim_start_matches("./")))
        };
        let mut seen = HashSet::new();
        let own =
            found.filter(|it| !is_added(it[0]) && !it[0].starts_with("/usr/") && seen.insert(*it));
        let lines = own.take(most).map(|[file, line, text]| match &job.bundle.renamed {
            Some((standard, _)) if file.ends_with(standard) => format!("line {line}: {text}\n"),
            _ => format!("{file}, line {line}: {text}\n"),
        });
        let lines: String = lines.collect();
        if !lines.is_empty() {
            fs::write(folder.join(name), lines)?;
        }
    }
    Ok(())
}

pub fn read(folder: &Path) -> Warnings {
    let lines = |name| {
        fs::read_to_string(folder.join(name))
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    };
    Warnings { telling: lines(TELLING_FILE), all: lines(ALL_FILE) }
}
