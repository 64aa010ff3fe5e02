//! The processes of one run: what they use together, and ending them all.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use super::procfs::{self, ProcessUse};
use crate::model::units::KIB;
use crate::sandbox::confine::RunnerToken;
use crate::sandbox::{Ending, Progress};

/// The kernel counts resident pages in batches.
const COUNTER_ERROR: u64 = 512 * KIB;
const ANY_CHILD: i32 = -1;

/// The program and all that it has started.
pub struct Tree {
    first: i32,
    may_fork: bool,
    token: RunnerToken,
    /// The process of which the first is a copy. It is no part of the run.
    original: Option<i32>,
    /// How much of the original's mapped files is resident. A copy maps only what it touches.
    original_mapped: u64,
    /// The part of that which the copy lacks, and which a plain start would hold.
    unmapped: u64,
    /// How the first process ended.
    pub ending: Option<Ending>,
    pub cpu: Duration,
    /// The peak resident size, in bytes.
    pub memory: u64,
    /// Up to this many bytes, pages that processes share may be counted twice.
    pub exact_above: u64,
    pub tasks: u64,
    pub alive: Vec<ProcessUse>,
    /// The kernel's figure for a child, where that may just be the runner's own size handed on.
    pub doubtful_memory: u64,
    reaped_cpu: Duration,
    /// Each process's time is kept, since a parent that ignores SIGCHLD makes its children's times vanish.
    own_cpu: HashMap<i32, Duration>,
    runnable: Duration,
    sampled_at: Instant,
}

/// A child that has ended.
pub struct Reaped {
    pid: i32,
    ending: Ending,
    cpu: Duration,
    memory: u64,
}

impl Tree {
    pub fn new(first: Pid, may_fork: bool, token: RunnerToken) -> Self {
        Self {
            first: first.as_raw_pid(),
            may_fork,
            token,
            original: None,
            original_mapped: 0,
            unmapped: 0,
            ending: None,
            cpu: Duration::ZERO,
            memory: 0,
            exact_above: 0,
            tasks: 0,
            alive: Vec::new(),
            doubtful_memory: 0,
            reaped_cpu: Duration::ZERO,
            own_cpu: HashMap::new(),
            runnable: Duration::ZERO,
            sampled_at: Instant::now(),
        }
    }

    /// The same for a first process that is a copy. The original's memory counts as its own.
    pub fn copied_from(self, original: Pid, held: &ProcessUse) -> Self {
        let original = Some(original.as_raw_pid());
        Self { original, original_mapped: held.mapped, memory: held.peak, ..self }
    }

    /// Whether a signal for `target`, as `kill` reads that, stays within the run.
    pub fn contains(&self, target: i32) -> bool {
        target == 0 || target == -self.first || is_in_run(target) && Some(target) != self.original
    }

    /// Updates the figures. `is_held_up` tells whether the run waits for the runner.
    pub fn sample(&mut self, is_held_up: impl Fn() -> bool) {
        let members = self.members();
        let cpu_before = self.cpu;
        let mut cpu = self.reaped_cpu;
        for &pid in &members {
            let Some(own) = procfs::cpu(pid) else { continue };
            let children = self.may_fork.then(|| procfs::children_cpu(pid)).flatten();
            cpu += own + children.unwrap_or_default();
            self.own_cpu.insert(pid, own);
        }
        self.cpu = self.cpu.max(cpu).max(self.own_cpu.values().sum());

        self.alive = members.iter().filter_map(|&pid| procfs::status(pid)).collect();
        let ended = members.len() - self.alive.len();
        self.tasks = self.alive.iter().map(|status| status.threads).sum::<u64>() + ended as u64;
        if let [status] = &self.alive[..] {
            self.unmapped = self.original_mapped.saturating_sub(status.mapped);
        }
        let peaks = self.alive.iter().map(|status| status.peak + self.unmapped);
        self.memory = peaks.fold(self.memory.max(self.memory_in_use()), u64::max);

        let interval = std::mem::replace(&mut self.sampled_at, Instant::now()).elapsed();
        if self.cpu - cpu_before > interval / 2 || !is_asleep(&members, is_held_up) {
            self.runnable += interval;
        }
    }

    pub fn waited(&self) -> Duration {
        self.runnable.saturating_sub(self.cpu)
    }

    pub fn progress(&mut self, is_held_up: impl Fn() -> bool) -> Progress {
        self.sample(&is_held_up);
        let members = self.members();
        let is_asleep = is_asleep(&members, is_held_up);
        let is_listening = is_asleep && members.into_iter().any(procfs::waits_for_input);
        Progress { cpu: self.cpu, is_asleep, is_listening }
    }

