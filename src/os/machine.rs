//! What this machine has to give.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::units::KIB;

/// The bytes that programs could use now, within the limits of juror's control group.
pub fn available_memory() -> Option<u64> {
    let machine = proc_field(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")? * KIB;
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = membership.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or("");
    let limits = Path::new(group).ancestors().filter_map(|group| {
        let limit = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        fs::read_to_string(limit).ok()?.trim().parse().ok()
    });
    limits.chain([machine]).min()
}

/// The id of the user as whom juror runs.
pub fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

/// The processor's model. ARM has only a number for it, and others only their architecture.
pub fn processor() -> String {
    let facts = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let fact = |name: &str| {
        let mut pairs = facts.lines().filter_map(|line| line.split_once(':'));
        pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    match (fact("model name"), fact("CPU part"), std::env::consts::ARCH) {
        (Some(model), ..) => model.into(),
        (None, Some(part), architecture) => format!("{architecture} {part}"),
        (None, None, architecture) => architecture.into(),
    }
}

/// Each job holds some twenty descriptors, and the usual soft limit is 1,024.
pub fn raise_open_file_limit() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

/// The most stack that any program can be given, if there is a limit.
pub fn stack_ceiling() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}

/// The number after `name` in a file such as `/proc/meminfo`.
pub fn proc_field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// Whether the kernel is this version or newer.
pub fn kernel_is_at_least(major: u32, minor: u32) -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let mut numbers = release.split(|c: char| !c.is_ascii_digit()).map(|part| part.parse().ok());
    (numbers.next().flatten(), numbers.next().flatten()) >= (Some(major), Some(minor))
}
