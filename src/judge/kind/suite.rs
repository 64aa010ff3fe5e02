//! One unit test, run by a harness in the framework that it was written for.
//!
//! The harness writes two lines to standard error. `juror-started MICROSECONDS` comes before any
//! code of the teacher's or the student's, and `WORD ENDING MESSAGE` comes last. The word is new
//! for each run, so neither printed text nor an early exit can pass for that line.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::build::{SuiteRun, WORKING_FOLDER};
use crate::judge::case::Case;
use crate::judge::limits::TestLimits;
use crate::judge::outcome::{Outcome, PassResult, in_passes};
use crate::judge::runners::{Runners, capture};
use crate::judge::verdict::{Opinion, lack_of_memory};
use crate::model::text::visible;
use crate::model::{
    Credit, Error, Framework, Hindrance, Points, Result, Suite, SuiteLanguage, Verdict,
};
use crate::sandbox::{Denial, Ending, Excerpt, Facts, Pipe, Scratch, Stop};

const STARTED: &str = "juror-started";
/// The time for starting the framework on the second try, if the usual time was too short.
const LONGEST_START: Duration = Duration::from_secs(30);

/// A run, with the harness's lines and the framework's time taken out of its facts.
struct Report {
    facts: Facts,
    /// `None` if the framework never got as far as the test.
    start_time: Option<Duration>,
    /// The ending and its message.
    last_words: Option<(String, String)>,
}

pub fn run(runners: &mut Runners, case: &Case, suite: &Suite) -> Result<Outcome> {
    let skip = std::cell::Cell::new(None);
    let mut outcome = in_passes(runners, case, &|runners, _, allowed| {
        let framework = suite.tests[&case.test.name].framework;
        let usual = usual_start(framework);
        let mut report = run_once(runners, case, suite, allowed, usual)?;
        let is_late = matches!(report.facts.stopped, Some(Stop::Cpu | Stop::Wall));
        if is_late && report.start_time.is_none_or(|time| time > usual) {
            let start = report.start_time.map_or(LONGEST_START, |time| time * 2);
            report = run_once(runners, case, suite, allowed, start)?;
        }
        if report.start_time.is_none() {
            return Err(not_started(case, framework, &report.facts, allowed));
        }
        let (opinion, is_skipped) = report.opinion(case, allowed);
        skip.set(is_skipped.then(|| opinion.message.clone()));
        Ok(PassResult { opinion, ..PassResult::accepted(report.facts) })
    })?;
    // The teacher's condition for skipping may be about this machine, so the mark is held.
    if let Some((detail, reason)) = outcome.result.detail.as_mut().zip(skip.take()) {
        detail.hindrances.push(Hindrance::Lack(format!("a test {reason}")));
    }
    Ok(outcome)
}

fn usual_start(framework: Framework) -> Duration {
    Duration::from_millis(match framework {
        Framework::Unittest => 500,
        Framework::Pytest | Framework::JUnit4 => 1500,
        Framework::JUnit5 => 2500,
    })
}

fn run_once(
    runners: &mut Runners,
    case: &Case,
    suite: &Suite,
    allowed: &TestLimits,
    start: Duration,
) -> Result<Report> {
    let plan = case.program.for_unit_test(suite, case.test)?;
    let word = format!("{:016x}", RandomState::new().hash_one(()));
    let failed = |cause| Error::cannot("prepare a unit test", cause);
    // Unlike a file, a pipe cannot be read a second time.
    let Pipe { mut ours, theirs } = Pipe::to_program().map_err(failed)?;
    writeln!(ours, "{word}").map_err(failed)?;
    drop(ours);
    let mut limits = allowed.run_limits(case.is_retry);
    (limits.cpu, limits.wall) = (limits.cpu + start, limits.wall + start);
    runners.with(&plan.program, |_, runner| {
        stage(&mut runner.scratch, case, suite, &plan).map_err(failed)?;
        let (facts, _) = capture(runner, &plan.program, &plan.arguments, &theirs, limits)?;
        Ok(Report::read(facts, &word))
    })
}

