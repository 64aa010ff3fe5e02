//! Scoring of version 2025-09: `secret` holds either tests or groups, and samples never score.

use super::data::DataFolder;
use crate::model::{Combine, Error, Group, Member, Passes, Points, Result, Scoring, Test};
use crate::package::settings::{Table, parse_points};

/// What `test_group.yaml` says.
struct GroupRules {
    /// `None` is unbounded.
    max_score: Option<Points>,
    /// `None` is pass-fail.
    combine: Option<Combine>,
    required: Vec<String>,
    settings: Table,
}

pub fn read(data: &DataFolder, tests: &mut [Test]) -> Result<Scoring> {
    let mut groups = Vec::new();
    if let Some(sample) = data.folder("sample") {
        sample.tests().into_iter().for_each(|index| tests[index].unscored = true);
        let group = Group::sum(sample.tests().into_iter(), &Points::default());
        groups.push(group.named("sample"));
    }
    let Some(secret) = data.folder("secret") else {
        return Ok(Scoring::sum_of(groups));
    };
    let whole = GroupRules::read(secret, Some(100.into()), Some(Combine::Sum))?;
    let needs = whole.needs(&groups)?;
    if !secret.folders().any(|node| node.is_declared) {
        groups.push(Group { needs, ..whole.group_of(secret, tests)? });
        return Ok(Scoring::of(groups));
    }
    if secret.folders().filter(|node| node.is_declared).count() < secret.children.len() {
        let error = Error::at(&secret.path, "it holds both groups and other tests");
        return Err(error.help("give each subfolder a test_group.yaml"));
    }
    let mut members = Vec::new();
    for node in secret.folders() {
        let rules = GroupRules::read(node, None, None)?;
        if rules.max_score.is_none() && whole.max_score.is_some() {
            return Err(rules.settings.error("max_score", "it is needed, since secret is bounded"));
        }
        let group = Group { needs: rules.needs(&groups)?, ..rules.group_of(node, tests)? };
        members.push(Member::Group(groups.len()));
        groups.push(group.named(&node.name));
    }
    let mut root = Group {
        needs,
        passes: Passes::IfNoneRejected,
        ..Group::new(whole.combine.unwrap_or(Combine::Min), members)
    };
    if whole.combine.is_none() {
        root =
            Group { needs: root.needs, ..Group::all(secret.tests().into_iter(), whole.bound()?) };
    } else if let Some(most) = &whole.max_score {
        let reachable =
            crate::score::highest(&Scoring::of([&groups[..], &[root.clone()]].concat()));
        if let Some(reachable) = reachable.filter(|reachable| reachable > most) {
            let message =
                format!("the groups give {reachable} points, but secret has at most {most}");
            return Err(Error::at(&secret.path, message));
        }
        root.stated_max = Some(most.clone());
    }
    groups.push(root);
    Ok(Scoring::of(groups))
}

impl GroupRules {
    fn read(
        node: &DataFolder,
        max_score: Option<Points>,
        combine: Option<Combine>,
    ) -> Result<Self> {
        let mut settings = node.settings.clone();
        // The drafts kept the same three settings under `scoring`.
        let mut keys = ["max_score", "score_aggregation"];
        if settings.peek("scoring").is_some() {
            (settings, keys) = (settings.table("scoring")?, ["score", "aggregation"]);
        }
        let stated = settings.parsed(keys[0], |text| match text {
            "unbounded" => Ok(None),
            _ => parse_points(text).map(Some),
        })?;
        let rules = [("pass-fail", None), ("sum", Some(Combine::Sum)), ("min", Some(Combine::Min))];
        let chosen = settings.choice(keys[1], &rules)?;
        let mut required = settings.texts("require_pass")?.unwrap_or_default();
        required.extend(settings.texts("require-pass")?.unwrap_or_default());
        let (max_score, combine) = (stated.unwrap_or(max_score), chosen.unwrap_or(combine));
        Ok(Self { max_score, combine, required, settings })
    }

    fn bound(&self) -> Result<&Points> {
        let unbounded = || self.settings.error("max_score", "a pass-fail group needs one");
        self.max_score.as_ref().ok_or_else(unbounded)
    }

    fn needs(&self, earlier: &[Group]) -> Result<Vec<usize>> {
        let needs = self.required.iter().filter_map(|name| {
            match earlier.iter().position(|group| group.name.as_ref() == Some(name)) {
                None if name == "sample" => None,
                found => Some(found.ok_or_else(|| {
                    self.settings.error("require_pass", format!("`{name}` is no earlier group"))
                })),
            }
        });
        needs.collect()
    }

    fn group_of(&self, node: &DataFolder, tests: &mut [Test]) -> Result<Group> {
        if let Some((settings, key)) = node.folders().find_map(DataFolder::current_scoring) {
            return Err(settings.unsupported(key, "groups inside groups in this version"));
        }
        let indices = node.tests();
        let worth = match self.combine {
            None => Some(self.bound()?.clone()),
            Some(Combine::Sum) => self.max_score.as_ref().map(|it| it.shared_by(indices.len())),
            Some(_) => self.max_score.clone(),
        };
        let members = indices.into_iter().map(|index| {
            tests[index].points.clone_from(&worth);
            tests[index].pass_fail = self.combine.is_none();
            Member::Test { index, worth: worth.clone() }
        });
        Ok(Group {
            passes: Passes::IfNoneRejected,
            all_or_nothing: self.combine.is_none(),
            ..Group::new(self.combine.unwrap_or(Combine::Min), members.collect())
        })
    }
}
