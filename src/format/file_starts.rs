//! Test files that were saved in a way which would fail right programs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::wording;
use crate::model::units::count;
use crate::model::{Comparison, LineEnds, Problem};

const LOOKED_AT: u64 = 512;
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// One warning for each kind of flaw. Under `exact`, any bytes may be meant.
pub fn warnings(problem: &Problem) -> Vec<String> {
    let tests = problem.tests.iter().filter(|test| test.comparison != Comparison::Exact);
    let files = tests.flat_map(|test| [&test.input].into_iter().chain(&test.answer));
    let mut flawed: Vec<_> =
        files.filter_map(|file| Some((flaw(file, problem.line_ends)?, file))).collect();
    flawed.sort_by_key(|(flaw, _)| *flaw);
    let warnings = flawed.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let files = wording::list(alike, |(_, file)| wording::path(file));
        format!(
            "{} in {}; save as plain UTF-8 with LF:{files}",
            alike[0].0,
            count(alike.len(), "test file")
        )
    });
    warnings.collect()
}

fn flaw(file: &Path, line_ends: LineEnds) -> Option<&'static str> {
    let mut start = Vec::with_capacity(LOOKED_AT as usize);
    File::open(file).ok()?.take(LOOKED_AT).read_to_end(&mut start).ok()?;
    if BYTE_ORDER_MARKS.iter().any(|mark| start.starts_with(mark)) {
        return (line_ends != LineEnds::Normalised)
            .then_some("this format takes the byte order mark for data");
    }
    let has_lone_crs = start.trim_ascii_end().contains(&b'\r') && !start.contains(&b'\n');
    if start.contains(&0) {
        Some("there are NUL bytes, as UTF-16 has them,")
    } else {
        (has_lone_crs && line_ends != LineEnds::Universal).then_some("lines end in CR alone")
    }
}
