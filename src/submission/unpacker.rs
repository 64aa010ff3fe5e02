//! The temporary folder, and the archives that are unpacked into it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::archive::{self, Allowance, Refusal};
use crate::model::Result;
use crate::store::TemporaryFolder;

#[derive(Default)]
pub struct Unpacker {
    pub root: Option<TemporaryFolder>,
    paths_given: usize,
    /// What is left for the whole class.
    allowance: Allowance,
    /// When each unpacked file was last changed, where its archive says so.
    times: HashMap<PathBuf, Timestamp>,
    /// Whether a zip so far had a name that is not UTF-8.
    pub has_old_names: bool,
}

impl Unpacker {
    /// A path at which nothing is yet, and which no other user can reach.
    pub fn new_path(&mut self) -> Result<PathBuf> {
        let root = self.root.take().map_or_else(TemporaryFolder::new, Ok)?;
        self.paths_given += 1;
        Ok(self.root.insert(root).path().join(self.paths_given.to_string()))
    }

    /// Returns the new folder. What is unpacked comes off `share` and the class's allowance.
    pub fn unpack(
        &mut self,
        packed: &Path,
        share: &mut Allowance,
    ) -> Result<Result<PathBuf, Refusal>> {
        let folder = self.new_path()?;
        share.bytes = share.bytes.min(self.allowance.bytes);
        share.entries = share.entries.min(self.allowance.entries);
        let before = *share;
        let unpacked = match archive::unpack(packed, &folder, share)? {
            Ok(unpacked) => unpacked,
            Err(refusal) => {
                // The class is not charged for a refused archive, so nothing of it may stay.
                _ = fs::remove_dir_all(&folder);
                return Ok(Err(refusal));
            }
        };
        self.allowance.bytes -= before.bytes - share.bytes;
        self.allowance.entries -= before.entries - share.entries;
        self.has_old_names |= unpacked.has_guessed_names;
        self.times.extend(unpacked.times);
        Ok(Ok(folder))
    }

    /// When a file was last changed: by its archive if it came out of one, or else by the disk.
    pub fn time_of(&self, file: &Path) -> Option<Timestamp> {
        if self.root.as_ref().is_some_and(|root| file.starts_with(root.path())) {
            return self.times.get(file).copied();
        }
        file.symlink_metadata().ok()?.modified().ok()?.try_into().ok()
    }
}
