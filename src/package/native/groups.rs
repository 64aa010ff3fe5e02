//! The `[[groups]]` of `problem.toml`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use globset::GlobSetBuilder;

use super::settings::{Document, GroupSettings, Rule, Settings, suggest};
use crate::model::text::visible;
use crate::model::{Group, Member, Package, Points, Result, Scoring, Test, Total};

/// Matching their patterns takes time in proportion to groups times tests.
const MOST_GROUPS: usize = 2000;

/// A group, before its tests are known.
struct Draft<'a> {
    name: String,
    at: Range<usize>,
    settings: &'a GroupSettings,
}

/// Sets the problem's scoring, and what each test gets from its groups.
pub fn apply(document: &Document, settings: &Settings, problem: &mut Package) -> Result<()> {
    let total = settings.points.as_ref().map_or(Points::from(100), |points| points.0.clone());
    if settings.groups.is_empty() {
        let share = total.shared_by(problem.task.tests.len());
        problem.task.tests.iter_mut().for_each(|test| test.points = Some(share.clone()));
        problem.task.scoring = Scoring::of(vec![Group::sum(0..problem.task.tests.len(), &total)]);
        return Ok(());
    }
    if let Some(extra) = settings.groups.get(MOST_GROUPS) {
        let message = format!("more than {MOST_GROUPS} groups");
        let help = "put tests of equal worth into one group, with scoring = \"sum\"";
        return Err(document.mistake(extra.span(), message, help));
    }
    let drafts = settings.groups.iter().zip(1..).map(|(group, number): (_, usize)| {
        let name = group.get_ref().name.as_ref();
        Draft {
            name: name.map_or(number.to_string(), |name| name.get_ref().clone()),
            at: name.map_or(group.span(), |name| name.span()),
            settings: group.get_ref(),
        }
    });
    let drafts: Vec<_> = drafts.collect();
    let stated: Vec<_> = drafts.iter().flat_map(|it| &it.settings.points).map(|it| &it.0).collect();
    let stated_total: Points = stated.iter().copied().sum();
    let rest = (&total - &stated_total).max(Points::default());
    let share = rest.shared_by(drafts.len() - stated.len());
    problem.authoring.total =
        Some(if settings.points.is_some() { Total::Stated(total) } else { Total::Usual(total) });

    let members = members(document, &drafts, &problem.task.tests)?;
    set_limits(document, &drafts, &members, &mut problem.task.tests)?;
    set_visibility(&drafts, &members, &mut problem.task.tests);
    problem.task.tests.iter_mut().for_each(|test| test.points = Some(Points::default()));
    let mut earlier = HashMap::new();
    let mut groups = Vec::new();
    for (draft, tests) in drafts.iter().zip(members) {
        let points = draft.settings.points.as_ref().map_or(&share, |points| &points.0);
        let mut group = match draft.settings.scoring {
            Rule::All => Group::all(tests.into_iter(), points),
            Rule::Sum => Group::sum(tests.into_iter(), points),
            Rule::Min => Group::min(tests.into_iter(), points),
        };
        for name in &draft.settings.depends_on {
            group.needs.push(*earlier.get(name.get_ref().as_str()).ok_or_else(|| {
                let help =
                    suggest(name.get_ref(), drafts[..groups.len()].iter().map(|it| &*it.name));
                let message = format!("no group above this one is named `{}`", name.get_ref());
                document.mistake(name.span(), message, help.unwrap_or_default())
            })?);
        }
        if earlier.insert(draft.name.as_str(), groups.len()).is_some() {
            let message = format!("two groups are named `{}`", draft.name);
            return Err(document.mistake(draft.at.clone(), message, "rename one"));
        }
        for member in &group.members {
            if let Member::Test { index, worth } = member {
                let test = &mut problem.task.tests[*index];
                test.points = test.points.take().max(worth.clone());
            }
        }
        groups.push(group.named(&draft.name));
    }
    for (at, draft) in drafts.iter().enumerate() {
        if share.is_zero()
            && draft.settings.points.is_none()
            && groups[at].tests().any(|index| !problem.task.tests[index].visible)
            && !groups.iter().any(|group| group.needs.contains(&at))
        {
            problem.doubt(format!(
                "no points are left for the group `{}`; give it some, or `points = 0`",
                visible(&draft.name)
            ));
        }
    }
    problem.task.scoring = Scoring::sum_of(groups);
    Ok(())
}

