//! Shows a checker or an interactor outputs that are made up, to see what it lets through.

use super::programs::read_test_file;
use crate::engine::{Engine, ResultStore, WorkerPool};
use crate::judge::{Case, Tools};
use crate::model::text::visible;
use crate::model::{
    CheckerStyle, Credit, Error, Fault, Package, Result, Submission, Test, TestResult, Verdict,
};
use crate::sandbox;
use crate::store::Key;

const JUNK: &[u8] = b"@#! \x01\xFF?\n";
/// The styles in which a checker exits with 0 whatever it finds, by their names in settings.
const OTHER_STYLES: [(&str, CheckerStyle); 2] =
    [("cms", CheckerStyle::Cms), ("lemon", CheckerStyle::Lemon)];

/// An output, as it is made from a test's answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    Answer,
    Empty,
    Junk,
    JunkAfterAnswer,
    HalfAnswer,
    HugeNumber,
    NegativeNumber,
    /// It has the answer's form, so even a checker that crashes on junk can read it.
    Altered,
}

/// A test's result, or how the checker failed on it.
pub type ProbeResult<'a> = (&'a Test, Result<TestResult, String>);

/// Tries probes on one problem.
pub struct Prober<'a> {
    engine: &'a Engine,
    problem: &'a Package,
    tools: Tools,
    pool: WorkerPool<'a>,
    /// Where the results of earlier runs are.
    pub store: Option<ResultStore<'a>>,
}

impl Probe {
    pub fn name(self) -> &'static str {
        match self {
            Self::Answer => "the answer",
            Self::Empty => "an empty output",
            Self::Junk => "junk",
            Self::JunkAfterAnswer => "the answer with junk after it",
            Self::HalfAnswer => "half of the answer",
            Self::HugeNumber => "a huge first number",
            Self::NegativeNumber => "a negative first number",
            Self::Altered => "the answer with other letters and digits",
        }
    }

    fn output(self, answer: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Answer => Some(answer.into()),
            Self::Empty => Some(Vec::new()),
            Self::Junk => Some(JUNK.into()),
            Self::JunkAfterAnswer => (!answer.is_empty()).then(|| [answer, b"\n", JUNK].concat()),
            Self::HalfAnswer => Some(answer[..answer.len() / 2].into()),
            Self::HugeNumber => with_first_number(answer, "2000000000"),
            Self::NegativeNumber => with_first_number(answer, "-2000000000"),
            Self::Altered => {
                let next = |&byte: &u8| match byte {
                    b'9' | b'z' | b'Z' => byte - 1,
                    _ => byte + u8::from(byte.is_ascii_alphanumeric()),
                };
                Some(answer.iter().map(next).collect()).filter(|altered| altered != answer)
            }
        }
    }

    /// In a dialogue there is no output to hand over, so a program stands in.
    fn script(self) -> Option<&'static str> {
        match self {
            Self::Empty => Some(":"),
            Self::Junk => Some("echo '@#! ?'"),
            _ => None,
        }
    }
}

