//! Polygon's points, for tests and for groups.

use std::collections::HashMap;
use std::path::Path;

use super::xml;
use crate::model::{
    Combine, Error, Group, Member, Package, Points, Result, Scale, Scoring, Test, TestlibScales,
};
use crate::package::checks::doubts;
use crate::package::parts::subtasks;
use crate::package::settings::parse_points;

/// Sets the problem's scoring, and returns what the numbers of its checker mean.
pub fn read(
    file: &Path,
    testset: &xml::Testset,
    is_percent: bool,
    problem: &mut Package,
) -> Result<TestlibScales> {
    let (task, listed, groups) = (&mut problem.task, &testset.tests.all, &testset.groups.all);
    if listed.iter().all(|it| it.points.is_none()) && groups.iter().all(|it| it.points.is_none()) {
        task.scoring = subtasks::pass_fail(task.tests.len());
        return Ok(TestlibScales { points: Scale::Unknown, partially_correct: Scale::Nothing });
    }
    task.scoring = scoring(file, testset, &mut task.tests)?;
    let is_worthless = crate::score::highest(&task.scoring).is_some_and(|it| it.is_zero());
    if is_worthless && groups.is_empty() && !is_percent {
        // Optimisation problems give each test 0 points, and their checkers any number.
        task.tests.iter_mut().for_each(|test| test.points = None);
        let members = (0..task.tests.len()).map(|index| Member::Test { index, worth: None });
        let group = Group { may_be_negative: true, ..Group::new(Combine::Sum, members.collect()) };
        task.scoring = Scoring::of(vec![group]);
    }
    // Where other tests have groups, a hidden one with neither a group nor points was forgotten.
    let has_group = |listed: &xml::Test| listed.group.as_ref().is_some_and(|it| !it.is_empty());
    let forgotten = task.tests.iter().zip(listed).filter(|(test, listed)| {
        !has_group(listed) && !test.visible && test.points.as_ref().is_some_and(Points::is_zero)
    });
    let doubt = doubts::ungrouped(&forgotten.map(|(test, _)| test).collect::<Vec<_>>());
    if let Some(doubt) = doubt.filter(|_| listed.iter().any(has_group)) {
        problem.doubt(doubt);
    }
    let points = if is_percent { Scale::OutOf(100) } else { Scale::Absolute };
    Ok(TestlibScales { points, partially_correct: Scale::Unknown })
}

fn scoring(file: &Path, testset: &xml::Testset, tests: &mut [Test]) -> Result<Scoring> {
    let points = |text: &Option<String>| {
        let points = text.as_deref().map(parse_points).transpose();
        points.map_err(|cause| Error::at(file, cause))
    };
    // The groups come in the order of their first tests.
    let mut groups: Vec<Group> = Vec::new();
    let mut index_of = HashMap::new();
    for (index, test) in tests.iter_mut().enumerate() {
        let listed = testset.tests.all.get(index);
        let name = listed.and_then(|it| it.group.as_deref()).filter(|name| !name.is_empty());
        let worth = listed.map_or(Ok(None), |it| points(&it.points))?.unwrap_or_default();
        let at = *index_of.entry(name).or_insert_with(|| {
            let name = name.map(String::from);
            groups.push(Group { name, ..Group::new(Combine::Sum, Vec::new()) });
            groups.len() - 1
        });
        groups[at].members.push(Member::test(index, &worth));
        test.points = Some(worth);
    }
    for listed in &testset.groups.all {
        let Some(&at) = index_of.get(&Some(&*listed.name)) else { continue };
        let group = &mut groups[at];
        let indices: Vec<_> = group.tests().collect();
        let sum: Points = indices.iter().flat_map(|&index| &tests[index].points).sum();
        let total = points(&listed.points)?.unwrap_or(sum.clone());
        match &*listed.points_policy {
            "complete-group" => {
                indices.iter().for_each(|&index| tests[index].points = Some(total.clone()));
                *group = Group::all(indices.into_iter(), &total).named(&listed.name);
            }
            "each-test" | "" if sum.is_zero() => {
                let share = total.shared_by(indices.len());
                indices.iter().for_each(|&index| tests[index].points = Some(share.clone()));
                *group = Group::sum(indices.into_iter(), &total).named(&listed.name);
            }
            "each-test" | "" => {}
            other => {
                let message = format!("juror does not support the points policy `{other}`");
                return Err(Error::at(file, message));
            }
        }
        // A group without tests cannot fail.
        let needed = listed.dependencies.all.iter();
        group.needs = needed.filter_map(|it| index_of.get(&Some(&*it.name)).copied()).collect();
    }
    subtasks::sum(file, groups)
}
