//! One input: its words, its head letter, and the rule for joining words.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::text::visible;

/// How often a chain may use each word.
pub const USES: u8 = 2;
/// The statement allows 20 words; the solver takes more.
const MAX_WORDS: usize = 100;
const MAX_LETTERS: usize = 20;
/// Far more than any input needs, however it is spaced.
const MAX_INPUT_BYTES: usize = 1 << 20;
/// How much of a token an error quotes.
const QUOTED_CHARS: usize = 32;

/// A legal input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(super) words: Vec<String>,
    pub(super) head: char,
}

impl Puzzle {
    /// Reads n, n words and the head letter. An error names the token at fault.
    pub fn read(input: impl Read) -> Result<Self, String> {
        let mut text = Vec::new();
        DecodeReaderBytesBuilder::new()
            .build(input)
            .take(MAX_INPUT_BYTES as u64 + 1)
            .read_to_end(&mut text)
            .map_err(|cause| format!("cannot read the input: {cause}"))?;
        if text.len() > MAX_INPUT_BYTES {
            return Err(format!(
                "the input is over {} MiB; expected at most {MAX_WORDS} short words",
                MAX_INPUT_BYTES >> 20
            ));
        }
        Self::parse(&text)
    }

    fn parse(text: &[u8]) -> Result<Self, String> {
        let tokens: Vec<_> = tokens(text).collect();
        let Some((count, rest)) = tokens.split_first() else {
            return Err("the input is empty; expected n, then n words, then the head letter".into());
        };
        let n = count.as_count()?;
        let words = rest.iter().take(n).map(InputToken::as_word).collect::<Result<Vec<_>, _>>()?;
        let Some(head) = rest.get(n) else {
            let last = rest.last().unwrap_or(count);
            return Err(last.fault(&format!(
                "ends the input too soon: n is {n}, so expected {} more tokens after n (the words, \
                 then the head letter), but found {}",
                n + 1,
                rest.len()
            )));
        };
        let puzzle = Self { words, head: head.as_head(n)? };
        if let Some(extra) = rest.get(n + 1) {
            return Err(extra.fault(&format!("follows the head letter; is n = {n} too small?")));
        }
        if (0..n).all(|word| puzzle.gain(None, word).is_none()) {
            return Err(head.fault("is the head letter, but no word starts with it (case matters)"));
        }
        Ok(puzzle)
    }

    /// How many letters word `next` adds after word `last`, or at the start, if it may stand there.
    pub(super) fn gain(&self, last: Option<usize>, next: usize) -> Option<u32> {
        let right = &self.words[next];
        let overlap = match last.map(|last| &self.words[last]) {
            Some(left) => (1..left.len().min(right.len())).find(|&k| left.ends_with(&right[..k])),
            None => right.starts_with(self.head).then_some(0),
        };
        overlap.map(|overlap| (right.len() - overlap) as u32)
    }

    /// The letters of the chain that takes the words in `order`.
    pub(super) fn spell(&self, order: &[usize]) -> String {
        let mut chain = String::new();
        let mut last = None;
        for &next in order {
            let gain = self.gain(last, next).expect("every method follows only legal links");
            let word = &self.words[next];
            chain += &word[word.len() - gain as usize..];
            last = Some(next);
        }
        chain
    }
}

struct InputToken<'a> {
    line: usize,
    bytes: &'a [u8],
}

fn tokens(text: &[u8]) -> impl Iterator<Item = InputToken<'_>> {
    // C's `isspace`, which submissions read by, counts the vertical tab; Rust's test does not.
    let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'\x0B';
    text.split(|&byte| byte == b'\n').zip(1..).flat_map(move |(text, line)| {
        text.split(is_space)
            .filter(|bytes| !bytes.is_empty())
            .map(move |bytes| InputToken { line, bytes })
    })
}

impl InputToken<'_> {
    fn as_count(&self) -> Result<usize, String> {
        let count = str::from_utf8(self.bytes).ok().and_then(|text| text.parse().ok());
        count.filter(|n| (1..=MAX_WORDS).contains(n)).ok_or_else(|| {
            self.fault(&format!("should be the number of words, from 1 to {MAX_WORDS}"))
        })
    }

    fn as_word(&self) -> Result<String, String> {
        if !self.bytes.iter().all(u8::is_ascii_alphabetic) {
            return Err(self.fault("should be a word of the letters a-z and A-Z"));
        }
        if self.bytes.len() > MAX_LETTERS {
            let letters = self.bytes.len();
            return Err(self.fault(&format!("has {letters} letters; the most is {MAX_LETTERS}")));
        }
        Ok(self.bytes.iter().copied().map(char::from).collect())
    }

    fn as_head(&self, n: usize) -> Result<char, String> {
        match *self.bytes {
            [letter] if letter.is_ascii_alphabetic() => Ok(letter.into()),
            _ => Err(self.fault(&format!("should be the head, a single letter, since n is {n}"))),
        }
    }

    fn fault(&self, complaint: &str) -> String {
        let mut shown = visible(self.bytes);
        if let Some((end, _)) = shown.char_indices().nth(QUOTED_CHARS) {
            shown.replace_range(end.., "…");
        }
        format!("line {}: `{shown}` {complaint}", self.line)
    }
}
