//! Single files: their names, and whether two are the same.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::model::text::visible;

/// Whether a name ends in one of these extensions, in any letter case.
pub fn has_extension(name: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let extension = name.as_ref().extension().unwrap_or_default();
    extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
}

/// The order of names in which numbers count by value.
pub fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
    let parts = a.split('/').zip(b.split('/')).find(|(a, b)| a != b);
    let order = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b)));
    order.unwrap_or_else(|| a.len().cmp(&b.len()))
}

/// A name as text. Bytes that are not UTF-8 are spelled out, so that different names stay so.
pub fn as_text(name: &(impl AsRef<OsStr> + ?Sized)) -> Cow<'_, str> {
    let name = name.as_ref();
    name.to_str().map_or_else(|| visible(name.as_encoded_bytes()).into(), Cow::from)
}

/// Whether both files can be read, and hold the same bytes.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let size = |path: &Path| path.metadata().map(|file| file.len()).ok();
    let hash =
        |path| Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize());
    size(a) == size(b) && hash(a).is_some_and(|first| hash(b) == Some(first))
}

/// The file at `path`, or the files below the folder at `path`, in the order of their names.
pub fn files_at(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    entries.map(DirEntry::into_path).filter(|path| path.is_file())
}
