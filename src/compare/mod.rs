//! Compares an output with its answer, and explains a difference.
//!
//! Deciding streams through both files once and keeps only byte offsets. Lines, columns and hints
//! are worked out afterwards, so a correct output never pays for them.

mod case;
mod diff;
mod hint;
mod lines;
mod numbers;
mod only_numbers;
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

use case::{Folded, unfolded_offset};
use snippet::Snippet;
pub use test_file::{has_byte_order_mark, is_binary, open_test_file};
use tokens::Tokens;
use window::{Offsets, Open, Pair, Window};

use crate::model::{Comparison, LineEnds, Mismatch, Rule};
use crate::os::FileExt;

/// Compares all of `output`, whose offset is neither used nor moved. `None` means equal.
pub fn compare(
    rule: Rule,
    answer: &Path,
    line_ends: LineEnds,
    output: &File,
) -> io::Result<Option<Mismatch>> {
    compare_readers(rule, &|| Ok(Box::new(open_test_file(answer, line_ends)?)), &|| {
        Ok(Box::new(ReadAt { file: output, offset: 0 }))
    })
}

fn compare_readers<'a>(
    Rule { comparison, ignore_case }: Rule,
    answer: Open<'a>,
    output: Open<'a>,
) -> io::Result<Option<Mismatch>> {
    let mut pair = Pair { answer: Window::new(answer)?, output: Window::new(output)? };
    if let Comparison::Numbers(tolerance) = comparison
        && only_numbers::holds_number(&mut pair.answer)?
    {
        return compare_numbers(tolerance, &mut pair);
    }
    let tokens = rule::as_tokens(comparison);
    let (place, mistake) = if ignore_case {
        let [answer, output] =
            [answer, output].map(|open| move || Ok(Box::new(Folded::new(open)?) as Box<dyn Read>));
        let mut folded = Pair { answer: Window::new(&answer)?, output: Window::new(&output)? };
        let Some(place) = rule::first_difference(comparison, &mut folded)? else { return Ok(None) };
        let place = Offsets {
            answer: unfolded_offset(&mut pair.answer, place.answer)?,
            output: unfolded_offset(&mut pair.output, place.output)?,
        };
        (place, hint::mistake(comparison, &mut folded)?)
    } else {
        let Some(place) = rule::first_difference(comparison, &mut pair)? else { return Ok(None) };
        (place, hint::mistake(comparison, &mut pair)?)
    };
    let (answer, output) = Snippet::pair(&mut pair, place)?;
    let tokens = Tokens { ignore_case: ignore_case || tokens.ignore_case, ..tokens };
    Ok(Some(Mismatch {
        summary: summary::summary(&tokens, &answer, &output),
        diff: diff::diff(comparison, &tokens, &answer, &output),
        hint: mistake.map(|mistake| mistake.advice().into()),
    }))
}

fn compare_numbers(tolerance: f64, pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    let Some(wrong) = only_numbers::first_wrong(tolerance, pair)? else { return Ok(None) };
    let (answer, output) = Snippet::pair(pair, wrong.place)?;
    let mut diff = diff::diff(Comparison::Tokens, &Tokens::default(), &answer, &output);
    // Most words that differ do not count, so none is marked.
    diff.iter_mut().flat_map(|line| &mut line.spans).for_each(|span| span.changed = false);
    let summary = format!("line {}, column {}: {}", output.line, output.column, wrong.complaint);
    Ok(Some(Mismatch { summary, diff, hint: None }))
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
