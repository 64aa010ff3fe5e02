//! Tells a program that waits for its terminal from one that works or pauses.

use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

use libc::c_long;

use super::procfs;
use crate::sandbox::Activity;

/// Where a call says what it waits for.
#[derive(Clone, Copy)]
enum Awaited {
    /// This argument is the descriptor.
    Descriptor(usize),
    /// This argument counts descriptors. With none, the call is a pause.
    Count(usize),
    /// The first argument is an epoll instance. This one, if any, is a timeout in milliseconds.
    Events(Option<usize>),
}

const CALLS: &[(c_long, Awaited)] = &[
    (libc::SYS_read, Awaited::Descriptor(0)),
    (libc::SYS_readv, Awaited::Descriptor(0)),
    (libc::SYS_preadv2, Awaited::Descriptor(0)),
    (libc::SYS_splice, Awaited::Descriptor(0)),
    (libc::SYS_ppoll, Awaited::Count(1)),
    (libc::SYS_pselect6, Awaited::Count(0)),
    (libc::SYS_epoll_pwait, Awaited::Events(Some(3))),
    (libc::SYS_epoll_pwait2, Awaited::Events(None)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_sendfile, Awaited::Descriptor(1)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_poll, Awaited::Count(1)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_select, Awaited::Count(0)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_epoll_wait, Awaited::Events(Some(3))),
];

/// What these processes do together.
pub fn activity(members: &[i32]) -> Activity {
    let cpu = || members.iter().map(|&pid| procfs::cpu(pid)).collect::<Vec<_>>();
    let before = cpu();
    let mut found = Activity::Pausing;
    for thread in members.iter().flat_map(|&pid| procfs::threads(pid)) {
        found = found.max(of_thread(&thread));
        if found == Activity::Working {
            break;
        }
    }
    // Threads are looked at one by one, so the look counts only if none ran meanwhile.
    if cpu() == before { found } else { Activity::Working }
}

fn of_thread(folder: &str) -> Activity {
    match procfs::stat(folder).and_then(|fields| fields.chars().next()) {
        Some('R' | 'D') | None => return Activity::Working,
        Some('S') => {}
        Some(_) => return Activity::Pausing,
    }
    let Some(call) = procfs::read(&format!("{folder}/syscall")) else { return Activity::Unknown };
    let mut words = call.split(' ');
    let Some(number) = words.next().and_then(|number| number.parse::<c_long>().ok()) else {
        return Activity::Working;
    };
    let argument = |at| u64::from_str_radix(words.clone().nth(at)?.strip_prefix("0x")?, 16).ok();
    // No other device that a program can open ever makes it wait.
    let is_terminal = |fd: u64| {
        fs::metadata(format!("{folder}/fd/{fd}")).is_ok_and(|it| it.file_type().is_char_device())
    };
    match CALLS.iter().find(|(call, _)| *call == number).map(|(_, awaited)| *awaited) {
        Some(Awaited::Descriptor(at)) if argument(at).is_some_and(is_terminal) => Activity::Reading,
        Some(Awaited::Count(at)) if argument(at).is_some_and(|it| it > 0) => Activity::Reading,
        Some(Awaited::Events(timeout)) => {
            let listing = argument(0).and_then(|fd| procfs::read(&format!("{folder}/fdinfo/{fd}")));
            let lines = listing.iter().flat_map(|text| text.lines());
            let mut watched = lines.filter_map(|line| {
                line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok()
            });
            let millis = timeout.and_then(argument).and_then(|it| u64::try_from(it as i32).ok());
            let timer = millis.map_or(Duration::MAX, Duration::from_millis);
            if watched.any(is_terminal) {
                Activity::ReadingEvents(timer)
            } else {
                Activity::Pausing
            }
        }
        _ => Activity::Pausing,
    }
}
