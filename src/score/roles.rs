//! What part each test has in the score, so that a report can explain a mark.

use super::tally;
use crate::model::{Combine, Member, Points, Scoring};

#[derive(Clone, Default)]
pub struct TestRole {
    /// The places, among the named groups, of those that it is directly in.
    pub groups: Vec<usize>,
    /// It is false only where the test surely cannot change the score.
    pub is_scored: bool,
}

/// Each group's place among those that have a name, and so are reported.
pub fn places(scoring: &Scoring) -> Vec<Option<usize>> {
    let mut next = 0..;
    scoring.groups.iter().map(|group| group.name.as_ref().and_then(|_| next.next())).collect()
}

pub fn of(scoring: &Scoring, tests: usize) -> Vec<TestRole> {
    let (places, maxima) = (places(scoring), tally::maxima(scoring));
    let mut roles = vec![TestRole::default(); tests];
    // Whether each group's points count, and whether its passing does.
    let mut counts = vec![(false, false); scoring.groups.len()];
    counts.last_mut().into_iter().for_each(|whole| whole.0 = true);
    let is_nothing = |worth: &Option<Points>| worth.as_ref().is_some_and(Points::is_zero);
    for (at, group) in scoring.groups.iter().enumerate().rev() {
        let is_plain = !group.may_be_negative && group.failure_score.is_zero();
        let earns = counts[at].0 && !(is_plain && is_nothing(&maxima[at]));
        let only_adds = is_plain
            && group.combine == Combine::Sum
            && !(group.all_or_nothing || group.stops_at_failure);
        let passing_counts = counts[at].1 || (earns && !only_adds);
        for member in &group.members {
            match member {
                Member::Test { index, worth } => {
                    roles[*index].groups.splice(..0, places[at]);
                    roles[*index].is_scored |= passing_counts || (earns && !is_nothing(worth));
                }
                Member::Group(inner) => {
                    counts[*inner].0 |= earns;
                    counts[*inner].1 |= passing_counts;
                }
            }
        }
        if earns || passing_counts {
            group.needs.iter().chain(&group.capped_by).for_each(|&it| counts[it] = (true, true));
        }
    }
    roles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Group;

    #[test]
    fn a_test_worth_nothing_counts_only_if_others_depend_on_it() {
        let groups = vec![
            Group::sum(0..1, &0.into()),
            Group::all(1..2, &0.into()).named("gate"),
            Group { needs: vec![1], ..Group::sum(2..3, &100.into()).named("main") },
        ];
        let roles = of(&Scoring::sum_of(groups), 4);
        let roles: Vec<_> = roles.iter().map(|it| (&it.groups[..], it.is_scored)).collect();
        assert_eq!(roles, [(&[][..], false), (&[0], true), (&[1], true), (&[], false)]);
    }
}
