//! Compares an output with its answer, and explains a difference.
//!
//! Deciding streams through both files once and keeps only byte offsets. Lines, columns and hints
//! are worked out afterwards, so a correct output never pays for them.

mod diff;
mod hint;
mod lines;
mod numbers;
mod rule;
mod snippet;
mod summary;
mod test_file;
#[cfg(test)]
mod tests;
mod tokens;
mod window;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use snippet::Snippet;
pub use test_file::{is_binary, open_test_file};
use window::{Open, Pair, Window};

use crate::model::{Comparison, LineEnds, Mismatch};
use crate::os::FileExt;

/// Compares all of `output`, whose offset is neither used nor moved. `None` means equal.
pub fn compare(
    rule: Comparison,
    answer: &Path,
    line_ends: LineEnds,
    output: &File,
) -> io::Result<Option<Mismatch>> {
    compare_readers(rule, &|| Ok(Box::new(open_test_file(answer, line_ends)?)), &|| {
        Ok(Box::new(ReadAt { file: output, offset: 0 }))
    })
}

fn compare_readers<'a>(
    rule: Comparison,
    answer: Open<'a>,
    output: Open<'a>,
) -> io::Result<Option<Mismatch>> {
    let mut pair = Pair { answer: Window::new(answer)?, output: Window::new(output)? };
    let Some(place) = rule::first_difference(rule, &mut pair)? else { return Ok(None) };
    let (answer, output) = Snippet::pair(&mut pair, place)?;
    let tokens = rule::as_tokens(rule);
    Ok(Some(Mismatch {
        summary: summary::summary(&tokens, &answer, &output),
        diff: diff::diff(rule, &tokens, &answer, &output),
        hint: hint::mistake(rule, &mut pair)?.map(|mistake| mistake.advice().into()),
    }))
}

struct ReadAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read_at(buffer, self.offset)?;
        self.offset += len as u64;
        Ok(len)
    }
}
