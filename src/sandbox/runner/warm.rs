//! Warm starts: a runtime is started once, and each run is a copy of that **original**.
//!
//! The original has no channel. It makes calls that the filter asks about, in this order:
//!
//! 1. Once it has loaded all that it wants, it turns tracing off with `PR_SET_DUMPABLE`.
//! 2. It calls `clone` with `CLONE_PARENT`, again and again. Each call waits for a run.
//! 3. The copy turns tracing on, and gets its limits, streams and arguments during that call.
//! 4. The copy makes the same call again when it is about to run the program.
//!
//! After any other course of events, this run and all later ones start plainly.

use std::io::{self, PipeReader, Write};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::calls::{Call, CallMonitor};
use super::procfs::{self, ProcessUse};
use super::spawn;
use super::state::RunnerState;
use super::tree::{self, Tree};
use crate::sandbox::confine::{Question, RunnerToken};
use crate::sandbox::protocol::Warm;
use crate::sandbox::{Denial, Role, Run, RunLimits, wait_for_any};

/// A copy reads its arguments from this pipe. Each ends with a zero byte.
const ARGUMENTS_DESCRIPTOR: RawFd = 63;
/// Every pipe holds this much.
const MOST_ARGUMENT_BYTES: usize = 4096;
/// A start that takes longer has gone wrong, however busy the machine is.
const LONGEST_START: Duration = Duration::from_secs(30);

/// A runner's original, if it has one. It never has one beside a plain run.
#[derive(Default)]
pub struct WarmStarts {
    pub original: Option<Original>,
    has_failed: bool,
}

pub struct Original {
    pub pid: Pid,
    /// Its `clone`, which has yet to be answered.
    pub waiting: Option<Call>,
    /// What a plain start would have been denied before the program began.
    pub denied: Vec<Denial>,
    pub memory: ProcessUse,
    started_as: Run,
    token: RunnerToken,
}

impl WarmStarts {
    /// A copy that has begun the run, or `None` if the program is to start plainly.
    pub fn start(&mut self, runner: &RunnerState, run: &Run, streams: &[RawFd]) -> Option<Pid> {
        // Elsewhere a program could change the original, or could have processes to tell from it.
        let is_safe = runner.setup.tier.protects_files()
            && runner.setup.role == Role::Single
            && runner.listener.is_some()
            && runner.further_rules.is_none();
        let original = self.original.take();
        let warm = run.warm.as_ref().filter(|_| is_safe && !self.has_failed)?;
        let (wanted, arguments) = split(run, warm)?;
        let original = original
            .filter(|it| it.is_started_as(&wanted))
            .or_else(|| Original::start(runner, wanted, warm));
        let started = original
            .and_then(|mut it| Some((it.copy(runner, &run.limits, streams, &arguments)?, it)));
        let Some((copy, original)) = started else {
            self.has_failed = true;
            return None;
        };
        self.original = Some(original);
        Some(copy)
    }
}

/// How the original starts, and the arguments that only this run's copy gets.
fn split(run: &Run, warm: &Warm) -> Option<(Run, PipeReader)> {
    let (command, arguments) = run.command.split_at_checked(warm.shared_words)?;
    let bytes: Vec<_> = arguments.iter().flat_map(|it| [it.as_bytes(), b"\0"].concat()).collect();
    let is_sound = bytes.len() <= MOST_ARGUMENT_BYTES
        && arguments.iter().all(|word| !word.as_bytes().contains(&0));
    let (reader, mut writer) = io::pipe().ok().filter(|_| is_sound)?;
    writer.write_all(&bytes).ok()?;
    // These two limits can only fall, and each copy gets its own.
    let limits =
        RunLimits { cpu: Duration::from_secs(u32::MAX.into()), disk: u64::MAX, ..run.limits };
    let environment = [&run.environment[..], &warm.environment].concat();
    let start =
        Run { command: command.into(), environment, limits, copies_stderr: false, warm: None };
    Some((start, reader))
}

impl Original {
    fn start(runner: &RunnerState, run: Run, warm: &Warm) -> Option<Self> {
        let ((input, _), (printed, output)) = (io::pipe().ok()?, io::pipe().ok()?);
        let streams = [input.as_raw_fd(), output.as_raw_fd(), output.as_raw_fd()];
        let Ok(pid) = spawn::spawn(&run, &streams, runner) else {
            tree::end_all_children(runner.token, |_| {});
            return None;
        };
        let (waiting, denied, memory) = Default::default();
        let mut original =
            Self { pid, waiting, denied, memory, started_as: run, token: runner.token };
        let last_step = original.watch_start(runner, warm)?;
        original.memory = procfs::status(pid.as_raw_pid())?;
        let is_fit = rustix::io::ioctl_fionread(&printed) == Ok(0)
            && original.memory.peak <= original.started_as.limits.memory
            && original.shares_nothing();
        (is_fit && last_step.answer(runner, Ok(()))).then_some(original)
    }

