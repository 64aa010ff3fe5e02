//! Which problems a shard verifies. Each stays whole, since its checks compare all its solutions.

use crate::engine::shard::{Share, taken_by};
use crate::model::{Package, Shard, Verdict};

/// Guesses, in milliseconds.
const BUILD: usize = 500;
const QUICK_RUN: usize = 10;

/// The names of its problems.
pub fn share<'a>(shard: Shard, problems: impl Iterator<Item = &'a Package>) -> Vec<String> {
    let shares = problems.map(|problem| Share {
        group: &problem.task.name,
        kind: (),
        weight: weight(problem),
    });
    let shares: Vec<_> = shares.collect();
    let taken = shares.iter().zip(taken_by(shard, &shares)).filter(|(_, is_taken)| *is_taken);
    taken.map(|(share, _)| share.group.clone()).collect()
}

fn weight(problem: &Package) -> usize {
    let is_slow = |required: &[Verdict]| required.contains(&Verdict::TimeLimit);
    let slow = problem.authoring.solutions.iter().filter(|solution| {
        solution.expectations.iter().any(|expectation| is_slow(&expectation.required))
    });
    // A limit that is yet to be derived is far too generous to count.
    let limits = problem.task.tests.iter().filter(|_| problem.derived_time_limit.is_none());
    let all_limits: usize = limits.map(|test| test.limits.time.as_millis() as usize).sum();
    let programs = problem.authoring.solutions.len() + problem.authoring.validators.len() + 1;
    programs * (BUILD + problem.task.tests.len() * QUICK_RUN) + slow.count() * all_limits / 2
}
