//! Which tests can no longer change the score.

use super::tally;
use crate::model::text::visible;
use crate::model::{Combine, Member, Passes, Task, TestResult};

/// Follows one submission's results. Over all of them it does work linear in the problem's size.
pub struct Skipper<'a> {
    problem: &'a Task,
    tests: Vec<Demand>,
    groups: Vec<Demand>,
    states: Vec<GroupState>,
}

/// Which groups need the outcome of a test or a group.
#[derive(Clone, Default)]
struct Demand {
    /// The groups that hold it, each with its place among the members.
    holders: Vec<(usize, usize)>,
    /// How many groups still need its outcome.
    users: usize,
    /// The test whose failure made the last group stop needing it.
    needless_since: Option<usize>,
}

#[derive(Clone, Default)]
struct GroupState {
    /// The members from this place on no longer matter.
    members_in_use: usize,
    /// The groups that need this one to pass.
    dependants: Vec<usize>,
    /// The groups that this one caps.
    caps: Vec<usize>,
    failed_members: usize,
    has_failed: bool,
    is_settled: bool,
}

/// What a test's result leads to. These are queued, since chains of groups can be long.
enum Effect {
    /// The member at this place of this group cannot pass.
    MemberFailed(usize, usize),
    /// This group cannot pass.
    Failed(usize),
    /// This group cannot pass and scores 0.
    Lost(usize),
    /// Nothing more in this group matters.
    Settled(usize),
}

impl<'a> Skipper<'a> {
    pub fn new(problem: &'a Task) -> Self {
        let all = &problem.scoring.groups;
        let mut tests = vec![Demand::default(); problem.tests.len()];
        let mut groups = vec![Demand::default(); all.len()];
        let mut states = vec![GroupState::default(); all.len()];
        for (at, group) in all.iter().enumerate() {
            states[at].members_in_use = group.members.len();
            for (place, member) in group.members.iter().enumerate() {
                let node = match member {
                    Member::Test { index, .. } => &mut tests[*index],
                    Member::Group(inner) => &mut groups[*inner],
                };
                node.holders.push((at, place));
                node.users += 1;
            }
            group.needs.iter().for_each(|&needed| states[needed].dependants.push(at));
            group.capped_by.iter().for_each(|&cap| states[cap].caps.push(at));
            group.needs.iter().chain(&group.capped_by).for_each(|&used| groups[used].users += 1);
        }
        Self { problem, tests, groups, states }
    }

    /// Takes note of a test's result. Call it once for each test, in order.
    pub fn record(&mut self, index: usize, result: &TestResult) {
        // Only a failure leads to skipping, so the first failing test is always run.
        if !result.verdict.is_failure() {
            return;
        }
        let scoring = &self.problem.scoring;
        let mut steps = Vec::new();
        for &(at, place) in &self.tests[index].holders {
            let group = &scoring.groups[at];
            let Member::Test { worth, .. } = &group.members[place] else { continue };
            let tally = tally::of_test(scoring, group, worth.as_ref(), result);
            if !tally.passed {
                steps.push(Effect::MemberFailed(at, place));
                if tally.score.is_zero() && self.falls_with_a_member(at) {
                    steps.push(Effect::Lost(at));
                }
            }
        }
        while let Some(step) = steps.pop() {
            self.take(step, index, &mut steps);
        }
    }

    /// Why this test cannot change the score, given what has been recorded.
    pub fn reason(&self, index: usize) -> Option<String> {
        let cause = &self.problem.tests[self.tests[index].needless_since?];
        Some(format!("cannot change the score, since {} failed", visible(&cause.name)))
    }

    /// Whether a member that fails with 0 points settles the group.
    fn falls_with_a_member(&self, at: usize) -> bool {
        let group = &self.problem.scoring.groups[at];
        // Where the group stops at a failure, an earlier member may yet put this one out of play.
        group.combine == Combine::Min
            && !group.may_be_negative
            && !group.stops_at_failure
            && matches!(group.passes, Passes::IfAll | Passes::IfNoneRejected)
    }

