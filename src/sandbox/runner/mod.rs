//! The process that starts and supervises programs. It has one thread.
//!
//! It shares its programs' system-call filter, and it is the one that answers when the filter
//! asks, so it must never make such a call itself: it opens files through [`procfs`] alone, and
//! clones and kills through [`Pass`].

mod disk;
mod keeper;
mod procfs;
mod referee;
mod spawn;
mod tree;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Resource, Rlimit};

use super::Tier;
use super::channel::Channel;
use super::confine::{self, Pass, Step};
use super::protocol::{MAX_TASKS, RUNNER_FLAG, Reply, Request, Setup};
use crate::os;

const MAX_OPEN_FILES: u64 = 1024;

/// Never returns if this process was started to be a runner.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == RUNNER_FLAG) {
        keeper::keep();
    }
}

/// What lasts from run to run.
struct Post {
    setup: Setup,
    scratch: OwnedFd,
    scratch_path: PathBuf,
    pass: Pass,
    /// Where the filter's questions arrive.
    listener: Option<OwnedFd>,
    /// Readable when a child has ended.
    child_signals: OwnedFd,
}

/// Confines this process, then runs programs. Returns whether juror wants another runner.
fn serve(channel: &mut Channel, tier: Tier, scratch_path: &Path) -> io::Result<bool> {
    process::setsid().step("start a session")?;
    process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
    confine::prepare(tier)?;
    let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
    let scratch =
        rustix::fs::open(scratch_path, flags, Mode::empty()).step("open the scratch folder")?;
    channel.send(&Reply::Scratch(scratch_path.into()), &[scratch.as_fd()])?;

    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(false) };
    if !setup.stays_in_place {
        process::fchdir(&scratch).step("enter the scratch folder")?;
    }
    set_lasting_limits(tier);
    let child_signals = spawn::child_signals().step("watch for children")?;
    let pass = Pass::new().step("draw a random number")?;
    let listener = confine::enter(&setup, scratch_path, pass)?;
    let post =
        Post { setup, scratch, scratch_path: scratch_path.into(), pass, listener, child_signals };
    channel.send(&Reply::Ready, &[])?;

    while let Some((request, streams)) = channel.receive()? {
        match request {
            Request::Start(run) => {
                let facts = watch::run(&post, channel, &run, streams)?;
                channel.send(&Reply::Ended(facts), &[])?;
            }
            Request::MakeWay => return Ok(true),
            // These were meant for a run that has ended since.
            Request::Probe | Request::Stop => {}
        }
    }
    Ok(false)
}

fn set_lasting_limits(tier: Tier) {
    // Unlike 0, a limit of 1 also keeps the kernel from piping a core dump to a collector.
    lower_limit(Resource::Core, 1);
    if tier == Tier::Unconfined {
        return;
    }
    lower_limit(Resource::Nofile, MAX_OPEN_FILES);
    // This only stands behind the count of tasks. Outside a user namespace of Linux 5.14 or
    // later, it covers all that the user runs.
    let others = if tier == Tier::A && os::kernel_is_at_least(5, 14) {
        0
    } else {
        u64::from(rustix::system::sysinfo().procs) + 8 * MAX_TASKS
    };
    lower_limit(Resource::Nproc, others + 2 * MAX_TASKS);
}

/// Sets both the soft and the hard limit, to `value` or to the hard limit if that is lower.
fn lower_limit(resource: Resource, value: u64) {
    let value = Some(value.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    let _ = process::setrlimit(resource, Rlimit { current: value, maximum: value });
}
