//! Legacy scoring: every folder is a group, which the default grader combines.

use super::data::{Child, Node};
use crate::format::yaml::Table;
use crate::model::{Combine, Group, Member, Passes, Points, Result, Scoring, Test};

/// What `testdata.yaml` says about a folder, or else the folder above.
#[derive(Clone)]
struct Rules {
    stops: bool,
    flags: Vec<String>,
    accept_score: Points,
    reject_score: Points,
}

struct Builder<'a> {
    validator_scores: bool,
    tests: &'a mut [Test],
    groups: Vec<Group>,
}

pub fn read(data: &Node, validator_scores: bool, tests: &mut [Test]) -> Result<Scoring> {
    if let Some((settings, key)) = data.current_scoring() {
        return Err(settings.unsupported(key, "this key together with legacy scoring"));
    }
    let rules =
        Rules { stops: true, flags: Vec::new(), accept_score: 1.into(), reject_score: 0.into() };
    let mut builder = Builder { validator_scores, tests, groups: Vec::new() };
    builder.group(data, rules)?;
    let mut groups = builder.groups;
    let is_negative = |member: &Member| matches!(member, Member::Test { worth, .. } if worth.as_ref().is_none_or(Points::is_negative));
    let may_be_negative = groups
        .iter()
        .any(|it| it.failure_score.is_negative() || it.members.iter().any(is_negative));
    groups.iter_mut().for_each(|group| group.may_be_negative = may_be_negative);
    Ok(Scoring::of(groups))
}

/// Refuses whatever would let a submission to a pass-fail problem pass with a failed test.
pub fn check_pass_fail(node: &Node) -> Result<()> {
    let mut settings = node.settings.clone();
    check_grader(&mut settings)?;
    let flags = settings.words("grader_flags")?.unwrap_or_default();
    let lenient = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
    if let Some(flag) = flags.iter().find(|flag| lenient.contains(&flag.as_str())) {
        return Err(settings.unsupported("grader_flags", format!("{flag} in a pass-fail problem")));
    }
    node.folders().try_for_each(check_pass_fail)
}

fn check_grader(settings: &mut Table) -> Result<()> {
    match settings.text("grading")?.as_deref() {
        None | Some("default") => Ok(()),
        Some(_) => Err(settings.unsupported("grading", "custom graders")),
    }
}

impl Builder<'_> {
    fn group(&mut self, node: &Node, mut rules: Rules) -> Result<usize> {
        let mut settings = node.settings.clone();
        check_grader(&mut settings)?;
        rules.update(&mut settings)?;
        let mut group = Group {
            name: Some(node.name.clone()).filter(|name| !name.is_empty()),
            passes: Passes::IfNoneRejected,
            stops_at_failure: rules.stops,
            failure_score: rules.reject_score.clone(),
            ..Group::new(Combine::Sum, Vec::new())
        };
        let has = |wanted: &str| rules.flags.iter().any(|flag| flag == wanted);
        for flag in &rules.flags {
            match flag.as_str() {
                "sum" => group.combine = Combine::Sum,
                "avg" => group.combine = Combine::Average,
                "min" => group.combine = Combine::Min,
                "max" => group.combine = Combine::Max,
                "always_accept" => group.passes = Passes::Always,
                "worst_error" | "first_error" | "no_errors" => {
                    group.passes = Passes::IfNoneRejected
                }
                "ignore_sample" | "accept_if_any_accepted" => {}
                _ => return Err(settings.unsupported("grader_flags", format!("`{flag}`"))),
            }
        }
        if has("accept_if_any_accepted") && group.passes != Passes::Always {
            group.passes = Passes::IfAny;
        }
        for child in &node.children {
            group.members.push(match child {
                Child::Folder(inner) => Member::Group(self.group(inner, rules.clone())?),
                Child::Test(index) => {
                    let worth = (!self.validator_scores).then(|| rules.accept_score.clone());
                    self.tests[*index].points.clone_from(&worth);
                    Member::Test { index: *index, worth }
                }
            });
        }
        if node.name.is_empty()
            && has("ignore_sample")
            && let [Member::Group(sample), _] = group.members[..]
        {
            group.members.remove(0);
            // Judging that breaks off at the samples never reaches the rest.
            group.needs.extend(rules.stops.then_some(sample));
        }
        let range = settings.words("range")?.unwrap_or_default();
        if self.validator_scores {
            group.stated_max = range.get(1).and_then(|highest| Points::parse(highest));
        }
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }
}

impl Rules {
    fn update(&mut self, settings: &mut Table) -> Result<()> {
        let stops = settings.parsed("on_reject", |word| match word {
            "break" | "continue" => Ok(word == "break"),
            _ => Err(format!("`{word}` is neither break nor continue")),
        })?;
        self.stops = stops.unwrap_or(self.stops);
        if let Some(flags) = settings.words("grader_flags")? {
            self.flags = flags;
        }
        let number =
            |text: &str| Points::parse(text).ok_or_else(|| format!("`{text}` is no number"));
        for (key, score) in
            [("accept_score", &mut self.accept_score), ("reject_score", &mut self.reject_score)]
        {
            if let Some(given) = settings.parsed(key, number)? {
                *score = given;
            }
        }
        Ok(())
    }
}
