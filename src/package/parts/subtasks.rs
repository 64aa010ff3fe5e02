//! Scoring that several formats share.

use std::path::Path;

use crate::model::text::visible;
use crate::model::{Error, Group, Points, Result, Scoring};

/// Gives points only for passing every test, so that judging ends at the first failure.
pub fn pass_fail(tests: usize) -> Scoring {
    Scoring::of(vec![Group::all(0..tests, &Points::from(100))])
}

/// Adds up subtasks, which may depend on later ones. Each is put after those it depends on.
pub fn sum(settings: &Path, subtasks: Vec<Group>) -> Result<Scoring> {
    let mut place = vec![None; subtasks.len()];
    let mut is_open = vec![false; subtasks.len()];
    let mut placed = 0;
    let mut stack: Vec<_> = (0..subtasks.len()).rev().map(|at| (at, false)).collect();
    while let Some((at, is_ready)) = stack.pop() {
        if is_ready {
            place[at] = Some(placed);
            placed += 1;
        } else if place[at].is_none() {
            if std::mem::replace(&mut is_open[at], true) {
                let name = visible(subtasks[at].name.as_deref().unwrap_or_default());
                return Err(Error::at(settings, format!("`{name}` depends on itself")));
            }
            stack.push((at, true));
            let earlier = subtasks[at].needs.iter().chain(&subtasks[at].capped_by);
            stack.extend(earlier.map(|&other| (other, false)));
        }
    }
    let place: Vec<usize> = place.into_iter().flatten().collect();
    let mut subtasks: Vec<_> = place.iter().zip(subtasks).collect();
    subtasks.sort_by_key(|(place, _)| **place);
    let renumbered = subtasks.into_iter().map(|(_, mut group)| {
        group.needs.iter_mut().chain(&mut group.capped_by).for_each(|at| *at = place[*at]);
        group
    });
    Ok(Scoring::sum_of(renumbered.collect()))
}

/// The parts that state no points share the rest of the total equally, and each gets this.
pub fn share_of_rest<'a>(
    total: &Points,
    parts: impl Iterator<Item = Option<&'a Points>> + Clone,
) -> Points {
    let stated: Points = parts.clone().flatten().sum();
    (total - &stated).max(Points::default()).shared_by(parts.filter(Option::is_none).count())
}
