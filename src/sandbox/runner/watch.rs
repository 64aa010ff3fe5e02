//! One run, from its start to its facts.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::pipe::{PipeFlags, pipe_with};

use super::calls::{Call, CallMonitor};
use super::disk::DiskUse;
use super::state::RunnerState;
use super::tree::Tree;
use super::warm::{Original, WarmStarts};
use super::{disk, reading, spawn};
use crate::sandbox::channel::Channel;
use crate::sandbox::confine::NameStep;
use crate::sandbox::protocol::{Reply, Request};
use crate::sandbox::{
    Activity, Ending, Excerpt, Facts, Glance, MAX_TASKS, Role, Run, RunLimits, Stop, Tier,
    wait_for_any,
};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
/// A compiler has several processes, which take long to find and measure, and ample limits.
const BUILD_SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
/// Outside tier A the scratch folder must be walked, so it is measured less often.
const WALK_INTERVAL: Duration = Duration::from_millis(20);
/// The program's questions wait during a walk, so a long one is followed by a longer rest.
const REST_PER_WALK: u32 = 8;
const LONGEST_REST: Duration = Duration::from_millis(250);
/// A patient run is given up after this many wall limits.
const PATIENCE: u32 = 20;
/// How much of standard error a glance shows.
const LONGEST_PROMPT: usize = 1024;

struct Watch<'a> {
    runner: &'a RunnerState,
    original: Option<&'a mut Original>,
    limits: &'a RunLimits,
    started: Instant,
    tree: Tree,
    calls: CallMonitor,
    /// This is absent for a pipe, whose reader is to see when the program closes it.
    stdout: Option<OwnedFd>,
    stderr_pipe: File,
    stderr: Excerpt,
    stderr_copy: Option<File>,
    next_walk: Instant,
}

pub fn run(
    runner: &RunnerState,
    warm: &mut WarmStarts,
    channel: &mut Channel,
    run: &Run,
    mut streams: Vec<OwnedFd>,
) -> io::Result<Facts> {
    let stderr_copy = streams.pop_if(|_| run.copies_stderr).map(File::from);
    let [stdin, stdout, more @ ..] = &streams[..] else {
        return Err(io::Error::other("a run came without its streams"));
    };
    // Holding the write end to the last spares a wake-up when the program closes it.
    let (stderr_pipe, stderr_end) = pipe_with(PipeFlags::CLOEXEC).step("make a pipe")?;
    rustix::io::ioctl_fionbio(&stderr_pipe, true)?;
    let descriptors: Vec<_> =
        [stdin, stdout, &stderr_end].into_iter().chain(more).map(AsRawFd::as_raw_fd).collect();
    let copy = warm.start(runner, run, &descriptors);
    let started = Instant::now();
    let first = copy.map_or_else(|| spawn::spawn(run, &descriptors, runner), Ok);
    let first = first.map_err(|cause| {
        io::Error::other(format!("cannot start {}: {cause}", run.command[0].display()))
    })?;
    let is_pipe =
        |file: rustix::fs::Stat| rustix::fs::FileType::from_raw_mode(file.st_mode).is_fifo();
    let stdout =
        Some(streams.remove(1)).filter(|stdout| !rustix::fs::fstat(stdout).is_ok_and(is_pipe));
    let may_fork = runner.setup.role.may_fork() || runner.setup.tier == Tier::Unconfined;
    let (mut tree, mut calls) = (Tree::new(first, may_fork, runner.token), CallMonitor::default());
    if runner.setup.role == Role::Build {
        // Nobody sees a compiler's figure, and an exact one takes milliseconds to find.
        tree.exact_above = run.limits.memory;
    }
    if let Some(original) = &warm.original {
        tree = tree.copied_from(original.pid, &original.memory);
        calls.denied.clone_from(&original.denied);
    }
    let mut watch = Watch {
        runner,
        original: warm.original.as_mut(),
        limits: &run.limits,
        started,
        tree,
        calls,
        stdout,
        stderr_pipe: stderr_pipe.into(),
        stderr: Excerpt::default(),
        stderr_copy,
        next_walk: started + WALK_INTERVAL,
    };
    let stopped = watch.until_end(channel);
    let wall = started.elapsed();
    watch.tree.end();
    Ok(watch.into_facts(stopped?, wall))
}

