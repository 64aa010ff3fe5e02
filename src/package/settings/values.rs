//! The text of a settings file, and the values that several formats have in theirs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use globset::{Glob, GlobBuilder};

use crate::model::units::{MIB, parse_size, parse_time, show_size};
use crate::model::{Error, Kind, Limits, NamedFiles, Points, Result};

pub const LARGEST_SETTINGS: u64 = 16 * MIB;
pub const MOST_PASSES: u32 = 100;
const LONGEST_PATTERN: usize = 4096;

/// The text of a settings file.
pub fn read_settings(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(|cause| Error::at(path, cause))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    text.take(LARGEST_SETTINGS + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::at(path, cause))?;
    if bytes.len() as u64 > LARGEST_SETTINGS {
        return Err(Error::at(path, format!("it is larger than {}", show_size(LARGEST_SETTINGS))));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn parse_points(text: &str) -> Result<Points, String> {
    let points = Points::parse(text).filter(|points| !points.is_negative());
    points.ok_or_else(|| format!("`{text}` is not a number of points, such as 0, 40 or 12.5"))
}

pub fn parse_factor(text: &str) -> Result<f64, String> {
    let factor = text.parse().ok().filter(|factor| (0.01..=100.0).contains(factor));
    factor.ok_or_else(|| format!("`{text}` is not a multiplier between 0.01 and 100"))
}

pub fn parse_pattern(text: &str, stars_stop_at_slashes: bool) -> Result<Glob, String> {
    if text.len() > LONGEST_PATTERN {
        return Err(format!("a pattern may have {LONGEST_PATTERN} bytes"));
    }
    let mut builder = GlobBuilder::new(text);
    let glob = builder.literal_separator(stars_stop_at_slashes).empty_alternates(true).build();
    let glob = glob.map_err(|error| error.kind().to_string())?;
    // A lone pattern's matcher panics on what a set reports.
    globset::GlobSet::new([&glob]).map_err(|_| "it is nested too deeply")?;
    Ok(glob)
}

/// Checks the name of a file in a submission's working folder.
pub fn parse_file_name(name: &str) -> Result<String, String> {
    if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) || name.len() > 250 {
        return Err(format!("`{name}` is not a plain file name"));
    }
    Ok(name.to_owned())
}

/// The limits of a test, from a time and a size that have their units.
pub fn parse_limits(time: &str, memory: &str) -> Result<Limits, String> {
    Ok(Limits { time: parse_time(time)?, memory: parse_size(memory)?, output: None })
}

/// The kind of a task whose input and output are files, where they are named.
pub fn parse_named_files(names: [Option<&str>; 2]) -> Result<Kind, String> {
    let [input, output] = names.map(|name| name.map(parse_file_name).transpose());
    Ok(Kind::Batch(NamedFiles { input: input?, output: output? }))
}
