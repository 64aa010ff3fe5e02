//! The solutions that come with a problem, and what is expected of each.

use crate::model::text::visible;
use crate::model::{Expectation, Package, Submission, Verdict};

/// The reference, a labelled solution, or both in one.
pub struct AuthorSolution {
    pub name: String,
    pub submission: Submission,
    pub label: Option<String>,
    pub expectations: Vec<Expectation>,
    pub is_reference: bool,
}

pub fn all_of(problem: &Package) -> Vec<AuthorSolution> {
    let labelled = problem.authoring.solutions.iter().map(|solution| AuthorSolution {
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
            AuthorSolution {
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

impl AuthorSolution {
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

    /// Whether it is wrong, and one TLE either earns it its label or breaks that.
    pub fn is_settled_by_time_limit(&self) -> bool {
        let is_general = |it: &Expectation| {
            it.group.is_none()
                && it.passed_groups.is_none()
                && it.message.is_none()
                && it.score.is_none()
        };
        let forbids = |it: &Expectation| it.tests.is_none() && !it.permits(Verdict::TimeLimit);
        let is_earned = self.is_slow() && self.expectations.iter().all(is_general);
        self.is_wrong()
            && !self.is_reference
            && (is_earned || self.expectations.iter().any(forbids))
    }

    /// Whether the time limit is what must stop it.
    pub fn is_slow(&self) -> bool {
        let must_time_out = |it: &Expectation| it.required == [Verdict::TimeLimit];
        self.expectations.iter().any(must_time_out)
    }
}
