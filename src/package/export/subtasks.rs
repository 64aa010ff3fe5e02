//! A problem's scoring as a list of subtasks whose scores are added up.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::draft::Draft;
use crate::model::text::visible;
use crate::model::{Combine, Group, Member, Passes, Points, Result, Scoring};
use crate::score;

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub tests: Vec<usize>,
    pub points: Points,
    /// Whether the tests share the points equally. Otherwise the worst one decides.
    pub is_sum: bool,
    /// Whether a partly correct test earns nothing.
    pub is_all_or_nothing: bool,
    /// The earlier subtasks that must be passed, directly or not.
    pub needs: BTreeSet<usize>,
}

impl Subtask {
    /// What one test earns in it.
    pub fn worth(&self) -> Points {
        self.points.shared_by(if self.is_sum { self.tests.len() } else { 1 })
    }

    /// Its tests and those that it needs, for a target without dependencies.
    pub fn with_needed_tests(&self, all: &[Self], draft: &Draft) -> Result<Vec<usize>> {
        if self.is_sum && !self.needs.is_empty() {
            let name = visible(&self.name);
            return Err(draft.refusal(format!("the group `{name}`, a sum that depends on others")));
        }
        let needed = self.needs.iter().flat_map(|at| &all[*at].tests);
        Ok(Vec::from_iter(BTreeSet::from_iter(needed.chain(&self.tests).copied())))
    }
}

/// Tests that count nowhere make a last subtask, which is worth nothing.
pub fn of(draft: &Draft) -> Result<Vec<Subtask>> {
    let task = &draft.problem.task;
    let mut scoring = task.scoring.clone();
    if scoring.groups.is_empty() {
        scoring = Scoring::of(vec![Group::sum(0..task.tests.len(), &100.into())]);
    }
    let mut list = List { groups: &scoring.groups, subtasks: Vec::new(), places: BTreeMap::new() };
    list.add(scoring.groups.len() - 1, &BTreeSet::new(), true).map_err(|it| draft.refusal(it))?;
    let counted: BTreeSet<_> = list.subtasks.iter().flat_map(|it| it.tests.clone()).collect();
    let rest = (0..task.tests.len()).filter(|at| !counted.contains(at));
    list.push("unscored", rest.collect(), Points::default(), false, &BTreeSet::new());
    Ok(list.subtasks)
}

struct List<'a> {
    groups: &'a [Group],
    subtasks: Vec<Subtask>,
    /// By group: the subtasks that it became.
    places: BTreeMap<usize, Range<usize>>,
}

impl List<'_> {
    /// A group that is only needed by others does not `count`. The error follows "it has".
    fn add(&mut self, at: usize, needs: &BTreeSet<usize>, counts: bool) -> Result<(), String> {
        let Group {
            name,
            members,
            combine,
            passes: _,
            all_or_nothing,
            stops_at_failure,
            failure_score,
            may_be_negative,
            needs: own_needs,
            capped_by,
            stated_max: _,
            share: _,
            grader_args: _,
        } = &self.groups[at];
        let name = name.as_deref().map_or("tests", |it| it.trim_start_matches("secret/"));
        let refuse = |how| Err(format!("the group `{}`, {how}", visible(name)));
        let most = score::highest(&Scoring::of(self.groups[..=at].to_vec()));
        let Some(most) = most.filter(|_| !may_be_negative && failure_score.is_zero()) else {
            return refuse("whose scores are free, or earned by failing");
        };
        let mut needs = needs.clone();
        for &needed in own_needs.iter().chain(capped_by) {
            if !self.places.contains_key(&needed) {
                self.add(needed, &BTreeSet::new(), false)?;
            }
            if capped_by.contains(&needed) && self.groups[needed].combine != Combine::Min {
                return refuse("whose score is capped by a sum");
            }
            self.need(needed, &mut needs).or_else(&refuse)?;
        }
        let first = self.subtasks.len();
        let tests: Vec<_> = self.groups[at].tests().collect();
        let is_flat = tests.len() == members.len();
        if !counts || most.is_zero() {
            self.push(name, self.tests_below(at), Points::default(), false, &needs);
        } else if is_flat && (*all_or_nothing || *combine == Combine::Min || tests.len() == 1) {
            self.push(name, tests, most, false, &needs);
            self.subtasks[first].is_all_or_nothing = *all_or_nothing;
        } else if *combine == Combine::Sum || is_flat && *combine == Combine::Average {
            if *stops_at_failure && !tests.is_empty() {
                return refuse("a sum that ends at its first failure");
            }
            let parts = if *combine == Combine::Sum { 1 } else { tests.len() };
            let mut by_worth = BTreeMap::<_, Vec<_>>::new();
            for member in members {
                match member {
                    Member::Test { index, worth } => {
                        by_worth.entry(worth.clone().unwrap_or_default()).or_default().push(*index);
                    }
                    Member::Group(inner) => {
                        self.add(*inner, &needs, true)?;
                        if *stops_at_failure && Some(member) != members.last() {
                            self.need(*inner, &mut needs).or_else(&refuse)?;
                        }
                    }
                }
            }
            for (worth, tests) in by_worth {
                let points = (&worth * &Points::from(tests.len() as i64)).shared_by(parts);
                self.push(name, tests, points, true, &needs);
            }
        } else {
            return refuse("whose score is a maximum, or no sum of the groups in it");
        }
        self.places.insert(at, first..self.subtasks.len());
        Ok(())
    }

    fn need(&self, group: usize, needs: &mut BTreeSet<usize>) -> Result<(), &'static str> {
        match self.groups[group].passes {
            Passes::Always => {}
            Passes::IfAny => return Err("which depends on passing any test of another"),
            Passes::IfAll | Passes::IfNoneRejected => {
                for at in self.places[&group].clone() {
                    needs.extend(self.subtasks[at].needs.iter().chain([&at]));
                }
            }
        }
        Ok(())
    }

    fn tests_below(&self, group: usize) -> Vec<usize> {
        let tests = self.groups[group].members.iter().flat_map(|member| match member {
            Member::Test { index, .. } => vec![*index],
            Member::Group(inner) => self.tests_below(*inner),
        });
        tests.collect()
    }

    fn push(
        &mut self,
        name: &str,
        tests: Vec<usize>,
        points: Points,
        is_sum: bool,
        needs: &BTreeSet<usize>,
    ) {
        if !tests.is_empty() {
            let is_sum = is_sum && tests.len() > 1 && !points.is_zero();
            let (name, needs) = (name.into(), needs.clone());
            self.subtasks.push(Subtask {
                name,
                tests,
                points,
                is_sum,
                is_all_or_nothing: false,
                needs,
            });
        }
    }
}
