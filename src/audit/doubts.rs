//! The part of verifying that is quick enough to come before any marks are given.

use super::probe::{Misreading, Probe, Prober};
use super::programs::name_of;
use crate::engine::Engine;
use crate::model::text::visible;
use crate::model::{Error, Fault, Package, Result, Verdict};

/// A checker is tried on this many tests.
const SAMPLE_SIZE: usize = 5;

/// Adds the doubts that only this machine's languages and a run of the checker can raise. Refuses
/// a checker whose verdicts juror can be shown to misread.
pub fn check_before_marking(engine: &Engine, problem: &mut Package) -> Result<()> {
    let mut doubts = match of_checker(engine, problem) {
        // A checker that does not build fails on the submissions too, and then gives no marks.
        Err(error) if error.is(Fault::Judge) => Vec::new(),
        doubts => doubts?,
    };
    let unknown = problem
        .flaws
        .languages_to_add
        .iter()
        .filter(|id| engine.builder.languages.by_id(id).is_err());
    doubts.extend(unknown.map(|id| {
        format!("no language has the id `{}`; mend it, or add it with --languages", visible(id))
    }));
    doubts.into_iter().for_each(|text| problem.doubt(text));
    Ok(())
}

fn of_checker(engine: &Engine, problem: &Package) -> Result<Vec<String>> {
    let Some(judge) = problem.task.judges().next() else {
        return Ok(Vec::new());
    };
    let name = name_of(&judge.source);
    let mut prober = Prober::new(engine, problem)?;
    let mut tests = prober.sample_tests(SAMPLE_SIZE);
    if let Some(Misreading { fault, fix }) = prober.misreading(&tests)? {
        let problem = visible(&problem.task.name);
        return Err(Error::unusable(format!("{problem}: the checker {name} {fault}; {fix}")));
    }
    let mut doubts = Vec::new();
    for probe in [Probe::Junk, Probe::Empty] {
        let outcomes = prober.try_on(probe, &tests)?;
        if let Some(test) = prober.wrongly_accepted(probe, &outcomes) {
            doubts.push(format!(
                "{name} accepts {}, in test {}; unless that is right, mend it or its `checker_style`",
                probe.name(),
                visible(&test.name)
            ));
            break;
        }
    }
    // Some answer files hold only what the checker needs. A package with a reference has been
    // tried with that by its author.
    tests.retain(|test| problem.authoring.reference.is_none() && !prober.has_blank_answer(test));
    let rejected = prober.try_on(Probe::Answer, &tests)?.into_iter().find_map(|(test, outcome)| {
        Some((test, outcome.ok().filter(|it| it.verdict == Verdict::WrongAnswer)?.message))
    });
    doubts.extend(rejected.map(|(test, why)| {
        format!("{name} rejects the answer of test {} as an output: {why}", visible(&test.name))
    }));
    Ok(doubts)
}
