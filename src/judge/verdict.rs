//! From facts to a verdict. Nothing here touches the machine.

use super::limits::{NEAR_MISS, TestLimits};
use crate::model::units::{show_size, show_time};
use crate::model::{Credit, Verdict};
use crate::sandbox::{Ending, Facts, MAX_FILES, MAX_TASKS, RunLimits, Stop};

/// A verdict and its reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    pub verdict: Verdict,
    pub credit: Option<Credit>,
    pub message: String,
}

/// What tells a lack of memory from another crash.
#[derive(Clone, Copy, Default)]
pub struct MemorySigns<'a> {
    pub static_size: u64,
    /// What the language's runtime says then.
    pub messages: &'a [String],
}

impl Opinion {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, credit: None, message: message.into() }
    }
}

/// What is wrong with a run, whatever it printed.
pub fn fault(facts: &Facts, allowed: &TestLimits, signs: MemorySigns) -> Option<Opinion> {
    let used = if facts.stopped.is_some() { "was stopped at" } else { "used" };
    let (verdict, message) = match facts.stopped {
        Some(Stop::Overloaded) => (
            Verdict::JudgeError,
            format!(
                "the machine is too busy: {} of CPU time in {}",
                show_time(facts.cpu),
                show_time(facts.wall)
            ),
        ),
        _ if facts.memory > allowed.memory => {
            return Some(over_memory(&format!("{used} {}", show_size(facts.memory)), allowed));
        }
        _ if facts.output > allowed.output => {
            let (size, limit) = (show_size(facts.output), show_size(allowed.output));
            let size = if size == limit { format!("more than {size}") } else { size };
            (Verdict::OutputLimit, format!("wrote {size}; the output limit is {limit}"))
        }
        _ if allowed.counts_stderr && facts.output + facts.stderr.size > allowed.output => {
            let limit = show_size(allowed.output);
            (Verdict::OutputLimit, format!("wrote more than {limit}, counting standard error"))
        }
        Some(Stop::Disk) => (
            Verdict::OutputLimit,
            format!("wrote more than {} into files", show_size(allowed.disk())),
        ),
        Some(Stop::Files) => (Verdict::OutputLimit, format!("made more than {MAX_FILES} files")),
        Some(Stop::Tasks) => {
            (Verdict::RuntimeError, format!("started more than {MAX_TASKS} threads or processes"))
        }
        _ if facts.cpu > allowed.time => (
            Verdict::TimeLimit,
            format!(
                "{used} {} of CPU time; the time limit is {}",
                show_time(facts.cpu),
                show_time(allowed.time)
            ),
        ),
        Some(_) => (
            Verdict::TimeLimit,
            format!(
                "hit the wall-clock limit of {} with {} of CPU time used: it sleeps, or waits for input",
                show_time(allowed.wall()),
                show_time(facts.cpu)
            ),
        ),
        None if facts.ending == Ending::Exited(0) => return None,
        None if facts.ending == Ending::KilledFromOutside => {
            (Verdict::JudgeError, format!("the program {}", facts.ending))
        }
        None if facts.ending == Ending::Exited(127)
            && facts.stderr.contains("error while loading shared") =>
        {
            (Verdict::JudgeError, "the program needs a library that it cannot find here".into())
        }
        None => match lack_of_memory(facts, allowed, signs) {
            lack @ Some(_) => return lack,
            None => (Verdict::RuntimeError, facts.ending.to_string()),
        },
    };
    Some(Opinion::new(verdict, message))
}

/// This is like [`fault`], for a test that may state an exit status. A signal is never one.
pub fn fault_with_status(
    facts: &Facts,
    allowed: &TestLimits,
    signs: MemorySigns,
    expected: Option<u8>,
) -> Option<Opinion> {
    let fault = fault(facts, allowed, signs);
    let is_about_status = fault.as_ref().is_none_or(|it| it.verdict == Verdict::RuntimeError);
    let (Some(expected), Ending::Exited(status), None, true) =
        (expected, facts.ending, facts.stopped, is_about_status)
    else {
        return fault;
    };
    let verdict = if expected == 0 { Verdict::RuntimeError } else { Verdict::WrongAnswer };
    let message = format!("exited with status {status}, but status {expected} was expected");
    (status != i32::from(expected)).then(|| Opinion::new(verdict, message))
}

