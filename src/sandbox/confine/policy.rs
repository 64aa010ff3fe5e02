//! Which system calls a program may make. Any other fails with ENOSYS, which runtimes expect.

use libc::*;
use rustix::fs::OFlags;

use super::RunnerToken;
use super::bpf::{CallRule, Condition, Effect};
use crate::sandbox::{Denial, Role};

/// Opens with this flag are never asked about. Those questions only serve to explain a failure.
pub const UNWATCHED: OFlags = OFlags::NOCTTY;

/// The calls of all architectures, then the older ones that only x86-64 has.
macro_rules! calls {
    ($($call:ident)* $(; $($old:ident)*)?) => {
        &[$($call,)* $($(#[cfg(target_arch = "x86_64")] $old,)*)?]
    };
}

/// What a program does to itself, to its descriptors, or to files that it can open.
const ALLOWED: &[c_long] = calls![
    SYS_read SYS_write SYS_close SYS_fstat SYS_newfstatat SYS_statx SYS_lseek SYS_pread64
    SYS_pwrite64 SYS_readv SYS_writev SYS_preadv SYS_pwritev SYS_preadv2 SYS_pwritev2
    SYS_copy_file_range SYS_splice SYS_close_range SYS_dup SYS_dup3 SYS_pipe2 SYS_ftruncate
    SYS_fsync SYS_fdatasync SYS_getdents64 SYS_getcwd SYS_chdir SYS_fchdir SYS_faccessat
    SYS_faccessat2 SYS_readlinkat SYS_mkdirat SYS_unlinkat SYS_renameat2 SYS_umask SYS_statfs
    SYS_fstatfs
    SYS_brk SYS_munmap SYS_mprotect SYS_madvise SYS_msync SYS_membarrier
    SYS_futex SYS_set_tid_address SYS_set_robust_list SYS_rseq SYS_sched_yield SYS_execve
    SYS_exit SYS_exit_group SYS_wait4 SYS_waitid SYS_restart_syscall
    SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend SYS_rt_sigpending
    SYS_rt_sigtimedwait SYS_sigaltstack SYS_signalfd4
    SYS_clock_gettime SYS_clock_getres SYS_gettimeofday SYS_nanosleep SYS_clock_nanosleep SYS_times
    SYS_getitimer SYS_setitimer SYS_timer_create SYS_timer_settime SYS_timer_gettime
    SYS_timer_getoverrun SYS_timer_delete SYS_timerfd_create SYS_timerfd_settime
    SYS_timerfd_gettime
    SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait SYS_epoll_pwait2
    SYS_eventfd2 SYS_recvfrom SYS_recvmsg SYS_shutdown SYS_getsockname SYS_getsockopt
    SYS_getpid SYS_getppid SYS_gettid SYS_getuid SYS_geteuid SYS_getgid SYS_getegid SYS_getresuid
    SYS_getresgid SYS_setresuid SYS_setresgid
    SYS_getgroups SYS_getpgid SYS_getsid SYS_getpriority SYS_getrusage SYS_getcpu
    SYS_getrandom SYS_uname SYS_sysinfo SYS_capget SYS_sched_getaffinity SYS_sched_getparam
    SYS_sched_getscheduler SYS_sched_get_priority_min SYS_sched_get_priority_max;
    SYS_stat SYS_lstat SYS_access SYS_readlink SYS_getdents SYS_mkdir SYS_rmdir SYS_unlink
    SYS_rename SYS_renameat SYS_creat SYS_dup2 SYS_pipe SYS_sendfile SYS_fadvise64 SYS_poll
    SYS_select SYS_epoll_create SYS_epoll_wait SYS_eventfd SYS_arch_prctl SYS_time SYS_alarm
    SYS_pause SYS_getpgrp SYS_getrlimit SYS_setrlimit
];

/// Those of the allowed calls in which a thread waits for a pipe to be filled.
pub const INPUT_CALLS: &[c_long] = calls![
    SYS_read SYS_readv SYS_ppoll SYS_pselect6 SYS_epoll_pwait SYS_epoll_pwait2;
    SYS_poll SYS_select SYS_epoll_wait
];
/// The first argument of each is the target.
const SIGNALS: &[c_long] =
    calls![SYS_kill SYS_tkill SYS_tgkill SYS_rt_sigqueueinfo SYS_rt_tgsigqueueinfo];
/// Landlock does not govern these.
const METADATA: &[c_long] = calls![
    SYS_fchmod SYS_fchmodat SYS_fchown SYS_fchownat SYS_utimensat;
    SYS_chmod SYS_chown SYS_lchown SYS_utime SYS_utimes
];
/// juror reads the scratch folder, so nothing there may lead elsewhere or block.
const LINKS: &[c_long] =
    calls![SYS_linkat SYS_symlinkat SYS_mknodat SYS_truncate; SYS_link SYS_symlink SYS_mknod];
const TRACING: &[c_long] = calls![SYS_ptrace SYS_process_vm_readv SYS_process_vm_writev];
/// Such pages escape the resident size, or outlast the run.
const SHARED_MEMORY: &[c_long] = calls![SYS_shmget SYS_msgget SYS_semget];
const FORKS: &[c_long] = calls![; SYS_fork SYS_vfork];
/// Each call comes with the place of its path argument, which its flags follow.
const OPENS: &[(c_long, usize)] = &[
    (SYS_openat, 1),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 0),
];

const REFUSE: Effect = Effect::Ask { else_allow: false };
const OBSERVE: Effect = Effect::Ask { else_allow: true };
const WRITES: i32 = O_WRONLY | O_RDWR | O_CREAT;
/// Any of these bits makes a size at least 256 MiB. No machine refuses less.
const LARGE: i32 = !0 << 28;
/// `_IOR('T', 0x2A, struct termios2)`, which newer C libraries use for `isatty`.
const TCGETS2: i32 = 0x802C_542Au32 as i32;

/// `are_signals_contained` says whether a namespace or Landlock keeps signals from leaving.
pub fn rules(role: Role, token: RunnerToken, are_signals_contained: bool) -> Vec<CallRule> {
    let lower = Condition::is(RunnerToken::ARGUMENT, token.0 as i32);
    let upper = Condition::is(RunnerToken::ARGUMENT, (token.0 >> 32) as i32).upper();
    let by_runner = || (vec![lower, upper], Effect::Allow);
    let always = |effect| vec![(vec![], effect)];
    let for_builds = |otherwise| if role == Role::Build { Effect::Fail(0) } else { otherwise };
    let fork = if role.may_fork() { Effect::Allow } else { REFUSE };
    let lock = for_builds(Effect::Fail(ENOLCK));

    let mut rules: Vec<_> = OPENS.iter().map(|&(call, path)| open(call, path + 1, role)).collect();
    let mut add = |calls: &[c_long], cases: Vec<(Vec<Condition>, Effect)>| {
        rules.extend(calls.iter().map(|&call| CallRule { call, cases: cases.clone() }));
    };
    add(&[SYS_mmap], mmap());
    add(&[SYS_mremap], [if_large(2, &[]), always(Effect::Allow)].concat());
    add(&[SYS_clone], [vec![by_runner()], clone(fork)].concat());
    add(FORKS, always(fork));
    add(SIGNALS, vec![by_runner(), (vec![], Effect::Ask { else_allow: are_signals_contained })]);
    add(&[SYS_setpgid, SYS_setsid], vec![by_runner(), (vec![], Effect::Fail(EPERM))]);
    let on_itself = only(0, &[0], Effect::Fail(EPERM));
    add(&[SYS_prlimit64, SYS_sched_setaffinity], [vec![by_runner()], on_itself].concat());
    add(&[SYS_landlock_restrict_self], vec![by_runner(), (vec![], Effect::Fail(ENOSYS))]);
    add(&[SYS_setpriority], always(Effect::Fail(EPERM)));
    // Mono sets each thread's policy to what it already is, and gives up if that fails.
    add(&[SYS_sched_setscheduler], always(Effect::Fail(0)));
    let options = [PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_GET_DUMPABLE, PR_SET_TIMERSLACK];
    let for_warm_starts = [PR_SET_DUMPABLE, PR_GET_TID_ADDRESS]
        .map(|option| (vec![Condition::is(0, option)], REFUSE));
    add(&[SYS_prctl], [for_warm_starts.to_vec(), only(0, &options, Effect::Fail(EINVAL))].concat());
    let terminal = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|n| n as i32);
    let answering = [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND, SECCOMP_IOCTL_NOTIF_ADDFD]
        .map(|n| n as i32);
    let requests = only(1, &[&terminal[..], &answering, &[TCGETS2]].concat(), Effect::Fail(ENOTTY));
    // Line editors give up if they cannot set a terminal's mode, so they are told that they did.
    let modes = [TCSETS, TCSETSW, TCSETSF, TCSETS2, TCSETSW2, TCSETSF2];
    let modes = modes.map(|request| (vec![Condition::is(1, request as i32)], Effect::Fail(0)));
    add(&[SYS_ioctl], [modes.to_vec(), requests].concat());
    let commands = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    let locks = [F_SETLK, F_SETLKW].map(|command| (vec![Condition::is(1, command)], lock));
    add(&[SYS_fcntl], [locks.to_vec(), only(1, &commands, Effect::Fail(EINVAL))].concat());
    add(&[SYS_flock], always(lock));
    add(&[SYS_fallocate], always(Effect::Fail(EOPNOTSUPP)));
    // The C library tries a local socket whenever it looks up a user.
    add(
        &[SYS_socket],
        vec![(vec![Condition::is(0, AF_UNIX)], Effect::Fail(EACCES)), (vec![], REFUSE)],
    );
    // A datagram socket of a pair could still send to any address.
    let paired =
        |kind| (vec![Condition::is(0, AF_UNIX), Condition::bits(1, 0xF, kind)], Effect::Allow);
    add(&[SYS_socketpair], vec![paired(SOCK_STREAM), paired(SOCK_SEQPACKET)]);
    add(&[SYS_sendto], always(Effect::Allow));
    add(METADATA, always(for_builds(REFUSE)));
    add(&[LINKS, TRACING, SHARED_MEMORY].concat(), always(REFUSE));
    add(ALLOWED, always(Effect::Allow));
    rules
}

fn only(argument: usize, values: &[i32], otherwise: Effect) -> Vec<(Vec<Condition>, Effect)> {
    let allowed = values.iter().map(|&value| (vec![Condition::is(argument, value)], Effect::Allow));
    allowed.chain([(vec![], otherwise)]).collect()
}

fn open(call: c_long, flags: usize, role: Role) -> CallRule {
    let unwatched = UNWATCHED.bits() as i32 | O_DIRECTORY;
    // Before its third version, Landlock lets this truncate a file that may only be read.
    let truncates = Condition::bits(flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
    let mut cases = vec![
        (vec![truncates], Effect::Fail(EACCES)),
        (vec![Condition::bits(flags, O_ACCMODE, O_ACCMODE)], Effect::Fail(EACCES)),
        (vec![Condition::any_of(flags, unwatched)], Effect::Allow),
    ];
    if role == Role::Native {
        cases.push((vec![Condition::bits(flags, O_CLOEXEC | WRITES, O_CLOEXEC)], Effect::Allow));
    }
    // A child's SIGCHLD could interrupt the question, and shells do not expect that of `open`.
    cases.push((vec![], if role.may_fork() { Effect::Allow } else { OBSERVE }));
    CallRule { call, cases }
}

fn mmap() -> Vec<(Vec<Condition>, Effect)> {
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    let is_committed = [Condition::any_of(2, PROT_WRITE), Condition::bits(3, MAP_NORESERVE, 0)];
    let refused = vec![(vec![Condition::bits(3, shared, shared)], REFUSE)];
    [refused, if_large(1, &is_committed), vec![(vec![], Effect::Allow)]].concat()
}

fn if_large(size: usize, and: &[Condition]) -> Vec<(Vec<Condition>, Effect)> {
    let halves = [Condition::any_of(size, LARGE), Condition::any_of(size, !0).upper()];
    halves.map(|half| ([&[half], and].concat(), OBSERVE)).into()
}

/// `clone3` is left out, since a filter cannot read its flags; C libraries then use `clone`.
fn clone(fork: Effect) -> Vec<(Vec<Condition>, Effect)> {
    let escapes = super::namespaces::FLAGS | CLONE_NEWCGROUP | CLONE_PIDFD;
    let thread = CLONE_THREAD | CLONE_FILES;
    vec![
        (vec![Condition::any_of(0, escapes)], Effect::Fail(EINVAL)),
        (vec![Condition::bits(0, thread, thread)], Effect::Allow),
        (vec![Condition::bits(0, CLONE_THREAD, 0)], fork),
    ]
}

/// What a call that the filter asks about is trying to do.
pub enum Question {
    Forbidden(Denial),
    Signal {
        target: i32,
        signal: i32,
    },
    Allocate(u64),
    /// Whether others may look into the caller. Only a warm start may set this.
    Traceable(bool),
    /// Where the caller's thread id is kept. Only a warm start may ask.
    ThreadAddress,
    /// `path` is an address in the caller's memory.
    Open {
        path: u64,
        writes: bool,
    },
}

pub fn question(call: c_long, arguments: [u64; 6]) -> Question {
    let number = |at: usize| arguments[at] as i32;
    if let Some(&(_, path)) = OPENS.iter().find(|(open, _)| *open == call) {
        return Question::Open { path: arguments[path], writes: number(path + 1) & WRITES != 0 };
    }
    if SIGNALS.contains(&call) {
        let names_thread = [SYS_tgkill, SYS_rt_tgsigqueueinfo].contains(&call);
        return Question::Signal {
            target: number(0),
            signal: number(if names_thread { 2 } else { 1 }),
        };
    }
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    Question::Forbidden(match call {
        _ if call == SYS_prctl && number(0) == PR_SET_DUMPABLE => {
            return Question::Traceable(number(1) != 0);
        }
        _ if call == SYS_prctl => return Question::ThreadAddress,
        _ if call == SYS_mremap => return Question::Allocate(arguments[2]),
        _ if call == SYS_mmap && number(3) & shared != shared => {
            return Question::Allocate(arguments[1]);
        }
        _ if call == SYS_mmap || SHARED_MEMORY.contains(&call) => Denial::SharedMemory,
        _ if call == SYS_socket => Denial::Network,
        _ if call == SYS_clone || FORKS.contains(&call) => Denial::Process,
        _ if TRACING.contains(&call) => Denial::Trace,
        _ => Denial::FileChange,
    })
}
