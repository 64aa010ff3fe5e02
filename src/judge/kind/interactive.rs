//! One pass of an interactive problem.
//!
//! Which process ends first is a race, so that decides nothing. When the submission ends or closes
//! its output, the interactor is left to work through all that it was sent, and sees the end of its
//! input only if it then waits for more. A rejection that needed no such end came first.

use std::fs::File;
use std::time::Duration;
use std::{io, mem};

use super::relay::{Relay, Transcript};
use crate::judge::case::Case;
use crate::judge::checker::{Pass, Tool, from_start};
use crate::judge::conventions::OUTPUT;
use crate::judge::limits::{TestLimits, tool_limits};
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::judge::verdict::Opinion;
use crate::model::{CheckerStyle, Error, Result, Verdict};
use crate::os::AsFd;
use crate::sandbox::{self, Ending, Facts, Progress, RunLimits, Runner, Stop};

/// After a silence this long, both sides are asked whether they are at work.
const SILENCE: Duration = Duration::from_millis(20);
/// The same, while the interactor finishes after the submission.
const SHORT_SILENCE: Duration = Duration::from_micros(300);
/// An interactor that sleeps this long after the submission's end is given the end of its input,
/// since it may be looking for more between pauses.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Passing messages takes time that is nobody's fault, so only silence counts against the wall
/// limit. The whole dialogue may still take no more than this many.
const WALL_LIMITS_IN_ALL: u32 = 20;

/// A process in the dialogue.
struct Party<'a> {
    runner: &'a mut Runner,
    facts: Option<Facts>,
}

struct Dialogue<'a> {
    submission: Party<'a>,
    interactor: Party<'a>,
    /// From the submission to the interactor.
    up: Relay,
    down: Relay,
    transcript: Transcript,
    allowed: &'a TestLimits,
    tool_wall: Duration,
    /// How long all who still run have been asleep; it starts again when the submission ends.
    idle: Duration,
    /// The interactor's CPU time at the last look, if it then waited for more than it was sent.
    cpu_when_listening: Option<Duration>,
}

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let tool = case.tools.interactor.as_ref().expect("an interactive task has one");
    let mut result = runners.with(case.program, |runners, submission| {
        runners.with(&tool.program, |runners, interactor| {
            let (mut dialogue, stdout) =
                Dialogue::start(case, tool, pass, allowed, submission, interactor)?;
            let facts = dialogue.until_interactor_ends(runners)?;
            let opinion =
                tool.opinion(&dialogue.interactor.runner.scratch, pass, &facts, stdout.as_ref());
            dialogue.conclude(runners, case, &facts, opinion)
        })
    })?;
    if let (Verdict::Accepted, Some(output)) = (result.opinion.verdict, result.output.take())
        && let Some(opinion) = case.tools.check(runners, pass, &output)?
    {
        result.opinion = opinion;
    }
    Ok(result)
}

impl<'a> Dialogue<'a> {
    /// Also returns the interactor's standard output, where that is not its side of the dialogue.
    fn start(
        case: &Case,
        tool: &Tool,
        pass: &Pass,
        allowed: &'a TestLimits,
        submission: &'a mut Runner,
        interactor: &'a mut Runner,
    ) -> Result<(Self, Option<File>)> {
        let (mut up, mut down) =
            (Relay::new("program").map_err(broken)?, Relay::new("judge").map_err(broken)?);
        let own =
            RunLimits { wall: allowed.wall() * WALL_LIMITS_IN_ALL, ..allowed.run_limits(true) };
        let tools = tool_limits(case.task.checking.limits);

        let arguments = tool.stage(&mut interactor.scratch, pass)?;
        let limits = RunLimits { wall: own.wall * 2 + tools.wall, ..tools };
        let run = tool.program.run(interactor.scratch.path_inside(), arguments, limits);
        let stdout = (tool.style == CheckerStyle::Cms)
            .then(sandbox::memory_file)
            .transpose()
            .map_err(broken)?;
        let mut streams: Vec<_> =
            [up.listeners_end()].into_iter().chain(down.speakers_end()).collect();
        if let Some(stdout) = &stdout {
            streams.splice(..0, [from_start(&pass.input).map_err(broken)?.as_fd(), stdout.as_fd()]);
        }
        interactor.start(run, &streams)?;
        // Some interactors close their output to tell the submission that there is no more.
        down.hand_over();

        case.stage_files(&mut submission.scratch)?;
        let run = case.program.run(submission.scratch.path_inside(), &case.test.args, own);
        let streams: Vec<_> = [down.listeners_end()].into_iter().chain(up.speakers_end()).collect();
        submission.start(run, &streams)?;
        up.hand_over();
        let dialogue = Self {
            submission: Party { runner: submission, facts: None },
            interactor: Party { runner: interactor, facts: None },
            up,
            down,
            transcript: Transcript::default(),
            allowed,
            tool_wall: tools.wall,
            idle: Duration::ZERO,
            cpu_when_listening: None,
        };
        Ok((dialogue, stdout))
    }

    fn until_interactor_ends(&mut self, runners: &Runners) -> Result<Facts> {
        loop {
            if let Some(facts) = &self.interactor.facts {
                return Ok(facts.clone());
            }
            self.step(runners)?;
        }
    }

    fn until_submission_ends(&mut self, runners: &Runners) -> Result<Facts> {
        self.up.discard();
        loop {
            if let Some(facts) = &self.submission.facts {
                return Ok(Facts { output: self.up.size, ..facts.clone() });
            }
            if self.down.is_flushed().map_err(broken)? {
                self.down.close();
            }
            self.step(runners)?;
        }
    }

