//! Tries a checker on the answers and on what students' programs really print.

use std::path::PathBuf;

use super::inputs::with_first_number;
use super::{Check, Finding, Level, Subject, Topic};
use crate::audit::crew::Crew;
use crate::audit::programs::{
    has_plain_answers, in_memory, judge_patiently, name_of, read_test_file,
};
use crate::build::Purpose;
use crate::judge::{Case, Tools, judge_output};
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Checker, Credit, Error, Result, Submission, Test, TestResult, Verdict};

/// Bad outputs are tried on this many tests.
const SPECIMENS: usize = 20;
const JUNK: &[u8] = b"@#! \x01\xFF?\n";

struct Probe {
    what: &'static str,
    /// Of accepting it; `None` where it may be right, and only a crash counts.
    level: Option<Level>,
    /// From the answer.
    make: fn(&[u8]) -> Option<Vec<u8>>,
}

const PROBES: [Probe; 6] = [
    Probe { what: "an empty output", level: Some(Level::Error), make: |_| Some(Vec::new()) },
    Probe { what: "junk", level: Some(Level::Error), make: |_| Some(JUNK.into()) },
    Probe {
        what: "the answer with junk after it",
        level: Some(Level::Warning),
        make: |answer| (!answer.is_empty()).then(|| [answer, b"\n", JUNK].concat()),
    },
    Probe {
        what: "half of the answer",
        level: None,
        make: |answer| Some(answer[..answer.len() / 2].into()),
    },
    Probe {
        what: "a huge first number",
        level: None,
        make: |it| with_first_number(it, "2000000000"),
    },
    Probe {
        what: "a negative first number",
        level: None,
        make: |it| with_first_number(it, "-2000000000"),
    },
];

/// A test's result, or how the checker failed on it.
type Opinion<'a> = (&'a Test, Result<TestResult, String>);

pub fn check(subject: &Subject) -> Result<Vec<Check>> {
    let problem = &subject.ready;
    let Some(judge) = problem.interactor.as_ref().or(problem.checkers.first()) else {
        return Ok(Vec::new());
    };
    let tools = Tools::build(subject.shop.builder, problem)?;
    let (tried, findings) = if has_plain_answers(problem) {
        try_outputs(subject, judge, &tools)?
    } else {
        ("a silent program and one that prints junk".into(), try_programs(subject, judge, &tools)?)
    };
    let summary = format!("{} was tried on {tried}", name_of(&judge.source));
    Ok(vec![Check::new(Topic::Checker, summary, findings)])
}

fn try_outputs(
    subject: &Subject,
    checker: &Checker,
    tools: &Tools,
) -> Result<(String, Vec<Finding>)> {
    let problem = &subject.ready;
    let mut crew = Crew::new(subject.shop);
    let mut opinions = |tests: Vec<_>, make: fn(&[u8]) -> Option<Vec<u8>>| {
        let all = crew.map(tests, |bench, test: &Test| {
            let answer = test.answer.as_deref().map(|it| read_test_file(it, problem.line_ends));
            let Some(output) = make(&answer.transpose()?.unwrap_or_default()) else {
                return Ok(None);
            };
            caught(test, judge_output(bench, (problem, tools), test, &in_memory(&output)?))
                .map(Some)
        });
        Ok::<Vec<_>, Error>(all?.into_iter().flatten().collect())
    };
    let answered = problem.tests.iter().filter(|test| test.answer.is_some());
    let on_answers = opinions(answered.collect(), |answer| Some(answer.into()))?;
    let mut findings = rejected_answers(subject, checker, &on_answers);
    let specimens = problem.tests.iter().step_by(problem.tests.len().div_ceil(SPECIMENS));
    for probe in &PROBES {
        let all = opinions(specimens.clone().collect(), probe.make)?;
        findings.extend(mishandled(subject, checker, (probe.what, probe.level), &all));
    }
    let tried =
        format!("{} and on empty, junk and damaged outputs", count(on_answers.len(), "answer"));
    Ok((tried, findings))
}

