//! Unpacks a zip within stated limits, and never outside the folder that it is given.

#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::model::text::visible;
use crate::model::units::{GIB, show_size};
use crate::model::{Error, Result};

/// In bytes, for one part of a path.
const LONGEST_NAME: usize = 255;
const LONGEST_LINK: u64 = 4096;
/// Where a link points once it has been found to leave its zip. No such file can be unpacked.
const NOWHERE: &str = "._outside the zip";

/// What some zips may unpack to, all together. Use one for a zip and the zips inside it.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The size of all files.
    pub bytes: u64,
    /// The number of files and folders.
    pub entries: usize,
    /// The number of parts in a path.
    pub depth: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: 16 * GIB, entries: 500_000, depth: 32 }
    }
}

/// A symbolic link that a zip holds. [`unpack`] does not make it.
#[derive(Debug)]
pub struct Link {
    /// Relative to the folder.
    pub name: PathBuf,
    target: PathBuf,
}

/// Whether a file or folder of this name is only something that macOS leaves behind.
pub fn is_litter(name: &OsStr) -> bool {
    name == "__MACOSX" || name == ".DS_Store" || name.as_encoded_bytes().starts_with(b"._")
}

/// Unpacks `zip` into `folder`, which must be new or empty, and takes what it holds off
/// `allowance`. A zip past the allowance is refused before anything is written. Zips inside it
/// stay packed.
///
/// A fault of the zip is [`Error::Unusable`]; a failure to write is [`Error::Judge`].
pub fn unpack(zip: &Path, folder: &Path, allowance: &mut Allowance) -> Result<Vec<Link>> {
    let file = File::open(zip).map_err(|cause| Error::unreadable(zip, cause))?;
    extract(file, folder, allowance).map_err(|fault| match fault {
        Fault::Zip(cause) => Error::Unusable(format!("cannot unpack {}: {cause}", zip.display())),
        Fault::Disk(cause) => {
            Error::cannot(format_args!("unpack {} into {}", zip.display(), folder.display()), cause)
        }
    })
}

/// Makes the links of a zip that was unpacked into `folder`. One that leads out is left broken.
pub fn make_links(folder: &Path, links: &[Link]) -> io::Result<()> {
    // Every link's parent is a real folder already, so no link is made through another.
    for link in links {
        symlink(&link.target, folder.join(&link.name))?;
    }
    let root = folder.canonicalize()?;
    for link in links {
        let path = folder.join(&link.name);
        if !path.canonicalize().is_ok_and(|target| target.starts_with(&root)) {
            fs::remove_file(&path)?;
            symlink(NOWHERE, &path)?;
        }
    }
    Ok(())
}

enum Fault {
    Zip(String),
    Disk(io::Error),
}

impl Fault {
    fn of(name: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Zip(format!("{}: {cause}", visible(name.as_os_str().as_encoded_bytes())))
    }

    fn creating(name: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
                Self::of(name, "two entries have this name")
            }
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput => Self::of(name, cause),
            _ => Self::Disk(cause),
        }
    }
}

impl From<ZipError> for Fault {
    fn from(cause: ZipError) -> Self {
        Self::Zip(match cause {
            ZipError::InvalidArchive(_) => "it is damaged, cut short or not a zip".into(),
            cause => cause.to_string(),
        })
    }
}

