//! Carries the talk between a problem's interactor or manager and the submission's processes.
//!
//! Which process ends first is a race, so that decides nothing. When a process ends or closes its
//! output, the interactor is left to work through all that it was sent, and sees the end of that
//! input only if it then waits for more. A rejection that needed no such end came first.

use std::time::Duration;
use std::{array, io, mem};

use super::link::{Link, Party, broken};
use super::relay::Transcript;
use crate::judge::case::Case;
use crate::judge::limits::TestLimits;
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::judge::verdict::Opinion;
use crate::model::{Kind, Processes, Result, Verdict};
use crate::os::AsFd;
use crate::sandbox::{self, Ending, Facts, RunLimits, Runner, Stop};

/// After a silence this long, all sides are asked whether they are at work.
const SILENCE: Duration = Duration::from_millis(20);
/// The same, while the interactor finishes after the submission.
const SHORT_SILENCE: Duration = Duration::from_micros(300);
/// An interactor that sleeps this long after the submission's end is given the end of its input,
/// since it may be looking for more between pauses.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const MOST_WATCHED: usize = 2 + Link::WATCHED * Processes::MOST;

pub struct Dialogue<'a> {
    links: Vec<Link<'a>>,
    pub interactor: Party<'a>,
    transcript: Transcript,
    allowed: &'a TestLimits,
    tool_wall: Duration,
    /// How long all who still run have been asleep; it starts again when a process ends.
    idle: Duration,
    /// The interactor's CPU time at the last look, if it then waited for more than it was sent.
    cpu_when_listening: Option<Duration>,
}

/// What the sandbox enforces on each of the submission's processes, and on the interactor.
pub fn run_limits(allowed: &TestLimits, tool: RunLimits) -> [RunLimits; 2] {
    let own = allowed.for_dialogue();
    [own, RunLimits { wall: own.wall * 2 + tool.wall, ..tool }]
}

impl<'a> Dialogue<'a> {
    /// All have been started. The interactor may sleep for `tool_wall` once it is alone.
    pub fn new(
        links: Vec<Link<'a>>,
        interactor: &'a mut Runner,
        allowed: &'a TestLimits,
        tool_wall: Duration,
    ) -> Self {
        Self {
            links,
            interactor: Party::new(interactor),
            transcript: Transcript::default(),
            allowed,
            tool_wall,
            idle: Duration::ZERO,
            cpu_when_listening: None,
        }
    }

    pub fn until_interactor_ends(&mut self, runners: &Runners) -> Result<Facts> {
        loop {
            if let Some(facts) = &self.interactor.facts {
                return Ok(facts.clone());
            }
            self.step(runners)?;
        }
    }

    fn until_submission_ends(&mut self, runners: &Runners) -> Result<()> {
        self.links.iter_mut().for_each(|link| link.up.discard());
        while self.running() > 0 {
            for link in &mut self.links {
                if link.down.is_flushed().map_err(broken)? {
                    link.down.close();
                }
            }
            self.step(runners)?;
        }
        Ok(())
    }

    /// Lets the submission end, and weighs that against the interactor's `opinion`.
    pub fn conclude(
        &mut self,
        runners: &Runners,
        case: &Case,
        interactors: &Facts,
        opinion: Result<Opinion>,
    ) -> Result<PassResult> {
        let was_broken_off = self.links.iter().any(|link| link.up.is_closed());
        let rejects =
            !opinion.as_ref().is_ok_and(|opinion| opinion.verdict != Verdict::WrongAnswer);
        let decides = rejects && !was_broken_off;
        if decides {
            self.stop_submission(Stop::Asked)?;
        }
        self.until_submission_ends(runners)?;
        let (facts, fault) = self.facts_and_fault(case);
        let fault = fault.filter(|_| !decides);
        // An interactor may well trip over the end of its input. A manager must not.
        let is_managed = matches!(case.task.kind, Kind::Communication(..));
        let is_own_failure = interactors.ending == Ending::KilledFromOutside
            || matches!(interactors.stopped, Some(Stop::Wall | Stop::Overloaded))
            || fault.is_none() && (is_managed || interactors.stderr.head.starts_with(b"FAIL"));
        let opinion = match (opinion, fault) {
            (Err(error), _) if !was_broken_off || is_own_failure => return Err(error),
            (_, Some(fault)) => fault,
            (Ok(opinion), None) => opinion,
            (Err(error), None) => Opinion::new(
                Verdict::WrongAnswer,
                format!("the program ended the dialogue early, and then {error}"),
            ),
        };
        let transcript = self.transcript.text();
        let mut result = PassResult { opinion, transcript, ..PassResult::accepted(facts) };
        if result.facts.stopped == Some(Stop::Wall) {
            result.hints.push("both sides were waiting; flush the output after each line".into());
        }
        Ok(result)
    }

