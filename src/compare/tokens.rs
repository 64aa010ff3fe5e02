//! The rules that split both files at whitespace.

use std::io;

use super::numbers::{LONGEST_NUMBER, Tolerance};
use super::window::{Offsets, Pair, Window, common_prefix};

/// A comparison token by token.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// What the whitespace around tokens must have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    #[default]
    Any,
    Identical,
    /// Each token is on the line with the same number. Lemon does not check this for a last
    /// token that has nothing after it in either file.
    SameLines,
    /// The same, without that exception.
    AlwaysSameLines,
    /// Lines hold the same tokens, once lines without any are dropped.
    SameFilledLines,
    /// Lines hold the same tokens, once lines without even a blank are dropped.
    SameNonEmptyLines,
}

/// Whitespace as C has it, which unlike Rust's takes in the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_blank(byte: u8) -> bool {
    is_space(byte) && !is_break(byte)
}

impl Tokens {
    pub fn first_difference(&self, pair: &mut Pair) -> io::Result<Option<Offsets>> {
        if let Some(place) = self.spacing.skip_empty_lines(pair)? {
            return Ok(Some(place));
        }
        loop {
            if let Some(place) = self.spacing.pass(pair)? {
                let is_forgiven = self.spacing == Spacing::SameLines && self.ends_files(pair)?;
                return Ok((!is_forgiven).then_some(place));
            }
            match pair.each(Window::peek)? {
                (None, None) => return Ok(None),
                (None, _) | (_, None) => return Ok(Some(pair.place())),
                _ => {}
            }
            if let Some(place) = self.pass_token(pair)? {
                return Ok(Some(place));
            }
            self.skip_forgiven_differences(pair);
            skip_identical_tokens(pair);
        }
    }

    /// Whether the next tokens match, and not even a newline follows either.
    fn ends_files(&self, pair: &mut Pair) -> io::Result<bool> {
        Spacing::Any.pass(pair)?;
        Ok(self.pass_token(pair)?.is_none() && pair.each(Window::peek)? == (None, None))
    }

    /// A fast path: goes from one differing byte to the next while what is buffered shows that
    /// each is forgiven. It stops between tokens, and leaves all else to the general path.
    fn skip_forgiven_differences(&self, pair: &mut Pair) {
        let (answer, output) = (pair.answer.buffered(), pair.output.buffered());
        let (mut expected, mut got) = (answer, output);
        while let Some(rest) = self.past_next_difference(expected, got) {
            (expected, got) = rest;
        }
        let passed = (answer.len() - expected.len(), output.len() - got.len());
        pair.answer.advance(passed.0);
        pair.output.advance(passed.1);
    }

    #[inline]
    fn past_next_difference<'a>(
        &self,
        answer: &'a [u8],
        output: &'a [u8],
    ) -> Option<(&'a [u8], &'a [u8])> {
        let same = common_prefix(answer, output);
        let is_space_next = (is_space(*answer.get(same)?), is_space(*output.get(same)?));
        let follows_space = answer[..same].last().is_some_and(|&byte| is_space(byte));
        if is_space_next == (true, true) || follows_space && is_space_next != (false, false) {
            return self.spacing.past_spaces(&answer[same..], &output[same..], !follows_space);
        }
        let start = answer[..same].iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at + 1);
        let split = |bytes: &'a [u8]| {
            let len = same - start + find_space(&bytes[same..])?;
            (len <= LONGEST_NUMBER).then(|| bytes[start..].split_at(len))
        };
        let ((expected, answer), (got, output)) = (split(answer)?, split(output)?);
        self.accepts(expected, got).then_some((answer, output))
    }

    /// Whether two whole tokens match.
    #[inline]
    pub fn accepts(&self, expected: &[u8], got: &[u8]) -> bool {
        expected == got
            || (self.tolerance.and_then(|tolerance| tolerance.accepts(expected, got)))
                .unwrap_or_else(|| self.ignore_case && expected.eq_ignore_ascii_case(got))
    }

    fn pass_token(&self, pair: &mut Pair) -> io::Result<Option<Offsets>> {
        if let (Some(expected_len), Some(got_len)) = pair.each(short_token_len)? {
            let expected = &pair.answer.buffered()[..expected_len];
            if self.accepts(expected, &pair.output.buffered()[..got_len]) {
                pair.answer.advance(expected_len);
                pair.output.advance(got_len);
                return Ok(None);
            }
            if self.tolerance.is_some_and(|tolerance| tolerance.parse(expected).is_some()) {
                return Ok(Some(pair.place()));
            }
        }
        self.pass_word(pair)
    }

    /// Compares tokens of any length as text, and finds the byte at which they differ.
    #[cold]
    fn pass_word(&self, pair: &mut Pair) -> io::Result<Option<Offsets>> {
        loop {
            let (answer, output) = (pair.answer.ahead(1)?, pair.output.ahead(1)?);
            let mut same = common_prefix(answer, output);
            if self.ignore_case {
                let rest = answer[same..].iter().zip(&output[same..]);
                same += rest.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            }
            let len = find_space(&answer[..same]).unwrap_or(same);
            if len == 0 {
                let ends = |bytes: &[u8]| bytes.first().is_none_or(|&byte| is_space(byte));
                return Ok((!ends(answer) || !ends(output)).then(|| pair.place()));
            }
            pair.advance(len);
        }
    }
}