impl Watch<'_> {
    /// Returns when the first process has ended, or with the reason to end it.
    fn until_end(&mut self, channel: &mut Channel) -> io::Result<Option<Stop>> {
        let runner = self.runner;
        let is_build = runner.setup.role == Role::Build;
        let interval = if is_build { BUILD_SAMPLE_INTERVAL } else { SAMPLE_INTERVAL };
        let mut next_sample = self.started + interval;
        loop {
            let watched = [
                Some(runner.child_signals.as_fd()),
                Some(self.stderr_pipe.as_fd()),
                runner.listener.as_ref().map(AsFd::as_fd),
                Some(channel.as_fd()),
            ];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [child_ended, has_stderr, has_question, has_request] =
                wait_for_any(watched, &[], Some(timeout))?;
            if child_ended {
                let _ = rustix::io::read(&runner.child_signals, &mut [0; 128]);
                self.tree.collect_ended();
                if self.tree.ending.is_some() {
                    return Ok(None);
                }
            }
            if has_stderr {
                self.read_stderr();
            }
            if has_question && let Some(call) = self.call_of_run() {
                self.calls.answer(call, runner, &self.tree);
            }
            if has_request {
                match channel.receive()? {
                    Some((Request::Probe, _)) => {
                        let progress = self.tree.progress(|| is_held_up(runner, &self.stderr_pipe));
                        channel.send(&Reply::Progress(progress), &[])?
                    }
                    Some((Request::Glance, _)) => {
                        channel.send(&Reply::Glance(self.glance()), &[])?
                    }
                    _ => return Ok(Some(Stop::Asked)),
                }
            }
            if Instant::now() >= next_sample {
                if let Some(stop) = self.limit_passed() {
                    return Ok(Some(stop));
                }
                next_sample = Instant::now() + interval;
            }
        }
    }

    fn call_of_run(&mut self) -> Option<Call> {
        let call = Call::receive(self.runner)?;
        match &mut self.original {
            Some(original) => original.hold_if_own(call),
            None => Some(call),
        }
    }

    fn glance(&self) -> Glance {
        let mut activity = reading::activity(&self.tree.members());
        if is_held_up(self.runner, &self.stderr_pipe) {
            activity = Activity::Working;
        }
        let Excerpt { tail, size, .. } = &self.stderr;
        let shown = if activity.is_reading() { tail.len().min(LONGEST_PROMPT) } else { 0 };
        let stderr = tail[tail.len() - shown..].to_vec();
        Glance { activity, cpu: self.tree.cpu, stderr, stderr_size: *size }
    }

    fn limit_passed(&mut self) -> Option<Stop> {
        self.tree.sample(|| is_held_up(self.runner, &self.stderr_pipe));
        let disk = self.disk_use_if_due();
        let (limits, tree) = (self.limits, &self.tree);
        let elapsed = self.started.elapsed();
        let excused = if limits.is_patient { tree.waited() } else { Duration::ZERO };
        let checks = [
            (tree.memory > limits.memory, Stop::Memory),
            (self.output_size() > limits.output, Stop::Output),
            (tree.tasks > MAX_TASKS, Stop::Tasks),
            (tree.cpu > limits.cpu, Stop::Cpu),
            (elapsed.saturating_sub(excused) > limits.wall, Stop::Wall),
            (elapsed > limits.wall.saturating_mul(PATIENCE), Stop::Overloaded),
        ];
        let passed = checks.into_iter().find_map(|(is_passed, stop)| is_passed.then_some(stop));
        passed.or(disk.limit_passed(limits.disk))
    }

    fn disk_use_if_due(&mut self) -> DiskUse {
        let (setup, start) = (&self.runner.setup, Instant::now());
        if setup.tier != Tier::A && (setup.stays_in_place || start < self.next_walk) {
            return DiskUse::default();
        }
        let used = disk::measure(self.runner, &self.tree.alive, self.limits.disk);
        self.next_walk =
            Instant::now() + (start.elapsed() * REST_PER_WALK).clamp(WALK_INTERVAL, LONGEST_REST);
        used
    }

    /// Whether there was anything to read.
    fn read_stderr(&mut self) -> bool {
        let mut buffer = [0; 16 << 10];
        let size = self.stderr_pipe.read(&mut buffer).unwrap_or(0);
        if let Some(copy) =
            self.stderr_copy.as_mut().filter(|_| self.stderr.size <= self.limits.output)
        {
            let _ = io::Write::write_all(copy, &buffer[..size]);
        }
        self.stderr.push(&buffer[..size]);
        size > 0
    }

    fn output_size(&self) -> u64 {
        self.stdout
            .as_ref()
            .and_then(|stdout| rustix::fs::fstat(stdout).ok())
            .map_or(0, |file| file.st_size as u64)
    }

    /// The verdict must not depend on when the last sample fell. An obscured folder is no danger
    /// once nothing can fill it.
    fn left_too_much(&self) -> Option<Stop> {
        let left = disk::measure(self.runner, &[], self.limits.disk);
        DiskUse { is_obscured: false, ..left }.limit_passed(self.limits.disk)
    }

    fn into_facts(mut self, stopped: Option<Stop>, wall: Duration) -> Facts {
        while self.read_stderr() {}
        let ending = self.tree.ending.unwrap_or(Ending::KilledFromOutside);
        let left_files = disk::holds_files(self.runner);
        let stopped = stopped
            .or((ending == Ending::Signalled(libc::SIGXFSZ)).then_some(Stop::Disk))
            .or_else(|| left_files.then(|| self.left_too_much())?);
        let is_unexplained = stopped.is_none()
            && self.runner.listener.is_some()
            && !self.calls.has_sent_kill
            && self.tree.cpu <= self.limits.cpu;
        Facts {
            ending: match ending {
                Ending::Signalled(libc::SIGKILL) if is_unexplained => Ending::KilledFromOutside,
                ending => ending,
            },
            stopped,
            cpu: self.tree.cpu,
            wall,
            waited: self.tree.waited(),
            memory: self.tree.memory.max(self.tree.doubtful_memory.min(self.limits.memory)),
            output: self.output_size(),
            stderr: self.stderr,
            refused_allocation: self.calls.refused_allocation,
            denied: self.calls.denied,
            left_files,
        }
    }
}

/// Whether the runner has yet to answer a question or to read standard error. A program that sleeps
/// then is held up by the runner, which may itself be waiting for a CPU.
fn is_held_up(runner: &RunnerState, stderr: &File) -> bool {
    let duties = [runner.listener.as_ref().map(AsFd::as_fd), Some(stderr.as_fd())];
    wait_for_any(duties, &[], Some(Duration::ZERO)).is_ok_and(|due| due.contains(&true))
}
