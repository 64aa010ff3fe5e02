//! Legacy scoring: every folder is a group, which the default grader or the package's combines.

use super::data::{DataEntry, DataFolder};
use crate::model::text::visible;
use crate::model::{
    Combine, Diagnostic, Group, Member, Package, Passes, Points, Result, ScoreFiles, Scoring,
};
use crate::package::parts::subtasks;
use crate::package::settings::Table;

/// What `testdata.yaml` says about a folder, or else the folder above.
#[derive(Clone)]
struct LegacyRules {
    stops: bool,
    is_custom: bool,
    flags: Vec<String>,
    accept_score: Points,
    reject_score: Points,
}

struct GroupBuilder<'a> {
    score_files: ScoreFiles,
    /// The `grading` of `problem.yaml`, which overrules every folder's settings.
    overall: &'a Table,
    problem: &'a mut Package,
    groups: Vec<Group>,
}

pub fn read(
    data: &DataFolder,
    overall: &Table,
    score_files: ScoreFiles,
    problem: &mut Package,
) -> Result<Scoring> {
    if let Some((settings, key)) = data.current_scoring() {
        return Err(settings.unsupported(key, "this key together with legacy scoring"));
    }
    let mut builder = GroupBuilder { score_files, overall, problem, groups: Vec::new() };
    builder.group(data, LegacyRules::default())?;
    let mut groups = builder.groups;
    let is_negative = |member: &Member| match member {
        Member::Test { worth, .. } => worth.as_ref().is_some_and(Points::is_negative),
        Member::Group(_) => false,
    };
    let has_free_scores = matches!(score_files, ScoreFiles::Required | ScoreFiles::Allowed)
        || groups.iter().any(|group| group.grader_args.is_some());
    let may_be_negative = has_free_scores
        || groups
            .iter()
            .any(|it| it.failure_score.is_negative() || it.members.iter().any(is_negative));
    for group in &mut groups {
        group.may_be_negative = may_be_negative;
        // A range is only a bound, so the tests' own points say more where they say all.
        group.stated_max.take_if(|_| !has_free_scores);
    }
    Ok(Scoring::of(groups))
}

/// The scoring of a pass-fail problem. Only its samples may fail without harm.
pub fn pass_fail(data: &DataFolder, tests: usize) -> Result<Scoring> {
    refuse_leniency(data)?;
    let mut rules = LegacyRules::default();
    rules.update(&mut data.settings.clone())?;
    let secret = data.folder("secret");
    Ok(match secret.filter(|_| rules.has("ignore_sample") && !rules.stops) {
        Some(secret) => Scoring::of(vec![Group::all(secret.tests().into_iter(), &100.into())]),
        None => subtasks::pass_fail(tests),
    })
}

fn refuse_leniency(node: &DataFolder) -> Result<()> {
    let (mut settings, mut rules) = (node.settings.clone(), LegacyRules::default());
    rules.update(&mut settings)?;
    if rules.is_custom {
        return Err(settings.unsupported("grading", "a custom grader in a pass-fail problem"));
    }
    if let Some(flag) = ["always_accept", "accept_if_any_accepted"].iter().find(|it| rules.has(it))
    {
        return Err(settings.unsupported("grader_flags", format!("{flag} in a pass-fail problem")));
    }
    node.folders().try_for_each(refuse_leniency)
}

impl GroupBuilder<'_> {
    fn group(&mut self, node: &DataFolder, mut rules: LegacyRules) -> Result<usize> {
        let (mut settings, mut overall) = (node.settings.clone(), self.overall.clone());
        let has_own_flags = settings.peek("grader_flags").is_some();
        rules.update(&mut settings)?;
        rules.update(&mut overall)?;
        let mut group = Group {
            name: Some(node.name.clone()).filter(|name| !name.is_empty()),
            passes: Passes::IfNoneRejected,
            stops_at_failure: rules.stops,
            failure_score: rules.reject_score.clone(),
            ..Group::new(Combine::Sum, Vec::new())
        };
        for child in &node.children {
            group.members.push(match child {
                DataEntry::Folder(inner) => Member::Group(self.group(inner, rules.clone())?),
                DataEntry::Test(index) => self.test(*index, &rules),
            });
        }
        if rules.is_custom {
            group = group.graded(rules.flags);
        } else {
            let unknown = rules.apply_flags(&mut group, node.name.is_empty());
            let warnings = unknown.into_iter().filter(|_| has_own_flags).map(|flag| {
                let message = format!("the default grader ignores the flag `{}`", visible(flag));
                Diagnostic::at(settings.file(), message)
            });
            self.problem.flaws.warnings.extend(warnings);
        }
        let of_problem = overall.words("range")?.filter(|_| node.name.is_empty());
        let range = of_problem.or(settings.words("range")?).unwrap_or_default();
        group.stated_max = range.get(1).and_then(|highest| Points::parse(highest));
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }

    fn test(&mut self, index: usize, rules: &LegacyRules) -> Member {
        let worth = (self.score_files != ScoreFiles::Required).then(|| rules.accept_score.clone());
        let test = &mut self.problem.task.tests[index];
        test.points.clone_from(&worth);
        test.pass_fail = self.score_files == ScoreFiles::Optional;
        Member::Test { index, worth }
    }
}

impl Default for LegacyRules {
    fn default() -> Self {
        Self {
            stops: true,
            is_custom: false,
            flags: Vec::new(),
            accept_score: 1.into(),
            reject_score: 0.into(),
        }
    }
}

impl LegacyRules {
    fn has(&self, wanted: &str) -> bool {
        self.flags.iter().any(|flag| flag == wanted)
    }

    /// Makes the group follow the default grader, and returns the flags that it does not know.
    fn apply_flags(&self, group: &mut Group, is_top: bool) -> Vec<&str> {
        let mut unknown = Vec::new();
        for flag in &self.flags {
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
                other => unknown.push(other),
            }
        }
        if self.has("accept_if_any_accepted") && group.passes != Passes::Always {
            group.passes = Passes::IfAny;
        }
        if is_top
            && self.has("ignore_sample")
            && let [Member::Group(sample), _] = group.members[..]
        {
            group.members.remove(0);
            // Judging that breaks off at the samples never reaches the rest.
            group.needs.extend(self.stops.then_some(sample));
        }
        unknown
    }

    fn update(&mut self, settings: &mut Table) -> Result<()> {
        let stops = settings.parsed("on_reject", |word| match word {
            // The others are older names, for `problem.yaml`.
            "break" | "first_error" => Ok(true),
            "continue" | "grade" => Ok(false),
            "worst_error" => Ok(self.stops),
            _ => Err(format!("`{word}` is neither break nor continue")),
        })?;
        self.stops = stops.unwrap_or(self.stops);
        let is_custom = settings.parsed("grading", |word| match word {
            "default" | "custom" => Ok(word == "custom"),
            _ => Err(format!("`{word}` is neither default nor custom")),
        })?;
        self.is_custom = is_custom.unwrap_or(self.is_custom);
        if let Some(flags) = settings.words("grader_flags")? {
            self.flags = flags;
        }
        let mut score = |key, inherited: &Points| {
            let number = |text: &str| Points::parse(text).ok_or(format!("`{text}` is no number"));
            settings.parsed(key, number).map(|given| given.unwrap_or(inherited.clone()))
        };
        self.accept_score = score("accept_score", &self.accept_score)?;
        self.reject_score = score("reject_score", &self.reject_score)?;
        Ok(())
    }
}
