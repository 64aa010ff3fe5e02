//! The bytes around a difference, and the line and column at which it stands.

use std::io;
use std::ops::Range;

use memchr::{memchr_iter, memrchr};

use super::tokens::is_space;
use super::window::{Offsets, Pair, Window};

/// How many bytes are kept on each side of the difference.
const REACH: usize = 2048;

/// A bounded piece of one file.
pub struct Snippet {
    pub bytes: Vec<u8>,
    /// Where the difference is in `bytes`.
    pub at: usize,
    /// The difference's line, counted from 1.
    pub line: u64,
    /// Its column in characters, counted from 1.
    pub column: u64,
    pub starts_file: bool,
    pub ends_file: bool,
}

impl Snippet {
    /// Reads the answer's snippet and the output's.
    pub fn pair(pair: &mut Pair, place: Offsets) -> io::Result<(Self, Self)> {
        let mut answer = Self::read(&mut pair.answer, place.answer)?;
        let mut output = Self::read(&mut pair.output, place.output)?;
        if answer.next().is_none() {
            answer.end_alongside(&output, &mut pair.answer)?;
        } else if output.next().is_none() {
            output.end_alongside(&answer, &mut pair.output)?;
        }
        // Two characters can differ in their last byte only.
        for _ in 1..char::MAX_LEN_UTF8 {
            if answer.is_within_character() && output.is_within_character() {
                for snippet in [&mut answer, &mut output] {
                    snippet.at -= 1;
                    snippet.column -= u64::from(!is_continuation(snippet.bytes[snippet.at]));
                }
            }
        }
        Ok((answer, output))
    }

    pub fn read(file: &mut Window, offset: u64) -> io::Result<Self> {
        file.rewind()?;
        let (mut line, mut column, mut bytes) = (1, 1, Vec::new());
        loop {
            let left = usize::try_from(offset - file.offset()).unwrap_or(usize::MAX);
            let ahead = file.ahead(1)?;
            let passed = &ahead[..left.min(ahead.len())];
            let len = passed.len();
            if len == 0 {
                break;
            }
            let line_start = memrchr(b'\n', passed).map_or(0, |at| at + 1);
            if line_start > 0 {
                line += memchr_iter(b'\n', passed).count() as u64;
                column = 1;
            }
            column += passed[line_start..].iter().filter(|&&b| !is_continuation(b)).count() as u64;
            bytes.extend(&passed[len.saturating_sub(REACH)..]);
            bytes.drain(..bytes.len().saturating_sub(REACH));
            file.advance(len);
        }
        let at = bytes.len();
        let ahead = file.ahead(REACH + 1)?;
        bytes.extend(&ahead[..ahead.len().min(REACH)]);
        let (starts_file, ends_file) = (offset == at as u64, ahead.len() <= REACH);
        Ok(Self { bytes, at, line, column, starts_file, ends_file })
    }

    /// Puts the end of a file on its last line if the other file goes on in mid-line, and below
    /// it otherwise, so that the lines shown side by side belong together.
    fn end_alongside(&mut self, other: &Self, file: &mut Window) -> io::Result<()> {
        match (self.has_words_before(), other.has_words_before()) {
            (false, true) => {
                let spaces = self.bytes.iter().rev().take_while(|&&byte| is_space(byte)).count();
                *self = Self::read(file, file.offset() - spaces as u64)?;
                self.bytes.truncate(self.at);
            }
            (true, false) => {
                self.bytes.push(b'\n');
                (self.at, self.line, self.column) = (self.at + 1, self.line + 1, 1);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn before(&self) -> &[u8] {
        &self.bytes[..self.at]
    }

    pub fn after(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    pub fn next(&self) -> Option<u8> {
        self.after().first().copied()
    }

    pub fn line_start(&self) -> usize {
        memrchr(b'\n', self.before()).map_or(0, |at| at + 1)
    }

    /// The word that ends at the difference, starts there or runs through it. It may be empty.
    pub fn word(&self) -> Range<usize> {
        let is_word = |byte: &&u8| !is_space(**byte);
        self.at - self.before().iter().rev().take_while(is_word).count()
            ..self.at + self.after().iter().take_while(is_word).count()
    }

    /// `range`, shrunk so that it splits no character.
    pub fn whole_characters(&self, range: Range<usize>) -> Range<usize> {
        let is_boundary = |at: &usize| self.bytes.get(*at).is_none_or(|&b| !is_continuation(b));
        let (Range { start, end }, most) = (range, char::MAX_LEN_UTF8);
        let start = (start..=end).take(most).find(is_boundary).unwrap_or(start);
        start..(start..=end).rev().take(most).find(is_boundary).unwrap_or(end)
    }

    fn has_words_before(&self) -> bool {
        !self.before()[self.line_start()..].iter().all(|&byte| is_space(byte))
    }

    fn is_within_character(&self) -> bool {
        self.next().is_some_and(is_continuation)
            && self.column > 1
            && self.before().last().is_some_and(|byte| !byte.is_ascii())
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
