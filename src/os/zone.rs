//! The time zone of times that name none, such as those in a download's names and in zips.

use std::env;
use std::sync::OnceLock;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

/// Like `TZ`, which it stands in for, it holds for the whole process.
static OF_COURSE: OnceLock<TimeZone> = OnceLock::new();

/// The zone of the deadline, if [`adopt_zone_of`] took it, or else this machine's.
pub fn local_zone() -> TimeZone {
    OF_COURSE.get().cloned().unwrap_or_else(TimeZone::system)
}

/// A deadline that names a place says where the course is, and its platform shows that place's
/// times. A mere offset says less, and counts only on a machine that was never given a zone.
pub fn adopt_zone_of(deadline: &ZonedDateTime) {
    let zone = deadline.time_zone();
    let names_place =
        zone.iana_name().is_some_and(|it| it.contains('/') && !it.starts_with("Etc/"));
    let is_machine_unset = env::var_os("TZ").is_none()
        && TimeZone::system().iana_name().is_none_or(|name| name.ends_with("UTC"))
        && TimeZone::system().to_offset(deadline.timestamp()).is_zero();
    if names_place || is_machine_unset {
        OF_COURSE.get_or_init(|| zone.clone());
    }
}