/// The tests of each group. A pattern matches a test's name or one of its folders, with or
/// without a folder that holds all the tests.
fn members(document: &Document, drafts: &[Draft], tests: &[Test]) -> Result<Vec<Vec<usize>>> {
    let mut patterns = Vec::new();
    for (group, draft) in drafts.iter().enumerate() {
        match &draft.settings.tests {
            Some(listed) if listed.is_empty() => {
                let help = "list some, such as [\"small-*\"]";
                return Err(document.mistake(draft.at.clone(), "this group has no tests", help));
            }
            Some(listed) => {
                patterns.extend(listed.iter().map(|it| (group, it.get_ref().clone(), it.span())));
            }
            None => {
                let name = globset::escape(&draft.name);
                patterns.push((group, format!("{name}{{[-_]*,}}"), draft.at.clone()));
            }
        }
    }
    let mut set = GlobSetBuilder::new();
    for (_, pattern, at) in &patterns {
        let glob = crate::package::parse_pattern(pattern.trim_end_matches('/'), false);
        set.add(glob.map_err(|cause| document.mistake(at.clone(), "not a pattern", cause))?);
    }
    let set = set.build().map_err(|error| crate::package::fault(&document.path, error))?;
    let mut members = vec![Vec::new(); drafts.len()];
    let mut is_used = vec![false; patterns.len()];
    let top = tests.first().and_then(|first| first.name.split_inclusive('/').next());
    let top =
        top.filter(|top| top.ends_with('/') && tests.iter().all(|test| test.name.starts_with(top)));
    for (index, Test { name, .. }) in tests.iter().enumerate() {
        let spellings = top.map(|top| &name[top.len()..]).into_iter().chain([name.as_str()]);
        let parts = spellings.flat_map(|name| Path::new(name).ancestors());
        let parts = parts.filter(|part| !part.as_os_str().is_empty());
        for matched in parts.flat_map(|part| set.matches(part)) {
            is_used[matched] = true;
            let group = &mut members[patterns[matched].0];
            if group.last() != Some(&index) {
                group.push(index);
            }
        }
    }
    match (is_used.iter().position(|used| !used), tests.first()) {
        (Some(unused), Some(first)) => {
            let (_, pattern, at) = &patterns[unused];
            let names = tests.iter().map(|test| test.name.as_str());
            let like =
                crate::package::wording::nearest(pattern, names).map_or(&*first.name, |it| it.0);
            let help = format!("tests have names like `{}`", visible(like));
            Err(document.mistake(at.clone(), format!("no test matches `{pattern}`"), help))
        }
        _ => Ok(members),
    }
}

/// What a group says beats a test's name, and `false` beats another group's `true`.
fn set_visibility(drafts: &[Draft], members: &[Vec<usize>], tests: &mut [Test]) {
    for said in [true, false] {
        let groups = drafts.iter().zip(members).filter(|(it, _)| it.settings.visible == Some(said));
        groups.flat_map(|(_, members)| members).for_each(|&index| tests[index].visible = said);
    }
}

fn set_limits(
    document: &Document,
    drafts: &[Draft],
    members: &[Vec<usize>],
    tests: &mut [Test],
) -> Result<()> {
    let mut given = vec![(None, None); tests.len()];
    for (draft, members) in drafts.iter().zip(members) {
        let time = draft.settings.time_limit.map(|time| time.0);
        let memory = draft.settings.memory_limit.map(|size| size.0.0);
        for &index in members {
            let (test, given) = (&mut tests[index], &mut given[index]);
            if time.zip(given.0).is_some_and(|(a, b)| a != b)
                || memory.zip(given.1).is_some_and(|(a, b)| a != b)
            {
                let message = format!("two groups give `{}` different limits", visible(&test.name));
                let help = "a test is run once; keep it in one group, and use depends_on";
                return Err(document.mistake(draft.at.clone(), message, help));
            }
            *given = (time.or(given.0), memory.or(given.1));
            test.limits.time = time.unwrap_or(test.limits.time);
            test.limits.memory = memory.unwrap_or(test.limits.memory);
        }
    }
    Ok(())
}