fn extract(file: File, folder: &Path, allowance: &mut Allowance) -> Result<Vec<Link>, Fault> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    let wanted = admit(&archive, allowance)?;
    fs::create_dir_all(folder).map_err(Fault::Disk)?;
    let mut links = Vec::new();
    let mut last_parent = PathBuf::new();
    let mut buffer = vec![0; 1 << 16];
    for (index, name, is_folder) in wanted {
        let parent = if is_folder { &name } else { name.parent().unwrap_or(Path::new("")) };
        if parent != last_parent {
            fs::create_dir_all(folder.join(parent)).map_err(|e| Fault::creating(&name, e))?;
            last_parent = parent.to_owned();
        }
        if is_folder {
            continue;
        }
        let entry = archive
            .by_index(index)
            .map_err(|cause| Fault::of(&name, format!("{cause}; unpack the zip yourself")))?;
        if entry.is_symlink() {
            let target = io::read_to_string(entry.take(LONGEST_LINK));
            links.push(Link { target: target.map_err(|e| Fault::of(&name, e))?.into(), name });
            continue;
        }
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(if is_executable { 0o755 } else { 0o644 });
        let file = options.open(folder.join(&name)).map_err(|e| Fault::creating(&name, e))?;
        let size = entry.size();
        copy(entry, size, file, &mut buffer, &name)?;
    }
    match links.iter().find(|link| folder.join(&link.name).exists()) {
        Some(link) => Err(Fault::creating(&link.name, ErrorKind::AlreadyExists.into())),
        None => Ok(links),
    }
}

/// The index and name of each entry to unpack, and whether it is a folder.
fn admit(
    archive: &ZipArchive<BufReader<File>>,
    allowance: &mut Allowance,
) -> Result<Vec<(usize, PathBuf, bool)>, Fault> {
    if archive.has_duplicate_names() {
        return Err(Fault::Zip("two entries have the same name; make the zip afresh".into()));
    }
    let (mut bytes, mut entries) = (0u64, 0);
    let mut wanted = Vec::new();
    let mut previous = PathBuf::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        // Zips made on Windows may have backslashes between folders.
        let text = entry.name()?.replace('\\', "/");
        let parts = text.split('/').filter(|part| !matches!(*part, "" | "."));
        let name: PathBuf = parts.map(shortened).collect();
        if name.iter().any(|part| part == "..") {
            return Err(Fault::of(&name, "this path leads out of the zip"));
        }
        if name.as_os_str().is_empty() || name.iter().any(is_litter) {
            continue;
        }
        if name.iter().count() > allowance.depth {
            let cause = format!(
                "folders are nested more than {} deep; unpack the zip yourself",
                allowance.depth
            );
            return Err(Fault::of(&name, cause));
        }
        if entry.encrypted() {
            return Err(Fault::of(&name, "it needs a password; unpack the zip yourself"));
        }
        // Folders that a path only implies are made too, so they count.
        let shared = name.iter().zip(&previous).take_while(|(a, b)| a == b).count();
        entries += (name.iter().count() - shared).max(1);
        bytes = bytes.saturating_add(entry.size());
        if entries > allowance.entries || bytes > allowance.bytes {
            return Err(Fault::Zip(format!(
                "it holds more than the {} or {} files that are allowed; unpack it yourself",
                show_size(allowance.bytes),
                allowance.entries
            )));
        }
        previous.clone_from(&name);
        wanted.push((index, name, text.ends_with('/')));
    }
    allowance.bytes -= bytes;
    allowance.entries -= entries;
    Ok(wanted)
}

/// Platforms put a student's name before a file's, which may then be too long for Linux.
fn shortened(name: &str) -> String {
    if name.len() <= LONGEST_NAME {
        return name.into();
    }
    let half = (LONGEST_NAME - '…'.len_utf8()) / 2;
    let (end, start) = (name.floor_char_boundary(half), name.ceil_char_boundary(name.len() - half));
    format!("{}…{}", &name[..end], &name[start..])
}

/// Copies an entry, which must be no larger than the size that the allowance was charged for.
fn copy(
    mut entry: impl Read,
    mut size: u64,
    mut file: File,
    buffer: &mut [u8],
    name: &Path,
) -> Result<(), Fault> {
    loop {
        let count = entry.read(buffer).map_err(|cause| Fault::of(name, cause))?;
        if count == 0 {
            return Ok(());
        }
        let left = size.checked_sub(count as u64);
        size = left.ok_or_else(|| Fault::of(name, "it is larger than the zip says"))?;
        file.write_all(&buffer[..count]).map_err(Fault::Disk)?;
    }
}
