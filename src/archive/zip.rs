//! Reads a zip.

use std::fs::File;
use std::io::BufReader;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use zip::result::ZipError;
use zip::{ExtraField, ZipArchive};

use super::failure::Failure;
use super::reader::{EntryKind, Listed, Reader, Visitor, real_time};
use crate::os::local_zone;

pub struct Zip(ZipArchive<BufReader<File>>);

impl Zip {
    pub fn open(file: File) -> Result<Self, Failure> {
        let archive = ZipArchive::new(BufReader::new(file))?;
        if archive.has_duplicate_names() {
            return Err(Failure::Archive(
                "two entries have the same name; make the zip afresh".into(),
            ));
        }
        Ok(Self(archive))
    }
}

impl Reader for Zip {
    fn list(
        &mut self,
        admit: &mut dyn FnMut(Listed) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let zone = local_zone();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_raw(index)?;
            let exact = entry.extra_data_fields().find_map(|field| match field {
                ExtraField::ExtendedTimestamp(times) => times.mod_time().map(i64::from),
                _ => None,
            });
            let local = || Some(in_zone(entry.last_modified()?, &zone)?.as_second());
            admit(Listed {
                name: entry.name()?.as_bytes().to_vec(),
                kind: match entry.encrypted() {
                    true => EntryKind::ENCRYPTED,
                    false => EntryKind::of_unix_mode(entry.unix_mode().unwrap_or_default()),
                },
                size: entry.size(),
                time: exact.or_else(local).and_then(real_time),
                replaces: false,
                has_guessed_name: str::from_utf8(entry.name_raw()).is_err(),
            })?;
        }
        Ok(())
    }

    fn read(&mut self, is_wanted: &dyn Fn(usize) -> bool, visit: Visitor) -> Result<(), Failure> {
        let mut wanted = (0..self.0.len()).filter(|&index| is_wanted(index));
        wanted.try_for_each(|index| visit(index, &mut self.0.by_index(index)?))
    }
}

fn in_zone(at: zip::DateTime, zone: &TimeZone) -> Option<Timestamp> {
    let [month, day, hour, minute, second] =
        [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|it| it as i8);
    zone.to_timestamp(DateTime::new(at.year() as i16, month, day, hour, minute, second, 0).ok()?)
        .ok()
}

impl From<ZipError> for Failure {
    fn from(cause: ZipError) -> Self {
        match cause {
            ZipError::InvalidArchive(_) => Self::damaged(),
            ZipError::Io(cause) => cause.into(),
            cause => Self::unsupported(cause),
        }
    }
}
