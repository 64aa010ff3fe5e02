//! Measures the header that lists a 7z archive's entries, before the library decodes it. The library
//! has one limit for this and for a decoder's dictionary, which is ordinarily far larger.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use sevenz_rust2::EncoderMethod;

use crate::archive::reader::drain;

/// The header's offset counts from here, and it and the header's length stand just before.
const BODY: u64 = 32;
const PLACE: u64 = 12;
const ENCODED_HEADER: u8 = 0x17;
const CHECKSUM: u8 = 0x0A;
const HAS_SETTINGS: u8 = 0x20;

pub enum Header {
    /// Its length in bytes, once it is decoded.
    Length(u64),
    Encrypted,
}

/// Tools compress a header as one stream with one coder, and no other form is accepted.
pub fn measure(file: &mut (impl Read + Seek)) -> io::Result<Header> {
    file.seek(SeekFrom::Start(PLACE))?;
    let (offset, stored) = (u64::from_le_bytes(take(file)?), u64::from_le_bytes(take(file)?));
    let end = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(BODY.saturating_add(offset).min(end)))?;
    let file = &mut file.take(stored);
    if take(file)? != [ENCODED_HEADER] {
        return Ok(Header::Length(stored));
    }
    // The stream: where it lies, how long it is, and perhaps its checksum.
    expect(file, &[0x06])?;
    number(file)?;
    expect(file, &[1, 0x09])?;
    number(file)?;
    if take(file)? == [CHECKSUM] {
        expect(file, &[1])?;
        take::<5>(file)?;
    }
    // Its coders, of which a cipher is the first.
    expect(file, &[0x07, 0x0B, 1, 0])?;
    let [coders, flags] = take(file)?;
    let mut method = vec![0; usize::from(flags & 0x0F)];
    file.read_exact(&mut method)?;
    if method == EncoderMethod::ID_AES256_SHA256 {
        return Ok(Header::Encrypted);
    }
    if coders != 1 || flags & !(HAS_SETTINGS | 0x0F) != 0 {
        return Err(ErrorKind::InvalidData.into());
    }
    if flags & HAS_SETTINGS != 0 {
        let length = number(file)?;
        drain(file.take(length))?;
    }
    expect(file, &[0x0C])?;
    number(file).map(Header::Length)
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn expect(file: &mut impl Read, bytes: &[u8]) -> io::Result<()> {
    bytes.iter().try_for_each(|&byte| match take(file)? == [byte] {
        true => Ok(()),
        false => Err(ErrorKind::InvalidData.into()),
    })
}

/// The first byte's leading ones count the bytes that follow, and its other bits are the highest.
fn number(file: &mut impl Read) -> io::Result<u64> {
    let [first] = take(file)?;
    let count = first.leading_ones() as usize;
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes[..count])?;
    if let Some(highest) = bytes.get_mut(count) {
        *highest = first & (0x7F >> count);
    }
    Ok(u64::from_le_bytes(bytes))
}