impl<'a> Prober<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Package) -> Result<Self> {
        let tools = Tools::build(&engine.builder, &problem.task)?;
        Ok(Self { engine, problem, tools, pool: WorkerPool::new(engine), store: None })
    }

    /// At most this many tests, spread over the problem.
    pub fn sample_tests(&self, most: usize) -> Vec<&'a Test> {
        let tests = &self.problem.task.tests;
        tests.iter().step_by(tests.len().div_ceil(most).max(1)).collect()
    }

    /// An outcome for each of the tests for which the probe can be made.
    pub fn try_on(&mut self, probe: Probe, tests: &[&'a Test]) -> Result<Vec<ProbeResult<'a>>> {
        let (problem, tools, store) = (self.problem, &self.tools, self.store);
        let key = tools.key().map(|tools| Key::of(&(tools, probe.name())));
        let stored_or = |test: &Test, run: &mut dyn FnMut() -> Result<TestResult>| {
            let index = problem.task.tests.iter().position(|it| std::ptr::eq(it, test));
            match store.zip(index) {
                Some((store, index)) => store.get_or((&problem.task, index), key, run),
                None => run(),
            }
        };
        if !problem.task.has_plain_answers() {
            let Some(script) = probe.script() else { return Ok(Vec::new()) };
            let command = Submission::Command(["sh", "-c", script].map(Into::into).into());
            let built = self.engine.builder.submission(&command, &problem.task)?;
            let program = &*built.map_err(Error::judge)?;
            return self.pool.map(tests, |worker, &test| {
                let case = Case::new(&problem.task, test, program, tools);
                caught(test, stored_or(test, &mut || Ok(worker.judge(&case)?.result)))
            });
        }
        let tests = tests.iter().filter(|test| probe != Probe::Answer || test.answer.is_some());
        let all = self.pool.map(tests, |worker, &test| {
            let answer =
                test.answer.as_deref().map(|it| read_test_file(it, problem.task.line_ends));
            let Some(output) = probe.output(&answer.transpose()?.unwrap_or_default()) else {
                return Ok(None);
            };
            let mut check =
                || worker.check_output((&problem.task, tools), test, &sandbox::file_of(&output)?);
            caught(test, stored_or(test, &mut check)).map(Some)
        })?;
        Ok(all.into_iter().flatten().collect())
    }

    /// The first test on which the probe was accepted, and cannot be right.
    pub fn wrongly_accepted(&self, probe: Probe, all: &[ProbeResult<'a>]) -> Option<&'a Test> {
        let accepted: Vec<_> = all.iter().filter(|it| is_accepted(it)).map(|it| it.0).collect();
        // On a few tests, printing nothing may be right.
        let may_be_right = probe == Probe::Empty && accepted.len() < all.len();
        accepted.into_iter().find(|test| !(may_be_right && self.has_blank_answer(test)))
    }

    pub fn has_blank_answer(&self, test: &Test) -> bool {
        let answer =
            test.answer.as_deref().map(|it| read_test_file(it, self.problem.task.line_ends));
        answer.is_none_or(|answer| answer.is_ok_and(|it| it.trim_ascii().is_empty()))
    }

    /// Shows, if it can, that the checker tells wrong outputs from right ones in a way that juror
    /// does not hear. In testlib's style, any checker that exits with 0 has accepted.
    pub fn misreading(&mut self, tests: &[&'a Test]) -> Result<Option<Misreading>> {
        let [checker] = &self.problem.task.checking.checkers[..] else { return Ok(None) };
        if !matches!(checker.style, CheckerStyle::Testlib(_))
            || !self.problem.task.has_plain_answers()
        {
            return Ok(None);
        }
        let (mut accepted, mut rejects_any) = (Vec::new(), false);
        for probe in [Probe::Altered, Probe::Junk] {
            let outcomes = self.try_on(probe, tests)?;
            let results = outcomes.into_iter().filter_map(|(test, it)| Some((test, it.ok()?)));
            for (test, result) in results {
                match result {
                    TestResult { verdict: Verdict::Accepted, credit: None, message, .. } => {
                        accepted.push((probe, test, message));
                    }
                    _ => rejects_any = true,
                }
            }
        }
        let describe = |probe: Probe, test: &Test| {
            format!("accepts {}, in test {}", probe.name(), visible(&test.name))
        };
        for &(probe, test, _) in &accepted {
            if let Some(style) = self.style_that_rejects(probe, test)? {
                return Ok(Some(Misreading {
                    fault: format!(
                        "{}, since it is read in testlib's style",
                        describe(probe, test)
                    ),
                    fix: format!("set `checker_style = \"{style}\"` in problem.toml"),
                }));
            }
        }
        // A checker that can reject means it when it accepts, and so does one that says `ok`.
        accepted.retain(|(.., said)| !rejects_any && !said.to_lowercase().starts_with("ok"));
        for (probe, test, said) in accepted {
            let on_answer = self.try_on(Probe::Answer, &[test])?.pop().and_then(|it| it.1.ok());
            if on_answer.is_some_and(|result| result.message != said) {
                return Ok(Some(Misreading {
                    fault: format!("{}: it says `{said}`, but exits with 0", describe(probe, test)),
                    fix: "make it exit with 1 on a wrong output, and start its message with `ok` \
                          on a right one; or set `checker_style` in problem.toml"
                        .into(),
                }));
            }
        }
        Ok(None)
    }

    /// The name of another style in which the lone checker rejects the probe and not the answer.
    fn style_that_rejects(&mut self, probe: Probe, test: &'a Test) -> Result<Option<&'static str>> {
        let own = self.tools.checkers[0].style;
        let found = OTHER_STYLES.into_iter().map(|(name, style)| {
            self.tools.checkers[0].style = style;
            let is_failed =
                |it: &ProbeResult| it.1.as_ref().is_ok_and(|it| it.verdict.is_failure());
            let fits = self.try_on(probe, &[test])?.iter().any(is_failed)
                && self.try_on(Probe::Answer, &[test])?.iter().all(is_accepted);
            Ok(fits.then_some(name))
        });
        let found = found.filter_map(Result::transpose).next().transpose();
        self.tools.checkers[0].style = own;
        found
    }
}

/// What shows that a checker is read in the wrong style, and what to do about it.
pub struct Misreading {
    pub fault: String,
    pub fix: String,
}

/// `None` unless the text starts with a number.
pub fn with_first_number(text: &[u8], replacement: &str) -> Option<Vec<u8>> {
    let text = text.trim_ascii_start();
    let first = text.split(u8::is_ascii_whitespace).next()?;
    str::from_utf8(first).ok()?.parse::<i64>().ok()?;
    Some([replacement.as_bytes(), &text[first.len()..]].concat())
}

fn is_accepted((_, outcome): &ProbeResult) -> bool {
    outcome.as_ref().is_ok_and(|result| {
        result.verdict == Verdict::Accepted
            && !matches!(&result.credit, Some(Credit::Absolute(score)) if score.is_zero())
    })
}

fn caught(test: &Test, outcome: Result<TestResult>) -> Result<ProbeResult<'_>> {
    match outcome {
        Ok(result) if result.verdict == Verdict::JudgeError => Ok((test, Err(result.message))),
        Err(error) if error.is(Fault::Judge) => Ok((test, Err(error.to_string()))),
        outcome => Ok((test, Ok(outcome?))),
    }
}
