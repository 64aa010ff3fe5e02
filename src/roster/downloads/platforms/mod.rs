//! The platforms whose downloads juror knows.

pub mod canvas;
pub mod moodle;

use super::platform::Platform;
use crate::submission::listing::Child;

/// The first that fits is taken.
pub const PLATFORMS: &[Platform] = &[moodle::PLATFORM, canvas::PLATFORM];

/// The platform that named these entries.
pub fn platform_of(level: &[Child]) -> Option<&'static Platform> {
    PLATFORMS.iter().find(|platform| {
        let labels: Vec<_> = level.iter().filter_map(|it| (platform.label)(&it.name)).collect();
        !labels.is_empty() && (platform.is_download)(&labels, level)
    })
}
