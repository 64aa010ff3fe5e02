//! Tries a checker on the answers and on what students' programs really print.

use std::path::PathBuf;

use super::{Check, Finding, Level, Subject, Topic};
use crate::audit::probe::{Misreading, Probe, ProbeResult, Prober};
use crate::audit::programs::name_of;
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Checker, Result, TestResult, Verdict};

/// Bad outputs are tried on this many tests.
const SPECIMENS: usize = 20;

/// Each with the level of accepting it; `None` where it may be right, and only a crash counts.
const PROBES: [(Probe, Option<Level>); 6] = [
    (Probe::Empty, Some(Level::Error)),
    (Probe::Junk, Some(Level::Error)),
    (Probe::JunkAfterAnswer, Some(Level::Warning)),
    (Probe::HalfAnswer, None),
    (Probe::HugeNumber, None),
    (Probe::NegativeNumber, None),
];

pub fn check(subject: &Subject) -> Result<Vec<Check>> {
    let problem = &subject.ready;
    let Some(judge) = problem.task.judges().next() else {
        return Ok(Vec::new());
    };
    let mut prober = Prober::new(subject.workspace.engine, problem)?;
    prober.store = subject.store();
    let on_answers =
        prober.try_on(Probe::Answer, &problem.task.tests.iter().collect::<Vec<_>>())?;
    let mut findings = rejected_answers(subject, judge, &on_answers);
    let sample_tests = prober.sample_tests(SPECIMENS);
    let finding =
        |level, message, fix: &str| subject.finding(level, &judge.source.path, message, fix);
    if let Some(Misreading { fault, fix }) = prober.misreading(&sample_tests)? {
        findings.push(finding(Level::Error, fault, &fix));
    }
    for (probe, level) in PROBES {
        let (what, all) = (probe.name(), prober.try_on(probe, &sample_tests)?);
        if let Some((test, Err(how))) = all.iter().find(|(_, outcome)| outcome.is_err()) {
            let message = format!("fails on {what}, in test {}: {how}", visible(&test.name));
            let fix = "make it reject such an output; as it is, that submission gets no mark";
            findings.push(finding(Level::Error, message, fix));
        } else if let Some((test, level)) = prober.wrongly_accepted(probe, &all).zip(level) {
            let message = format!("accepts {what}, in test {}", visible(&test.name));
            findings.push(finding(level, message, "make it reject such an output"));
        }
    }
    let tried = if problem.task.has_plain_answers() {
        format!("{} and on empty, junk and damaged outputs", count(on_answers.len(), "answer"))
    } else {
        "a silent program and one that prints junk".into()
    };
    let summary = format!("{} was tried on {tried}", name_of(&judge.source));
    Ok(vec![Check::new(Topic::Checker, summary, findings)])
}

fn rejected_answers(subject: &Subject, checker: &Checker, all: &[ProbeResult]) -> Vec<Finding> {
    let rejections = all.iter().filter_map(|(test, opinion)| match opinion {
        Ok(result) if result.verdict != Verdict::WrongAnswer => None,
        Ok(TestResult { message, .. }) | Err(message) => Some((test.answer.as_ref()?, message)),
    });
    let rejections: Vec<_> = rejections.collect();
    // Some answer files hold only what the checker needs. The reference shows whether it works.
    if let Some((_, why)) = rejections.first()
        && rejections.len() == all.len()
        && subject.ready.authoring.reference.is_some()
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
