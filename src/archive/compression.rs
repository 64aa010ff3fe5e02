//! What a tar may be compressed with.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

use super::limits::DECODER_MEMORY;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Xz,
    Bzip2,
}

impl Compression {
    /// Tells it from a file's first bytes.
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    pub fn decoder<'a>(self, file: BufReader<&'a File>) -> Box<dyn Read + 'a> {
        match self {
            Self::Gzip => Box::new(Streams::new(file, GzDecoder::new, GzDecoder::into_inner)),
            Self::Xz => {
                Box::new(XzReader::new_mem_limit(file, true, (DECODER_MEMORY >> 10) as u32))
            }
            Self::Bzip2 => Box::new(Streams::new(file, BzDecoder::new, BzDecoder::into_inner)),
        }
    }
}

/// Decodes one stream after another, as parallel compressors write them. The libraries' own
/// readers for that fail on the zeros that macOS's tar appends when it writes to a pipe.
struct Streams<R, D> {
    decoder: Option<D>,
    open: fn(R) -> D,
    close: fn(D) -> R,
}

impl<R, D> Streams<R, D> {
    fn new(file: R, open: fn(R) -> D, close: fn(D) -> R) -> Self {
        Self { decoder: Some(open(file)), open, close }
    }
}

impl<R: BufRead, D: Read> Read for Streams<R, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            if let Some(mut file) = self.decoder.take().map(self.close)
                && file.fill_buf()?.first().is_some_and(|&byte| byte != 0)
            {
                self.decoder = Some((self.open)(file));
            }
        }
        Ok(0)
    }
}
