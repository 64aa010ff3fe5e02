//! A bounded view that slides over a file of any size.

use std::io::{self, ErrorKind, Read};

/// Starts a reader at the first byte, as often as it is asked.
pub type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

const FIRST_CAPACITY: usize = 1024;
/// Two of these stay in the processor's cache between the read and the comparison.
pub const CAPACITY: usize = 128 * 1024;

/// A reading position, and the bytes that follow it.
pub struct Window<'a> {
    open: Open<'a>,
    reader: Box<dyn Read + 'a>,
    /// It grows only while reads fill it, so a tiny file never pays for a large one.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The file offset that the buffer's first byte stands for.
    dropped: u64,
    exhausted: bool,
}

impl<'a> Window<'a> {
    pub fn new(open: Open<'a>) -> io::Result<Self> {
        let (reader, buffer) = (open()?, vec![0; FIRST_CAPACITY]);
        Ok(Self { open, reader, buffer, start: 0, end: 0, dropped: 0, exhausted: false })
    }

    /// Goes back to the first byte, which costs nothing in a small file.
    pub fn rewind(&mut self) -> io::Result<()> {
        if self.dropped > 0 {
            self.reader = self.reopen()?;
            (self.end, self.dropped, self.exhausted) = (0, 0, false);
        }
        self.start = 0;
        Ok(())
    }

    /// Starts another reader on the same file.
    pub fn reopen(&self) -> io::Result<Box<dyn Read + 'a>> {
        (self.open)()
    }

    pub fn offset(&self) -> u64 {
        self.dropped + self.start as u64
    }

    /// The bytes ahead that have been read already.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// At least `wanted` bytes, unless the file ends first. `wanted` is at most half of [`CAPACITY`].
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted {
            self.refill(wanted)?;
        }
        Ok(self.buffered())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    /// Passes over bytes that are buffered.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.start += len;
    }

    /// Passes over the next byte if it is this one.
    #[inline]
    pub fn take(&mut self, byte: u8) -> io::Result<bool> {
        let found = self.peek()? == Some(byte);
        self.advance(usize::from(found));
        Ok(found)
    }

    /// Returns the byte at which it stops.
    #[inline]
    pub fn skip_while(&mut self, mut skip: impl FnMut(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if skip(byte) => self.advance(1),
                next => return Ok(next),
            }
        }
    }

    /// Passes over one CR, LF or CRLF.
    pub fn take_line_break(&mut self) -> io::Result<bool> {
        Ok(self.take(b'\r')? | self.take(b'\n')?)
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        while self.end - self.start < wanted && !self.exhausted {
            if self.end == self.buffer.len() {
                self.make_room();
            }
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(len) => (self.end, self.exhausted) = (self.end + len, len == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn make_room(&mut self) {
        if self.buffer.len() < CAPACITY {
            self.buffer.resize((self.buffer.len() * 4).min(CAPACITY), 0);
        } else {
            // The kernel copies about twice as fast when both sides share their cache-line offset.
            let start = (self.offset() as usize).wrapping_sub(self.buffer.as_ptr().addr()) % 64;
            self.buffer.copy_within(self.start..self.end, start);
            self.dropped += (self.start - start) as u64;
            (self.start, self.end) = (start, start + self.end - self.start);
        }
    }
}

/// The two files of a comparison.
pub struct Pair<'a> {
    pub answer: Window<'a>,
    pub output: Window<'a>,
}

/// A byte offset into each file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offsets {
    pub answer: u64,
    pub output: u64,
}

impl<'a> Pair<'a> {
    pub fn place(&self) -> Offsets {
        Offsets { answer: self.answer.offset(), output: self.output.offset() }
    }

    /// Does the same to the answer and to the output.
    #[inline]
    pub fn each<T>(
        &mut self,
        action: impl Fn(&mut Window<'a>) -> io::Result<T>,
    ) -> io::Result<(T, T)> {
        Ok((action(&mut self.answer)?, action(&mut self.output)?))
    }

    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.answer.advance(len);
        self.output.advance(len);
    }

    /// Goes on to the first byte that differs, showing `seen` each piece that it passes.
    #[inline]
    pub fn skip_equal(&mut self, mut seen: impl FnMut(&[u8])) -> io::Result<()> {
        loop {
            let (answer, output) = (self.answer.ahead(1)?, self.output.ahead(1)?);
            let len = common_prefix(answer, output);
            let may_go_on = len > 0 && len == answer.len().min(output.len());
            seen(&answer[..len]);
            self.advance(len);
            if !may_go_on {
                return Ok(());
            }
        }
    }
}

/// How many bytes the two share at their start.
#[inline]
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const NEAR: usize = 128;
    const BLOCK: usize = 2048;
    let len = left.len().min(right.len());
    // Where differences are dense, the next one is found sooner than `memcmp` is called.
    let mut same = common_prefix_by_words(&left[..len.min(NEAR)], &right[..len.min(NEAR)]);
    if same < NEAR {
        return same;
    }
    while same + BLOCK <= len && left[same..same + BLOCK] == right[same..same + BLOCK] {
        same += BLOCK;
    }
    same + common_prefix_by_words(&left[same..len], &right[same..len])
}

/// The slices must have one length.
#[inline]
fn common_prefix_by_words(left: &[u8], right: &[u8]) -> usize {
    let mut same = 0;
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        let differing = u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
    }
    same + left[same..].iter().zip(&right[same..]).take_while(|(left, right)| left == right).count()
}
