//! The `[[groups]]` of `problem.toml`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use globset::GlobSetBuilder;

use super::listed_tests::arguments;
use super::settings::{GroupRule, GroupSettings, Settings};
use crate::model::text::visible;
use crate::model::{
    Combine, Diagnostic, Error, Group, Member, Package, Points, Result, Scoring, Test, Total,
    Validation, Validator,
};
use crate::package::parts::{programs, subtasks};
use crate::package::settings::{TomlFile, nearest, parse_pattern, suggest};

/// Matching their patterns takes time in proportion to groups times tests.
const MOST_GROUPS: usize = 2000;

/// A group, before its tests are known.
struct GroupDraft<'a> {
    name: String,
    at: Range<usize>,
    settings: &'a GroupSettings,
}

/// Sets the problem's scoring, and what each test gets from its groups.
pub fn apply(document: &TomlFile, settings: &Settings, problem: &mut Package) -> Result<()> {
    let tests = &mut problem.task.tests;
    let total = settings.points.as_ref().map_or(Points::from(100), |points| points.0.clone());
    if settings.groups.is_empty() {
        let group = weighted_sum(tests, Vec::from_iter(0..tests.len()), &total);
        note_points(&group, tests);
        problem.task.scoring = Scoring::of(vec![group]);
        return Ok(());
    }
    if let Some(extra) = settings.groups.get(MOST_GROUPS) {
        let message = format!("more than {MOST_GROUPS} groups");
        let help = "put tests of equal worth into one group, with scoring = \"sum\"";
        return Err(document.error(extra.span(), message, help));
    }
    let drafts = settings.groups.iter().zip(1..).map(|(group, number): (_, usize)| {
        let name = group.get_ref().name.as_ref();
        GroupDraft {
            name: name.map_or(number.to_string(), |name| name.get_ref().clone()),
            at: name.map_or(group.span(), |name| name.span()),
            settings: group.get_ref(),
        }
    });
    let drafts: Vec<_> = drafts.collect();
    let stated = drafts.iter().map(|it| it.settings.points.as_ref().map(|points| &points.0));
    let share = subtasks::share_of_rest(&total, stated);
    problem.authoring.total =
        Some(if settings.points.is_some() { Total::Stated(total) } else { Total::Usual(total) });

    let members = members(document, &drafts, tests)?;
    set_limits(document, &drafts, &members, tests)?;
    set_validations(document, &drafts, &members, tests, &problem.authoring.validators)?;
    set_visibility(&drafts, &members, tests);
    set_memory_checks(&drafts, &members, tests);
    tests.iter_mut().for_each(|test| test.points = Some(Points::default()));
    let mut earlier = HashMap::new();
    let mut groups = Vec::new();
    for (draft, indices) in drafts.iter().zip(members) {
        let points = draft.settings.points.as_ref().map_or(&share, |points| &points.0);
        let mut group = match draft.settings.scoring {
            GroupRule::All => Group::all(indices.into_iter(), points),
            GroupRule::Sum => weighted_sum(tests, indices, points),
            GroupRule::Min => Group::min(indices.into_iter(), points),
        };
        for name in &draft.settings.depends_on {
            group.needs.push(*earlier.get(name.get_ref().as_str()).ok_or_else(|| {
                let help =
                    suggest(name.get_ref(), drafts[..groups.len()].iter().map(|it| &*it.name));
                let message = format!("no group above this one is named `{}`", name.get_ref());
                document.error(name.span(), message, help.unwrap_or_default())
            })?);
        }
        if earlier.insert(draft.name.as_str(), groups.len()).is_some() {
            let message = format!("two groups are named `{}`", draft.name);
            return Err(document.error(draft.at.clone(), message, "rename one"));
        }
        note_points(&group, tests);
        groups.push(group.named(&draft.name));
    }
    for (at, draft) in drafts.iter().enumerate() {
        let weights: HashSet<_> = groups[at]
            .tests()
            .map(|it| problem.task.tests[it].weight.clone().unwrap_or(1.into()).to_string())
            .collect();
        if weights.len() > 1 && groups[at].combine != Combine::Sum {
            let message = format!("weights do not count in the group `{}`", visible(&draft.name));
            problem.doubt(Diagnostic::new(message).help("give it scoring = \"sum\""));
        }
        if share.is_zero()
            && draft.settings.points.is_none()
            && groups[at].tests().any(|index| !problem.task.tests[index].visible)
            && !groups.iter().any(|group| group.needs.contains(&at))
        {
            let message = format!("no points are left for the group `{}`", visible(&draft.name));
            problem.doubt(Diagnostic::new(message).help("give it some, or `points = 0`"));
        }
    }
    problem.task.scoring = Scoring::sum_of(groups);
    Ok(())
}

