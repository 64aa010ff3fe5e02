//! Test files that were saved in a way which would fail right programs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::compare::{has_byte_order_mark, is_binary};
use crate::model::units::count;
use crate::model::{Comparison, Diagnostic, LineEnds, Task};

const LOOKED_AT: u64 = 512;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// Gives one doubt for each kind of flaw. Under `exact`, any bytes may be meant.
pub fn doubts(task: &Task) -> Vec<Diagnostic> {
    let tests = task.tests.iter().filter(|test| test.comparison != Comparison::Exact);
    let files = tests.flat_map(|test| [&test.input].into_iter().chain(&test.answer));
    let mut flawed: Vec<_> =
        files.filter_map(|file| Some((flaw(file, task.line_ends)?, file))).collect();
    flawed.sort_by_key(|(flaw, _)| *flaw);
    let doubts = flawed.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let ((flaw, advice), files) = (alike[0].0, alike.iter().map(|(_, file)| file));
        let message = format!("{flaw} in {}", count(alike.len(), "test file"));
        Diagnostic::new(message).files(files).help(advice)
    });
    doubts.collect()
}

/// Says what is wrong with the file, and what to do.
fn flaw(file: &Path, line_ends: LineEnds) -> Option<(&'static str, &'static str)> {
    let mut start = Vec::with_capacity(LOOKED_AT as usize);
    File::open(file).ok()?.take(LOOKED_AT).read_to_end(&mut start).ok()?;
    let has_lone_crs = start.trim_ascii_end().contains(&b'\r') && !start.contains(&b'\n');
    let flaw = if start.starts_with(LFS_POINTER) {
        return Some(("a Git LFS pointer stands for the data", "run `git lfs pull`"));
    } else if is_unmarked_utf_16(&start) {
        "there is UTF-16 without a byte order mark"
    } else if is_binary(&start) {
        return None;
    } else if has_byte_order_mark(&start) {
        (line_ends != LineEnds::Normalised)
            .then_some("this format takes the byte order mark for data")?
    } else {
        (has_lone_crs && line_ends != LineEnds::Universal).then_some("lines end in CR alone")?
    };
    Some((flaw, "save as plain UTF-8 with LF"))
}

/// Whether every other byte is NUL, and those between are ASCII text.
fn is_unmarked_utf_16(start: &[u8]) -> bool {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_in_order =
        |at: usize| start.chunks_exact(2).all(|it| is_text(it[at]) && it[1 - at] == 0);
    start.len() >= 4 && (is_in_order(0) || is_in_order(1))
}
