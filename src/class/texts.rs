//! A hand-in's source and a test's files, as reports show them.

use std::io::Read;
use std::path::Path;

use crate::compare::open_test_file;
use crate::model::text::{visible, visible_lines};
use crate::model::units::KIB;
use crate::model::{LineEnds, SourceText};
use crate::submission::Bundle;

/// For all files of one hand-in.
const MOST_BYTES: u64 = 32 * KIB;
const MOST_FILES: usize = 50;
/// For one file of a test.
const MOST_TEST_BYTES: usize = 600;
const MOST_TEST_LINES: usize = 20;

/// The start of a test's file, with `…` if there is more. Judging reports a file that is unreadable.
pub fn beginning(path: &Path) -> String {
    let mut bytes = Vec::new();
    let read = open_test_file(path, LineEnds::Normalised)
        .and_then(|text| text.take(MOST_TEST_BYTES as u64 + 1).read_to_end(&mut bytes));
    beginning_of(&bytes, read.is_err())
}

pub fn beginning_of(bytes: &[u8], has_more: bool) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').take(MOST_TEST_LINES);
    let end = lines.map(<[u8]>::len).sum::<usize>().min(MOST_TEST_BYTES);
    visible_lines(&bytes[..end]) + if has_more || end < bytes.len() { " …" } else { "" }
}

/// The author's own code, under paths from the folder that holds it all.
pub fn of(bundle: &Bundle) -> Vec<SourceText> {
    let mut units: Vec<_> = bundle.own.iter().collect();
    units.sort_by_key(|unit| &unit.path);
    let holds_all = |folder: &&Path| units.iter().all(|unit| unit.path.starts_with(folder));
    let top = units.first().and_then(|unit| unit.folder().ancestors().find(holds_all));
    let mut room = MOST_BYTES as usize;
    let texts = units.iter().take(MOST_FILES).map(|unit| {
        let shown = &unit.text[..unit.text.len().min(room)];
        room -= shown.len();
        let name = top.and_then(|top| unit.path.strip_prefix(top).ok()).unwrap_or(&unit.path);
        let (name, is_cut) =
            (visible(name.as_os_str().as_encoded_bytes()), shown.len() < unit.text.len());
        SourceText { name, text: visible_lines(shown), is_cut }
    });
    texts.collect()
}