/// The teacher's files go in last, and so replace any namesakes.
fn stage(scratch: &mut Scratch, case: &Case, suite: &Suite, plan: &SuiteRun) -> io::Result<()> {
    let is_python = suite.language == SuiteLanguage::Python;
    let folder = Path::new(if is_python { WORKING_FOLDER } else { "" });
    for file in case.files().chain(plan.classes) {
        scratch.put(folder.join(&file.name), std::fs::File::open(&file.path)?)?;
    }
    for extract in suite.extracts([&*case.test.name]).iter().filter(|_| is_python) {
        scratch.put(folder.join(&extract.file.name), extract.text().as_bytes())?;
    }
    Ok(())
}

fn not_started(case: &Case, framework: Framework, facts: &Facts, allowed: &TestLimits) -> Error {
    let why = case.fault(facts, allowed).map_or(facts.ending.to_string(), |fault| fault.message);
    let said = case.program.shown(&facts.stderr.head[..facts.stderr.head.len().min(500)]);
    let help = match facts.memory > allowed.memory {
        true => "raise the memory limit",
        false => "mend its installation, or the problem's `classpath` or pytest.ini",
    };
    Error::judge(format!("{} did not start: {why}\n{said}", framework.name()).trim_end()).help(help)
}

impl Report {
    fn read(mut facts: Facts, word: &str) -> Self {
        let Excerpt { head, tail, size } = &mut facts.stderr;
        let is_short = *size == tail.len() as u64;
        let start = take_line(head, STARTED).and_then(|micros| micros.parse().ok());
        let end = take_line(tail, word);
        take_line(head, word);
        if is_short {
            tail.clone_from(head);
            *size = tail.len() as u64;
        }
        // Frameworks look for many files that need not be there. A test that misses one says so.
        facts.denied.retain(|denial| !matches!(denial, Denial::Absent(_)));
        let start_time = start.map(Duration::from_micros);
        facts.cpu = facts.cpu.saturating_sub(start_time.unwrap_or_default());
        let last_words = end.map(|line| {
            let (ending, message) = line.split_once(' ').unwrap_or((&line, ""));
            (ending.into(), visible(message))
        });
        Self { facts, start_time, last_words }
    }

    /// Also tells whether the teacher's own code skipped the test.
    fn opinion(&self, case: &Case, allowed: &TestLimits) -> (Opinion, bool) {
        let fault = case.fault(&self.facts, allowed);
        let (ending, message) = match (&self.last_words, fault) {
            (_, Some(fault)) if fault.verdict != Verdict::RuntimeError => return (fault, false),
            (Some((ending, message)), None) => (&**ending, message),
            (_, Some(fault)) if !matches!(self.facts.ending, Ending::Exited(_)) => {
                return (fault, false);
            }
            _ => {
                let message = format!("{} before the test had ended", self.facts.ending);
                return (Opinion::new(Verdict::RuntimeError, message), false);
            }
        };
        let opinion = match (ending, Points::parse(message).filter(|it| !it.is_zero())) {
            ("passed", _) => Opinion::new(Verdict::Accepted, ""),
            ("scored", None) => Opinion::new(Verdict::WrongAnswer, "the test gave no points"),
            ("scored", Some(share)) => Opinion {
                credit: Some(Credit::Fraction(share)),
                ..Opinion::new(Verdict::PartlyCorrect, "the test gave a part of its points")
            },
            ("skipped", _) => Opinion::new(Verdict::WrongAnswer, format!("was skipped: {message}")),
            ("failed", _) => Opinion::new(Verdict::WrongAnswer, message),
            _ => lack_of_memory(&self.facts, allowed, case.memory_signs())
                .unwrap_or_else(|| Opinion::new(Verdict::RuntimeError, message)),
        };
        (opinion, ending == "skipped")
    }
}

/// Takes out the first line that starts with `word`, and returns the rest of that line.
fn take_line(text: &mut Vec<u8>, word: &str) -> Option<String> {
    let start = memchr::memmem::find(text, word.as_bytes())?;
    let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |at| start + at + 1);
    let from = start - usize::from(text[..start].ends_with(b"\n"));
    let line: Vec<_> = text.drain(from..end).skip(start - from + word.len()).collect();
    Some(String::from_utf8_lossy(&line).trim().into())
}
