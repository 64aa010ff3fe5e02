//! Times and sizes, as people write and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

const LONGEST_TIME: Duration = Duration::from_secs(24 * 60 * 60);
const LARGEST_SIZE: u64 = 1024 * GIB;

/// Reads `2`, `2s` or `500ms`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let unreadable = || format!("`{text}` is not a time; write it like 2, 1.5s or 500ms");
    let (number, unit) = split_quantity(text).ok_or_else(unreadable)?;
    let seconds = match unit.as_str() {
        "" | "s" | "sec" => number,
        "ms" => number / 1000.0,
        _ => return Err(unreadable()),
    };
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| (Duration::from_millis(1)..=LONGEST_TIME).contains(time))
        .ok_or_else(|| format!("`{text}` is out of range; a time lies between 1ms and 86400s"))
}

/// Reads `256`, `256M` or `1G`. Units are binary, and a bare number is MiB.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let unreadable = || format!("`{text}` is not a size; write it like 256, 256M or 1G");
    let (number, unit) = split_quantity(text).ok_or_else(unreadable)?;
    let unit = match unit.as_str() {
        "b" => 1,
        "k" | "kb" | "kib" => KIB,
        "" | "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => return Err(unreadable()),
    };
    Some((number * unit as f64).round() as u64)
        .filter(|bytes| (1..=LARGEST_SIZE).contains(bytes))
        .ok_or_else(|| {
            format!("`{text}` is out of range; a size lies between 1B and 1024G, and a bare number is MiB")
        })
}

fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim().to_ascii_lowercase()))
}

/// Writes a time with about three digits: `0.7 ms`, `250 ms`, `1.25 s`.
pub fn show_time(time: Duration) -> String {
    let millis = time.as_secs_f64() * 1000.0;
    if millis < 99.95 {
        format!("{} ms", trimmed(millis, 1))
    } else if millis < 999.5 {
        format!("{millis:.0} ms")
    } else {
        format!("{} s", trimmed(millis / 1000.0, 2))
    }
}

/// Writes a size in the largest unit that fits: `12 B`, `3.4 MiB`.
pub fn show_size(bytes: u64) -> String {
    let (unit, name) = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")]
        .into_iter()
        .find(|&(unit, _)| bytes >= unit)
        .unwrap_or((1, "B"));
    format!("{} {name}", trimmed(bytes as f64 / unit as f64, 1))
}

/// Writes `1 test` or `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn trimmed(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// For `#[serde(with)]`: stores a time as a whole number of nanoseconds.
pub mod nanoseconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(time.as_nanos().try_into().unwrap_or(u64::MAX))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_nanos)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_seconds_unless_marked() {
        for (text, millis) in [("2", 2000), ("2s", 2000), (" 1.5 S", 1500), ("500ms", 500)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in ["", "0", "-1", "1,5", "2m", "nan", "1e400", "999999999999999999999"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_binary_and_mebibytes_unless_marked() {
        for (text, bytes) in [("256", 256 * MIB), ("256MB", 256 * MIB), ("1G", GIB), ("0.5k", 512)]
        {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "0", "M", "1T", "268435456"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_short() {
        let times = [0, 740, 20_000, 250_400, 999_900, 1_254_000, 10_000_000];
        assert_eq!(
            times.map(|micros| show_time(Duration::from_micros(micros))),
            ["0 ms", "0.7 ms", "20 ms", "250 ms", "1 s", "1.25 s", "10 s"]
        );
        assert_eq!([0, 100, 3482 * KIB, GIB].map(show_size), ["0 B", "100 B", "3.4 MiB", "1 GiB"]);
    }
}
