//! The ways in which a class fails a test, and whether they point at the test itself.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::marks::MarkedClass;
use crate::model::{Attempt, TestResult, Verdict};

/// A test that fewer programs ran proves nothing by failing them all.
const ENOUGH_TO_SUSPECT: usize = 3;
/// So many have to agree on a wrong output, and so large a share in percent of those who ran.
const AGREEMENT: (usize, usize) = (5, 75);

/// Students who fail a test in the same way.
#[derive(Serialize)]
pub struct Mistake {
    /// Their places in the class.
    pub students: Vec<usize>,
    /// One of them, whose run shows it best.
    pub example: usize,
    /// Whether it is known that they print the same wrong thing.
    #[serde(skip)]
    is_one_output: bool,
}

/// Why a test may itself be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    NobodyPasses,
    MostAgree,
}

/// The tests of one problem that are under the same suspicion.
pub struct SuspectTests<'a> {
    pub problem: &'a str,
    pub suspicion: Suspicion,
    pub tests: Vec<String>,
}

impl Mistake {
    /// The commonest comes first.
    pub fn all(attempts: &[(usize, &Attempt)], test: usize) -> Vec<Self> {
        let mut by_sign = BTreeMap::<_, Vec<_>>::new();
        for (who, run) in runs(attempts, test).filter(|(_, run)| run.verdict.is_failure()) {
            by_sign.entry((run.verdict, sign(run))).or_default().push((who, run));
        }
        let mistakes = by_sign.into_values().map(|runs| {
            let (example, run) = *runs.iter().find(|it| it.1.detail.is_some()).unwrap_or(&runs[0]);
            let is_one_output = run.verdict == Verdict::WrongAnswer
                && run
                    .detail
                    .as_ref()
                    .is_some_and(|it| it.mismatch.is_some() || it.output.is_some());
            Self { students: runs.iter().map(|&(who, _)| who).collect(), example, is_one_output }
        });
        let mut mistakes: Vec<_> = mistakes.collect();
        mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
        mistakes
    }
}

impl Suspicion {
    pub fn of(attempts: &[(usize, &Attempt)], test: usize) -> Option<Self> {
        let ran = runs(attempts, test).count();
        if runs(attempts, test).all(|(_, run)| run.verdict != Verdict::Accepted) {
            return (ran >= ENOUGH_TO_SUSPECT).then_some(Self::NobodyPasses);
        }
        let commonest = Mistake::all(attempts, test).into_iter().next()?;
        let agreeing = if commonest.is_one_output { commonest.students.len() } else { 0 };
        (agreeing >= AGREEMENT.0 && agreeing * 100 >= ran * AGREEMENT.1).then_some(Self::MostAgree)
    }

    /// The names of the tests follow it.
    pub fn finding(self) -> &'static str {
        match self {
            Self::NobodyPasses => "nobody passes",
            Self::MostAgree => "most of the class gives one and the same wrong output on",
        }
    }

    pub fn question(self) -> &'static str {
        match self {
            Self::NobodyPasses => "are the answer and the limits right?",
            Self::MostAgree => "is the answer right?",
        }
    }
}

impl<'a> SuspectTests<'a> {
    pub fn all(class: &MarkedClass<'a>) -> Vec<Self> {
        let of_problems = class.problems.iter().enumerate().flat_map(|(at, problem)| {
            let (attempts, mut suspects) = (attempts(class, at), BTreeMap::<_, Vec<_>>::new());
            for (at, test) in problem.tests.iter().enumerate() {
                if let Some(suspicion) = Suspicion::of(&attempts, at) {
                    suspects.entry(suspicion).or_default().push(test.name.clone());
                }
            }
            suspects.into_iter().map(|(suspicion, tests)| Self {
                problem: &problem.name,
                suspicion,
                tests,
            })
        });
        of_problems.collect()
    }
}

/// The attempts at a problem whose results stand, each with its student's place in the class.
pub fn attempts<'a>(class: &MarkedClass<'a>, problem: usize) -> Vec<(usize, &'a Attempt)> {
    let students = class.students.iter().enumerate();
    students.filter_map(|(who, it)| Some((who, it.cells[problem].shown_attempt()?))).collect()
}

/// The runs of the test that were judged.
fn runs<'a>(
    attempts: &[(usize, &'a Attempt)],
    test: usize,
) -> impl Iterator<Item = (usize, &'a TestResult)> {
    let all = attempts.iter().filter_map(move |&(who, it)| Some((who, it.result.tests.get(test)?)));
    all.filter(|(_, run)| !matches!(run.verdict, Verdict::Skipped | Verdict::JudgeError))
}

/// What tells one failure from another of the same verdict.
fn sign(run: &TestResult) -> (&str, Option<&str>) {
    let detail = run.detail.as_deref();
    match run.verdict {
        // Their messages differ only in their figures.
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => ("", None),
        Verdict::RuntimeError => (&run.message, raised(run).or(detail.map(|it| &*it.stderr))),
        _ => (&run.message, detail.and_then(|it| it.output.as_deref())),
    }
}

/// The kind of error of which the program died, as its language's runtime names it.
pub fn raised(run: &TestResult) -> Option<&str> {
    // Python, Java and JavaScript do not indent the line that names it; the rest is C++'s.
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:\S.*?)??\b(\w+(?:Error|Exception)|std::\w+)\b").expect("it is well formed")
    });
    let stderr = &run.detail.as_ref().filter(|_| run.verdict == Verdict::RuntimeError)?.stderr;
    stderr.lines().rev().find_map(|line| Some(NAME.captures(line)?.get(1)?.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Detail;

    #[test]
    fn a_crash_goes_by_the_name_of_its_error() {
        let crashes = [
            (
                "  File \"a.py\", line 1\n    raise OSError(x)\nKeyError: 'ValueError'",
                Some("KeyError"),
            ),
            (
                "Exception in thread \"main\" java.lang.NumberFormatException: x\n    at a.Error.f(A.java:3)",
                Some("NumberFormatException"),
            ),
            ("TypeError: x is not a function\n    at a.js:1\n\nNode.js v22", Some("TypeError")),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi",
                Some("std::out_of_range"),
            ),
            ("n = 3", None),
        ];
        for (stderr, name) in crashes {
            let detail = Some(Box::new(Detail { stderr: stderr.into(), ..Detail::default() }));
            let run = TestResult { detail, ..TestResult::new(Verdict::RuntimeError, "") };
            assert_eq!(raised(&run), name, "{stderr}");
        }
    }
}