/// An MLE for a run that failed within the memory limit, if it failed for want of more.
pub fn lack_of_memory(facts: &Facts, allowed: &TestLimits, signs: MemorySigns) -> Option<Opinion> {
    let cause = if let Some(size) = facts.refused_allocation {
        format!("asked for {} at once", show_size(size))
    } else if signs.static_size > allowed.memory && facts.ending == Ending::INVALID_ACCESS {
        format!("its global arrays take {}", show_size(signs.static_size))
    } else {
        let sign = signs.messages.iter().find(|sign| facts.stderr.contains(sign))?;
        let held = show_size(facts.memory);
        format!("ran out of memory ({sign}): it held {held} and asked for too much more")
    };
    Some(over_memory(&cause, allowed))
}

fn over_memory(cause: &str, allowed: &TestLimits) -> Opinion {
    let limit = show_size(allowed.memory);
    Opinion::new(Verdict::MemoryLimit, format!("{cause}; the memory limit is {limit}"))
}

/// Why a run that got TLE deserves another, alone.
pub fn retry_reason(facts: &Facts, allowed: &TestLimits) -> Option<String> {
    if facts.stopped == Some(Stop::Wall) && facts.waited > facts.wall.mul_f64(NEAR_MISS) {
        return Some(format!(
            "it hit the wall-clock limit after waiting {} for a CPU",
            show_time(facts.waited)
        ));
    }
    let excess = facts.cpu.checked_sub(allowed.time)?;
    let is_near = facts.stopped.is_none() && excess < allowed.time.mul_f64(NEAR_MISS);
    is_near.then(|| format!("it missed the time limit by {}", show_time(excess)))
}

/// How one of the problem's own programs ended, to follow its name.
pub fn tool_ending(facts: &Facts, limits: &RunLimits) -> String {
    match facts.stopped {
        None => facts.ending.to_string(),
        Some(Stop::Cpu) => format!("ran for more than {}", show_time(limits.cpu)),
        Some(Stop::Wall | Stop::Asked) => format!("hung for {}", show_time(facts.wall)),
        Some(Stop::Memory) => format!("used more than {} of memory", show_size(limits.memory)),
        Some(Stop::Output | Stop::Disk | Stop::Files) => "wrote too much".into(),
        Some(Stop::Tasks) => format!("started more than {MAX_TASKS} threads or processes"),
        Some(Stop::Overloaded) => "got no CPU, since the machine is too busy".into(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const ALLOWED: TestLimits = TestLimits {
        time: Duration::from_secs(1),
        memory: 1000,
        output: 100,
        counts_stderr: false,
        sleep: Duration::ZERO,
        timed_up_to: 1.0 + NEAR_MISS,
    };

    fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn verdict(facts: Facts) -> Option<Verdict> {
        fault(&facts, &ALLOWED, MemorySigns::default()).map(|opinion| opinion.verdict)
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        let full = Facts { cpu: millis(1000), memory: 1000, output: 100, ..Facts::default() };
        assert_eq!(verdict(full.clone()), None);
        assert_eq!(verdict(Facts { cpu: millis(1001), ..full.clone() }), Some(Verdict::TimeLimit));
        assert_eq!(verdict(Facts { memory: 1001, ..full.clone() }), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(Facts { output: 101, ..full }), Some(Verdict::OutputLimit));
    }

    #[test]
    fn the_machines_failures_are_not_the_programs() {
        let killed = Facts { ending: Ending::KilledFromOutside, ..Facts::default() };
        assert_eq!(verdict(killed), Some(Verdict::JudgeError));
        let starved = Facts { stopped: Some(Stop::Overloaded), ..Facts::default() };
        assert_eq!(verdict(starved), Some(Verdict::JudgeError));
    }

    #[test]
    fn only_near_misses_and_starved_runs_are_retried() {
        let is_retried = |cpu, waited, stopped| {
            let facts = Facts {
                cpu: millis(cpu),
                waited: millis(waited),
                wall: millis(3000),
                stopped,
                ..Facts::default()
            };
            retry_reason(&facts, &ALLOWED).is_some()
        };
        assert!(is_retried(1099, 0, None));
        assert!(is_retried(500, 2500, Some(Stop::Wall)));
        assert!(!is_retried(1101, 0, None));
        assert!(!is_retried(1102, 1800, Some(Stop::Cpu)));
        assert!(!is_retried(1, 5, Some(Stop::Wall)));
    }
}
