//! Starting a program as cheaply as the kernel allows.

use std::ffi::{CString, OsString, c_char, c_int, c_ulong, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::state::RunnerState;
use crate::model::units::MIB;
use crate::sandbox::confine::RunnerToken;
use crate::sandbox::{Run, RunLimits};

/// With this much more stack, endless recursion passes the memory limit before it hits the end of the stack.
const STACK_MARGIN: u64 = 8 * MIB;

/// What the child reads and writes in its parent's memory.
struct Launch<'a> {
    command: &'a [*const c_char],
    environment: &'a [*const c_char],
    /// What becomes descriptor 0, 1, 2 and so on.
    streams: &'a [RawFd],
    limits: &'a RunLimits,
    token: RunnerToken,
    further_rules: Option<RawFd>,
    failure: Option<io::Error>,
}

/// Starts the program in a process group of its own. On an error, a child may be left to reap.
pub fn spawn(run: &Run, streams: &[RawFd], runner: &RunnerState) -> io::Result<Pid> {
    let token = runner.token;
    let (command, environment) = (c_strings(&run.command)?, c_strings(&run.environment)?);
    let mut launch = Launch {
        command: &pointers(&command),
        environment: &pointers(&environment),
        streams,
        limits: &run.limits,
        token,
        further_rules: runner.further_rules.as_ref().map(AsRawFd::as_raw_fd),
        failure: None,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); 1024];
    // SAFETY: CLONE_VFORK holds this thread until the child has called `execve` or exited, so
    // `stack` and `launch` outlive its use of them. The token fills two arguments that these flags
    // leave unused, since architectures order them differently.
    let child = unsafe {
        libc::clone(
            become_program,
            stack.as_mut_ptr_range().end.cast(),
            libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD,
            (&raw mut launch).cast(),
            0usize,
            token.0,
            token.0,
        )
    };
    let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?;
    launch.failure.map_or(Ok(child), Err)
}

/// Runs in the parent's memory, so it must not allocate.
extern "C" fn become_program(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Launch`, and does not run meanwhile.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    let limits = launch.limits;
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
    let maximum = process::getrlimit(Resource::Stack).maximum;
    let stack = limits.memory.saturating_add(STACK_MARGIN).min(maximum.unwrap_or(u64::MAX));
    let _ = process::setrlimit(Resource::Stack, Rlimit { current: Some(stack), maximum });
    kernel_limits(limits).into_iter().for_each(|(resource, value)| lower_limit(resource, value));
    // SAFETY: the descriptors are open, an all-zero set is empty, and both arrays end in null.
    unsafe {
        let is_set_up = launch.token.call(libc::SYS_setpgid, 0, 0) == 0
            && (launch.further_rules)
                .is_none_or(|it| launch.token.call(libc::SYS_landlock_restrict_self, it, 0) == 0)
            && launch.streams.iter().zip(0..).all(|(&from, to)| libc::dup2(from, to) == to)
            && libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut()) == 0;
        if is_set_up {
            libc::execve(launch.command[0], launch.command.as_ptr(), launch.environment.as_ptr());
        }
    }
    launch.failure = Some(io::Error::last_os_error());
    127
}

/// Gives a child that [`spawn`] did not start a process group and limits of its own.
pub fn set_apart(child: Pid, limits: &RunLimits, token: RunnerToken) -> bool {
    let child = child.as_raw_pid();
    let lower = |(resource, value)| token.limit(child, resource, attainable(resource, value));
    // SAFETY: `setpgid` takes plain numbers.
    let is_apart = unsafe { token.call(libc::SYS_setpgid, child, child) == 0 };
    is_apart && kernel_limits(limits).into_iter().all(lower)
}

/// These stand behind the runner's own checks.
fn kernel_limits(limits: &RunLimits) -> [(Resource, u64); 2] {
    let file_size = limits.disk.saturating_add(1).min(i64::MAX as u64);
    [(Resource::Fsize, file_size), (Resource::Cpu, limits.cpu.as_secs() + 2)]
}

/// Turns off address randomisation for the programs that this process starts. Its own addresses stay
/// random. A container's filter may refuse, and programs then run as they do anywhere else.
pub fn fix_addresses() {
    const QUERY: c_ulong = 0xffff_ffff;
    // SAFETY: `personality` takes a plain number.
    unsafe {
        let persona = libc::personality(QUERY) | libc::ADDR_NO_RANDOMIZE;
        libc::personality(persona as c_ulong);
    }
}

/// A descriptor that turns readable when a child ends. SIGCHLD must be blocked.
pub fn child_signals() -> io::Result<OwnedFd> {
    // SAFETY: an all-zero set is empty, and a descriptor that `signalfd` returns is new.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        match libc::signalfd(-1, &signals, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}

/// Sets both the soft and the hard limit, to `value` or to the hard limit if that is lower.
pub fn lower_limit(resource: Resource, value: u64) {
    let value = Some(attainable(resource, value));
    let _ = process::setrlimit(resource, Rlimit { current: value, maximum: value });
}

fn attainable(resource: Resource, value: u64) -> u64 {
    value.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX))
}

fn c_strings(words: &[OsString]) -> io::Result<Vec<CString>> {
    words.iter().map(|word| Ok(CString::new(word.as_bytes())?)).collect()
}

fn pointers(words: &[CString]) -> Vec<*const c_char> {
    words.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect()
}
