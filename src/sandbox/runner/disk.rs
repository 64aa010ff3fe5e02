//! How much a run keeps in its scratch folder.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::{fs, io};

use rustix::fs::{RawDir, SeekFrom};
use walkdir::WalkDir;

use super::procfs::{self, ProcessUse};
use super::state::RunnerState;
use crate::sandbox::{MAX_FILES, Stop, Tier};

#[derive(Default)]
pub struct DiskUse {
    pub bytes: u64,
    pub files: u64,
    /// Whether a folder is unreadable or too deep, and so could hold anything.
    pub is_obscured: bool,
}

impl DiskUse {
    pub fn limit_passed(&self, most_bytes: u64) -> Option<Stop> {
        let too_many = (self.files > MAX_FILES || self.is_obscured).then_some(Stop::Files);
        (self.bytes > most_bytes).then_some(Stop::Disk).or(too_many)
    }
}

/// `largest` is the most that one file can hold.
pub fn measure(runner: &RunnerState, processes: &[ProcessUse], largest: u64) -> DiskUse {
    if runner.setup.tier == Tier::A {
        return rustix::fs::fstatvfs(&runner.scratch).map_or_else(
            |_| DiskUse::default(),
            |disk| DiskUse {
                bytes: (disk.f_blocks - disk.f_bfree) * disk.f_frsize,
                files: disk.f_files - disk.f_ffree,
                is_obscured: false,
            },
        );
    }
    let mut used = DiskUse::default();
    for entry in
        WalkDir::new(&runner.scratch_path).min_depth(1).into_iter().take(MAX_FILES as usize + 1)
    {
        used.files += 1;
        match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
            Ok(file) if file.is_file() => used.bytes += file.blocks() * 512,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => used.is_obscured = true,
            _ => {}
        }
    }
    used.bytes = used.bytes.saturating_add(deleted_but_held(runner, processes, largest));
    used
}

fn deleted_but_held(runner: &RunnerState, processes: &[ProcessUse], largest: u64) -> u64 {
    let mut seen = HashSet::new();
    let mut bytes = 0u64;
    let scratch = runner.scratch_path.to_string_lossy();
    for ProcessUse { folder, .. } in processes {
        for fd in procfs::numbered(&format!("{folder}/fd")) {
            let link = format!("{folder}/fd/{fd}");
            if let Ok(file) = fs::metadata(&link)
                && file.nlink() == 0
                && fs::read_link(&link).is_ok_and(|path| path.starts_with(&runner.scratch_path))
                && seen.insert(file.ino())
            {
                bytes += file.blocks() * 512;
            }
        }
        // The size of a file that is only mapped cannot be read, so the worst is assumed.
        for line in procfs::read(&format!("{folder}/maps")).unwrap_or_default().lines() {
            if line.ends_with("(deleted)")
                && line.contains(&*scratch)
                && let Some(Ok(inode)) = line.split_whitespace().nth(4).map(str::parse)
                && seen.insert(inode)
            {
                bytes = bytes.saturating_add(largest);
            }
        }
    }
    bytes
}

pub fn holds_files(runner: &RunnerState) -> bool {
    let mut buffer = [std::mem::MaybeUninit::uninit(); 512];
    if rustix::fs::seek(&runner.scratch, SeekFrom::Start(0)).is_err() {
        return true;
    }
    let mut entries = RawDir::new(&runner.scratch, &mut buffer);
    // The first two are `.` and `..`.
    (0..3).all(|_| entries.next().is_some())
}