/// In a dialogue there is no output to hand over, so these programs stand in.
fn try_programs(subject: &Subject, judge: &Checker, tools: &Tools) -> Result<Vec<Finding>> {
    let problem = &subject.ready;
    let mut crew = Crew::new(subject.shop);
    let mut findings = Vec::new();
    for (what, script) in [("an empty output", ":"), ("junk", "echo '@#! ?'")] {
        let command = Submission::Command(["sh", "-c", script].map(Into::into).into());
        let built = subject.shop.builder.submission(&command, problem, Purpose::Solution)?;
        let program = &*built.map_err(Error::Judge)?;
        let specimens = problem.tests.iter().step_by(problem.tests.len().div_ceil(SPECIMENS));
        let all = crew.map(specimens, |bench, test| {
            let case = Case { problem, test, program, tools, is_retry: false };
            caught(test, judge_patiently(bench, &case).map(|judged| judged.result))
        })?;
        findings.extend(mishandled(subject, judge, (what, Some(Level::Error)), &all));
    }
    Ok(findings)
}

fn caught(test: &Test, outcome: Result<TestResult>) -> Result<Opinion<'_>> {
    match outcome {
        Ok(result) if result.verdict == Verdict::JudgeError => Ok((test, Err(result.message))),
        Err(Error::Judge(how)) => Ok((test, Err(how))),
        outcome => Ok((test, Ok(outcome?))),
    }
}

fn rejected_answers(subject: &Subject, checker: &Checker, all: &[Opinion]) -> Vec<Finding> {
    let rejections = all.iter().filter_map(|(test, opinion)| match opinion {
        Ok(result) if result.verdict != Verdict::WrongAnswer => None,
        Ok(TestResult { message, .. }) | Err(message) => Some((test.answer.as_ref()?, message)),
    });
    let rejections: Vec<_> = rejections.collect();
    // Some answer files hold only what the checker needs. The reference shows whether it works.
    if let Some((_, why)) = rejections.first()
        && rejections.len() == all.len()
        && subject.ready.reference.is_some()
    {
        let message = format!("accepts none of the answers as an output: {why}");
        let fix = "mend the checker, unless the answer files are not meant to be outputs";
        return vec![subject.finding(Level::Warning, &checker.source.path, message, fix)];
    }
    let finding = |(answer, why): (&PathBuf, _)| {
        let message = format!("is not accepted as an output: {why}");
        subject.finding(Level::Error, answer, message, "mend the answer, or the checker")
    };
    rejections.into_iter().map(finding).collect()
}

fn mishandled(
    subject: &Subject,
    checker: &Checker,
    (what, level): (&str, Option<Level>),
    all: &[Opinion],
) -> Option<Finding> {
    let file = &checker.source.path;
    if let Some((test, Err(how))) = all.iter().find(|(_, opinion)| opinion.is_err()) {
        let message = format!("fails on {what}, in test {}: {how}", visible(&test.name));
        let fix = "make it reject such an output; as it is, that submission gets no mark";
        return Some(subject.finding(Level::Error, file, message, fix));
    }
    let is_accepted = |result: &TestResult| {
        result.verdict == Verdict::Accepted
            && !matches!(&result.credit, Some(Credit::Absolute(score)) if score.is_zero())
    };
    let accepted = all.iter().filter(|(_, opinion)| opinion.as_ref().is_ok_and(is_accepted));
    let accepted: Vec<_> = accepted.map(|(test, _)| test).collect();
    // On a few tests, printing nothing may be right.
    let is_meant = |test: &Test| {
        let answer = test.answer.as_deref().map(|it| read_test_file(it, subject.ready.line_ends));
        answer.is_none_or(|answer| answer.is_ok_and(|it| it.trim_ascii().is_empty()))
    };
    let may_be_right = what == PROBES[0].what && accepted.len() < all.len();
    let test = accepted.iter().find(|test| !(may_be_right && is_meant(test)))?;
    let message = format!("accepts {what}, in test {}", visible(&test.name));
    Some(subject.finding(level?, file, message, "make it reject such an output"))
}
