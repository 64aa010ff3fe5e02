//! A problem's own programs, with the headers that they need.

use std::path::{Path, PathBuf};

use super::folder::has_extension;
use crate::model::{Addition, Attachment, Source};

/// The program at `path`, with the headers (such as `testlib.h`) beside it and in `also`.
pub fn with_headers(path: PathBuf, also: &[&Path]) -> Source {
    let mut additions: Vec<Addition> = Vec::new();
    let is_folder = path.is_dir();
    if is_folder || has_extension(&path, &["c", "cc", "cpp", "cxx", "c++"]) {
        for folder in path.parent().iter().chain(also) {
            let files = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            let mut headers: Vec<_> = files.filter(|it| is_header(it)).map(addition).collect();
            headers.sort_by(|a, b| a.file.name.cmp(&b.file.name));
            // The nearest header of a name is the one meant.
            headers.retain(|Addition { file, .. }| {
                !(is_folder && path.join(&file.name).exists())
                    && additions.iter().all(|known| known.file.name != file.name)
            });
            additions.extend(headers);
        }
    }
    Source { additions, ..Source::at(path) }
}

/// A file that is added, under its own name, to a build in any language.
pub fn addition(path: PathBuf) -> Addition {
    let name = path.file_name().unwrap_or_default().into();
    Addition { file: Attachment { name, path }, language: None }
}

fn is_header(path: &Path) -> bool {
    has_extension(path, &["h", "hh", "hpp"]) && path.is_file()
}

/// Checks the name of a file in a submission's working folder.
pub fn file_name(name: &str) -> Result<String, String> {
    if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) || name.len() > 250 {
        return Err(format!("`{name}` is not a plain file name"));
    }
    Ok(name.to_owned())
}
