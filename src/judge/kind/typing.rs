//! Types a test's input on a terminal, a line each time that the program waits for one.
//!
//! That is slow for a long input, so a program that has long been silent is given many lines at
//! once. This changes nothing unless it prints in the midst of them, which can be seen afterwards.

use std::io;
use std::ops::Range;
use std::time::Duration;

use crate::judge::limits::TestLimits;
use crate::model::text::{clipped, visible};
use crate::model::{Error, Result};
use crate::os::{AsFd, Interrupt};
use crate::sandbox::{self, Activity, Facts, Glance, Runner, Stop, Terminal};

/// The time between two looks at a silent program doubles from the first to the second.
const SHORTEST_SILENCE: Duration = Duration::from_micros(20);
const LONGEST_SILENCE: Duration = Duration::from_millis(5);
/// Lines are pasted after this many were read in silence, and the last this many never are.
const SILENT_LINES: usize = 100;
/// The CPU time that sleeping, waking and a line editor may cost a program in a hundred waits.
const TIME_PER_HUNDRED_WAITS: Duration = Duration::from_millis(30);
const SHOWN_LINES: usize = 20;
const SHOWN_WIDTH: usize = 100;
/// A program that misses the end of its input talks on, which would push out the real dialogue.
const LINES_AFTER_THE_END: usize = 10;

/// What was printed and typed in one run.
#[derive(Default)]
pub struct Session {
    pub input: Vec<u8>,
    pub printed: Vec<u8>,
    /// One for each line that was typed or block that was pasted, and one for the end of the input.
    pub waits: Vec<Wait>,
    /// Nothing beyond this offset of the input is pasted.
    paste_limit: usize,
    /// How many waits in a row have had nothing printed before them.
    silent_waits: usize,
}

#[derive(Default)]
pub struct Wait {
    /// How much had been printed by then.
    pub printed: usize,
    /// The end of what went to standard error since the last wait, as Python's prompts do.
    pub stderr: Vec<u8>,
    pub stderr_size: u64,
    pub cpu: Duration,
    /// The part of the input that answered it; empty for the end of the input.
    pub typed: Range<usize>,
    /// Whether the program may print that line itself, as Node's `readline` does.
    pub may_echo: bool,
    pub is_pasted: bool,
}

/// How much more CPU time a program has for waiting this often.
pub fn time_for_waits(count: usize) -> Duration {
    TIME_PER_HUNDRED_WAITS * (count / 100) as u32
}

impl Session {
    /// Pastes nothing from the offset `paste_limit` on.
    pub fn new(input: Vec<u8>, paste_limit: usize) -> Self {
        let last_lines = memchr::memrchr_iter(b'\n', &input).nth(SILENT_LINES).unwrap_or(0);
        Self { input, paste_limit: paste_limit.min(last_lines), ..Self::default() }
    }

    /// Carries on until the run that was just started has ended.
    pub fn type_all(
        &mut self,
        (runner, terminal): (&mut Runner, &Terminal),
        allowed: &TestLimits,
        interrupt: &Interrupt,
    ) -> Result<Facts> {
        let (mut typed, mut silence, mut paused) = (0, SHORTEST_SILENCE, Duration::ZERO);
        let mut patience = allowed.wall();
        let mut facts = loop {
            let watched = [terminal.as_fd(), runner.as_fd(), interrupt.as_fd()].map(Some);
            let [_, has_ended, _] =
                sandbox::wait_for_any(watched, &[], Some(silence)).map_err(broken)?;
            interrupt.check()?;
            let has_printed = self.take_printed(terminal, allowed)?;
            if has_ended {
                break runner.finish()?;
            } else if self.printed.len() as u64 > allowed.output {
                break runner.stop_for(Stop::Output)?;
            }
            // A wait counts only if it is seen after the last line was read.
            let has_read_all = !terminal.has_unread().map_err(broken)?;
            let glance = match runner.glance()? {
                Ok(glance) => glance,
                Err(facts) => break facts,
            };
            if self.take_printed(terminal, allowed)? || has_printed {
                silence = SHORTEST_SILENCE;
            } else if matches!(glance.activity, Activity::Pausing | Activity::Unknown) {
                // Only its own pauses count against a program, and not the time that juror takes.
                paused += silence;
            }
            silence = (silence * 2).min(LONGEST_SILENCE);
            if glance.cpu > allowed.run_limits(true).cpu + time_for_waits(self.waits.len()) {
                break runner.stop_for(Stop::Cpu)?;
            } else if paused > allowed.wall() {
                if glance.activity == Activity::Unknown {
                    return Err(Error::judge("this machine does not tell when a program waits")
                        .help("allow reading /proc/PID/syscall, or do not ignore prompts"));
                }
                break runner.stop_for(Stop::Wall)?;
            }
            if matches!(glance.activity, Activity::ReadingEvents(timer) if timer < patience) {
                // An event loop listens during its pauses too, and drops a line that comes early.
                patience = patience.saturating_sub(silence);
            } else if has_read_all && glance.activity.is_reading() {
                typed = self.answer(terminal, typed, glance).map_err(broken)?;
                silence = SHORTEST_SILENCE;
            }
        };
        self.take_printed(terminal, allowed)?;
        facts.output = self.printed.len() as u64;
        self.drop_echo();
        Ok(facts)
    }

    fn take_printed(&mut self, terminal: &Terminal, allowed: &TestLimits) -> Result<bool> {
        terminal.take_printed(&mut self.printed, allowed.output).map_err(broken)
    }