    fn conclude(
        mut self,
        runners: &Runners,
        case: &Case,
        interactors: &Facts,
        opinion: Result<Opinion>,
    ) -> Result<PassResult> {
        let was_broken_off = self.up.is_closed();
        let rejects =
            !opinion.as_ref().is_ok_and(|opinion| opinion.verdict != Verdict::WrongAnswer);
        let decides = rejects && !was_broken_off;
        if decides {
            self.submission.stop(Stop::Asked)?;
        }
        let facts = self.until_submission_ends(runners)?;
        let fault = case.fault(&facts, self.allowed).filter(|_| !decides);
        // An interactor may well trip over the end of its input. These endings are its own.
        let is_own_failure = interactors.ending == Ending::KilledFromOutside
            || matches!(interactors.stopped, Some(Stop::Wall | Stop::Overloaded))
            || fault.is_none() && interactors.stderr.head.starts_with(b"FAIL");
        let opinion = match (opinion, fault) {
            (Err(error), _) if !was_broken_off || is_own_failure => return Err(error),
            (_, Some(fault)) => fault,
            (Ok(opinion), None) => opinion,
            (Err(error), None) => Opinion::new(
                Verdict::WrongAnswer,
                format!("the program ended the dialogue early, and then {error}"),
            ),
        };
        let mut result = PassResult {
            opinion,
            transcript: self.transcript.text(),
            ..PassResult::accepted(facts)
        };
        if result.facts.stopped == Some(Stop::Wall) {
            result.hints.push("both sides were waiting; flush the output after each line".into());
        }
        if !case.tools.checkers.is_empty() {
            let output = self.interactor.runner.scratch.open(OUTPUT).transpose();
            result.output = Some(output.unwrap_or_else(sandbox::memory_file).map_err(broken)?);
        }
        Ok(result)
    }

    /// Waits for one event or one silence, and acts on it.
    fn step(&mut self, runners: &Runners) -> Result<()> {
        let is_finishing =
            self.submission.facts.is_some() && !self.up.is_closed() && self.idle < SILENCE;
        let silence = if is_finishing { SHORT_SILENCE } else { SILENCE };
        let interrupt = &runners.sandbox.interrupt;
        let to_read = [
            self.up.to_read(),
            self.down.to_read(),
            self.submission.end(),
            self.interactor.end(),
            Some(interrupt.as_fd()),
        ];
        let to_write: Vec<_> =
            [self.up.to_write(), self.down.to_write()].into_iter().flatten().collect();
        let [up, down, submission_ended, interactor_ended, _] =
            sandbox::wait_for_any(to_read, &to_write, Some(silence)).map_err(broken)?;
        interrupt.check()?;
        let went_up = self.up.pump(up, &mut self.transcript).map_err(broken)?;
        let went_down = self.down.pump(down, &mut self.transcript).map_err(broken)?;
        if self.down.has_ended {
            self.down.close();
            self.transcript.wind_down();
        }

        let was_running = self.submission.facts.is_none();
        if interactor_ended {
            self.interactor.facts = Some(self.interactor.runner.finish()?);
        } else if submission_ended {
            self.submission.facts = Some(self.submission.runner.finish()?);
        } else if self.up.size > self.allowed.output && was_running {
            self.submission.stop(Stop::Output)?;
        } else if !went_up && !went_down {
            self.look_into(silence)?;
        }
        if was_running && self.submission.facts.is_some() {
            self.down.discard();
            self.idle = Duration::ZERO;
        }
        Ok(())
    }

    fn look_into(&mut self, silence: Duration) -> Result<()> {
        let has_said_all = self.submission.facts.is_some() || self.up.has_ended;
        let had_heard_all = has_said_all && self.up.is_heard().map_err(broken)?;
        let progress = [self.submission.probe()?, self.interactor.probe()?];
        let listener = progress[1].filter(|interactor| had_heard_all && interactor.is_listening);
        let cpu = listener.map(|interactor| interactor.cpu);
        // Threads are looked at one by one, so a look counts only if none has run by the next.
        let wants_more = mem::replace(&mut self.cpu_when_listening, cpu) == cpu && cpu.is_some();
        if !progress.iter().flatten().all(|progress| progress.is_asleep) {
            return Ok(());
        }
        self.idle += silence;
        let is_due_the_end = wants_more || had_heard_all && self.idle > LONGEST_PAUSE;
        match progress {
            [Some(submission), _] if self.idle + submission.cpu > self.allowed.wall() => {
                self.submission.stop(Stop::Wall)
            }
            [None, Some(_)] if self.idle > self.tool_wall => self.interactor.stop(Stop::Wall),
            [_, Some(_)] if is_due_the_end && self.down.is_flushed().map_err(broken)? => {
                self.up.close();
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl Party<'_> {
    /// Readable once it has ended.
    fn end(&self) -> Option<crate::os::BorrowedFd<'_>> {
        self.facts.is_none().then(|| self.runner.as_fd())
    }

    fn probe(&mut self) -> Result<Option<Progress>> {
        if self.facts.is_some() {
            return Ok(None);
        }
        Ok(self.runner.probe()?.map_err(|facts| self.facts = Some(facts)).ok())
    }

    fn stop(&mut self, reason: Stop) -> Result<()> {
        if self.facts.is_none() {
            self.facts = Some(self.runner.stop_for(reason)?);
        }
        Ok(())
    }
}

fn broken(cause: io::Error) -> Error {
    Error::cannot("carry the dialogue", cause)
}