    fn take(&mut self, step: Effect, cause: usize, steps: &mut Vec<Effect>) {
        let groups = &self.problem.scoring.groups;
        match step {
            Effect::MemberFailed(at, place) => {
                let group = &groups[at];
                self.states[at].failed_members += 1;
                if group.stops_at_failure {
                    self.release_members(at, place + 1, cause, steps);
                }
                let fails = match group.passes {
                    Passes::IfAll | Passes::IfNoneRejected => true,
                    Passes::IfAny => self.states[at].failed_members == group.members.len(),
                    Passes::Always => false,
                };
                if fails {
                    let step = if group.all_or_nothing { Effect::Lost } else { Effect::Failed };
                    steps.push(step(at));
                }
            }
            Effect::Failed(at) if !self.states[at].has_failed => {
                self.states[at].has_failed = true;
                let holders = self.groups[at].holders.iter();
                steps.extend(holders.map(|&(holder, place)| Effect::MemberFailed(holder, place)));
                steps.extend(self.states[at].dependants.iter().map(|&next| Effect::Lost(next)));
            }
            Effect::Lost(at) if !self.states[at].is_settled => {
                let holders = self.groups[at].holders.iter().map(|&(holder, _)| holder);
                steps.extend(
                    holders.filter(|&holder| self.falls_with_a_member(holder)).map(Effect::Lost),
                );
                // A capped group scores 0 but may still pass, which others may be waiting for.
                let capped = self.states[at].caps.iter().copied();
                steps.extend(
                    capped.filter(|&next| self.only_its_score_matters(next)).map(Effect::Lost),
                );
                steps.extend([Effect::Failed(at), Effect::Settled(at)]);
            }
            Effect::Settled(at) if !self.states[at].is_settled => {
                self.states[at].is_settled = true;
                self.release_members(at, 0, cause, steps);
                for &used in groups[at].needs.iter().chain(&groups[at].capped_by) {
                    // A group that adds to no other, such as the samples, is there to be shown.
                    if self.groups[used].release(cause) && !self.groups[used].holders.is_empty() {
                        steps.push(Effect::Settled(used));
                    }
                }
            }
            Effect::Failed(_) | Effect::Lost(_) | Effect::Settled(_) => {}
        }
    }

    /// Whether nothing turns on the group's passing. It is asked once one that caps it is lost.
    fn only_its_score_matters(&self, at: usize) -> bool {
        let groups = &self.problem.scoring.groups;
        let is_plain_total = |holder: usize| {
            let total = &groups[holder];
            holder + 1 == groups.len()
                && total.combine == Combine::Sum
                && !(total.stops_at_failure || total.all_or_nothing)
        };
        let is_bounded = |member: &Member| matches!(member, Member::Test { worth: Some(_), .. });
        self.states[at].dependants.is_empty()
            && !groups[at].may_be_negative
            && groups[at].members.iter().all(is_bounded)
            && self.groups[at].holders.iter().all(|&(holder, _)| is_plain_total(holder))
    }

    fn release_members(&mut self, at: usize, from: usize, cause: usize, steps: &mut Vec<Effect>) {
        let until = self.states[at].members_in_use;
        self.states[at].members_in_use = until.min(from);
        for member in &self.problem.scoring.groups[at].members[from.min(until)..until] {
            match *member {
                Member::Test { index, .. } => _ = self.tests[index].release(cause),
                Member::Group(inner) if self.groups[inner].release(cause) => {
                    steps.push(Effect::Settled(inner));
                }
                Member::Group(_) => {}
            }
        }
    }
}

impl Demand {
    /// One group stops needing it. Returns whether that was the last.
    fn release(&mut self, cause: usize) -> bool {
        self.users -= 1;
        self.needless_since = (self.users == 0).then_some(cause);
        self.users == 0
    }
}
