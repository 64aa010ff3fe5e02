//! What a file's name says about archives.

use std::ffi::OsStr;

/// The endings of archives that can be unpacked. Kattis calls its zips `.kpp`.
const SUPPORTED: [&str; 8] = ["zip", "kpp", "7z", "tar", "tgz", "txz", "tbz2", "tbz"];
/// What a tar can be compressed with. So can any single file.
const COMPRESSED: [&str; 3] = ["gz", "xz", "bz2"];
const UNSUPPORTED: [&str; 2] = ["rar", "zst"];

/// Whether a file or folder of this name is only something that macOS leaves behind.
pub fn is_litter(name: &OsStr) -> bool {
    name == "__MACOSX" || name == ".DS_Store" || name.as_encoded_bytes().starts_with(b"._")
}

/// Whether the name promises an archive that can be unpacked, which `1.in.gz` does not.
pub fn is_supported(name: &str) -> bool {
    without_ending(name, &SUPPORTED).is_some()
        || without_ending(name, &COMPRESSED).and_then(without_tar).is_some()
}

/// `ada` for `ada.tar.gz`, or nothing if this is not the name of a packed file of any kind.
pub fn stem(name: &str) -> Option<String> {
    let endings = [&SUPPORTED[..], &COMPRESSED, &UNSUPPORTED];
    let rest = endings.iter().find_map(|endings| without_ending(name, endings))?;
    // Renaming a file whose ending is hidden makes `ada.tar.gz.zip`.
    stem(rest).or_else(|| without_tar(rest)).or_else(|| Some(rest.into()))
}

fn without_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    let (rest, ending) = name.rsplit_once('.')?;
    let is_known = endings.iter().any(|known| known.eq_ignore_ascii_case(ending));
    (is_known && has_substance(rest)).then_some(rest)
}

/// Canvas and browsers number a second `hw.tar.gz` as `hw.tar-1.gz` and `hw.tar (1).gz`.
fn without_tar(name: &str) -> Option<String> {
    let (rest, ending) = name.rsplit_once('.')?;
    let (tar, number) = ending.split_at_checked("tar".len())?;
    let is_tar = tar.eq_ignore_ascii_case("tar")
        && (number.is_empty() || number.starts_with(['-', '(', ' ']));
    (is_tar && has_substance(rest)).then(|| format!("{rest}{number}"))
}

/// A stem becomes a folder's name, so it must not be empty, `.` or `..`.
fn has_substance(stem: &str) -> bool {
    stem.contains(|c| c != '.')
}
