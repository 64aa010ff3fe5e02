//! The checksums of the reports that juror wrote, which tell them from files that were edited.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use super::lock::locked;
use super::{Key, Store};
use crate::model::{Error, Result};

const FILE: &str = "checksums";

/// Checksums go by content alone, so the folder may be moved, and a report named by any path.
pub struct Checksums {
    path: PathBuf,
    known: Mutex<HashSet<Key>>,
}

impl Store {
    /// The caller must hold the folder alone.
    pub fn checksums(&self) -> Result<Checksums> {
        let path = self.root.join(FILE);
        let lines = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            lines => lines.map_err(|cause| Error::unreadable(&path, cause))?,
        };
        let known = lines.split(|&byte| byte == b'\n').filter_map(Key::parse).collect();
        Ok(Checksums { path, known: Mutex::new(known) })
    }
}

impl Checksums {
    pub fn is_empty(&self) -> bool {
        locked(&self.known).is_empty()
    }

    pub fn contains(&self, checksum: Key) -> bool {
        locked(&self.known).contains(&checksum)
    }

    pub fn add(&self, checksum: Key) -> io::Result<()> {
        let mut known = locked(&self.known);
        if !known.insert(checksum) {
            return Ok(());
        }
        // The line break comes first, so that a line which was cut short spoils no other.
        let mut file = File::options().append(true).create(true).open(&self.path)?;
        file.write_all(format!("\n{checksum}").as_bytes())
    }
}
