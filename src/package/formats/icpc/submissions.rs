//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use globset::GlobMatcher;

use super::expected_results;
use super::metadata::Metadata;
use super::programs::note_python_2;
use crate::model::{Expectation, Package, Points, Result, Solution, Test, Verdict};
use crate::package::files::Folder;
use crate::package::parts::languages;
use crate::package::parts::solutions::{self, AC, RTE, TLE, WA, expect};
use crate::package::settings::{Table, parse_pattern};

/// An expectation, and whether it lets a solution bound the time limit from below.
#[derive(Clone)]
struct SubmissionRule {
    expectation: Expectation,
    is_timed: Option<bool>,
}

pub fn read(package: &Folder, metadata: &Metadata, problem: &mut Package) -> Result<()> {
    let Some(folder) = package.folder("submissions") else { return Ok(()) };
    let mut all = solutions::labelled(folder);
    if metadata.is_legacy {
        all.iter_mut().for_each(apply_legacy_rules);
    } else {
        let yaml = Table::read(folder.file("submissions.yaml"))?;
        apply_rules(yaml, &problem.task.tests, &mut all)?;
    }
    for solution in &mut all {
        note_python_2(&mut solution.source);
        if let Some(expectation) = expected_results::read(solution) {
            solution.expectations = vec![expectation];
        }
        solution.sets_time_limit &= solutions::language(solution).is_some();
        // Here a test that is accepted with a part of its points counts as accepted.
        let lists =
            solution.expectations.iter_mut().flat_map(|it| [&mut it.permitted, &mut it.required]);
        for verdicts in lists {
            verdicts.retain(|verdict| *verdict != Verdict::PartlyCorrect);
            verdicts
                .extend(verdicts.contains(&Verdict::Accepted).then_some(Verdict::PartlyCorrect));
        }
    }
    problem.authoring.solutions = all;
    Ok(())
}

fn apply_legacy_rules(solution: &mut Solution) {
    solution.sets_time_limit = solution.label == "accepted";
    match &*solution.label {
        "time_limit_exceeded" => solution.expectations = vec![expect(&[AC, WA, TLE], &[TLE])],
        "run_time_error" => solution.expectations = vec![expect(&[], &[RTE])],
        // It may lose its points through the validator's scores alone.
        "partially_accepted" => solution.expectations = vec![expect(&[], &[AC])],
        _ => {}
    }
}

fn apply_rules(mut yaml: Table, tests: &[Test], solutions: &mut [Solution]) -> Result<()> {
    let by_folder = |solution: &Solution| {
        let label = if solution.label == "partially_accepted" { "" } else { &solution.label };
        vec![SubmissionRule {
            expectation: solutions::expectation(label).unwrap_or_default(),
            is_timed: None,
        }]
    };
    let mut rules: Vec<_> = solutions.iter().map(by_folder).collect();
    for pattern in yaml.keys() {
        let matcher = glob(&yaml, &pattern)?;
        let mut entry = yaml.table(&pattern)?;
        let language = entry.text("language")?.map(|name| languages::id(&name));
        let entry_point = entry.text("entrypoint")?;
        for key in ["authors", "model_solution"] {
            entry.take(key);
        }
        let whole = take_rule(&mut entry)?;
        let mut parts = Vec::new();
        for part in entry.keys() {
            let matcher = glob(&entry, &part)?;
            let mut rule = take_rule(&mut entry.table(&part)?)?;
            let names = tests.iter().map(|test| &test.name).filter(|it| covers(&matcher, it));
            rule.expectation.tests = Some(names.cloned().collect());
            rule.expectation.group = Some(part).filter(|name| name != "secret");
            parts.push(rule);
        }
        for (solution, rules) in solutions.iter_mut().zip(&mut rules) {
            if !covers(&matcher, &solution.name) {
                continue;
            }
            solution.source.language = language.clone().or(solution.source.language.take());
            solution.source.entry = entry_point.clone().or(solution.source.entry.take());
            if pattern == solution.label {
                rules[0] = whole.clone().or(&rules[0]);
            } else {
                rules.push(whole.clone());
            }
            rules.extend(parts.iter().cloned());
        }
    }
    for (solution, rules) in solutions.iter_mut().zip(rules) {
        let bounding = || rules.iter().filter(|rule| rule.bounds_time_limit());
        solution.sets_time_limit = bounding().next().is_some();
        let is_partial = bounding().all(|rule| rule.expectation.tests.is_some());
        let expectations = rules.into_iter().map(|rule| Expectation {
            limits_timing: is_partial && rule.bounds_time_limit(),
            ..rule.expectation
        });
        solution.expectations = expectations.filter(|it| *it != Expectation::default()).collect();
    }
    Ok(())
}

impl SubmissionRule {
    /// This rule, with the verdicts of `default` where it lists none.
    fn or(mut self, default: &Self) -> Self {
        let (own, default) = (&mut self.expectation, &default.expectation);
        for (own, default) in
            [(&mut own.permitted, &default.permitted), (&mut own.required, &default.required)]
        {
            if own.is_empty() {
                own.clone_from(default);
            }
        }
        self
    }

    fn bounds_time_limit(&self) -> bool {
        let permitted = &self.expectation.permitted;
        let is_never_slow = !permitted.is_empty() && !permitted.contains(&Verdict::TimeLimit);
        let has_tests = self.expectation.tests.as_ref().is_none_or(|tests| !tests.is_empty());
        has_tests && self.is_timed.unwrap_or(is_never_slow)
    }
}

fn take_rule(entry: &mut Table) -> Result<SubmissionRule> {
    let mut verdicts = |key| {
        let words = entry.words(key)?.unwrap_or_default();
        let verdicts = words.iter().map(|word| match &**word {
            "AC" => Ok(AC),
            "WA" => Ok(WA),
            "TLE" => Ok(TLE),
            "RTE" => Ok(RTE),
            _ => Err(entry.error(key, format!("`{word}` is none of AC, WA, TLE and RTE"))),
        });
        verdicts.collect::<Result<Vec<_>>>()
    };
    let mut expectation = expect(&verdicts("permitted")?, &verdicts("required")?);
    expectation.message = entry.text("message")?;
    if let Some(bounds) = entry.words("score")? {
        let bound = |text: Option<&String>| Points::parse(text?);
        let range = bound(bounds.first()).zip(bound(bounds.last()));
        expectation.score = Some(range.ok_or_else(|| entry.error("score", "expected numbers"))?);
    }
    let is_timed = entry.text("use_for_time_limit")?.and_then(|word| match &*word.to_lowercase() {
        "true" => None,
        word => Some(word == "lower"),
    });
    Ok(SubmissionRule { expectation, is_timed })
}

fn glob(table: &Table, pattern: &str) -> Result<GlobMatcher> {
    // No name holds a blank, and BAPCtools allows them in braces.
    let plain = pattern.trim_end_matches('/').replace(' ', "");
    let glob = parse_pattern(&plain, true).map_err(|cause| table.error(pattern, cause))?;
    Ok(glob.compile_matcher())
}

/// Whether the pattern matches a name or one of its folders.
fn covers(matcher: &GlobMatcher, name: &str) -> bool {
    std::path::Path::new(name).ancestors().any(|path| matcher.is_match(path))
}
