//! The platforms whose downloads juror knows.

mod blackboard;
mod brightspace;
pub mod canvas;
mod canvas_quiz;
mod classroom;
pub mod moodle;
mod vpl;

use super::platform::Platform;
use crate::submission::listing::Child;

/// The first that fits is taken.
const PLATFORMS: &[Platform] = &[
    moodle::PLATFORM,
    blackboard::PLATFORM,
    brightspace::PLATFORM,
    vpl::PLATFORM,
    canvas_quiz::PLATFORM,
    canvas::PLATFORM,
    classroom::PLATFORM,
];

/// The platform that named these entries.
pub fn platform_of(level: &[Child]) -> Option<&'static Platform> {
    PLATFORMS.iter().find(|platform| {
        let labels: Vec<_> = level.iter().filter_map(|it| platform.label_of(&it.name)).collect();
        !labels.is_empty() && (platform.is_download)(&labels, level)
    })
}
