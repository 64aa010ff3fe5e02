//! Runs a problem's checkers, and reads what they or an interactor left.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::conventions::{self, ANSWER, FEEDBACK, INPUT, OUTPUT, Statement};
use super::limits::tool_limits;
use super::runners::Runners;
use super::surroundings::{self, JudgedRun};
use super::verdict::{Opinion, tool_ending};
use crate::build::{Builder, Program};
use crate::compare::{self, open_test_file};
use crate::model::units::KIB;
use crate::model::{
    Checker, CheckerStyle, Detail, Error, Mismatch, Result, Task, Test, TestResult, Verdict,
};
use crate::os::AsFd;
use crate::sandbox::{self, Ending, Facts, Run, RunLimits, Runner, Scratch};
use crate::store::Key;
use crate::submission::file_name;

const NEXT_PASS: &str = "nextpass.in";
/// The most that is read of a message or a score.
const NOTE_SIZE: u64 = 16 * KIB;

/// A problem's checkers, interactor and grader, built.
#[derive(Default)]
pub struct Tools {
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    pub grader: Option<Arc<Program>>,
}

pub struct Tool {
    pub program: Arc<Program>,
    pub style: CheckerStyle,
    /// Such as "the checker check.cpp".
    title: String,
}

/// One pass over a test, as the problem's own programs see it.
pub struct Pass<'a> {
    pub task: &'a Task,
    pub test: &'a Test,
    pub input: File,
    /// `None` where an output comes of no submission.
    pub judged: Option<JudgedRun<'a>>,
    /// What the last pass left in the feedback folder.
    feedback: Vec<(PathBuf, Vec<u8>)>,
    next_input: Option<File>,
}

/// What the checkers, or else the comparison, make of an output that is already at hand.
pub fn check_output(
    runners: &mut Runners,
    (task, tools): (&Task, &Tools),
    test: &Test,
    output: &File,
) -> Result<TestResult> {
    let mut pass = Pass::first(task, test)?;
    let (Opinion { verdict, credit, message }, mismatch) =
        tools.check_or_compare(runners, &mut pass, output)?;
    let detail = mismatch.map(|it| Box::new(Detail { mismatch: Some(it), ..Detail::default() }));
    Ok(TestResult { credit, detail, ..TestResult::new(verdict, message) })
}

impl Tools {
    pub fn build(builder: &Builder, task: &Task) -> Result<Self> {
        let build = |checker: &Checker, what: &str| {
            Ok(Tool {
                program: builder.tool(&checker.source, what)?,
                style: checker.style,
                title: format!("the {what} {}", file_name(&checker.source.path)),
            })
        };
        Ok(Self {
            checkers: task
                .checking
                .checkers
                .iter()
                .map(|checker| build(checker, "checker"))
                .collect::<Result<_>>()?,
            interactor: task
                .kind
                .interactor()
                .map(|tool| build(tool, task.kind.interactor_role()))
                .transpose()?,
            grader: task
                .checking
                .grader
                .as_ref()
                .map(|it| builder.tool(it, "grader"))
                .transpose()?,
        })
    }

    /// Equal for tools that judge alike; `None` if that cannot be known.
    pub fn key(&self) -> Option<Key> {
        let all = self.checkers.iter().chain(&self.interactor);
        let parts = all.map(|tool| Some((tool.program.key?, tool.style)));
        Some(Key::of(&parts.collect::<Option<Vec<_>>>()?))
    }

    /// The checkers' word on `output`, or without any, the comparison's.
    pub(super) fn check_or_compare(
        &self,
        runners: &mut Runners,
        pass: &mut Pass,
        output: &File,
    ) -> Result<(Opinion, Option<Mismatch>)> {
        // A checker is written for real outputs, and not for a program that is to refuse its task.
        let is_refusal = pass.test.answer.is_none() && pass.test.expected_status() != 0;
        if !is_refusal && let Some(opinion) = self.check(runners, pass, output)? {
            return Ok((opinion, None));
        }
        let differs = |answer| {
            compare::compare(pass.test.rule(), answer, pass.task.line_ends, output)
                .map_err(|cause| Error::unreadable(answer, cause))
        };
        let mismatch = pass.test.answer.as_deref().map(differs).transpose()?.flatten();
        let opinion = match &mismatch {
            Some(mismatch) => Opinion::new(Verdict::WrongAnswer, &mismatch.summary),
            None => Opinion::new(Verdict::Accepted, ""),
        };
        Ok((opinion, mismatch))
    }

    /// The first rejection of `output`, or else the last checker's word. `None` without checkers.
    pub fn check(
        &self,
        runners: &mut Runners,
        pass: &mut Pass,
        output: &File,
    ) -> Result<Option<Opinion>> {
        let mut last = None;
        for tool in &self.checkers {
            let opinion =
                runners.with(&tool.program, |_, runner| tool.check(runner, pass, output))?;
            if opinion.verdict != Verdict::Accepted {
                return Ok(Some(opinion));
            }
            last = Some(opinion);
        }
        Ok(last)
    }
}

