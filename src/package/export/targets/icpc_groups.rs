//! The folders under `data/` of an ICPC package, and how they are scored.

use crate::model::text::visible;
use crate::model::{Points, Result, Test};
use crate::package::export::draft::{Draft, number, plain_name, quoted};
use crate::package::export::subtasks::Subtask;

pub struct DataGroup {
    /// The path below `data/`.
    folder: String,
    pub tests: Vec<usize>,
    /// The tests that are not only there because their own group is needed.
    own: Vec<usize>,
    pub settings: String,
}

impl DataGroup {
    fn new(folder: &str, tests: Vec<usize>, settings: String) -> Self {
        Self { folder: folder.into(), own: tests.clone(), tests, settings }
    }

    /// The arguments that a validator gets for all its tests. Of several, those are taken that the
    /// fewest tests of the problem have, which are this group's own.
    pub fn arguments(&self, tests: &[Test], validator: usize) -> Option<Vec<String>> {
        let runs = |test: &Test| match &test.validations {
            None => vec![Vec::new()],
            Some(all) => all
                .iter()
                .filter(|it| it.validator == validator)
                .map(|it| it.arguments.clone())
                .collect(),
        };
        let Some(first) = self.own.first() else { return Some(Vec::new()) };
        let all = runs(&tests[*first]).into_iter();
        let shared = all.filter(|it| self.own.iter().all(|at| runs(&tests[*at]).contains(it)));
        shared.min_by_key(|it| tests.iter().filter(|test| runs(test).contains(it)).count())
    }

    pub fn write(&self, draft: &mut Draft, is_legacy: bool) -> Result<()> {
        let folder = format!("data/{}", self.folder);
        // Judges take tests in the order of their names.
        let width = self.tests.len().to_string().len();
        for (&index, place) in self.tests.iter().zip(1..) {
            let name = draft.problem.task.tests[index].name.rsplit('/').next().unwrap_or_default();
            let stem = format!("{folder}/{place:0width$}-{}", plain_name(name));
            draft.test(index, &format!("{stem}.in"), &format!("{stem}.ans"))?;
        }
        if self.settings.is_empty() {
            return Ok(());
        }
        let file = if is_legacy { "testdata.yaml" } else { "test_group.yaml" };
        draft.write(format!("{folder}/{file}"), &self.settings)
    }
}

/// A pass-fail problem gives 100 points for passing every test.
pub fn is_scoring(subtasks: &[Subtask], gives_part: bool) -> bool {
    gives_part || !matches!(subtasks, [only] if !only.is_sum && only.points == 100.into())
}

/// The visible tests are the samples. Where they earn points, they are in their groups too.
pub fn plan(
    draft: &Draft,
    subtasks: &[Subtask],
    is_legacy: bool,
    gives_part: bool,
) -> Result<Vec<DataGroup>> {
    let tests = &draft.problem.task.tests;
    let (samples, hidden): (Vec<_>, Vec<_>) = (0..tests.len()).partition(|at| tests[*at].visible);
    let is_scoring = is_scoring(subtasks, gives_part);
    // An adapted validator is told a test's points, as the legacy version wants a score from it.
    let worth = |points: &Points| match (number(points), gives_part) {
        (points, true) => format!("output_validator_flags: \"{points}\"\n"),
        (points, false) => format!("accept_score: {points}\n"),
    };
    let mut groups = Vec::new();
    if !samples.is_empty() {
        let settings = match is_legacy && is_scoring {
            true => format!(
                "on_reject: continue\ngrader_flags: first_error\nrange: 0 0\n{}",
                worth(&0.into())
            ),
            false => String::new(),
        };
        groups.push(DataGroup::new("sample", samples.clone(), settings));
    }
    if !is_scoring {
        let secret = if hidden.is_empty() { samples } else { hidden };
        groups.push(DataGroup::new("secret", secret, String::new()));
        return Ok(groups);
    }
    let total: Points = subtasks.iter().map(|it| &it.points).sum();
    let most = number(&total);
    if is_legacy {
        let rules =
            |flags| format!("on_reject: continue\ngrader_flags: {flags}\nrange: 0 {most}\n");
        // Without samples, the flag would have nothing to ignore.
        let top = if groups.is_empty() { "first_error" } else { "ignore_sample" };
        groups.push(DataGroup::new("", Vec::new(), rules(top)));
        groups.push(DataGroup::new(
            "secret",
            Vec::new(),
            rules("first_error accept_if_any_accepted"),
        ));
    } else {
        groups.push(DataGroup::new("secret", Vec::new(), format!("max_score: {most}\n")));
    }
    let width = subtasks.len().to_string().len();
    let folder =
        |at: usize| format!("secret/{:0width$}-{}", at + 1, plain_name(&subtasks[at].name));
    for (at, subtask) in subtasks.iter().enumerate() {
        let is_needed = !is_legacy && subtasks.iter().any(|it| it.needs.contains(&at));
        if subtask.points.is_zero()
            && !is_needed
            && subtask.tests.iter().all(|it| tests[*it].visible)
        {
            continue;
        }
        let mut group = DataGroup::new(&folder(at), subtask.tests.clone(), String::new());
        // Only a pass-fail group can be required.
        let can_require = !is_legacy && subtask.needs.iter().all(|it| !subtasks[*it].is_sum);
        if !can_require {
            group.tests = subtask.with_needed_tests(subtasks, draft)?;
        }
        let points = number(&subtask.points);
        group.settings = if is_legacy {
            let rules = match subtask.is_sum {
                true => "on_reject: continue\ngrader_flags: sum first_error accept_if_any_accepted",
                false => "on_reject: break\ngrader_flags: min",
            };
            format!("{rules}\nrange: 0 {points}\n{}", worth(&subtask.worth()))
        } else if subtask.points != subtask.points.floor() {
            let (name, points) = (visible(&subtask.name), &subtask.points);
            let refusal =
                draft.refusal(format!("{points} points in `{name}`, which is no whole number"));
            return Err(refusal.help("change the points, or export to icpc-legacy"));
        } else {
            let rule = match (subtask.is_sum, gives_part) {
                (true, _) => "sum",
                (false, true) => "min",
                (false, false) => "pass-fail",
            };
            format!("max_score: {points}\nscore_aggregation: {rule}\n")
        };
        if can_require && !subtask.needs.is_empty() {
            let needed: Vec<_> = subtask.needs.iter().map(|it| folder(*it)).collect();
            group.settings += &format!("require_pass: {}\n", quoted(&needed));
        }
        groups.push(group);
    }
    Ok(groups)
}
