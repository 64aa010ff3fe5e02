//! The compiler's warnings that could explain a failure, kept with the build.

use std::path::Path;
use std::{fs, io};

use super::job::BuildJob;

const FILE: &str = ".warnings";
const MOST: usize = 3;

pub fn write(job: &BuildJob, said: &str, folder: &Path) -> io::Result<()> {
    let pattern = job.language().and_then(|language| language.warnings.as_ref());
    let found = pattern.into_iter().flat_map(|pattern| pattern.groups_in(said));
    let own = found.filter(|[file, ..]| !job.bundle.added.iter().any(|it| it.ends_with(file)));
    let lines = own.take(MOST).map(|[file, line, text]| match &job.bundle.renamed {
        Some((standard, _)) if file.ends_with(standard) => format!("line {line}: {text}\n"),
        _ => format!("{file}, line {line}: {text}\n"),
    });
    let lines: String = lines.collect();
    if lines.is_empty() { Ok(()) } else { fs::write(folder.join(FILE), lines) }
}

pub fn read(folder: &Path) -> Vec<String> {
    fs::read_to_string(folder.join(FILE)).unwrap_or_default().lines().map(String::from).collect()
}
