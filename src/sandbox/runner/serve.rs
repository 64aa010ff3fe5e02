//! A runner's life: it confines itself, and then runs programs as juror asks.

use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Resource};

use super::spawn::{self, lower_limit};
use super::state::RunnerState;
use super::warm::WarmStarts;
use super::watch;
use crate::os;
use crate::sandbox::Tier;
use crate::sandbox::channel::Channel;
use crate::sandbox::confine::{self, NameStep, RunnerToken};
use crate::sandbox::protocol::{MAX_TASKS, Reply, Request, Setup};

const MAX_OPEN_FILES: u64 = 1024;

/// Confines this process, then runs programs. Returns whether juror wants another runner.
pub fn serve(channel: &mut Channel, tier: Tier, scratch_path: &Path) -> io::Result<bool> {
    process::setsid().step("start a session")?;
    process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
    confine::prepare(tier)?;
    let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
    let scratch =
        rustix::fs::open(scratch_path, flags, Mode::empty()).step("open the scratch folder")?;
    channel.send(&Reply::Scratch(scratch_path.into()), &[scratch.as_fd()])?;

    let Some((setup, mut terminal)) = channel.receive::<Setup>()? else { return Ok(false) };
    if !setup.stays_in_place {
        process::fchdir(&scratch).step("enter the scratch folder")?;
    }
    set_lasting_limits(tier);
    if setup.has_fixed_addresses {
        spawn::fix_addresses();
    }
    let child_signals = spawn::child_signals().step("watch for children")?;
    let token = RunnerToken::new().step("draw a random number")?;
    let further_rules = confine::without_proc(&setup, scratch_path)?;
    let listener = confine::enter(&setup, scratch_path, terminal.pop(), token)?;
    let runner = RunnerState {
        setup,
        scratch,
        scratch_path: scratch_path.into(),
        token,
        listener,
        further_rules,
        child_signals,
    };
    channel.send(&Reply::Ready, &[])?;

    let mut warm = WarmStarts::default();
    while let Some((request, streams)) = channel.receive()? {
        match request {
            Request::Start(run) => {
                let facts = watch::run(&runner, &mut warm, channel, &run, streams)?;
                channel.send(&Reply::Ended(facts), &[])?;
            }
            Request::Replace => return Ok(true),
            // These were meant for a run that has ended since.
            Request::Probe | Request::Glance | Request::Stop => {}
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