    /// Types what follows the first `typed` bytes of the input, and returns how far that is.
    fn answer(&mut self, terminal: &Terminal, typed: usize, glance: Glance) -> io::Result<usize> {
        let mut line_end = self.waits.last().map_or(0, |wait| wait.typed.end);
        if typed == line_end && self.last_wait().is_none() {
            let Glance { activity, cpu, mut stderr, stderr_size } = glance;
            let said = (self.printed.len(), stderr_size);
            let is_silent = self.waits.last().is_some_and(|wait| wait.said() == said);
            self.silent_waits = if is_silent { self.silent_waits + 1 } else { 0 };
            self.drop_echo();
            let block = self.block_len(typed);
            let rest = &self.input[typed..];
            line_end +=
                block.or(memchr::memchr(b'\n', rest).map(|at| at + 1)).unwrap_or(rest.len());
            let new = stderr_size - self.waits.last().map_or(0, |wait| wait.stderr_size);
            self.waits.push(Wait {
                printed: self.printed.len(),
                stderr: stderr.split_off(stderr.len().saturating_sub(new as usize)),
                stderr_size,
                cpu,
                typed: typed..line_end,
                may_echo: matches!(activity, Activity::ReadingEvents(_)),
                is_pasted: block.is_some(),
            });
        }
        match &self.input[typed..line_end.min(typed + Terminal::MOST_AT_ONCE)] {
            [] => terminal.end_input().map(|()| typed),
            part => terminal.type_in(part).map(|()| typed + part.len()),
        }
    }

    /// The length of the lines to paste from this offset, if any are.
    fn block_len(&self, start: usize) -> Option<usize> {
        let room = self.input.get(start..self.paste_limit.min(start + Terminal::MOST_AT_ONCE))?;
        memchr::memrchr(b'\n', room).filter(|_| self.silent_waits >= SILENT_LINES).map(|at| at + 1)
    }

    /// The offset in the input from which pasting may have changed a run that has ended.
    pub fn doubtful_paste(&self, facts: &Facts, has_crashed: bool) -> Option<usize> {
        let said_next = self.waits.iter().skip(1).map(Wait::said);
        let said_next = said_next.chain([(self.printed.len(), facts.stderr.size)]);
        let mut pasted = self.waits.iter().zip(said_next).filter(|(wait, _)| wait.is_pasted);
        // A program with several buffers, as with several Scanners, loses lines and then crashes.
        pasted
            .find(|(wait, next)| has_crashed || wait.said() != *next)
            .map(|(it, _)| it.typed.start)
    }

    /// What was typed is no output, even where the program shows it in the terminal's place.
    fn drop_echo(&mut self) {
        let Some(wait) = self.waits.last().filter(|wait| wait.may_echo) else { return };
        let line = &self.input[wait.typed.clone()];
        let echo = [line.strip_suffix(b"\n").unwrap_or(line), b"\r\n"].concat();
        if self.printed[wait.printed..].starts_with(&echo) {
            self.printed.drain(wait.printed..wait.printed + echo.len());
        }
    }

    /// The wait after the whole input, if the program came to it.
    pub fn last_wait(&self) -> Option<&Wait> {
        self.waits.last().filter(|wait| wait.typed.is_empty())
    }

    /// All of standard error, without the unfinished line before each wait.
    pub fn without_prompts(&self, stderr: &[u8]) -> Vec<u8> {
        let (mut kept, mut done) = (Vec::new(), 0);
        for wait in &self.waits {
            let said = &stderr[done..stderr.len().min(wait.stderr_size as usize)];
            kept.extend(&said[..memchr::memrchr(b'\n', said).map_or(0, |at| at + 1)]);
            done += said.len();
        }
        [&kept, &stderr[done..]].concat()
    }

    /// The last lines that a person at the terminal would see, safe to print.
    pub fn screen(&self) -> String {
        let (mut screen, mut shown) = (Vec::new(), 0);
        for wait in &self.waits {
            screen.extend(&self.printed[shown..wait.printed]);
            screen.extend(&wait.stderr);
            let line = &self.input[wait.typed.clone()];
            screen.extend(if line.is_empty() { b"[end of input]\n" } else { line });
            shown = wait.printed;
        }
        let most = if self.last_wait().is_some() { LINES_AFTER_THE_END } else { usize::MAX };
        let mut rest = self.printed[shown..].split_inclusive(|&byte| byte == b'\n');
        rest.by_ref().take(most).for_each(|line| screen.extend(line));
        screen.extend(rest.next().map_or("", |_| "…").as_bytes());

        let mut from_end = screen.trim_ascii_end().rsplit(|&byte| byte == b'\n');
        let show = |line: &[u8]| {
            let start = &line[..line.len().min((SHOWN_WIDTH + 1) * char::MAX_LEN_UTF8)];
            clipped(&visible(start), SHOWN_WIDTH)
        };
        let mut lines: Vec<_> = from_end.by_ref().take(SHOWN_LINES).map(show).collect();
        lines.extend(from_end.next().map(|_| "…".into()));
        lines.reverse();
        lines.join("\n")
    }
}

impl Wait {
    /// How much had been printed on each stream.
    fn said(&self) -> (usize, u64) {
        (self.printed, self.stderr_size)
    }
}

pub fn broken(cause: io::Error) -> Error {
    Error::cannot("type the input on a terminal", cause)
}
