//! Finds the classic mistake behind a wrong answer, by comparing again with that mistake forgiven.

use std::io::{self, Read};

use super::numbers::Tolerance;
use super::rule::{as_tokens, first_difference};
use super::snippet::Snippet;
use super::tokens::{Spacing, Tokens, is_space};
use super::window::{Offsets, Pair, Window};
use crate::model::Comparison;

/// How far into the output the answer is looked for.
const LONGEST_PREAMBLE: usize = 16 * 1024;

/// A mistake that accounts for every difference in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    NoOutput,
    Spacing,
    Case,
    CaseAndSpacing,
    Rounding,
    ByteOrderMark,
    TextBefore,
    TextAfter,
}

impl Mistake {
    pub fn advice(self) -> &'static str {
        match self {
            Self::NoOutput => "the program gave no output; check that it prints its result",
            Self::Spacing => "only spacing differs; check spaces, empty lines and line breaks",
            Self::Case => "only case differs; check capital and small letters",
            Self::CaseAndSpacing => "only case and spacing differ",
            Self::Rounding => {
                "the numbers are nearly equal; check precision, rounding and the digits printed"
            }
            Self::ByteOrderMark => {
                "the output starts with a byte order mark; write it as UTF-8 without one"
            }
            Self::TextBefore => {
                "the answer comes after other text; remove any prompt or debug line, or print it \
                 to stderr"
            }
            Self::TextAfter => {
                "more text follows the answer; remove any debug line, or print it to stderr"
            }
        }
    }
}

pub fn mistake(rule: Comparison, pair: &mut Pair) -> io::Result<Option<Mistake>> {
    pair.each(Window::rewind)?;
    let (first_expected, first_got) = pair.each(|file| file.skip_while(is_space))?;
    if first_expected.is_some() && first_got.is_none() {
        return Ok(Some(Mistake::NoOutput));
    }
    let unspaced = Tokens { spacing: Spacing::Any, ..as_tokens(rule) };
    let Some(place) = compare_from(0, &unspaced, pair)? else { return Ok(Some(Mistake::Spacing)) };
    if first_expected.is_some() && pair.answer.peek()?.is_none() && starts_text(pair, place)? {
        return Ok(Some(Mistake::TextAfter));
    }
    if compare_from(0, &Tokens { ignore_case: true, ..unspaced }, pair)?.is_none() {
        let is_only_case = is_equal_in_lowercase(rule, pair)?;
        return Ok(Some(if is_only_case { Mistake::Case } else { Mistake::CaseAndSpacing }));
    }
    if compare_from(0, &Tokens { tolerance: Some(Tolerance::Nearly), ..unspaced }, pair)?.is_none()
    {
        return Ok(Some(Mistake::Rounding));
    }
    preamble(&unspaced, pair)
}

/// Compares the whole answer with the output from `start`, which lies within its first window.
fn compare_from(start: usize, rule: &Tokens, pair: &mut Pair) -> io::Result<Option<Offsets>> {
    pair.each(Window::rewind)?;
    pair.output.ahead(start)?;
    pair.output.advance(start);
    rule.first_difference(pair)
}

fn is_equal_in_lowercase(rule: Comparison, pair: &Pair) -> io::Result<bool> {
    let answer = || Ok(Box::new(Lowercase(pair.answer.reopen()?)) as Box<dyn Read>);
    let output = || Ok(Box::new(Lowercase(pair.output.reopen()?)) as Box<dyn Read>);
    let mut lowercase = Pair { answer: Window::new(&answer)?, output: Window::new(&output)? };
    Ok(first_difference(rule, &mut lowercase)?.is_none())
}

struct Lowercase<R>(R);

impl<R: Read> Read for Lowercase<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| buffer[..len].make_ascii_lowercase())
    }
}

/// Whether the output has words at `place`, rather than more numbers or the rest of a token.
fn starts_text(pair: &mut Pair, place: Offsets) -> io::Result<bool> {
    let output = Snippet::read(&mut pair.output, place.output)?;
    let line = output.after().split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok(output.word().start == output.at
        && String::from_utf8_lossy(line).contains(char::is_alphabetic))
}

fn preamble(rule: &Tokens, pair: &mut Pair) -> io::Result<Option<Mistake>> {
    pair.each(Window::rewind)?;
    if pair.answer.skip_while(is_space)?.is_none() {
        return Ok(None);
    }
    let head = pair.output.ahead(LONGEST_PREAMBLE)?;
    let head = head[..head.len().min(LONGEST_PREAMBLE)].to_vec();
    let mark = "\u{feff}".as_bytes();
    if head.starts_with(mark) && compare_from(mark.len(), rule, pair)?.is_none() {
        return Ok(Some(Mistake::ByteOrderMark));
    }
    // A near miss can cost a pass over both files, so few are allowed.
    let mut effort = 0;
    for start in (1..head.len()).filter(|&at| follows_line_or_prompt(&head, at)) {
        match compare_from(start, rule, pair)? {
            None => return Ok(Some(Mistake::TextBefore)),
            Some(place) => effort += place.answer + 64,
        }
        if effort > 64 * 1024 {
            break;
        }
    }
    Ok(None)
}

fn follows_line_or_prompt(output: &[u8], at: usize) -> bool {
    let mut line = output[..at].iter().rev().take(80).take_while(|&&byte| byte != b'\n');
    let is_prompt =
        |byte: &u8| byte.is_ascii_alphabetic() || b":=>?".contains(byte) || !byte.is_ascii();
    match output[at - 1] {
        _ if is_space(output[at]) => false,
        b'\n' => true,
        b' ' | b'\t' | b':' | b'=' | b'>' | b'?' => line.any(is_prompt),
        _ => output[..at].ends_with("：".as_bytes()),
    }
}
