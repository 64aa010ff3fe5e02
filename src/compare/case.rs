//! Text without its letter case, in any script.

use std::io::{self, Read};

use super::window::{Open, Window};

/// Reads a file with each letter folded. Bytes that are not UTF-8 pass untouched.
pub struct Folded<'a> {
    file: Window<'a>,
    /// What is left of the last letter.
    unread: Vec<u8>,
}

impl<'a> Folded<'a> {
    pub fn new(open: Open<'a>) -> io::Result<Self> {
        Ok(Self { file: Window::new(open)?, unread: Vec::new() })
    }
}

impl Read for Folded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.len() < buffer.len() && fold_next(&mut self.file, &mut self.unread)? {}
        let len = self.unread.as_slice().read(buffer)?;
        self.unread.drain(..len);
        Ok(len)
    }
}

/// Where the letter starts that is at `offset` once the file is folded.
pub fn unfolded_offset(file: &mut Window, offset: u64) -> io::Result<u64> {
    file.rewind()?;
    let (mut passed, mut letter) = (0, Vec::new());
    loop {
        let start = file.offset();
        letter.clear();
        let goes_on = fold_next(file, &mut letter)?;
        passed += letter.len() as u64;
        if passed > offset || !goes_on {
            return Ok(start);
        }
    }
}

/// Adds the next letter to `folded`, and tells whether there was one.
#[inline]
fn fold_next(file: &mut Window, folded: &mut Vec<u8>) -> io::Result<bool> {
    let ahead = file.ahead(char::MAX_LEN_UTF8)?;
    let Some(&first) = ahead.first() else { return Ok(false) };
    let len = match (!first.is_ascii()).then(|| first_character(ahead)).flatten() {
        Some(letter) => {
            // The way through capitals joins `ß` with `ss`, and `ς` with `σ`.
            let capitals = letter.to_lowercase().flat_map(char::to_uppercase);
            for small in capitals.flat_map(char::to_lowercase) {
                folded.extend(small.encode_utf8(&mut [0; char::MAX_LEN_UTF8]).as_bytes());
            }
            letter.len_utf8()
        }
        None => {
            folded.push(first.to_ascii_lowercase());
            1
        }
    };
    file.advance(len);
    Ok(true)
}

pub fn first_character(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(char::MAX_LEN_UTF8)].utf8_chunks().next()?.valid().chars().next()
}
