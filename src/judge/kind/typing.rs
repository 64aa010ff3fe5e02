//! Types a test's input on a terminal, a line each time that the program waits for one.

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
const SHOWN_LINES: usize = 20;
const SHOWN_WIDTH: usize = 100;
/// A program that misses the end of its input talks on, which would push out the real dialogue.
const LINES_AFTER_THE_END: usize = 10;

/// What was printed and typed in one run.
#[derive(Default)]
pub struct Session {
    pub input: Vec<u8>,
    pub printed: Vec<u8>,
    /// One for each line that was typed, and one for the end of the input.
    pub waits: Vec<Wait>,
}

#[derive(Default)]
pub struct Wait {
    /// How much had been printed by then.
    pub printed: usize,
    /// The end of what went to standard error since the last wait, as Python's prompts do.
    pub stderr: Vec<u8>,
    pub stderr_size: u64,
    pub cpu: Duration,
    /// The line of the input that answered it; empty for the end of the input.
    pub typed: Range<usize>,
    /// Whether the program may print that line itself, as Node's `readline` does.
    pub may_echo: bool,
}

impl Session {
    /// Carries on until the run that was just started has ended.
    pub fn type_all(
        &mut self,
        (runner, terminal): (&mut Runner, &Terminal),
        allowed: &TestLimits,
        interrupt: &Interrupt,
    ) -> Result<Facts> {
        let (mut typed, mut silence, mut paused) = (0, SHORTEST_SILENCE, Duration::ZERO);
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
            if paused > allowed.wall() {
                if glance.activity == Activity::Unknown {
                    return Err(Error::judge("this machine does not tell when a program waits")
                        .help("allow reading /proc/PID/syscall, or do not ignore prompts"));
                }
                break runner.stop_for(Stop::Wall)?;
            }
            if has_read_all && glance.activity.is_reading() {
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
            self.drop_echo();
            let rest = &self.input[typed..];
            line_end += memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1);
            let Glance { activity, cpu, mut stderr, stderr_size } = glance;
            let new = stderr_size - self.waits.last().map_or(0, |wait| wait.stderr_size);
            self.waits.push(Wait {
                printed: self.printed.len(),
                stderr: stderr.split_off(stderr.len().saturating_sub(new as usize)),
                stderr_size,
                cpu,
                typed: typed..line_end,
                may_echo: activity == Activity::ReadingEvents,
            });
        }
        match &self.input[typed..line_end.min(typed + Terminal::MOST_AT_ONCE)] {
            [] => terminal.end_input().map(|()| typed),
            part => terminal.type_in(part).map(|()| typed + part.len()),
        }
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

pub fn broken(cause: io::Error) -> Error {
    Error::cannot("type the input on a terminal", cause)
}