/// A fast path: from between two tokens to the end of the last that is buffered
/// in both files with nothing but the same bytes before it.
#[inline]
fn skip_identical_tokens(pair: &mut Pair) {
    let answer = pair.answer.buffered();
    let same = &answer[..common_prefix(answer, pair.output.buffered())];
    let last_space = same.iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
    if let Some(last) = same[..last_space].iter().rposition(|&byte| !is_space(byte)) {
        pair.advance(last + 1);
    }
}

/// Buffers the next token, unless it is longer than any number.
#[inline]
fn short_token_len(file: &mut Window) -> io::Result<Option<usize>> {
    let mut len = 0;
    while len <= LONGEST_NUMBER {
        let rest = &file.ahead(len + 1)?[len..];
        match find_space(rest) {
            None if !rest.is_empty() => len += rest.len(),
            more => return Ok(Some(len + more.unwrap_or(0)).filter(|&len| len <= LONGEST_NUMBER)),
        }
    }
    Ok(None)
}

#[inline]
fn find_space(bytes: &[u8]) -> Option<usize> {
    const BLOCK: usize = 64;
    let find = |bytes: &[u8]| bytes.iter().position(|&byte| is_space(byte));
    let (near, far) = bytes.split_at(bytes.len().min(BLOCK));
    find(near).or_else(|| {
        // With no early exit inside a block, the compiler tests many bytes at once.
        let is_solid = |block: &&[u8; BLOCK]| block.iter().fold(u8::MAX, |a, &b| a.min(b)) > b' ';
        let solid = BLOCK * far.as_chunks().0.iter().take_while(is_solid).count();
        Some(near.len() + solid + find(&far[solid..])?)
    })
}

impl Spacing {
    /// What follows whitespace that starts to differ here, if that plainly does not matter.
    #[inline]
    fn past_spaces<'a>(
        self,
        answer: &'a [u8],
        output: &'a [u8],
        follows_token: bool,
    ) -> Option<(&'a [u8], &'a [u8])> {
        let past = |bytes: &'a [u8], skip: fn(u8) -> bool| {
            Some(&bytes[bytes.iter().position(|&byte| !skip(byte))?..])
        };
        match self {
            Self::Any => past(answer, is_space).zip(past(output, is_space)),
            Self::Identical => None,
            _ if !is_blank(answer[0]) && !is_blank(output[0]) => None,
            _ => past(answer, is_blank).zip(past(output, is_blank)).filter(|(answer, output)| {
                let line_ends = is_break(answer[0]);
                line_ends == is_break(output[0]) && (follows_token || !line_ends)
            }),
        }
    }

    /// Passes over the whitespace before the next tokens.
    #[inline]
    fn pass(self, pair: &mut Pair) -> io::Result<Option<Offsets>> {
        match self {
            Self::Any => pair.each(|file| file.skip_while(is_space)).map(|_| None),
            Self::Identical => loop {
                let (expected, got) = pair.each(Window::peek)?;
                if !expected.is_some_and(is_space) && !got.is_some_and(is_space) {
                    return Ok(None);
                } else if expected != got {
                    return Ok(Some(pair.place()));
                }
                pair.advance(1);
            },
            _ => self.pass_line_by_line(pair),
        }
    }

    fn pass_line_by_line(self, pair: &mut Pair) -> io::Result<Option<Offsets>> {
        loop {
            let (expected, got) = pair.each(|file| file.skip_while(is_blank))?;
            let line_ends = expected.is_none_or(is_break);
            if line_ends != got.is_none_or(is_break) {
                return Ok(Some(pair.place()));
            } else if !line_ends || (expected, got) == (None, None) {
                return Ok(None);
            }
            pair.each(Window::take_line_break)?;
            if let Some(place) = self.skip_empty_lines(pair)? {
                return Ok(Some(place));
            }
        }
    }

    /// At the start of a line, passes over those that the rule drops.
    fn skip_empty_lines(self, pair: &mut Pair) -> io::Result<Option<Offsets>> {
        let (expected, got) = match self {
            Self::SameFilledLines => pair.each(|file| file.skip_while(is_space))?,
            Self::SameNonEmptyLines => pair.each(|file| file.skip_while(is_break))?,
            _ => return Ok(None),
        };
        Ok((expected.is_some() != got.is_some()).then(|| pair.place()))
    }
}