    /// Answers its calls as in a plain run, up to the one that turns tracing off.
    fn watch_start(&mut self, runner: &RunnerState, warm: &Warm) -> Option<Call> {
        let (mut monitor, tree) = (CallMonitor::default(), Tree::new(self.pid, false, self.token));
        let deadline = Instant::now() + LONGEST_START;
        // A runtime that had missed its start script would go on to the program's code.
        let is_neutral = |path: &Path| {
            path.is_absolute()
                && !path.starts_with(&runner.scratch_path)
                && !path.starts_with(&warm.own_folder)
        };
        loop {
            let call = next_call(runner, deadline)?;
            match call.question {
                Question::Traceable(false) => {
                    self.denied = monitor.denied;
                    return Some(call);
                }
                Question::ThreadAddress => drop(call.answer(runner, Ok(()))),
                Question::Open { .. } if !call.whole_path().is_some_and(is_neutral) => return None,
                _ => monitor.answer(call, runner, &tree),
            }
        }
    }

    /// Copies would lack its threads, and could pass notes through its files and shared pages.
    fn shares_nothing(&self) -> bool {
        let folder = &self.memory.folder;
        self.memory.threads == 1
            && procfs::numbered(&format!("{folder}/fd")) == [0, 1, 2]
            && procfs::read(&format!("{folder}/maps")).is_some_and(|maps| !maps.contains(" rw-s "))
    }

    /// The stack's size follows from the memory limit, and is settled at the start.
    fn is_started_as(&self, wanted: &Run) -> bool {
        let Run { command, environment, limits, .. } = &self.started_as;
        (command, environment, limits.memory)
            == (&wanted.command, &wanted.environment, wanted.limits.memory)
    }

    fn copy(
        &mut self,
        runner: &RunnerState,
        limits: &RunLimits,
        streams: &[RawFd],
        arguments: &PipeReader,
    ) -> Option<Pid> {
        let deadline = Instant::now() + LONGEST_START;
        // A call lapses if its process is stopped and continued, and is then made anew.
        while !self.waiting.take().is_some_and(|call| call.is_fork() && call.answer(runner, Ok(())))
        {
            self.waiting = Some(next_call(runner, deadline).filter(Call::is_fork)?);
        }
        let first = self.next_step_of_copy(runner, deadline)?;
        let copy = Pid::from_raw(first.caller)?;
        let mut files =
            streams.iter().copied().zip(0..).chain([(arguments.as_raw_fd(), ARGUMENTS_DESCRIPTOR)]);
        let is_set_up = spawn::set_apart(copy, limits, self.token)
            && files.all(|(file, number)| first.hand_over(runner, file, number))
            && first.answer(runner, Ok(()));
        let last = is_set_up.then(|| self.next_step_of_copy(runner, deadline))??;
        last.answer(runner, Ok(())).then_some(copy)
    }

    fn next_step_of_copy(&mut self, runner: &RunnerState, deadline: Instant) -> Option<Call> {
        loop {
            if let Some(call) = self.hold_if_own(next_call(runner, deadline)?) {
                return matches!(call.question, Question::Traceable(true)).then_some(call);
            }
        }
    }

    /// Keeps a call of the original for the next run, and gives any other back.
    pub fn hold_if_own(&mut self, call: Call) -> Option<Call> {
        if call.caller != self.pid.as_raw_pid() {
            return Some(call);
        }
        self.waiting = Some(call);
        None
    }
}

/// A copy that has not begun its run goes too.
impl Drop for Original {
    fn drop(&mut self) {
        tree::end_child(self.pid, self.token);
        tree::end_all_children(self.token, |_| {});
    }
}

/// `None` once the time is up, or the original or its copy has ended.
fn next_call(runner: &RunnerState, deadline: Instant) -> Option<Call> {
    let watched = [Some(runner.child_signals.as_fd()), runner.listener.as_ref().map(AsFd::as_fd)];
    while !tree::has_ended_child() {
        let time_left = deadline.checked_duration_since(Instant::now())?;
        let [child_ended, has_question] = wait_for_any(watched, &[], Some(time_left)).ok()?;
        if child_ended {
            let _ = rustix::io::read(&runner.child_signals, &mut [0; 128]);
        } else if has_question && let Some(call) = Call::receive(runner) {
            return Some(call);
        }
    }
    None
}
