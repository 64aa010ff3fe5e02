//! Carries one direction of a dialogue, and keeps the end of what was said.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::mem;

use crate::model::text::{clipped, visible};
use crate::os::{AsFd, BorrowedFd, stop_blocking};
use crate::sandbox::{Pipe, path_of};

const CHUNK: usize = 64 << 10;
const TRANSCRIPT_LINES: usize = 20;
const TRANSCRIPT_WIDTH: usize = 100;
/// The most that is kept of one side's turn.
const TURN_SIZE: usize = 2048;
/// A program that misses the end of its input talks on, which would push out the real dialogue.
const LINES_AFTER_THE_END: usize = 3;

/// Who says something. Where the submission has several processes, it has the number of one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Program(Option<usize>),
    Judge(Option<usize>),
}

/// juror holds both ends of both pipes, so that neither side sees the other go until it is told.
pub struct Relay {
    speaker: Speaker,
    from: File,
    speakers_end: Option<File>,
    /// Whether the speaker has closed its end, which is seen only after [`Self::hand_over`] or its
    /// first word.
    pub has_ended: bool,
    to: Option<File>,
    listeners_end: File,
    buffer: Vec<u8>,
    unsent: std::ops::Range<usize>,
    is_discarding: bool,
    /// The bytes that the speaker has written.
    pub size: u64,
}

#[derive(Default)]
pub struct Transcript {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    is_cut: bool,
    /// How many more lines are kept, once one side has ended.
    lines_left: Option<usize>,
}

impl Relay {
    pub fn new(speaker: Speaker) -> io::Result<Self> {
        let Pipe { ours, theirs } = Pipe::to_program()?;
        let (from, buffer) = (Pipe::from_program()?, vec![0; CHUNK]);
        Ok(Self {
            speaker,
            from: from.ours,
            speakers_end: Some(from.theirs),
            has_ended: false,
            to: Some(ours),
            listeners_end: theirs,
            buffer,
            unsent: 0..0,
            is_discarding: false,
            size: 0,
        })
    }

    pub fn speakers_end(&self) -> Option<BorrowedFd<'_>> {
        self.speakers_end.as_ref().map(AsFd::as_fd)
    }

    /// Leaves its end to the speaker alone, so that it is seen to close it.
    pub fn hand_over(&mut self) {
        self.speakers_end = None;
    }

    pub fn listeners_end(&self) -> BorrowedFd<'_> {
        self.listeners_end.as_fd()
    }

    /// What a speaker opens again by its path. It is no end for writing, so its own is seen to close.
    pub fn speakers_pipe(&self) -> io::Result<File> {
        File::open(path_of(&self.from))
    }

    pub fn listeners_pipe(&self) -> io::Result<File> {
        File::open(path_of(&self.listeners_end))
    }

    pub fn is_unused(&self) -> bool {
        self.speakers_end.is_some() && !self.is_closed()
    }

    /// Whether the listener of an unused relay has spoken into it.
    pub fn goes_backwards(&self) -> io::Result<bool> {
        Ok(!Pipe::is_drained(&self.listeners_end)?)
    }

    /// Has each side of two unused relays speak into the pipe that it was to listen to.
    pub fn reverse(up: &mut Self, down: &mut Self) -> io::Result<()> {
        mem::swap(&mut up.from, &mut down.listeners_end);
        mem::swap(&mut up.speakers_end, &mut down.to);
        mem::swap(&mut down.from, &mut up.listeners_end);
        mem::swap(&mut down.speakers_end, &mut up.to);
        [&up.from, &down.from].into_iter().chain(&up.to).chain(&down.to).try_for_each(stop_blocking)
    }

    pub fn to_read(&self) -> Option<BorrowedFd<'_>> {
        (self.unsent.is_empty() && !self.has_ended).then(|| self.from.as_fd())
    }

    pub fn to_write(&self) -> Option<BorrowedFd<'_>> {
        self.to.as_ref().filter(|_| !self.unsent.is_empty()).map(AsFd::as_fd)
    }

    /// Moves what can be moved without waiting, and tells whether there was anything.
    pub fn pump(&mut self, is_readable: bool, transcript: &mut Transcript) -> io::Result<bool> {
        let mut moved = 0;
        if is_readable && self.unsent.is_empty() {
            let read = self.from.read(&mut self.buffer);
            self.has_ended |= matches!(read, Ok(0));
            moved = unless_blocked(read)?;
            self.size += moved as u64;
            self.speakers_end.take_if(|_| moved > 0);
            transcript.note(self.speaker, &self.buffer[..moved]);
            self.unsent = 0..if self.is_discarding { 0 } else { moved };
        }
        if let Some(to) = self.to.as_mut().filter(|_| !self.unsent.is_empty()) {
            let sent = unless_blocked(to.write(&self.buffer[self.unsent.clone()]))?;
            self.unsent.start += sent;
            moved += sent;
        }
        Ok(moved > 0)
    }

    /// For when the listener has ended.
    pub fn discard(&mut self) {
        (self.is_discarding, self.unsent) = (true, 0..0);
    }

    /// Whether all that was said has been passed on.
    pub fn is_flushed(&self) -> io::Result<bool> {
        Ok(self.unsent.is_empty() && Pipe::is_drained(&self.from)?)
    }

    /// Whether the listener has read all that was said.
    pub fn is_heard(&self) -> io::Result<bool> {
        Ok(self.is_flushed()? && Pipe::is_drained(&self.listeners_end)?)
    }

    /// Lets the listener see the end of its input.
    pub fn close(&mut self) {
        self.to = None;
    }

    pub fn is_closed(&self) -> bool {
        self.to.is_none()
    }
}

fn unless_blocked(moved: io::Result<usize>) -> io::Result<usize> {
    match moved {
        Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(0)
        }
        other => other,
    }
}

impl Transcript {
    /// Keeps only a few more lines.
    pub fn wind_down(&mut self) {
        self.lines_left.get_or_insert(LINES_AFTER_THE_END);
    }

    fn note(&mut self, speaker: Speaker, mut said: &[u8]) {
        if let Some(left) = &mut self.lines_left {
            let kept = said.split_inclusive(|&byte| byte == b'\n').take(*left);
            said = &said[..kept.map(<[u8]>::len).sum()];
            *left -= memchr::memchr_iter(b'\n', said).count();
        }
        if said.is_empty() {
            return;
        }
        if self.turns.back().is_none_or(|(last, _)| *last != speaker) {
            if self.turns.len() == TRANSCRIPT_LINES {
                self.is_cut = self.turns.pop_front().is_some();
            }
            self.turns.push_back((speaker, Vec::new()));
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.extend(said);
            self.is_cut |= turn.drain(..turn.len().saturating_sub(TURN_SIZE)).len() > 0;
        }
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        for (speaker, turn) in &self.turns {
            let speaker = match speaker {
                Speaker::Program(None) => "program".into(),
                Speaker::Judge(None) => "judge".into(),
                Speaker::Program(Some(number)) => format!("from {number}"),
                Speaker::Judge(Some(number)) => format!("to {number}"),
            };
            let said = turn.strip_suffix(b"\n").unwrap_or(turn).split(|&byte| byte == b'\n');
            lines.extend(said.map(|line| {
                format!("{speaker:>7}: {}", clipped(&visible(line), TRANSCRIPT_WIDTH))
            }));
        }
        let surplus = lines.len().saturating_sub(TRANSCRIPT_LINES);
        lines.splice(..surplus, (self.is_cut || surplus > 0).then(|| "…".to_owned()));
        lines.join("\n")
    }
}
