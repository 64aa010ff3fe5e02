//! One program on one test.

mod allowance;
mod bench;
mod checker;
mod conventions;
mod dialogue;
mod doubt;
mod grader;
mod hints;
mod plain;
mod relay;
mod verdict;

use std::fs::File;

pub use allowance::{Allowance, language_multipliers, multipliers, tool_limits};
pub use bench::{Bench, capture};
use checker::Pass;
pub use checker::Tools;
pub use conventions::one_line;
pub use doubt::doubt;
pub use grader::grade;
pub use verdict::tool_ending;
use verdict::{MemorySigns, Opinion};

use crate::build::Program;
use crate::model::{
    Addition, Attachment, Detail, Error, Mismatch, Result, Task, Test, TestResult, Usage, Verdict,
};
use crate::sandbox::{Facts, Scratch};

/// What is to be judged.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub problem: &'a Task,
    /// With neither an answer nor a checker, any output is accepted.
    pub test: &'a Test,
    pub program: &'a Program,
    pub tools: &'a Tools,
    /// Whether this is the second try, in which waiting for a CPU does not count.
    pub is_retry: bool,
}

pub struct Judged {
    pub result: TestResult,
    /// Why the machine's load may have caused this result.
    pub retry_reason: Option<String>,
    /// All that the program wrote, unless it talked to an interactor.
    pub output: Option<File>,
}

/// What came of one pass.
struct Round {
    facts: Facts,
    opinion: Opinion,
    output: Option<File>,
    mismatch: Option<Mismatch>,
    transcript: String,
    hints: Vec<String>,
}

/// An error is the judge's own failure on this test, or an interruption.
///
/// A runtime that is left to itself is fast, but lets garbage pile up. So an MLE stands only if the
/// program cannot finish with a tight heap either.
pub fn judge(bench: &mut Bench, case: &Case) -> Result<Judged> {
    let first = judge_passes(bench, case)?;
    let is_over = first.result.verdict == Verdict::MemoryLimit;
    let Some(tight) = is_over.then(|| case.program.with_tight_heap()).flatten() else {
        return Ok(first);
    };
    let second = judge_passes(bench, &Case { program: &tight, ..*case })?;
    Ok(match second.result.verdict {
        // A heap that is too small also shows as endless collecting.
        Verdict::MemoryLimit | Verdict::TimeLimit => {
            Judged { retry_reason: second.retry_reason, ..first }
        }
        _ => second,
    })
}

fn judge_passes(bench: &mut Bench, case: &Case) -> Result<Judged> {
    let allowed = Allowance::of(case)?;
    let mut pass = Pass::first(case.problem, case.test)?;
    let mut usage = Usage::default();
    let most_passes = case.problem.checking.max_passes.unwrap_or(1);
    for number in 1..=most_passes {
        let mut round = match &case.tools.interactor {
            Some(interactor) => dialogue::play(bench, case, interactor, &mut pass, &allowed)?,
            None => plain::play(bench, case, &mut pass, &allowed)?,
        };
        // Each pass has fresh limits, so the figures to show are the highest.
        let Facts { cpu, wall, memory, .. } = round.facts;
        usage = Usage {
            cpu: usage.cpu.max(cpu),
            wall: usage.wall.max(wall),
            memory: usage.memory.max(memory),
        };
        if round.opinion.verdict.is_failure() && most_passes > 1 {
            round.opinion.message.insert_str(0, &format!("pass {number}: "));
        }
        if round.opinion.verdict.is_failure() || !pass.advance() {
            return Ok(round.into_judged(bench, case, &allowed, usage));
        }
    }
    Err(Error::judge(format!(
        "the checker asks for more than the {most_passes} passes that are allowed"
    )))
}

/// What the checkers, or else the comparison, make of an output that is already at hand.
pub fn judge_output(
    bench: &mut Bench,
    (problem, tools): (&Task, &Tools),
    test: &Test,
    output: &File,
) -> Result<TestResult> {
    let mut pass = Pass::first(problem, test)?;
    let (Opinion { verdict, credit, message }, mismatch) =
        plain::weigh(bench, tools, &mut pass, output)?;
    let detail = mismatch.map(|it| Box::new(Detail { mismatch: Some(it), ..Detail::default() }));
    Ok(TestResult { credit, detail, ..TestResult::new(verdict, message) })
}

impl Case<'_> {
    fn fault(&self, facts: &Facts, allowed: &Allowance) -> Option<Opinion> {
        verdict::fault(facts, allowed, self.memory_signs())
    }

    fn memory_signs(&self) -> MemorySigns<'_> {
        let messages =
            self.program.language.as_ref().map_or(&[][..], |language| &language.out_of_memory);
        MemorySigns { static_size: self.program.static_size, messages }
    }

    /// What the program finds in its working folder: its own data, the problem's, and the test's files.
    fn files(&self) -> impl Iterator<Item = &Attachment> {
        let language = self.program.language.as_deref();
        let is_data = move |Addition { file, language: meant }: &&Addition| {
            meant.as_ref().is_none_or(|meant| language.is_some_and(|own| own.id == *meant))
                && !language
                    .is_some_and(|own| own.compiles(&file.name) || own.is_header(&file.name))
                && self.test.files.iter().all(|own| own.name != file.name)
        };
        // An old output that came with the program must not pass for this run's.
        let named = self.problem.kind.named_files();
        let is_free = |it: &&Attachment| named.all().all(|name| it.name != **name);
        let added = self.problem.building.additions.iter().filter(is_data).map(|it| &it.file);
        self.program.data.iter().filter(is_free).chain(added).chain(&self.test.files)
    }

    fn stage_files(&self, scratch: &mut Scratch) -> Result<()> {
        self.files().try_for_each(|file| {
            let put = File::open(&file.path).and_then(|content| scratch.put(&file.name, content));
            put.map_err(|cause| Error::cannot(format!("copy {}", file.path.display()), cause))
        })
    }
}

impl Round {
    fn accepted(facts: Facts) -> Self {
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

    fn into_judged(
        mut self,
        bench: &Bench,
        case: &Case,
        allowed: &Allowance,
        usage: Usage,
    ) -> Judged {
        // A program may outlive its lack of memory, as when only one thread dies of it.
        if self.opinion.verdict == Verdict::WrongAnswer
            && let Some(lack) = verdict::lack_of_memory(&self.facts, allowed, case.memory_signs())
        {
            self.opinion = lack;
        }
        let Opinion { verdict, credit, message } = self.opinion;
        let detail = verdict.is_failure().then(|| {
            let mut hints = hints::denials(case, &self.facts, bench.sandbox.tier.protects_files());
            hints.extend(self.hints);
            let stderr = hints::stderr_end(case, &self.facts.stderr);
            let warnings =
                case.program.warnings.iter().map(|it| format!("the compiler warned of {it}"));
            let (warnings, hindrances) = (warnings.collect(), hints::hindrances(case, &self.facts));
            let (mismatch, transcript) = (self.mismatch, self.transcript);
            Box::new(Detail { mismatch, stderr, transcript, hints, warnings, hindrances })
        });
        let may_retry = verdict == Verdict::TimeLimit && !case.is_retry;
        Judged {
            result: TestResult { credit, usage, detail, ..TestResult::new(verdict, message) },
            retry_reason: may_retry.then(|| verdict::retry_reason(&self.facts, allowed)).flatten(),
            output: self.output,
        }
    }
}
