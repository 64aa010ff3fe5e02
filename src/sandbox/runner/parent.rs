//! The runner's parent, which stays unconfined to clean up after it, even if juror is killed.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::path::Path;

use rustix::process::{self, Pid, WaitOptions};

use super::serve::serve;
use super::{procfs, tree};
use crate::sandbox::Tier;
use crate::sandbox::channel::Channel;
use crate::sandbox::confine::{NameStep, RunnerToken, namespaces};
use crate::sandbox::protocol::{MAX_STREAMS, RUNNER_FLAG, Reply};
use crate::store::TemporaryFolder;

/// The exit status of a runner that is to be replaced.
const TO_BE_REPLACED: i32 = 3;

/// If this process was started for it, starts runners one after another, and never returns.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != RUNNER_FLAG) {
        return;
    }
    // Unwinding or aborting would make calls that the filter asks about.
    std::panic::set_hook(Box::new(|_| exit(101)));
    let Ok(mut channel) = take_channel() else { exit(2) };
    let outcome = start_runners(&mut channel);
    report_and_exit(&channel, outcome)
}

fn start_runners(channel: &mut Channel) -> io::Result<()> {
    reset_signals();
    let Some((tier, _)) = channel.receive::<Tier>()? else { return Ok(()) };
    process::setsid().step("start a session")?;
    process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
    // If memory runs out all the same, the kernel should pick a program, not the user's work.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    while start_runner(channel, tier)? {}
    Ok(())
}

/// Returns whether juror wants another runner.
fn start_runner(channel: &mut Channel, tier: Tier) -> io::Result<bool> {
    let folder = match tier {
        Tier::A => None,
        _ => Some(TemporaryFolder::new().map_err(io::Error::other)?),
    };
    let scratch_path = folder.as_ref().map_or(Path::new(namespaces::SCRATCH), |it| it.path());

    let (mut go_ahead, mut giver) = io::pipe()?;
    let Some(runner) = fork(tier)? else {
        drop(giver);
        if go_ahead.read_exact(&mut [0]).is_err() {
            exit(0);
        }
        drop(go_ahead);
        match serve(channel, tier, scratch_path) {
            Ok(true) => exit(TO_BE_REPLACED),
            outcome => report_and_exit(channel, outcome.map(drop)),
        }
    };
    let prepared = if tier == Tier::A { namespaces::map_ids(runner) } else { Ok(()) };
    let prepared = prepared.and_then(|()| giver.write_all(&[0]));
    drop(giver);
    let ended = process::waitpid(Some(runner), WaitOptions::empty())?;
    tree::end_all_children(RunnerToken::default(), |_| {});
    prepared?;
    Ok(ended.is_some_and(|(_, status)| status.exit_status() == Some(TO_BE_REPLACED)))
}

/// The child's id, or `None` in the child.
fn fork(tier: Tier) -> io::Result<Option<Pid>> {
    let flags = libc::SIGCHLD | if tier == Tier::A { namespaces::FLAGS } else { 0 };
    // SAFETY: with no new stack this is `fork`, in a process of one thread.
    match unsafe {
        libc::syscall(libc::SYS_clone, flags as libc::c_ulong, 0usize, 0usize, 0usize, 0usize)
    } {
        -1 if tier == Tier::A => Err(io::Error::last_os_error()).step("create namespaces"),
        -1 => Err(io::Error::last_os_error()).step("start a process"),
        child => Ok(Pid::from_raw(child as i32)),
    }
}

/// Moves the socket off standard input, closes what juror inherited, and fills the descriptors
/// that a program's streams will replace, so that no stream can arrive on one of them.
fn take_channel() -> io::Result<Channel> {
    let open: Vec<RawFd> = procfs::numbered("/proc/self/fd");
    for inherited in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: nothing in this process owns a descriptor yet.
        unsafe { libc::close(inherited) };
    }
    let first_free = MAX_STREAMS as RawFd + 1;
    let socket = rustix::io::fcntl_dupfd_cloexec(io::stdin().as_fd(), first_free)?;
    for filler in [0].into_iter().chain(3..first_free) {
        // SAFETY: these descriptors are free, or standard input, which is never read.
        unsafe { libc::dup3(io::stdout().as_raw_fd(), filler, libc::O_CLOEXEC) };
    }
    Ok(Channel::over(socket))
}

/// Programs get default actions whatever juror inherited. This process and the runner block all,
/// so that they outlast a signal sent to everything at once.
fn reset_signals() {
    // SAFETY: the set is filled before it is used, and no handler is needed in this process.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, std::ptr::null_mut());
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

fn report_and_exit(channel: &Channel, outcome: io::Result<()>) -> ! {
    if let Err(cause) = &outcome {
        let _ = channel.send(&Reply::Failed(cause.to_string()), &[]);
    }
    exit(i32::from(outcome.is_err()))
}

fn exit(status: i32) -> ! {
    // SAFETY: nothing is buffered, and the call has no other requirement.
    unsafe { libc::_exit(status) }
}