    /// The submission's run as a whole, and what is wrong with it.
    fn facts_and_fault(&self, case: &Case) -> (Facts, Option<Opinion>) {
        let all: Vec<_> = self.links.iter().flat_map(Link::facts).collect();
        let faults = all.iter().enumerate().filter(|(_, it)| it.stopped != Some(Stop::Asked));
        let faults = faults.filter_map(|(at, it)| Some((at, case.fault(it, self.allowed)?)));
        // One process's fault leaves the others waiting, or ends their input too early.
        let first = faults.min_by_key(|(at, fault)| {
            let is_waiting = all[*at].stopped == Some(Stop::Wall);
            (fault.verdict != Verdict::JudgeError, self.links[*at].was_cut_off, is_waiting)
        });
        let times = all.iter().map(|it| it.cpu);
        let is_shared = case.task.kind.processes().is_some_and(|it| it.share_time_limit);
        let whole = Facts {
            cpu: if is_shared { times.sum() } else { times.max().unwrap_or_default() },
            memory: all.iter().map(|it| it.memory).max().unwrap_or_default(),
            ..all[first.as_ref().map_or(0, |(at, _)| *at)].clone()
        };
        let (who, mut fault) = match first {
            Some((at, fault)) => (format!("process {at}: "), Some(fault)),
            None => ("all processes together ".into(), case.fault(&whole, self.allowed)),
        };
        if let Some(fault) = fault.as_mut().filter(|_| all.len() > 1) {
            fault.message.insert_str(0, &who);
        }
        (whole, fault)
    }

    fn running(&self) -> usize {
        self.links.iter().filter(|link| link.process.facts.is_none()).count()
    }

    fn stop_submission(&mut self, reason: Stop) -> Result<()> {
        self.links.iter_mut().try_for_each(|link| link.process.stop(reason))
    }

    /// Waits for one event or one silence, and acts on it.
    fn step(&mut self, runners: &Runners) -> Result<()> {
        let running = self.running();
        let is_open = self.links.iter().any(|link| !link.up.is_closed());
        let silence =
            if running == 0 && is_open && self.idle < SILENCE { SHORT_SILENCE } else { SILENCE };
        let interrupt = &runners.sandbox.interrupt;
        let [_, interactor_ended, ready @ ..] = self.wait(runners, silence).map_err(broken)?;
        interrupt.check()?;
        let mut has_happened = interactor_ended;
        for (link, ready) in self.links.iter_mut().zip(ready.as_chunks().0) {
            has_happened |= link.attend(*ready, self.allowed.output, &mut self.transcript)?;
        }
        if self.links.iter().all(|link| link.down.has_ended) {
            self.transcript.wind_down();
        }
        if interactor_ended {
            self.interactor.finish()?;
        }
        if !has_happened {
            self.look_into(silence)?;
        }
        self.links.iter_mut().try_for_each(Link::settle).map_err(broken)?;
        if self.running() < running {
            self.idle = Duration::ZERO;
        }
        Ok(())
    }

    fn wait(&self, runners: &Runners, silence: Duration) -> io::Result<[bool; MOST_WATCHED]> {
        let own = [Some(runners.sandbox.interrupt.as_fd()), self.interactor.end()];
        let mut to_read = own.into_iter().chain(self.links.iter().flat_map(Link::to_read));
        let relays = self.links.iter().flat_map(|link| [&link.up, &link.down]);
        let to_write: Vec<_> = relays.filter_map(|relay| relay.to_write()).collect();
        sandbox::wait_for_any(array::from_fn(|_| to_read.next()?), &to_write, Some(silence))
    }

    fn look_into(&mut self, silence: Duration) -> Result<()> {
        let heard = self.links.iter().map(Link::is_heard_out);
        let heard: Vec<_> = heard.collect::<io::Result<_>>().map_err(broken)?;
        let processes = self.links.iter_mut().filter_map(|link| link.process.probe().transpose());
        let processes: Vec<_> = processes.collect::<Result<_>>()?;
        let interactor = self.interactor.probe()?;
        let listener = interactor.filter(|it| heard.contains(&true) && it.is_listening);
        let cpu = listener.map(|interactor| interactor.cpu);
        // Threads are looked at one by one, so a look counts only if none has run by the next.
        let wants_more = mem::replace(&mut self.cpu_when_listening, cpu) == cpu && cpu.is_some();
        if !processes.iter().chain(&interactor).all(|progress| progress.is_asleep) {
            return Ok(());
        }
        self.idle += silence;
        if processes.iter().any(|process| self.idle + process.cpu > self.allowed.wall()) {
            return self.stop_submission(Stop::Wall);
        }
        if processes.is_empty() && self.idle > self.tool_wall {
            return self.interactor.stop(Stop::Wall);
        }
        let is_due_the_end = interactor.is_some() && (wants_more || self.idle > LONGEST_PAUSE);
        for (link, is_heard) in self.links.iter_mut().zip(heard) {
            if is_due_the_end && is_heard && link.down.is_flushed().map_err(broken)? {
                link.up.close();
            }
        }
        Ok(())
    }
}
