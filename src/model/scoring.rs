//! How the tests of a problem add up to a score.

use super::Points;

/// A tree of groups. Without any, all tests share 100 points equally.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Scoring {
    /// Each refers only to groups before it. The last is the whole problem.
    pub groups: Vec<Group>,
    /// Whether a share of a test's points is rounded down to a whole number.
    pub whole_points: bool,
}

/// Tests and smaller groups that are scored together.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Group {
    /// A group without a name is not reported.
    pub name: Option<String>,
    /// In the order in which they count.
    pub members: Vec<Member>,
    pub combine: Combine,
    pub passes: Passes,
    /// Whether it scores 0 unless it passes.
    pub all_or_nothing: bool,
    /// Whether the members after the first that fails are left out.
    pub stops_at_failure: bool,
    /// What a failed test earns.
    pub failure_score: Points,
    /// Whether a score below 0 can occur, so that a minimum of 0 settles nothing.
    pub may_be_negative: bool,
    /// Groups that must pass; otherwise this one scores 0 and does not pass.
    pub needs: Vec<usize>,
    /// Groups whose fraction of their points is the most that this one can earn of its own.
    pub capped_by: Vec<usize>,
    /// The highest score, where the members' worth does not tell.
    pub stated_max: Option<Points>,
    /// The part of its points still at stake: 1, until tests are filtered out.
    pub share: Points,
    /// If set, the problem's grader is run with these, and its word replaces `combine` and `passes`.
    pub grader_args: Option<Vec<String>>,
}

/// What a group holds.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Member {
    /// A test, which may be in other groups too, and what it earns in this one when accepted.
    /// With no worth, the checker gives a score that has no upper bound.
    Test {
        index: usize,
        worth: Option<Points>,
    },
    Group(usize),
}

/// How the members' scores make the group's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Combine {
    Sum,
    Average,
    Min,
    Max,
}

/// When a group has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Passes {
    /// Every member passed; a partly correct test has not.
    IfAll,
    /// Every member passed; a partly correct test has.
    IfNoneRejected,
    /// Some member passed; a partly correct test has.
    IfAny,
    Always,
}

impl Member {
    pub fn test(index: usize, worth: &Points) -> Self {
        Self::Test { index, worth: Some(worth.clone()) }
    }
}

impl Group {
    /// An unnamed group that only combines its members.
    pub fn new(combine: Combine, members: Vec<Member>) -> Self {
        Self {
            name: None,
            members,
            combine,
            passes: Passes::IfAll,
            all_or_nothing: false,
            stops_at_failure: false,
            failure_score: Points::default(),
            may_be_negative: false,
            needs: Vec::new(),
            capped_by: Vec::new(),
            stated_max: None,
            share: Points::from(1),
            grader_args: None,
        }
    }

    /// The tests share the points equally.
    pub fn sum(tests: impl ExactSizeIterator<Item = usize>, points: &Points) -> Self {
        let worth = points.shared_by(tests.len());
        Self::new(Combine::Sum, tests.map(|index| Member::test(index, &worth)).collect())
    }

    /// The worst test decides which fraction of the points is earned.
    pub fn min(tests: impl Iterator<Item = usize>, points: &Points) -> Self {
        Self::new(Combine::Min, tests.map(|index| Member::test(index, points)).collect())
    }

    /// The points are earned only if every test is accepted.
    pub fn all(tests: impl Iterator<Item = usize>, points: &Points) -> Self {
        Self { all_or_nothing: true, ..Self::min(tests, points) }
    }

    /// The tests that are directly in it.
    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.members.iter().filter_map(|member| match member {
            Member::Test { index, .. } => Some(*index),
            Member::Group(_) => None,
        })
    }

    /// Its other rules are set so that they promise nothing about what the grader will say.
    pub fn graded(self, args: Vec<String>) -> Self {
        Self {
            grader_args: Some(args),
            combine: Combine::Sum,
            passes: Passes::Always,
            may_be_negative: true,
            ..self
        }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

impl Scoring {
    /// The scoring whose last group is the whole problem.
    pub fn of(groups: Vec<Group>) -> Self {
        Self { groups, whole_points: false }
    }

    /// The problem's score is the sum of these groups.
    pub fn sum_of(mut groups: Vec<Group>) -> Self {
        groups.push(Group::new(Combine::Sum, (0..groups.len()).map(Member::Group).collect()));
        Self::of(groups)
    }

    /// Gives each test its new index, or drops it. A group that is not a sum keeps the share of
    /// its points that it keeps of its members, so a part of the tests never earns the whole.
    pub(super) fn renumber(&mut self, new_index: &[Option<usize>]) {
        let mut changed = vec![false; self.groups.len()];
        let mut emptied = changed.clone();
        for (at, group) in self.groups.iter_mut().enumerate() {
            let before = group.members.len();
            group.members.retain_mut(|member| match member {
                Member::Test { index, .. } => new_index[*index].map(|new| *index = new).is_some(),
                Member::Group(inner) => !emptied[*inner],
            });
            let after = group.members.len();
            emptied[at] = after == 0;
            changed[at] = after < before
                || group.members.iter().any(|m| matches!(m, Member::Group(g) if changed[*g]));
            if changed[at] {
                group.stated_max = None;
            }
            if group.combine != Combine::Sum {
                group.share = (&group.share * &Points::from(after as i64)).shared_by(before);
            }
            if emptied[at] {
                group.name = None;
            }
            group.needs.retain(|&needed| !emptied[needed]);
            group.capped_by.retain(|&cap| !emptied[cap]);
        }
    }
}
