//! The temporary folder, and the zips that are unpacked into it.

use std::collections::HashMap;
use std::fs::{File, Permissions};
use std::io::BufReader;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use tempfile::TempDir;
use zip::{ExtraField, ZipArchive};

use crate::archive::{self, Allowance};
use crate::model::{Error, Result};

/// What zip tools write where they have no time.
const FIRST_ZIP_YEAR: u16 = 1980;

#[derive(Default)]
pub struct Scratch {
    pub root: Option<TempDir>,
    paths_given: usize,
    /// What is left for the whole class.
    allowance: Allowance,
    /// When each unpacked file was last changed, where its zip says so.
    times: HashMap<PathBuf, Timestamp>,
    /// Whether a zip so far had a name that is not UTF-8.
    pub has_old_names: bool,
}

impl Scratch {
    /// A path at which nothing is yet, and which no other user can reach.
    pub fn new_path(&mut self) -> Result<PathBuf> {
        let root = match self.root.take() {
            Some(root) => root,
            None => tempfile::Builder::new()
                .prefix("juror-class-")
                .permissions(Permissions::from_mode(0o700))
                .tempdir()
                .map_err(|cause| Error::cannot("make a temporary folder (set TMPDIR)", cause))?,
        };
        self.paths_given += 1;
        Ok(self.root.insert(root).path().join(self.paths_given.to_string()))
    }

    /// Returns the new folder. What the zip holds comes off `share`, and off the class's allowance.
    pub fn unpack(&mut self, zip: &Path, share: &mut Allowance) -> Result<PathBuf> {
        let folder = self.new_path()?;
        share.bytes = share.bytes.min(self.allowance.bytes);
        share.entries = share.entries.min(self.allowance.entries);
        let before = *share;
        let links = archive::unpack(zip, &folder, share);
        self.allowance.bytes -= before.bytes - share.bytes;
        self.allowance.entries -= before.entries - share.entries;
        // They are made only to be listed: nothing here follows a link.
        archive::make_links(&folder, &links?).map_err(|cause| Error::unreadable(zip, cause))?;
        self.take_notes(zip, &folder);
        Ok(folder)
    }

    /// When a file was last changed: by its zip if it came out of one, or else by the disk.
    pub fn time_of(&self, file: &Path) -> Option<Timestamp> {
        if self.root.as_ref().is_some_and(|root| file.starts_with(root)) {
            return self.times.get(file).copied();
        }
        file.symlink_metadata().ok()?.modified().ok()?.try_into().ok()
    }

    fn take_notes(&mut self, zip: &Path, folder: &Path) -> Option<()> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(zip).ok()?)).ok()?;
        let zone = TimeZone::system();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).ok()?;
            self.has_old_names |= str::from_utf8(entry.name_raw()).is_err();
            let exact = entry.extra_data_fields().find_map(|field| match field {
                ExtraField::ExtendedTimestamp(times) => {
                    Timestamp::from_second(times.mod_time()?.into()).ok()
                }
                _ => None,
            });
            let local = || {
                let at = entry.last_modified().filter(|at| at.year() > FIRST_ZIP_YEAR)?;
                let [month, day, hour, minute, second] =
                    [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|it| it as i8);
                let at = DateTime::new(at.year() as i16, month, day, hour, minute, second, 0);
                zone.to_timestamp(at.ok()?).ok()
            };
            let name = entry.name().ok()?.replace('\\', "/");
            let path = folder.join(name.trim_start_matches('/'));
            self.times.extend(exact.or_else(local).map(|time| (path, time)));
        }
        Some(())
    }
}
