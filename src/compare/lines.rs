//! The rules that want the same bytes, apart from what ends a line or the file.

use std::io;

use super::window::{Offsets, Pair, Window};

/// The same bytes.
pub fn exact(pair: &mut Pair) -> io::Result<Option<Offsets>> {
    pair.skip_equal(|_| {})?;
    Ok((pair.each(Window::peek)? != (None, None)).then(|| pair.place()))
}

/// Equal lines once `trimmed` bytes are taken off their ends.
///
/// The last line that holds a `counted` byte, its LF included, must be the same line in both.
#[inline]
pub fn trimmed(
    pair: &mut Pair,
    trimmed: impl Fn(u8) -> bool,
    counted: Option<fn(u8) -> bool>,
) -> io::Result<Option<Offsets>> {
    // The first of the lines, since the last that counts in both files, to count in only one.
    let mut surplus = None;
    loop {
        let mut start_counts = false;
        pair.skip_equal(|equal| {
            let Some(counted) = counted else { return };
            let last = equal.iter().rposition(|&byte| counted(byte));
            surplus = surplus.filter(|_| last.is_none());
            start_counts =
                (start_counts || last.is_some()) && !equal[last.unwrap_or(0)..].contains(&b'\n');
        })?;
        let difference = pair.place();
        let counted = |byte| counted.is_some_and(|counted| counted(byte));
        let ((expected, answer_counts), (got, output_counts)) = pair.each(|file| {
            let mut counts = start_counts;
            let next = file.skip_while(|byte| {
                counts |= counted(byte);
                trimmed(byte)
            })?;
            Ok((next, counts))
        })?;
        let goes_on = |next: Option<u8>| next.is_some_and(|byte| byte != b'\n');
        if goes_on(expected) || goes_on(got) {
            // Where one line only has more words, those say more than the blanks before them.
            let here = pair.place();
            let has_more_words = match (goes_on(expected), goes_on(got)) {
                (true, false) => here.answer > difference.answer,
                (false, true) => here.output > difference.output,
                _ => false,
            };
            return Ok(Some(if has_more_words { here } else { difference }));
        }
        if answer_counts != output_counts {
            surplus = surplus.or(Some(difference));
        } else if answer_counts {
            surplus = None;
        }
        if expected.is_none() && got.is_none() {
            return Ok(surplus);
        }
        pair.answer.advance(usize::from(expected.is_some()));
        pair.output.advance(usize::from(got.is_some()));
    }
}

/// Lemon's mode 0. CR, LF and CRLF are alike; either file may start with one of them, and the
/// output may end with more of them than the answer, but not with fewer.
pub fn lemon(pair: &mut Pair) -> io::Result<Option<Offsets>> {
    pair.each(Window::take_line_break)?;
    loop {
        let mut last = None;
        pair.skip_equal(|equal| last = equal.last().copied().or(last))?;
        if last == Some(b'\r') && pair.each(|file| file.take(b'\n'))? != (false, false) {
            continue;
        }
        if pair.answer.peek()?.is_none() {
            let difference = pair.place();
            let more = pair.output.skip_while(|byte| matches!(byte, b'\r' | b'\n'))?;
            return Ok(more.map(|_| Offsets { output: pair.output.offset(), ..difference }));
        }
        let difference = pair.place();
        if pair.each(Window::take_line_break)? != (true, true) {
            return Ok(Some(difference));
        }
    }
}
