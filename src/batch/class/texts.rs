//! A hand-in's source and a test's files, as reports show them.

use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::compare::open_test_file;
use crate::model::text::{visible, visible_lines};
use crate::model::units::KIB;
use crate::model::{LineEnds, SourceText};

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
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').take(MOST_TEST_LINES);
    let end = lines.map(<[u8]>::len).sum::<usize>().min(MOST_TEST_BYTES);
    visible_lines(&bytes[..end]) + if read.is_err() || end < bytes.len() { " …" } else { "" }
}

/// `top` is a file or a folder. Links below it are left out, as they are from the build.
pub fn read(top: &Path) -> Vec<SourceText> {
    let entries = WalkDir::new(top).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| {
        if entry.depth() == 0 { entry.path().is_file() } else { entry.file_type().is_file() }
    });
    let mut room = MOST_BYTES;
    let texts = files.take(MOST_FILES).map(|file| {
        let mut bytes = Vec::new();
        let read = open_test_file(file.path(), LineEnds::Normalised)
            .and_then(|text| text.take(room + 1).read_to_end(&mut bytes));
        let is_cut = read.is_err() || bytes.len() as u64 > room;
        bytes.truncate(room as usize);
        room -= bytes.len() as u64;
        let below = file.path().strip_prefix(top).ok().filter(|_| file.depth() > 0);
        let name = below.map_or(file.file_name(), Path::as_os_str);
        SourceText { name: visible(name.as_encoded_bytes()), text: visible_lines(bytes), is_cut }
    });
    texts.collect()
}
