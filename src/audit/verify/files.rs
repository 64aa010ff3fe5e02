//! What can be told from the test files and settings, without running anything.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Level::{Advice, Error, Warning};
use super::{Check, Finding, Subject, Topic};
use crate::audit::naming::answer_path;
use crate::audit::programs::read_test_file;
use crate::audit::tidy;
use crate::engine::WorkerPool;
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Package, Result, Test, Total};
use crate::store::Key;
use crate::submission::file_name;
use crate::{package, score};

/// What a file holds, as programs see it.
#[derive(Clone, Copy, PartialEq)]
struct Content {
    key: Key,
    is_blank: bool,
}

pub fn check(subject: &Subject) -> Result<Vec<Check>> {
    let problem = subject.whole;
    let mut findings = unpaired(subject);
    findings.extend(unlisted(subject));
    let is_suite = problem.task.kind.suite().is_some();
    findings.extend(if is_suite { Vec::new() } else { contents(subject)? });
    findings.extend(ungrouped(subject));
    findings.extend(points(subject));
    findings.extend(untidy(subject)?);
    findings.extend(subject.ready.flaws.warnings.iter().map(|warning| {
        let fix = "change the settings, or the files that it names";
        subject.finding(Warning, subject.settings(), warning.to_string(), fix)
    }));
    let answers = problem.task.tests.iter().filter(|test| test.answer.is_some()).count();
    let inputs =
        problem.task.tests.iter().filter(|test| test.has_input() && test.input.exists()).count();
    let mut facts = vec![count(inputs, "input"), count(answers, "answer")];
    if is_suite {
        facts = vec![count(inputs, "unit test")];
    }
    let groups = problem.task.scoring.groups.iter().filter(|group| group.name.is_some()).count();
    facts.extend((groups > 0).then(|| count(groups, "group")));
    facts.extend(problem.authoring.statement.as_deref().map(|it| visible(file_name(it))));
    Ok(vec![Check::new(Topic::Files, facts.join(", "), findings)])
}

fn unpaired(subject: &Subject) -> Vec<Finding> {
    let problem = subject.whole;
    let mut findings = Vec::new();
    if problem.task.tests.is_empty() {
        let fix = "add a pair of files such as 1.in and 1.ans";
        findings.push(subject.finding(Error, subject.home(), "no tests found", fix));
    }
    let uses_answers = problem.task.tests.iter().any(|test| test.answer.is_some());
    let reference: &[_] =
        if problem.authoring.reference.is_some() { &[] } else { &["--reference", "FILE"] };
    let write_it = format!("write it, or run {}", subject.command("answers", reference));
    let mut awaiting_input = HashSet::new();
    for test @ Test { input, .. } in &problem.task.tests {
        if !input.exists() {
            let fix = format!("run {}", subject.command("generate", &[]));
            awaiting_input.insert(answer_path(problem, input));
            findings.push(subject.finding(Error, input, "is listed, but not generated yet", fix));
        } else if let Some(listed) = problem.flaws.missing_answers.get(input) {
            findings.push(subject.finding(Error, listed, "is listed, but missing", &write_it));
        } else if !test.has_expectation() && !problem.task.has_judge() {
            findings.push(subject.finding(Error, input, "has no answer", &write_it));
        } else if !test.has_expectation()
            && uses_answers
            && problem.task.kind.interactor().is_none()
        {
            let message = "has no answer, unlike other inputs, so the checker gets an empty file";
            findings.push(subject.finding(Warning, input, message, &write_it));
        }
    }
    let strays =
        problem.flaws.stray_answers.iter().filter(|answer| !awaiting_input.contains(*answer));
    findings.extend(strays.map(|answer| {
        subject.finding(Error, answer, "has no input", "add its input, or remove it")
    }));
    findings
}

/// Inputs that lie among the tests of a package that lists its own.
fn unlisted(subject: &Subject) -> Vec<Finding> {
    let problem = subject.whole;
    let left_out = package::unlisted_inputs(problem, std::slice::from_ref(problem));
    let fix = format!("list it in {}, or remove it", subject.shown(subject.settings()));
    let finding =
        |file| subject.finding(Warning, file, "is not among the tests, so it never runs", &fix);
    left_out.iter().map(|file| finding(file)).collect()
}

