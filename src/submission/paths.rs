//! Places in a build's folder, worked out without touching the disk.

use std::path::{Component, Path, PathBuf};

/// The author's files lie in this folder, so that `../list.h` has a place even where a download
/// has flattened the folders.
const TOP: &str = "program/program/program";

/// Where one of the author's files lies unless it is moved. Python cannot import from a folder
/// with a dot in its name, which an archive has.
pub fn place_of(path: &Path) -> PathBuf {
    let folders = path.parent().into_iter().flatten();
    let folders = folders.map(|name| PathBuf::from(name.to_string_lossy().replace('.', "_")));
    let name = path.file_name().unwrap_or_default().into();
    [TOP.into()].into_iter().chain(folders).chain([name]).collect()
}

/// Without `.` and `..`, unless it leaves the top.
pub fn without_dots(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() && plain.iter().count() > 0 => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// The deepest folder that holds all these files.
pub fn common_folder<'a>(mut files: impl Iterator<Item = &'a Path>) -> PathBuf {
    let first = files.next().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
    files.fold(first, |mut folder, file| {
        while !file.starts_with(&folder) && folder.pop() {}
        folder
    })
}

/// How many names two paths start with alike.
pub fn shared_depth(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Whether the file lies in `folder` or in one above it.
pub fn is_near(file: &Path, folder: &Path) -> bool {
    file.parent().is_some_and(|own| folder.starts_with(own))
}
