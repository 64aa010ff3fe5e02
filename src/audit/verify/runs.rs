//! Judges the reference and the labelled solutions on every test.

use std::path::PathBuf;

use super::Subject;
use crate::audit::crew::Crew;
use crate::audit::programs::judge_patiently;
use crate::batch::{self, Entry};
use crate::judge::{Bench, Case, Tools, multipliers};
use crate::model::text::{visible, visible_lines};
use crate::model::{
    Error, Expectation, Package, Result, Submission, SubmissionResult, Test, Verdict,
};
use crate::score;

/// A solution that gets TLE is run again with this many times the limit, to see by how much.
pub const STRETCH: f64 = 3.0;

/// The reference, a labelled solution, or both in one.
pub struct Contestant {
    pub name: String,
    pub submission: Submission,
    pub label: Option<String>,
    pub expectations: Vec<Expectation>,
    pub is_reference: bool,
}

/// One row of the matrix of solutions against tests.
pub struct Run {
    pub name: String,
    /// `None` for a reference that is not among the labelled solutions.
    pub label: Option<String>,
    /// SKIP, with the reason, where juror does not know its language.
    pub result: SubmissionResult,
    pub peak: Option<Peak>,
}

/// The test on which a solution comes nearest to its time limit, or goes furthest past it.
#[derive(Clone, Copy)]
pub struct Peak {
    pub test: usize,
    /// Its time as a multiple of its limit.
    pub share: f64,
    /// Whether it had still not ended by then.
    pub is_cut_short: bool,
}

pub fn contestants(problem: &Package) -> Vec<Contestant> {
    let labelled = problem.authoring.solutions.iter().map(|solution| Contestant {
        name: visible(&solution.name),
        submission: Submission::Source(solution.source.clone()),
        label: Some(visible(&solution.label)),
        expectations: solution.expectations.clone(),
        is_reference: matches!(&problem.authoring.reference, Some(Submission::Source(it)) if it.path == solution.source.path),
    });
    let mut all: Vec<_> = labelled.collect();
    if let (Some(reference), false) =
        (&problem.authoring.reference, all.iter().any(|it| it.is_reference))
    {
        let (name, submission) = (visible(reference.name()), reference.clone());
        all.insert(
            0,
            Contestant {
                name,
                submission,
                label: None,
                expectations: Vec::new(),
                is_reference: true,
            },
        );
    }
    all
}

impl Contestant {
    pub fn file(&self, subject: &Subject) -> PathBuf {
        match &self.submission {
            Submission::Source(source) => source.path.clone(),
            _ => subject.settings().into(),
        }
    }

    /// Whether no test may fail it.
    pub fn is_right(&self) -> bool {
        self.is_reference || self.expectations.iter().any(Expectation::forbids_failure)
    }

    /// Whether some test must fail it.
    pub fn is_wrong(&self) -> bool {
        let must_fail =
            |it: &Expectation| !it.required.is_empty() && !it.required.contains(&Verdict::Accepted);
        self.expectations.iter().any(must_fail)
    }

    /// Whether the time limit is what must stop it.
    pub fn is_slow(&self) -> bool {
        let must_time_out = |it: &Expectation| it.required == [Verdict::TimeLimit];
        self.expectations.iter().any(must_time_out)
    }
}

/// A run for each contestant.
pub fn judge(subject: &Subject) -> Result<Vec<Run>> {
    let (builder, problem) = (subject.shop.builder, &subject.ready);
    let contestants = subject.contestants.iter();
    let checked: Vec<_> =
        contestants.map(|it| (it, builder.resolve(&it.submission, &problem.task))).collect();
    let bundles = checked.iter().filter_map(|(_, bundle)| bundle.clone().ok());
    let entries = bundles.map(|bundle| Entry { problem: &problem.task, bundle });
    let options = batch::Options { jobs: subject.shop.jobs, runs_all: true, ..Default::default() };
    let entries: Vec<_> = entries.collect();
    let mut results = batch::judge_all(builder, &entries, &options, &mut |_, _| {})?.into_iter();
    let judged = checked.into_iter().map(|(contestant, usable)| {
        let unjudged = |error: Error| SubmissionResult {
            score: score::unjudged(&problem.task, Verdict::Skipped),
            message: visible_lines(error.to_string()),
            doubt: None,
            tests: Vec::new(),
        };
        let result = usable.map_or_else(unjudged, |_| results.next().expect("one for each entry"));
        (contestant, result)
    });
    Crew::new(subject.shop).map(judged, |bench, (contestant, result)| {
        let peak = match peak(subject, bench, contestant, &result) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // The result already tells of a judge that fails.
            peak => peak.unwrap_or_default(),
        };
        Ok(Run { name: contestant.name.clone(), label: contestant.label.clone(), result, peak })
    })
}

fn peak(
    subject: &Subject,
    bench: &mut Bench,
    contestant: &Contestant,
    result: &SubmissionResult,
) -> Result<Option<Peak>> {
    if result.tests.is_empty() || !(contestant.is_right() || contestant.is_slow()) {
        return Ok(None);
    }
    let (builder, problem) = (subject.shop.builder, &subject.ready);
    let built = builder.submission(&contestant.submission, &problem.task)?;
    let (program, tools) = (&*built.map_err(Error::judge)?, &Tools::build(builder, &problem.task)?);
    let mut highest: Option<Peak> = None;
    // The last tests tend to be the hardest, and the first that is cut short settles it.
    for (index, (test, first)) in problem.task.tests.iter().zip(&result.tests).enumerate().rev() {
        let limit = test.limits.time.mul_f64(multipliers(&problem.task, program).0);
        let mut cpu = first.usage.cpu;
        if first.verdict == Verdict::TimeLimit {
            let mut test = Test::clone(test);
            test.limits.time = test.limits.time.mul_f64(STRETCH);
            let case = Case { problem: &problem.task, test: &test, program, tools, is_retry: true };
            let second = judge_patiently(bench, &case)?.result;
            if second.verdict == Verdict::TimeLimit {
                return Ok(Some(Peak { test: index, share: STRETCH, is_cut_short: true }));
            }
            cpu = second.usage.cpu;
        }
        let share = cpu.div_duration_f64(limit);
        if highest.is_none_or(|highest| share > highest.share) {
            highest = Some(Peak { test: index, share, is_cut_short: false });
        }
    }
    Ok(highest)
}
