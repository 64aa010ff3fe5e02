//! Makes the folders, files and links that a plan lists.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::failure::Failure;
use super::plan::{LONGEST_PATH, UnpackPlan, Wanted};
use super::reader::{EntryKind, Reader};
use crate::os::{self, symlink};

/// Where a link points once it has been found to lead out. No such file can be unpacked.
const NOWHERE: &str = "._outside the archive";

/// What an archive held besides its files' bytes.
#[derive(Debug, Default)]
pub struct Unpacked {
    /// When each file was last changed, where the archive says so.
    pub times: Vec<(PathBuf, Timestamp)>,
    /// Whether the encoding of a name had to be guessed.
    pub has_guessed_names: bool,
}

pub fn entries(
    format: &mut dyn Reader,
    plan: UnpackPlan,
    folder: &Path,
) -> Result<Unpacked, Failure> {
    fs::create_dir_all(folder).map_err(Failure::Disk)?;
    let mut unpacked =
        Unpacked { has_guessed_names: plan.has_guessed_names, ..Unpacked::default() };
    // Hard links give one entry several names.
    let mut names: HashMap<usize, Vec<&PathBuf>> = HashMap::new();
    let mut last_parent = Path::new("");
    for (name, wanted) in &plan.wanted {
        let is_folder = wanted.kind == EntryKind::Folder;
        let parent = if is_folder { name } else { name.parent().unwrap_or(Path::new("")) };
        if parent != last_parent {
            fs::create_dir_all(folder.join(parent)).map_err(|e| Failure::creating(name, e))?;
            last_parent = parent;
        }
        if !is_folder {
            names.entry(wanted.index).or_default().push(name);
            unpacked.times.extend(wanted.time.map(|time| (folder.join(name), time)));
        }
    }
    let mut links = Vec::new();
    let mut buffer = vec![0; 1 << 16];
    format.read(&|index| names.contains_key(&index), &mut |index, bytes| {
        let Some(names) = names.get(&index) else { return Ok(()) };
        let (first, wanted) = (names[0], &plan.wanted[names[0]]);
        if wanted.kind == EntryKind::SymbolicLink {
            let target = io::read_to_string(bytes.take(LONGEST_PATH as u64));
            let target = target.map_err(|cause| Failure::of(first, cause))?;
            links.extend(names.iter().map(|&name| (name, target.clone())));
            return Ok(());
        }
        copy(bytes, wanted.size, create(folder, first, wanted)?, &mut buffer, first)?;
        names[1..].iter().try_for_each(|name| {
            let mut copy = create(folder, name, wanted)?;
            let original = File::open(folder.join(first));
            original
                .and_then(|mut it| io::copy(&mut it, &mut copy))
                .map(drop)
                .map_err(Failure::Disk)
        })
    })?;
    make_links(folder, &links)?;
    Ok(unpacked)
}

/// Links come last, when every parent is a real folder, so nothing is made through one.
fn make_links(folder: &Path, links: &[(&PathBuf, String)]) -> Result<(), Failure> {
    for (name, target) in links {
        let target = if target.is_empty() { NOWHERE } else { target };
        symlink(target, folder.join(name)).map_err(|cause| Failure::creating(name, cause))?;
    }
    let root = folder.canonicalize().map_err(Failure::Disk)?;
    for (name, _) in links {
        let path = folder.join(name);
        if !path.canonicalize().is_ok_and(|target| target.starts_with(&root)) {
            fs::remove_file(&path).and_then(|()| symlink(NOWHERE, &path)).map_err(Failure::Disk)?;
        }
    }
    Ok(())
}

fn create(folder: &Path, name: &Path, wanted: &Wanted) -> Result<File, Failure> {
    let mode = if wanted.kind == EntryKind::Executable { 0o755 } else { 0o644 };
    os::create_file(&folder.join(name), mode).map_err(|cause| Failure::creating(name, cause))
}

/// Copies an entry, which must have the size that the allowance was charged for.
fn copy(
    entry: &mut dyn Read,
    mut size: u64,
    mut file: File,
    buffer: &mut [u8],
    name: &Path,
) -> Result<(), Failure> {
    let damaged = || Failure::of(name, "it is damaged or cut short");
    loop {
        let count = entry.read(buffer).map_err(|_| damaged())?;
        if count == 0 {
            return if size == 0 { Ok(()) } else { Err(damaged()) };
        }
        size = size.checked_sub(count as u64).ok_or_else(damaged)?;
        file.write_all(&buffer[..count]).map_err(Failure::Disk)?;
    }
}