impl Tool {
    fn check(&self, runner: &mut Runner, pass: &mut Pass, output: &File) -> Result<Opinion> {
        let stdin = if matches!(self.style, CheckerStyle::Icpc(_)) {
            from_start(output).and_then(sandbox::sealed_copy)
        } else {
            let put = from_start(output).and_then(|output| runner.scratch.put(OUTPUT, output));
            put.and_then(|()| sandbox::sealed_copy(io::empty()))
        };
        let failed = |cause| Error::cannot(format!("hand the output to {}", self.title), cause);
        let (stdin, stdout) = (stdin.map_err(failed)?, sandbox::memory_file().map_err(failed)?);
        let run = self.stage(&mut runner.scratch, pass, tool_limits(pass.task.checking.limits))?;
        let facts = runner.run(run, &[stdin.as_fd(), stdout.as_fd()])?;
        self.opinion(&runner.scratch, pass, &facts, Some(&stdout))
    }

    /// Puts the test's files into the scratch folder, and says how to start the tool there.
    pub fn stage(&self, scratch: &mut Scratch, pass: &Pass, limits: RunLimits) -> Result<Run> {
        let mut put_all = || {
            scratch.put(INPUT, from_start(&pass.input)?)?;
            match &pass.test.answer {
                Some(answer) => {
                    scratch.put(ANSWER, open_test_file(answer, pass.task.line_ends)?)?
                }
                None => scratch.put(ANSWER, io::empty())?,
            }
            scratch.make_folder(FEEDBACK)?;
            pass.feedback.iter().try_for_each(|(name, content)| scratch.put(name, &content[..]))?;
            surroundings::furnish(scratch, pass.task, &self.program, pass.judged)
        };
        put_all()
            .map_err(|cause| Error::cannot(format!("hand the test to {}", self.title), cause))?;
        let locate = |name: &str| format!("{}/{name}", scratch.path_inside().display());
        let arguments = conventions::arguments(self.style, pass.test, locate);
        let mut run = self.program.run(scratch.path_inside(), arguments, limits);
        run.environment.extend(surroundings::environment(pass.test, pass.judged));
        Ok(run)
    }

    /// What the tool's run means. Any ending outside its convention is a judge error.
    pub fn opinion(
        &self,
        scratch: &Scratch,
        pass: &mut Pass,
        facts: &Facts,
        stdout: Option<&File>,
    ) -> Result<Opinion> {
        let file = |name: &str| note(&scratch.open(name).ok()??).ok();
        let failed = |how: &str| {
            let judge_message = file(&format!("{FEEDBACK}judgemessage.txt")).unwrap_or_default();
            let said = self.program.shown(&[&facts.stderr.tail[..], &judge_message].concat());
            let said = conventions::one_line(said.as_bytes());
            Error::judge(format!(
                "{} {how}{}{said}",
                self.title,
                if said.is_empty() { "" } else { ": " }
            ))
        };
        let (None, Ending::Exited(status)) = (facts.stopped, facts.ending) else {
            return Err(failed(&tool_ending(facts, &tool_limits(pass.task.checking.limits))));
        };
        if self.has_crashed(status, facts) {
            return Err(failed("crashed"));
        }
        let stdout = stdout
            .map(note)
            .transpose()
            .map_err(|cause| failed(&cause.to_string()))?
            .unwrap_or_default();
        let said = Statement { status, stdout: &stdout, stderr: &facts.stderr.head, file: &file };
        let mut opinion =
            conventions::read(self.style, &said, pass.test).map_err(|how| failed(&how))?;
        if opinion.message.is_empty() && opinion.verdict != Verdict::Accepted {
            opinion.message = format!("{} gives no reason", self.title);
        }
        if pass.task.checking.max_passes.is_some() {
            pass.take_feedback(scratch)
                .map_err(|cause| failed(&format!("left unreadable feedback ({cause})")))?;
            if pass.next_input.is_some() && opinion.verdict != Verdict::Accepted {
                return Err(failed("asks for another pass although it rejects this one"));
            }
        }
        Ok(opinion)
    }

    /// Interpreters exit with 1 or 2 on an uncaught error, which testlib reads as a rejection.
    fn has_crashed(&self, status: i32, facts: &Facts) -> bool {
        let mut signs = self.program.language.iter().flat_map(|language| &language.crash_signs);
        matches!(status, 1 | 2)
            && !facts.stderr.head.starts_with(b"wrong ")
            && signs.any(|sign| facts.stderr.contains(sign))
    }
}

impl<'a> Pass<'a> {
    pub fn first(task: &'a Task, test: &'a Test) -> Result<Self> {
        let input = open_test_file(&test.input, task.line_ends).and_then(sandbox::sealed_copy);
        let input = input.map_err(|cause| Error::unreadable(&test.input, cause))?;
        Ok(Self { task, test, input, judged: None, feedback: Vec::new(), next_input: None })
    }

    /// Moves on to the pass that the checker asked for, if it did.
    pub fn advance(&mut self) -> bool {
        self.next_input.take().map(|next| self.input = next).is_some()
    }

    fn take_feedback(&mut self, scratch: &Scratch) -> io::Result<()> {
        self.feedback.clear();
        for entry in fs::read_dir(scratch.path_outside().join(FEEDBACK))? {
            let name = Path::new(FEEDBACK).join(entry?.file_name());
            let Some(mut file) = scratch.open(&name)? else { continue };
            if name.ends_with(NEXT_PASS) {
                self.next_input = Some(sandbox::sealed_copy(file)?);
            } else {
                let mut content = Vec::new();
                file.read_to_end(&mut content)?;
                self.feedback.push((name, content));
            }
        }
        Ok(())
    }
}

pub fn from_start(mut file: &File) -> io::Result<&File> {
    file.rewind().map(|()| file)
}

pub fn note(file: &File) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    from_start(file)?.take(NOTE_SIZE).read_to_end(&mut text)?;
    Ok(text)
}