/// Empty files and duplicates.
fn contents(subject: &Subject) -> Result<Vec<Finding>> {
    let problem = subject.whole;
    let read = |path: &Path| {
        let text = read_test_file(path, problem.task.line_ends)?;
        Ok(Content { key: Key::of_bytes(&text), is_blank: text.trim_ascii().is_empty() })
    };
    // A command often has no input or no output, and differs from others in more than these.
    let tests = problem
        .task
        .tests
        .iter()
        .enumerate()
        .filter(|(_, test)| test.command.is_none() && test.input.exists());
    let all = WorkerPool::new(subject.workspace.engine).map(tests, |_, (index, test)| {
        Ok((index, read(&test.input)?, test.answer.as_deref().map(read).transpose()?))
    })?;
    let groups = groups_of_tests(problem);
    let mut findings = Vec::new();
    let mut seen = HashMap::new();
    for (index, input, answer) in all {
        let test = &problem.task.tests[index];
        let answer_if_read = test.answer.as_ref().zip(answer).filter(|_| !problem.task.has_judge());
        for (file, content) in [(&test.input, input)].into_iter().chain(answer_if_read) {
            if content.is_blank {
                let fix = "fill it, or remove the test, unless nothing is what is meant";
                findings.push(subject.finding(Warning, file, "is empty", fix));
            }
        }
        let key = (input.key, &test.args, &test.files, &test.checker_args);
        let &mut (first, first_answer) = seen.entry(key).or_insert((index, answer));
        let twin = &problem.task.tests[first];
        // Links are how packages share a test between groups.
        if twin.input.canonicalize().ok() == test.input.canonicalize().ok() {
            continue;
        }
        let message = format!("is the same as {}", subject.shown(&twin.input));
        let differs = answer.zip(first_answer).is_some_and(|(own, other)| own != other);
        let (level, message) = match () {
            () if differs && !problem.task.has_judge() => {
                (Warning, message + ", but their answers differ")
            }
            () if groups[first] != groups[index] => {
                (Advice, message + ", which is in another group")
            }
            () => (Warning, message),
        };
        findings.push(subject.finding(level, &test.input, message, "remove or change one of them"));
    }
    Ok(findings)
}

/// For each test, the groups that it is directly in.
fn groups_of_tests(problem: &Package) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); problem.task.tests.len()];
    for (at, group) in problem.task.scoring.groups.iter().enumerate() {
        group.tests().for_each(|test| groups[test].push(at));
    }
    groups
}

fn ungrouped(subject: &Subject) -> Vec<Finding> {
    let fix = format!("add it to a group in {}", subject.shown(subject.settings()));
    let finding = |test: &Test| {
        subject.finding(Warning, &test.input, "is in no group, so it earns nothing", &fix)
    };
    subject.whole.task.ungrouped_tests().into_iter().map(finding).collect()
}

fn points(subject: &Subject) -> Vec<Finding> {
    let problem = subject.whole;
    let finding = |level, message: String, fix: String| {
        subject.finding(level, subject.settings(), message, fix)
    };
    let mut findings = Vec::new();
    if let (Some(total), Some(sum)) =
        (&problem.authoring.total, score::highest(&problem.task.scoring))
    {
        let (level, total) = match total {
            Total::Stated(total) => (Error, total),
            Total::Usual(total) => (Warning, total),
        };
        if sum != *total && !problem.task.tests.is_empty() {
            let message = format!("the groups have {sum} points in all, and not {total}");
            let fix = match subject.settings().ends_with("problem.toml") {
                true => {
                    format!("change a group's points, or set `points = {sum}` above the groups")
                }
                false => {
                    "change the points of a group or a test, unless that total is meant".into()
                }
            };
            findings.push(finding(level, message, fix));
        }
    }
    for (at, group) in problem.task.scoring.groups.iter().enumerate() {
        let Some(stated) = &group.stated_max else { continue };
        let mut own = problem.task.scoring.clone();
        own.groups.truncate(at + 1);
        own.groups[at].stated_max = None;
        if let Some(sum) = score::highest(&own).filter(|sum| sum != stated) {
            let name = group
                .name
                .as_ref()
                .map_or("the problem".into(), |it| format!("group {}", visible(it)));
            let message = format!("{name} is out of {stated} points, but its parts give {sum}");
            findings.push(finding(Warning, message, "change the points of one of them".into()));
        }
    }
    findings
}

fn untidy(subject: &Subject) -> Result<Vec<Finding>> {
    let fix = format!("run {}", subject.command("verify", &["--fix"]));
    let findings = tidy::find(subject.workspace, subject.whole)?.into_iter().map(|found| Finding {
        line: Some(found.first_line),
        ..subject.finding(Warning, found.file, format!("has {}", found.kinds.join(" and ")), &fix)
    });
    Ok(findings.collect())
}