/// The tests share the points by their weights.
fn weighted_sum(tests: &[Test], indices: Vec<usize>, points: &Points) -> Group {
    let weights: Vec<_> =
        indices.iter().map(|&at| tests[at].weight.clone().unwrap_or(1.into())).collect();
    let unit = points.over(&weights.iter().sum()).unwrap_or_default();
    let members =
        indices.into_iter().zip(&weights).map(|(at, weight)| Member::test(at, &(&unit * weight)));
    Group::new(Combine::Sum, members.collect())
}

/// A test's full points are the most that it is worth in any group.
fn note_points(group: &Group, tests: &mut [Test]) {
    for member in &group.members {
        if let Member::Test { index, worth } = member {
            let test = &mut tests[*index];
            test.points = test.points.take().max(worth.clone());
        }
    }
}

/// The tests of each group. A pattern matches a test's name or one of its folders, with or
/// without a folder that holds all the tests.
fn members(document: &TomlFile, drafts: &[GroupDraft], tests: &[Test]) -> Result<Vec<Vec<usize>>> {
    let mut patterns = Vec::new();
    for (group, draft) in drafts.iter().enumerate() {
        match &draft.settings.tests {
            Some(listed) if listed.is_empty() => {
                let help = "list some, such as [\"small-*\"]";
                return Err(document.error(draft.at.clone(), "this group has no tests", help));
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
        let glob = parse_pattern(pattern.trim_end_matches('/'), false);
        set.add(glob.map_err(|cause| document.error(at.clone(), "not a pattern", cause))?);
    }
    let set = set.build().map_err(|error| Error::at(&document.path, error))?;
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
            let like = nearest(pattern, names).map_or(&*first.name, |it| it.0);
            let help = format!("tests have names like `{}`", visible(like));
            Err(document.error(at.clone(), format!("no test matches `{pattern}`"), help))
        }
        _ => Ok(members),
    }
}

/// A test is validated once for each of its groups.
fn set_validations(
    document: &TomlFile,
    drafts: &[GroupDraft],
    members: &[Vec<usize>],
    tests: &mut [Test],
    validators: &[Validator],
) -> Result<()> {
    let is_testlib = validators.iter().any(|it| programs::is_testlib_validator(&it.source));
    for (draft, members) in drafts.iter().zip(members) {
        let own = &draft.settings.validator_args;
        if let Some(args) = own.as_ref().filter(|_| validators.is_empty()) {
            let help = "name one with `validator`, above the first [[groups]]";
            return Err(document.error(args.span(), "there is no validator to take these", help));
        }
        let mut arguments = arguments(document, own)?;
        if is_testlib && !arguments.iter().any(|word| word == "--group") {
            arguments.extend(["--group".into(), draft.name.clone()]);
        }
        let validation = Validation { validator: 0, arguments };
        for &index in members {
            let all = tests[index].validations.get_or_insert_default();
            if !all.contains(&validation) {
                all.push(validation.clone());
            }
        }
    }
    Ok(())
}

/// What a group says beats a test's name, and `false` beats another group's `true`.
fn set_visibility(drafts: &[GroupDraft], members: &[Vec<usize>], tests: &mut [Test]) {
    for said in [true, false] {
        let groups = drafts.iter().zip(members).filter(|(it, _)| it.settings.visible == Some(said));
        groups.flat_map(|(_, members)| members).for_each(|&index| tests[index].visible = said);
    }
}

/// A test is run once, so it is checked if any of its groups asks for that.
fn set_memory_checks(drafts: &[GroupDraft], members: &[Vec<usize>], tests: &mut [Test]) {
    for said in [false, true] {
        let groups =
            drafts.iter().zip(members).filter(|(it, _)| it.settings.check_memory == Some(said));
        groups
            .flat_map(|(_, members)| members)
            .for_each(|&index| tests[index].checks_memory = said);
    }
}

fn set_limits(
    document: &TomlFile,
    drafts: &[GroupDraft],
    members: &[Vec<usize>],
    tests: &mut [Test],
) -> Result<()> {
    let mut given = vec![(None, None); tests.len()];
    for (draft, members) in drafts.iter().zip(members) {
        let time = draft.settings.time_limit.map(|time| time.0);
        let memory = draft.settings.memory_limit.map(|size| size.0);
        for &index in members {
            let (test, given) = (&mut tests[index], &mut given[index]);
            if time.zip(given.0).is_some_and(|(a, b)| a != b)
                || memory.zip(given.1).is_some_and(|(a, b)| a != b)
            {
                let message = format!("two groups give `{}` different limits", visible(&test.name));
                let help = "a test is run once; keep it in one group, and use depends_on";
                return Err(document.error(draft.at.clone(), message, help));
            }
            *given = (time.or(given.0), memory.or(given.1));
            test.limits.time = time.unwrap_or(test.limits.time);
            test.limits.memory = memory.unwrap_or(test.limits.memory);
        }
    }
    Ok(())
}
