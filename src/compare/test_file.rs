//! A test file as programs, checkers and the comparison see it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

use crate::model::LineEnds;
use crate::model::units::KIB;

/// The buffer is small, so that a tiny file is cheap. Large reads pass it by.
const BUFFER: usize = 1024;

/// How much of a file tells whether it is binary.
const TELLING_SIZE: u64 = 256 * KIB;

/// Opens an input or an answer. A binary one is never converted.
pub fn open_test_file(path: &Path, line_ends: LineEnds) -> io::Result<impl Read + Send + use<>> {
    let (mut file, mut start) = (File::open(path)?, Vec::with_capacity(BUFFER));
    if line_ends != LineEnds::Untouched {
        file.by_ref().take(TELLING_SIZE).read_to_end(&mut start)?;
    }
    let line_ends = if is_binary(&start) { LineEnds::Untouched } else { line_ends };
    as_seen(Cursor::new(start).chain(file), line_ends)
}

/// Whether a file starts with the mark of UTF-8 or UTF-16.
pub fn has_byte_order_mark(start: &[u8]) -> bool {
    matches!(start, [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// Whether a file that starts so has control bytes that text does not have.
pub fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: u8| matches!(byte, 0..=8 | 14..=25);
    let unit = match start {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        // Without an early exit, the compiler tests many bytes at once.
        _ => return start.iter().fold(false, |found, &byte| found | is_control(byte)),
    };
    // Text in UTF-16 is full of such bytes, and binary data may start as that does.
    let (pairs, odd_byte) = start[2..].as_chunks();
    let units = || pairs.iter().map(|&pair| unit(pair));
    // The end of `start` may cut a character in two.
    let is_cut = units().next_back().is_some_and(|last| (0xD800..0xDC00).contains(&last));
    let text = char::decode_utf16(units().take(pairs.len() - usize::from(is_cut)));
    let Ok(text) = text.collect::<Result<String, _>>() else { return true };
    !odd_byte.is_empty()
        || text.bytes().any(is_control)
        || !(text.bytes().any(|byte| byte.is_ascii()) || text.chars().all(char::is_alphabetic))
}

pub(super) fn as_seen<'a>(
    raw: impl Read + Send + 'a,
    line_ends: LineEnds,
) -> io::Result<Box<dyn Read + Send + 'a>> {
    Ok(match line_ends {
        LineEnds::Untouched => Box::new(raw),
        LineEnds::Universal => Box::new(UnixLines::new(raw, true)),
        LineEnds::Normalised => {
            let text = DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build_with_buffer(BufReader::with_capacity(BUFFER, raw), [0; BUFFER])?;
            Box::new(UnixLines::new(text, false))
        }
    })
}

/// Turns CRLF into LF.
struct UnixLines<R> {
    /// Its buffer is for looking one byte past a CR.
    inner: BufReader<R>,
    /// Whether a lone CR and the end of the file end a line too.
    universal: bool,
    in_line: bool,
}

impl<R: Read> UnixLines<R> {
    fn new(inner: R, universal: bool) -> Self {
        Self { inner: BufReader::with_capacity(8, inner), universal, in_line: false }
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let mut len = self.inner.read(buffer)?;
        if len == 0 {
            if !(self.universal && self.in_line) {
                return Ok(0);
            }
            (buffer[0], len) = (b'\n', 1);
        }
        if buffer[len - 1] == b'\r' && self.inner.fill_buf()?.first() == Some(&b'\n') {
            self.inner.consume(1);
            // As a CR, it cannot pair up with a CR before it.
            len = drop_crs_before_lfs(&mut buffer[..len]);
            buffer[len - 1] = b'\n';
        } else {
            len = drop_crs_before_lfs(&mut buffer[..len]);
        }
        if self.universal && memchr(b'\r', &buffer[..len]).is_some() {
            buffer[..len].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        self.in_line = buffer[len - 1] != b'\n';
        Ok(len)
    }
}

/// Returns the new length. The last byte always stays.
fn drop_crs_before_lfs(bytes: &mut [u8]) -> usize {
    let Some(mut kept) = memchr(b'\r', bytes) else { return bytes.len() };
    let mut at = kept;
    // Eight bytes at a time in a register: lines of test data are too short to move one by one.
    while let Some((&block, &[next, ..])) = bytes[at..].split_first_chunk() {
        let (mut word, mut len) = (u64::from_le_bytes(block), 8);
        let following = word >> 8 | u64::from(next) << 56;
        let mut dropped = zero_bytes((word ^ repeated(b'\r')) | (following ^ repeated(b'\n')));
        loop {
            // With nothing to drop, this is every byte.
            let below = ((dropped & dropped.wrapping_neg()) >> 7).wrapping_sub(1);
            word = word & below | word >> 8 & !below;
            len -= usize::from(dropped != 0);
            dropped = (dropped & dropped.wrapping_sub(1)) >> 8;
            if dropped == 0 {
                break;
            }
        }
        bytes[kept..kept + 8].copy_from_slice(&word.to_le_bytes());
        (at, kept) = (at + 8, kept + len);
    }
    for at in at..bytes.len() {
        bytes[kept] = bytes[at];
        kept += usize::from(!bytes[at..].starts_with(b"\r\n"));
    }
    kept
}

fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The top bit of each byte that is zero.
fn zero_bytes(word: u64) -> u64 {
    let low = repeated(0x7F);
    !(((word & low) + low) | word | low)
}