    /// Collects those that have ended, and tells whether any of the run's children is left.
    pub fn collect_ended(&mut self) -> bool {
        let own = if self.original.is_some() { self.first } else { ANY_CHILD };
        loop {
            match reap(own, libc::WNOHANG) {
                Ok(Some(child)) => self.account(&child),
                Ok(None) => return true,
                Err(NoChildren) => return false,
            }
        }
    }

    /// Ends whatever still runs.
    pub fn end(&mut self) {
        if !self.collect_ended() {
            return;
        }
        self.token.kill(-self.first);
        if self.original.is_none() {
            end_all_children(self.token, |child| self.account(&child));
        } else if let Ok(Some(copy)) = reap(self.first, 0) {
            self.account(&copy);
        }
    }

    pub fn members(&self) -> Vec<i32> {
        if !self.may_fork {
            return vec![self.first];
        }
        procfs::numbered("/proc").into_iter().filter(|&pid| is_in_run(pid)).collect()
    }

    fn memory_in_use(&self) -> u64 {
        // Reading untouched memory fills page tables and nothing else.
        let held = |status: &ProcessUse| status.resident.max(status.page_tables);
        let sum = self.alive.iter().map(held).sum();
        if self.alive.len() < 2 || sum <= self.memory.max(self.exact_above) {
            return sum;
        }
        // Forked processes share pages, which the plain sum counts again and again.
        let share = |status| procfs::proportional_size(status).unwrap_or(0).max(status.page_tables);
        self.alive.iter().map(share).sum()
    }

    fn account(&mut self, child: &Reaped) {
        self.reaped_cpu += child.cpu;
        self.cpu = self.cpu.max(self.reaped_cpu);
        if child.memory > own_peak() + COUNTER_ERROR {
            self.memory = self.memory.max(child.memory + self.unmapped);
        } else {
            self.doubtful_memory = self.doubtful_memory.max(child.memory);
        }
        if child.pid == self.first {
            self.ending = Some(child.ending);
        }
    }
}

/// Whether they all sleep by their own choice. Only the runner ends a hold-up, so looking for one
/// last misses none that starts meanwhile.
fn is_asleep(members: &[i32], is_held_up: impl Fn() -> bool) -> bool {
    !members.iter().copied().any(procfs::is_runnable) && !is_held_up()
}

fn own_peak() -> u64 {
    // SAFETY: all zeros is a valid `rusage`, and the call only fills it in.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss as u64 * KIB
    }
}

/// The runner leads a session, which confined programs cannot leave.
fn is_in_run(pid: i32) -> bool {
    let runner = process::getpid().as_raw_pid();
    // SAFETY: the call takes and returns plain numbers.
    pid > 0 && pid != runner && unsafe { libc::getsid(pid) } == runner
}

/// Kills and collects this process's children, and the orphans that then fall to it.
pub fn end_all_children(token: RunnerToken, mut collected: impl FnMut(Reaped)) {
    let me = Some(process::getpid().as_raw_pid());
    while let Ok(ended) = reap(ANY_CHILD, libc::WNOHANG) {
        if let Some(child) = ended {
            collected(child);
            continue;
        }
        let mut children = procfs::numbered("/proc");
        children.retain(|&pid| procfs::parent(pid) == me);
        children.iter().for_each(|&child| token.kill(child));
        children.iter().filter_map(|_| reap(ANY_CHILD, 0).ok().flatten()).for_each(&mut collected);
    }
}

pub fn end_child(child: Pid, token: RunnerToken) {
    token.kill(child.as_raw_pid());
    let _ = reap(child.as_raw_pid(), 0);
}

/// Whether a child has ended and is yet to be collected.
pub fn has_ended_child() -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::All, options), Ok(None))
}

struct NoChildren;

fn reap(child: i32, flags: i32) -> Result<Option<Reaped>, NoChildren> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and the call only fills in what it is given.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child, &mut status, flags | libc::__WALL, &mut usage), usage)
    };
    if pid < 0 {
        return Err(NoChildren);
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok((pid > 0).then(|| Reaped {
        pid,
        ending: if libc::WIFEXITED(status) {
            Ending::Exited(libc::WEXITSTATUS(status))
        } else {
            Ending::Signalled(libc::WTERMSIG(status))
        },
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: usage.ru_maxrss as u64 * KIB,
    }))
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_sleep_counts_as_waiting_only_while_the_runner_holds_the_program_up() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let mut tree = Tree::new(Pid::from_child(&child), false, RunnerToken::default());
        while !tree.progress(|| false).is_asleep {}
        let pause = Duration::from_millis(50);
        let waits_for_pause = |is_held_up| {
            let before = tree.runnable;
            std::thread::sleep(pause);
            tree.sample(|| is_held_up);
            tree.runnable - before >= pause
        };
        assert_eq!([false, true].map(waits_for_pause), [false, true]);
        child.wait().unwrap();
    }
}
