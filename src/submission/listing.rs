//! What is in a folder, under names that can be shown and compared.

use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::names::{file_stem, is_among, tidied};
use crate::archive;
use crate::model::text::visible;

const MOST_ENTRIES: usize = 100_000;
const LITTER: &str = "Thumbs.db desktop.ini $RECYCLE.BIN";

/// Something in a folder.
pub struct Child {
    pub path: PathBuf,
    pub name: String,
    pub kind: FileType,
}

impl Child {
    pub fn stem(&self) -> String {
        if self.kind.is_dir() { self.name.clone() } else { file_stem(&self.name) }
    }
}

/// What is in a folder, by name and without litter.
pub fn children(folder: &Path) -> io::Result<Vec<Child>> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder)?.take(MOST_ENTRIES + 1) {
        let entry = entry?;
        let name = match entry.file_name().into_string() {
            Ok(name) => shown_name(&name),
            Err(bytes) => visible(bytes.as_encoded_bytes()),
        };
        all.push(Child { path: entry.path(), name, kind: entry.file_type()? });
    }
    if all.len() > MOST_ENTRIES {
        return Err(io::Error::other(format!("it has more than {MOST_ENTRIES} entries")));
    }
    all.retain(|child| !is_litter(&child.name));
    all.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(all)
}

/// A name of blanks alone is spelled out, since an empty one could name no student and no file.
pub fn shown_name(name: &str) -> String {
    match tidied(name) {
        tidy if tidy.is_empty() => name.chars().map(|c| format!("U+{:04X}", c as u32)).collect(),
        tidy => tidy,
    }
}

/// What systems and editors leave behind, which is never anybody's work.
pub fn is_litter(name: &str) -> bool {
    // In Moodle, a student who has only one name is often enrolled as `. Priya`.
    let is_hidden = name.starts_with(['.', '~']) && !name.contains("_assignsubmission_");
    is_hidden || is_among(name, LITTER) || archive::is_litter(name.as_ref())
}
