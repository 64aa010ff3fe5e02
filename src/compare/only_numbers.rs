//! The rule under which only the numbers in a text count.

use std::collections::VecDeque;
use std::io;

use super::case::first_character;
use super::numbers::{LONGEST_NUMBER, Tolerance};
use super::window::{Offsets, Pair, Window};
use crate::model::text::clipped;

const MINUS_SIGNS: [char; 2] = ['-', '\u{2212}'];
/// One of these may stand between a minus and its digits.
const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// Enough to see the start of a number, or a comma and the digits after it.
const LOOK_AHEAD: usize = 12;
const WIDEST_SHOWN: usize = 48;

/// The first number that is wrong, missing or surplus.
pub struct WrongNumber {
    pub place: Offsets,
    /// Such as "expected `3` as number 2, got `4`".
    pub complaint: String,
}

struct Number {
    offset: u64,
    /// In ASCII, with any commas.
    text: String,
}

/// What the last characters mean for a number that follows at once.
#[derive(Clone, Copy, Default, PartialEq)]
enum Context {
    #[default]
    Gap,
    /// Digits go on a name, as in `x2`.
    Name,
    /// A minus is a dash and a point is a full stop, as in `3-5`, `3x4` and `...5`.
    Joined,
}

#[derive(Default)]
struct Scanner {
    context: Context,
    /// Numbers that were read as one, and turned out to be a list.
    listed: VecDeque<Number>,
}

pub fn holds_number(file: &mut Window) -> io::Result<bool> {
    let first = Scanner::default().next(file)?;
    file.rewind().map(|()| first.is_some())
}

pub fn first_wrong(tolerance: f64, pair: &mut Pair) -> io::Result<Option<WrongNumber>> {
    let is_close = |expected: &Number, got: &Number| {
        let [expected, got] = [expected, got].map(|number| number.text.replace(',', ""));
        expected == got
            || Tolerance::Float(tolerance).accepts(expected.as_bytes(), got.as_bytes())
                == Some(true)
    };
    let (mut answer, mut output) = (Scanner::default(), Scanner::default());
    let mut ordinal = 1u64;
    loop {
        let (expected, got) = (answer.next(&mut pair.answer)?, output.next(&mut pair.output)?);
        match (&expected, &got) {
            (None, None) => return Ok(None),
            (Some(expected), Some(got))
                if is_close(expected, got)
                    || is_close(&answer.first_of_list(expected), &output.first_of_list(got)) =>
            {
                ordinal += 1;
            }
            _ => return Ok(Some(WrongNumber::new(ordinal, expected, got, pair.place()))),
        }
    }
}

impl WrongNumber {
    fn new(ordinal: u64, expected: Option<Number>, got: Option<Number>, ends: Offsets) -> Self {
        let place = Offsets {
            answer: expected.as_ref().map_or(ends.answer, |number| number.offset),
            output: got.as_ref().map_or(ends.output, |number| number.offset),
        };
        let [expected, got] =
            [expected, got].map(|number| Some(clipped(&number?.text, WIDEST_SHOWN)));
        let expected =
            expected.map_or("no more numbers".into(), |it| format!("`{it}` as number {ordinal}"));
        let got = got.map_or("the end of the output".into(), |it| format!("`{it}`"));
        Self { place, complaint: format!("expected {expected}, got {got}") }
    }
}

impl Scanner {
    fn next(&mut self, file: &mut Window) -> io::Result<Option<Number>> {
        if let Some(number) = self.listed.pop_front() {
            return Ok(Some(number));
        }
        loop {
            let offset = file.offset();
            let ahead = file.ahead(LOOK_AHEAD)?;
            let Some(&byte) = ahead.first() else { return Ok(None) };
            let sign = if self.context == Context::Gap { minus_len(ahead) } else { 0 };
            let starts_number = match ahead[sign..] {
                [b'0'..=b'9', ..] => self.context != Context::Name,
                [b'.', b'0'..=b'9', ..] => self.context == Context::Gap,
                _ => false,
            };
            if starts_number {
                file.advance(sign);
                self.context = Context::Joined;
                let text = format!("{}{}", if sign > 0 { "-" } else { "" }, magnitude(file)?);
                // Letters after a number start no name, so that `1h30` has two numbers.
                file.skip_while(|byte| byte.is_ascii_alphabetic())?;
                return Ok(Some(Number { offset, text }));
            }
            self.context = match byte {
                _ if byte.is_ascii_alphanumeric() || byte == b'_' => Context::Name,
                b'-' | b'.' | b')' => Context::Joined,
                _ => Context::Gap,
            };
            file.advance(1);
        }
    }

    /// Takes `100,200` for two numbers after all, and returns the first. No list has `000`.
    fn first_of_list(&mut self, number: &Number) -> Number {
        let is_list = !number.text.contains(",0");
        let mut offset = number.offset;
        let mut parts = number.text.split_inclusive(|c| is_list && c == ',').map(|part| {
            let start = offset;
            offset += part.len() as u64;
            Number { offset: start, text: part.trim_end_matches(',').into() }
        });
        let first = parts.next().expect("a number is not empty");
        self.listed.extend(parts);
        first
    }
}

/// The length of a minus at the start, with any currency sign after it.
fn minus_len(bytes: &[u8]) -> usize {
    let len_of = |signs: &[char], bytes| {
        first_character(bytes).filter(|it| signs.contains(it)).map_or(0, char::len_utf8)
    };
    match len_of(&MINUS_SIGNS, bytes) {
        0 => 0,
        minus => minus + len_of(&CURRENCY_SIGNS, &bytes[minus..]),
    }
}

/// Takes a number without its sign.
fn magnitude(file: &mut Window) -> io::Result<String> {
    let digits = |bytes: &[u8]| bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let ahead = file.ahead(LONGEST_NUMBER)?;
    let text = &ahead[..ahead.len().min(LONGEST_NUMBER)];
    let mut len = digits(text);
    if (1..=3).contains(&len) && text[0] != b'0' {
        while text.get(len) == Some(&b',') && digits(&text[len + 1..]) == 3 {
            len += 4;
        }
    }
    if let [b'.', rest @ ..] = &text[len..]
        && digits(rest) > 0
    {
        len += 1 + digits(rest);
    }
    if let [b'e' | b'E', b'+' | b'-', rest @ ..] | [b'e' | b'E', rest @ ..] = &text[len..]
        && digits(rest) > 0
    {
        len = text.len() - rest.len() + digits(rest);
    }
    let number = String::from_utf8_lossy(&text[..len]).into_owned();
    file.advance(len);
    Ok(number)
}
