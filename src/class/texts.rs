//! A hand-in's source and a test's files, as reports show them.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::compare::open_test_file;
use crate::model::text::{EXCERPT_BYTES, excerpt, visible};
use crate::model::{LineEnds, SourceText};
use crate::store::Key;
use crate::submission::{Bundle, FileContent};

/// The start of a test's file, with `…` if there is more. Judging reports a file that is unreadable.
pub fn beginning(path: &Path) -> String {
    let mut bytes = Vec::new();
    let read = open_test_file(path, LineEnds::Normalised)
        .and_then(|text| text.take(EXCERPT_BYTES as u64 + 1).read_to_end(&mut bytes));
    excerpt(&bytes, read.is_err())
}

/// A hash of the author's own code, which no release of juror and no file's name changes.
pub fn version(bundle: &Bundle) -> String {
    let mut parts: Vec<_> =
        bundle.own.iter().map(|it| Key::of_bytes(&it.text).to_string()).collect();
    // The outputs for an output-only problem are no code.
    for content in bundle.files.values().filter(|_| bundle.own.is_empty()) {
        let FileContent::OnDisk(path) = content else { continue };
        parts.extend(fs::read(path).map(|bytes| Key::of_bytes(&bytes).to_string()));
    }
    parts.sort();
    Key::of_bytes(parts.concat().as_bytes()).to_string()
}

pub fn of(bundle: &Bundle) -> Vec<SourceText> {
    SourceText::bounded(own_files(bundle))
}

pub fn whole(bundle: &Bundle) -> Vec<SourceText> {
    SourceText::whole(own_files(bundle))
}

/// The author's own code, under paths from the folder that holds it all.
fn own_files(bundle: &Bundle) -> impl Iterator<Item = (String, &[u8])> {
    let mut units: Vec<_> = bundle.own.iter().collect();
    units.sort_by_key(|unit| &unit.path);
    let holds_all = |folder: &&Path| units.iter().all(|unit| unit.path.starts_with(folder));
    let top = units.first().copied().and_then(|unit| unit.folder().ancestors().find(holds_all));
    units.into_iter().map(move |unit| {
        let name = top.and_then(|top| unit.path.strip_prefix(top).ok()).unwrap_or(&unit.path);
        (visible(name.as_os_str().as_encoded_bytes()), &*unit.text)
    })
}
