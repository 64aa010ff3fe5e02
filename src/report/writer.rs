//! Writes and removes the reports of a class, and first keeps a copy of any that was edited.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::file::{self, STDOUT};
use crate::model::{Error, Result};
use crate::store::{self, Checksums, Key, Store, locked};

/// Where the copies go, in the output folder.
const EDITED_FOLDER: &str = "edited";

pub struct ReportWriter {
    checksums: Checksums,
    /// Whether any checksums were recorded before this writer was made.
    pub had_checksums: bool,
    edited_folder: PathBuf,
    /// While this is set, no file changes, and only the checksums are recorded.
    pub is_dry: bool,
    kept: Mutex<Vec<Kept>>,
}

/// A file whose content juror did not write.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Kept {
    pub path: PathBuf,
    pub copy: PathBuf,
}

struct Hashing<'a> {
    out: &'a mut dyn Write,
    hasher: blake3::Hasher,
}

impl ReportWriter {
    pub fn new(store: &Store) -> Result<Self> {
        let (checksums, edited_folder) = (store.checksums()?, store.out().join(EDITED_FOLDER));
        let had_checksums = !checksums.is_empty();
        Ok(Self { had_checksums, checksums, edited_folder, is_dry: false, kept: Mutex::default() })
    }

    pub fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        // The checksum is recorded before the file appears, so a kill leaves none that looks edited.
        let fill_and_record = |out: &mut dyn Write| {
            let mut out = io::BufWriter::new(Hashing { out, hasher: blake3::Hasher::new() });
            fill(&mut out).and_then(|()| out.flush())?;
            self.checksums.add(out.get_ref().hasher.finalize().into())
        };
        if self.is_dry {
            return fill_and_record(&mut io::sink()).map_err(cannot_record);
        }
        if path != STDOUT {
            self.keep_if_edited(path)?;
        }
        file::write(path, fill_and_record)
    }

    /// Records content as juror's own, where a file already has it.
    pub fn record(&self, content: &[u8]) -> Result<()> {
        self.checksums.add(Key::of_bytes(content)).map_err(cannot_record)
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        if self.is_dry {
            return Ok(());
        }
        self.keep_if_edited(path)?;
        fs::remove_file(path)
            .map_err(|cause| Error::cannot(format!("remove {}", path.display()), cause))
    }

    pub fn into_kept(self) -> Vec<Kept> {
        let mut kept = self.kept.into_inner().unwrap_or_else(PoisonError::into_inner);
        kept.sort();
        kept
    }

    fn keep_if_edited(&self, path: &Path) -> Result<()> {
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Ok(());
        }
        let checksum = Key::of_file(path).map_err(|cause| Error::unreadable(path, cause))?;
        if self.checksums.contains(checksum) {
            return Ok(());
        }
        let mut kept = locked(&self.kept);
        let copy = self.place_for(path, checksum);
        store::file::replace(&copy, |out| io::copy(&mut File::open(path)?, out).map(drop))
            .map_err(|cause| Error::cannot(format!("keep a copy of {}", path.display()), cause))?;
        kept.push(Kept { path: path.into(), copy });
        Ok(())
    }

    /// The first of `NAME-1.EXT`, `NAME-2.EXT` and so on that is free or has this very content.
    fn place_for(&self, path: &Path, content: Key) -> PathBuf {
        let places = (1u64..).map(|number| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            self.edited_folder.join(name).with_added_extension(path.extension().unwrap_or_default())
        });
        let is_usable = |place: &PathBuf| {
            place.symlink_metadata().is_err() || Key::of_file(place).is_ok_and(|it| it == content)
        };
        places.into_iter().find(is_usable).expect("the numbers have no end")
    }
}

fn cannot_record(cause: io::Error) -> Error {
    Error::cannot("record a report's checksum", cause)
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&length| _ = self.hasher.update(&bytes[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
