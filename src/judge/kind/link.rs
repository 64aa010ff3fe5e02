//! One of the submission's processes in a dialogue, with its pipes to and from the interactor.

use std::io;

use super::relay::{Relay, Speaker, Transcript};
use crate::model::{Error, Result};
use crate::os::{AsFd, BorrowedFd};
use crate::sandbox::{Facts, Progress, Run, Runner, Stop};

/// A process in the dialogue.
pub struct Party<'a> {
    pub runner: &'a mut Runner,
    /// Set once it has ended.
    pub facts: Option<Facts>,
}

pub struct Link<'a> {
    pub process: Party<'a>,
    /// From the process to the interactor.
    pub up: Relay,
    pub down: Relay,
    /// Whether its input was ended while it ran.
    pub was_cut_off: bool,
    /// Named pipes have no direction of their own, so where both sides open them by name, the
    /// first word shows which way they go.
    pub may_reverse: bool,
}

impl<'a> Link<'a> {
    /// The number of descriptors that [`Self::to_read`] gives.
    pub const WATCHED: usize = 5;

    /// `number` tells the process from others, if there are any.
    pub fn new(runner: &'a mut Runner, number: Option<usize>) -> Result<Self> {
        Ok(Self {
            process: Party::new(runner),
            up: Relay::new(Speaker::Program(number)).map_err(broken)?,
            down: Relay::new(Speaker::Judge(number)).map_err(broken)?,
            was_cut_off: false,
            may_reverse: false,
        })
    }

    pub fn start_on_standard_streams(&mut self, run: Run) -> Result<()> {
        let streams = [self.down.listeners_end()].into_iter().chain(self.up.speakers_end());
        self.process.runner.start(run, &streams.collect::<Vec<_>>())?;
        self.up.hand_over();
        Ok(())
    }

    /// How the process ended, with all that it said as its output.
    pub fn facts(&self) -> Option<Facts> {
        self.process.facts.clone().map(|it| Facts { output: it.output + self.up.size, ..it })
    }

    pub fn to_read(&self) -> [Option<BorrowedFd<'_>>; Link::WATCHED] {
        let [up, down] =
            [&self.up, &self.down].map(|it| self.may_reverse.then(|| it.listeners_end()));
        [self.up.to_read(), self.down.to_read(), self.process.end(), up, down]
    }

    /// Acts on what is ready of [`Self::to_read`], and tells whether anything happened.
    pub fn attend(
        &mut self,
        [up, down, has_ended, ..]: [bool; Link::WATCHED],
        output_limit: u64,
        transcript: &mut Transcript,
    ) -> Result<bool> {
        let went_up = self.up.pump(up, transcript).map_err(broken)?;
        let went_down = self.down.pump(down, transcript).map_err(broken)?;
        if self.down.has_ended {
            self.down.close();
        }
        if has_ended {
            self.process.finish()?;
        } else if self.up.size > output_limit {
            self.process.stop(Stop::Output)?;
        }
        Ok(went_up || went_down || has_ended)
    }

    /// Draws the consequences of a step.
    pub fn settle(&mut self) -> io::Result<()> {
        self.may_reverse &= self.up.is_unused() && self.down.is_unused();
        if self.may_reverse && (self.up.goes_backwards()? || self.down.goes_backwards()?) {
            Relay::reverse(&mut self.up, &mut self.down)?;
            self.may_reverse = false;
        }
        match self.process.facts {
            Some(_) => self.down.discard(),
            None => self.was_cut_off = self.down.is_closed(),
        }
        Ok(())
    }

    /// Whether the process has said all, and the interactor has read it.
    pub fn is_heard_out(&self) -> io::Result<bool> {
        Ok((self.process.facts.is_some() || self.up.has_ended) && self.up.is_heard()?)
    }
}

impl<'a> Party<'a> {
    pub fn new(runner: &'a mut Runner) -> Self {
        Self { runner, facts: None }
    }

    /// Readable once it has ended.
    pub fn end(&self) -> Option<BorrowedFd<'_>> {
        self.facts.is_none().then(|| self.runner.as_fd())
    }

    pub fn finish(&mut self) -> Result<()> {
        self.facts = Some(self.runner.finish()?);
        Ok(())
    }

    pub fn probe(&mut self) -> Result<Option<Progress>> {
        if self.facts.is_some() {
            return Ok(None);
        }
        Ok(self.runner.probe()?.map_err(|facts| self.facts = Some(facts)).ok())
    }

    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        if self.facts.is_none() {
            self.facts = Some(self.runner.stop_for(reason)?);
        }
        Ok(())
    }
}

pub fn broken(cause: io::Error) -> Error {
    Error::cannot("carry the dialogue", cause)
}
