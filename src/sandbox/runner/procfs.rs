//! Reading `/proc`. A process may end at any moment, so a failure is just `None`.

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};

use crate::model::units::KIB;
use crate::os::proc_field;
use crate::sandbox::confine::{INPUT_CALLS, UNWATCHED};

/// The unit of times in `/proc`, on each architecture that juror supports.
const TICK: Duration = Duration::from_millis(10);

/// What one process holds.
#[derive(Default)]
pub struct ProcessUse {
    /// The folder of a thread that is alive: once the first has exited, its own shows nothing.
    pub folder: String,
    pub resident: u64,
    pub peak: u64,
    /// The resident part of its mapped files.
    pub mapped: u64,
    pub page_tables: u64,
    pub threads: u64,
}

pub fn open(path: &str) -> Option<File> {
    rustix::fs::open(path, OFlags::CLOEXEC | UNWATCHED, Mode::empty()).ok().map(File::from)
}

pub fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    // `take` spares the calls by which a `File` would ask for its size.
    open(path)?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The entries of a folder whose names are numbers.
pub fn numbered(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn status(pid: i32) -> Option<ProcessUse> {
    let of = |folder: String| {
        let text = read(&format!("{folder}/status"))?;
        Some(ProcessUse {
            resident: proc_field(&text, "VmRSS:")? * KIB,
            peak: proc_field(&text, "VmHWM:").unwrap_or(0) * KIB,
            mapped: proc_field(&text, "RssFile:").unwrap_or(0) * KIB,
            page_tables: proc_field(&text, "VmPTE:").unwrap_or(0) * KIB,
            threads: proc_field(&text, "Threads:")?,
            folder,
        })
    };
    of(format!("/proc/{pid}")).or_else(|| threads(pid).find_map(of))
}

/// Resident bytes, with each shared page divided among those who share it. Reading it is slow.
pub fn proportional_size(status: &ProcessUse) -> Option<u64> {
    Some(proc_field(&read(&format!("{}/smaps_rollup", status.folder))?, "Pss:")? * KIB)
}

/// Whether one of its threads is running, or waits for a CPU or a disk.
pub fn is_runnable(pid: i32) -> bool {
    threads(pid).any(|folder| stat(&folder).is_some_and(|fields| fields.starts_with(['R', 'D'])))
}

/// Whether one of its threads sleeps until there is input. Where the kernel does not tell which
/// call a thread is in, no sleep counts, since it may be a pause.
pub fn waits_for_input(pid: i32) -> bool {
    let is_input_call = |call: String| {
        let number = call.split(' ').next().and_then(|number| number.parse().ok());
        number.is_some_and(|number| INPUT_CALLS.contains(&number))
    };
    threads(pid).any(|folder| {
        read(&format!("{folder}/syscall")).is_some_and(is_input_call)
            && stat(&folder).is_some_and(|fields| fields.starts_with('S'))
    })
}

pub fn parent(pid: i32) -> Option<i32> {
    stat(&format!("/proc/{pid}"))?.split(' ').nth(1)?.parse().ok()
}

/// The CPU time of all its threads.
pub fn cpu(pid: i32) -> Option<Duration> {
    // SAFETY: both calls only fill in the values that they are given.
    unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed());
        let is_read = libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// The CPU time of the children that it has waited for.
pub fn children_cpu(pid: i32) -> Option<Duration> {
    let fields = stat(&format!("/proc/{pid}"))?;
    let ticks: u64 = fields.split(' ').skip(13).take(2).filter_map(|n| n.parse::<u64>().ok()).sum();
    Some(TICK * ticks as u32)
}

pub fn threads(pid: i32) -> impl Iterator<Item = String> {
    let folder = format!("/proc/{pid}/task");
    numbered(&folder).into_iter().map(move |thread| format!("{folder}/{thread}"))
}

/// The fields from the state on. The name before it may hold anything.
pub fn stat(folder: &str) -> Option<String> {
    Some(read(&format!("{folder}/stat"))?.rsplit_once(") ")?.1.to_owned())
}
