//! Which file or class of a program is started.

use std::path::{Path, PathBuf};

use super::java;
use super::language::Language;
use super::sources::Files;
use crate::model::text::visible;
use crate::model::{Error, Result, Source};

const USUAL_NAMES: [&str; 4] = ["__main__", "main", "grader", "index"];

/// A file or class that could be started.
struct Candidate<'a> {
    entry: PathBuf,
    file: &'a Path,
    has_sign: bool,
}

/// `added` are the files that the problem put in. `None` means that nothing can be started.
pub fn choose(
    language: &Language,
    files: &Files,
    added: &[PathBuf],
    source: &Source,
) -> Result<Option<PathBuf>> {
    if let Some(entry) = &source.entry {
        return Ok(Some(entry.into()));
    }
    let mut candidates = Vec::new();
    for (file, text) in files.iter().filter(|(file, _)| language.compiles(file)) {
        if language.names_follow_classes {
            let classes = java::outline(text).main_classes.into_iter();
            candidates.extend(classes.map(|class| Candidate {
                entry: class.into(),
                file,
                has_sign: true,
            }));
        } else {
            let sign = language.entry_sign.as_deref();
            let has_sign = sign
                .is_some_and(|sign| String::from_utf8_lossy(text).to_lowercase().contains(sign));
            candidates.push(Candidate { entry: file.clone(), file, has_sign });
        }
    }
    let has_usual_name = |candidate: &Candidate| {
        let entry = &candidate.entry;
        let name = if language.names_follow_classes {
            entry.extension().or(entry.file_name())
        } else {
            entry.file_stem()
        };
        name.is_some_and(|name| USUAL_NAMES.iter().any(|usual| name.eq_ignore_ascii_case(usual)))
    };
    let is_public_class = |candidate: &Candidate| {
        let public = language
            .names_follow_classes
            .then(|| java::outline(&files[candidate.file]).public_class);
        public.flatten().is_some_and(|class| candidate.entry.to_string_lossy().ends_with(&class))
    };
    let preferences: [&dyn Fn(&Candidate) -> bool; 5] = [
        &|c| added.iter().any(|name| name == c.file) && (c.has_sign || has_usual_name(c)),
        &has_usual_name,
        &|c| c.has_sign,
        &|c| added.iter().all(|name| name != c.file),
        &is_public_class,
    ];
    for is_preferred in preferences {
        if candidates.len() > 1 && candidates.iter().any(is_preferred) {
            candidates.retain(is_preferred);
        }
    }
    candidates.dedup_by(|a, b| a.entry == b.entry);
    let is_needed =
        [language.compile.as_ref(), Some(&language.run)].iter().flatten().any(|c| c.uses("entry"));
    if candidates.len() > 1 && is_needed {
        let names: Vec<_> =
            candidates.iter().map(|c| visible(c.entry.as_os_str().as_encoded_bytes())).collect();
        return Err(Error::Unusable(format!(
            "cannot tell where {} starts: in {}; call the right one `main`",
            source.path.display(),
            names.join(" or ")
        )));
    }
    Ok(candidates.pop().map(|candidate| candidate.entry))
}
