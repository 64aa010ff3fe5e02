//! What comes of a test, from what came of each pass over it.

use std::fs::File;
use std::io::{Read, Seek};

use super::case::Case;
use super::checker::{Pass, from_start, note};
use super::hints;
use super::limits::TestLimits;
use super::runners::Runners;
use super::surroundings::JudgedRun;
use super::verdict::{self, Opinion};
use crate::model::text::excerpt;
use crate::model::{Detail, Error, Mismatch, Result, TestResult, Usage, Verdict};
use crate::sandbox::Facts;

/// So much of a wrong output goes into its digest.
const DIGESTED_BYTES: u64 = 1 << 16;

pub struct Outcome {
    pub result: TestResult,
    /// Why the machine's load may have caused this result.
    pub retry_reason: Option<String>,
    /// All that the program wrote, unless it talked to an interactor.
    pub output: Option<File>,
}

/// What came of one pass.
pub struct PassResult {
    pub facts: Facts,
    pub opinion: Opinion,
    pub output: Option<File>,
    pub mismatch: Option<Mismatch>,
    pub transcript: String,
    pub hints: Vec<String>,
}

type RunPass<'a> = &'a dyn Fn(&mut Runners, &mut Pass, &TestLimits) -> Result<PassResult>;

/// Runs one pass, and then as many more as the checker asks for.
pub fn in_passes(runners: &mut Runners, case: &Case, run_pass: RunPass) -> Result<Outcome> {
    let allowed = case.limits()?;
    let mut pass = Pass::first(case.task, case.test)?;
    let mut usage = Usage::default();
    pass.judged = Some(JudgedRun { program: case.program, usage });
    let most_passes = case.task.checking.max_passes.unwrap_or(1);
    for number in 1..=most_passes {
        let mut result = run_pass(runners, &mut pass, &allowed)?;
        // Each pass has fresh limits, so the figures to show are the highest.
        let Facts { cpu, wall, memory, .. } = result.facts;
        usage = Usage {
            cpu: usage.cpu.max(cpu),
            wall: usage.wall.max(wall),
            memory: usage.memory.max(memory),
        };
        if result.opinion.verdict.is_failure() && most_passes > 1 {
            result.opinion.message.insert_str(0, &format!("pass {number}: "));
        }
        if result.opinion.verdict.is_failure() || !pass.advance() {
            return Ok(result.into_outcome(runners, case, &allowed, usage));
        }
    }
    Err(Error::judge(format!(
        "the checker asks for more than the {most_passes} passes that are allowed"
    )))
}

impl PassResult {
    pub fn accepted(facts: Facts) -> Self {
        let opinion = Opinion::new(Verdict::Accepted, "");
        Self {
            facts,
            opinion,
            output: None,
            mismatch: None,
            transcript: String::new(),
            hints: Vec::new(),
        }
    }

    /// After a run without fault, the checkers or the comparison judge its output.
    pub fn checked(mut self, runners: &mut Runners, case: &Case, pass: &mut Pass) -> Result<Self> {
        if let (Verdict::Accepted, Some(output)) = (self.opinion.verdict, &self.output) {
            let Facts { cpu, wall, memory, .. } = self.facts;
            pass.judged.iter_mut().for_each(|run| run.usage = Usage { cpu, wall, memory });
            (self.opinion, self.mismatch) = case.tools.check_or_compare(runners, pass, output)?;
        }
        Ok(self)
    }

    /// What a unit test got from the program is in its message.
    fn output_digest(&self, case: &Case) -> Option<String> {
        (self.opinion.verdict == Verdict::WrongAnswer).then_some(())?;
        let mut start = Vec::new();
        if let Some(mut file) = self.output.as_ref().filter(|_| case.task.kind.suite().is_none()) {
            from_start(file).ok()?.take(DIGESTED_BYTES).read_to_end(&mut start).ok()?;
            file.rewind().ok()?;
        }
        let is_telling = !start.trim_ascii().is_empty() || case.task.kind.suite().is_some();
        let digest =
            blake3::Hasher::new().update(&start).update(self.opinion.message.as_bytes()).finalize();
        is_telling.then(|| digest.to_hex()[..12].into())
    }

    fn into_outcome(
        mut self,
        runners: &Runners,
        case: &Case,
        allowed: &TestLimits,
        usage: Usage,
    ) -> Outcome {
        // A program may outlive its lack of memory, as when only one thread dies of it.
        if self.opinion.verdict == Verdict::WrongAnswer
            && let Some(lack) = verdict::lack_of_memory(&self.facts, allowed, case.memory_signs())
        {
            self.opinion = lack;
        }
        let output_digest = self.output_digest(case).unwrap_or_default();
        let Opinion { verdict, credit, message } = self.opinion;
        let detail = verdict.is_failure().then(|| {
            let mut hints =
                hints::denials(case, &self.facts, runners.sandbox.tier.protects_files());
            hints.extend(self.hints);
            let stderr = hints::stderr_end(case, &self.facts.stderr);
            let warnings = case
                .program
                .warnings
                .telling
                .iter()
                .map(|it| format!("the compiler warned of {it}"));
            let (warnings, hindrances) = (warnings.collect(), hints::hindrances(case, &self.facts));
            let (mismatch, transcript) = (self.mismatch, self.transcript);
            let is_unseen = matches!(verdict, Verdict::WrongAnswer | Verdict::PartlyCorrect)
                && mismatch.is_none()
                && transcript.is_empty();
            let output = self.output.as_ref().filter(|_| is_unseen).and_then(|it| note(it).ok());
            let output = output.map(|start| excerpt(&start, false));
            Box::new(Detail { mismatch, output, stderr, transcript, hints, warnings, hindrances })
        });
        let may_retry = verdict == Verdict::TimeLimit && !case.is_retry;
        Outcome {
            result: TestResult {
                credit,
                usage,
                detail,
                output_digest,
                ..TestResult::new(verdict, message)
            },
            retry_reason: may_retry.then(|| verdict::retry_reason(&self.facts, allowed)).flatten(),
            output: self.output,
        }
    }
}
