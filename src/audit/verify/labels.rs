//! Whether the answers agree with the reference, and each solution earns its label.

use super::author_solution::AuthorSolution;
use super::{Check, Finding, Level, SolutionRun, Subject, Topic};
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Expectation, Points, Side, Test, TestResult, Verdict};

/// The solutions, each with its run.
pub type SolutionRuns<'a> = [(&'a AuthorSolution, &'a SolutionRun)];

pub fn answers(subject: &Subject, runs: &SolutionRuns) -> Check {
    let Some(&(reference, run)) = runs.iter().find(|(it, _)| it.is_reference) else {
        return Check::skipped(
            Topic::Answers,
            match subject.ready.authoring.reference {
                Some(_) => "--solution leaves out the reference",
                None => "no reference solution; name one with --reference",
            },
        );
    };
    let (problem, name) = (&subject.ready, &reference.name);
    if let Some(finding) = unjudged(subject, reference, run) {
        return Check::new(Topic::Answers, format!("{name} could not be judged"), vec![finding]);
    }
    let failures = problem
        .task
        .tests
        .iter()
        .zip(&run.result.tests)
        .enumerate()
        .filter(|(_, (_, it))| it.verdict.is_failure());
    let findings = failures.map(|(index, (test, result))| {
        let TestResult { verdict, message, .. } = result;
        // A command may differ in much that `answers` does not write.
        let is_plain = problem.task.has_plain_answers() && test.command.is_none();
        let finding = match (verdict, test.answer.as_ref().filter(|_| is_plain)) {
            (Verdict::WrongAnswer, Some(answer)) => {
                let update = subject.command("answers", &["--update"]);
                let fix = match witness(runs, index) {
                    Some(other) => format!("{other} gets this answer, so mend {name} first"),
                    None => {
                        format!("if the reference is right, run {update}; otherwise mend {name}")
                    }
                };
                let message = format!("disagrees with the reference: {message}");
                let diff = result.detail.iter().flat_map(|it| &it.mismatch).flat_map(|it| &it.diff);
                let mut lines = diff.filter(|line| line.side == Side::Expected);
                let line = lines.next().map(|line| line.number as usize);
                Finding { line, ..subject.finding(Level::Error, answer, message, fix) }
            }
            _ => {
                let level =
                    if *verdict == Verdict::JudgeError { Level::JudgeError } else { Level::Error };
                let message = format!("the reference gets {verdict}: {message}");
                subject.finding(
                    level,
                    &test.input,
                    message,
                    format!("mend the test, its limits or {name}"),
                )
            }
        };
        Finding { detail: result.detail.clone(), ..finding }
    });
    let findings: Vec<_> = findings.collect();
    let all = problem.task.tests.len();
    let summary =
        format!("the reference, {name}, passes {} of {}", all - findings.len(), count(all, "test"));
    Check::new(Topic::Answers, summary, findings)
}

/// The name of a right solution that passes the test.
fn witness<'a>(runs: &SolutionRuns<'a>, test: usize) -> Option<&'a str> {
    let passes = |run: &SolutionRun| {
        run.result.tests.get(test).is_some_and(|it| it.verdict == Verdict::Accepted)
    };
    runs.iter().find(|(it, run)| it.is_right() && passes(run)).map(|(it, _)| &*it.name)
}

pub fn solutions(subject: &Subject, runs: &SolutionRuns) -> Check {
    let labelled: Vec<_> = runs.iter().filter(|(it, _)| it.label.is_some()).collect();
    if labelled.is_empty() && !subject.scope.solutions.takes_all() {
        return Check::skipped(Topic::Solutions, "--solution leaves out all that are labelled");
    }
    if labelled.is_empty() {
        return Check::skipped(Topic::Solutions, "none is labelled, as in solutions/wrong_answer/");
    }
    let reference = runs.iter().find(|(it, _)| it.is_reference).map(|(_, run)| *run);
    let (mut findings, mut earned, mut left_out, mut free) = (Vec::new(), 0, 0, 0);
    for &&(solution, run) in &labelled {
        if let Some(finding) = unjudged(subject, solution, run) {
            // The check of the answers tells of the reference.
            findings.extend(Some(finding).filter(|_| !solution.is_reference));
            left_out += 1;
            continue;
        }
        let check = LabelCheck { subject, solution, run, reference };
        let mut all = solution.expectations.iter();
        match all.find_map(|it| check.broken(it)).or_else(|| check.not_partial()) {
            Some(finding) => findings.push(finding),
            None if solution.expectations.is_empty() && !check.is_partial() => free += 1,
            None => earned += 1,
        }
    }
    let claim = if subject.scope.tests.takes_all() {
        "earn their labels"
    } else {
        "get only verdicts that their labels allow"
    };
    let mut summary = format!("{earned} of {} {claim}", labelled.len() - left_out - free);
    if free > 0 {
        summary += &format!("; nothing is expected of {free} more");
    }
    if left_out > 0 {
        summary += &format!("; {left_out} more could not be judged");
    }
    Check::new(Topic::Solutions, summary, findings)
}

/// Why there are no verdicts to go by.
fn unjudged(subject: &Subject, solution: &AuthorSolution, run: &SolutionRun) -> Option<Finding> {
    let result = &run.result;
    let failed = result.tests.iter().find(|test| test.verdict == Verdict::JudgeError);
    let said = failed.map_or(&result.message, |test| &test.message);
    let (level, message, fix) = match result.score.verdict {
        Verdict::CompileError => (Level::Error, format!("does not compile:\n{said}"), "mend it"),
        Verdict::Skipped if result.tests.is_empty() => {
            let level = if solution.is_reference { Level::Error } else { Level::Warning };
            (level, format!("was not run: {said}"), "add its language with --languages")
        }
        Verdict::JudgeError => (
            Level::JudgeError,
            format!("could not be judged: {said}"),
            "mend that, and verify again",
        ),
        _ => return None,
    };
    Some(subject.finding(level, &subject.file_of(solution), message, fix))
}

/// A labelled solution that was judged.
struct LabelCheck<'a> {
    subject: &'a Subject<'a>,
    solution: &'a AuthorSolution,
    run: &'a SolutionRun,
    reference: Option<&'a SolutionRun>,
}

impl LabelCheck<'_> {
    fn broken(&self, expected: &Expectation) -> Option<Finding> {
        let all = self.subject.ready.task.tests.iter().zip(&self.run.result.tests).enumerate();
        let concerned: Vec<_> = all
            .filter(|(_, (test, it))| {
                expected.concerns(&test.name) && it.verdict != Verdict::Skipped
            })
            .collect();
        let results = || concerned.iter().map(|(_, (_, result))| result);
        let mut forbidden = concerned.iter().filter(|(_, (_, it))| !expected.permits(it.verdict));
        if let Some(&(index, (test, result))) = forbidden.next() {
            return Some(self.forbidden(index, test, result, forbidden.count()));
        }
        // What is left to ask needs all the tests.
        if !self.subject.scope.tests.takes_all() {
            return None;
        }
        if let Some(wanted) = expected.required.first()
            && !concerned.iter().any(|&(index, (_, result))| {
                expected.required.contains(&result.verdict) && !self.echoes_reference(index, result)
            })
        {
            let scope = expected.group.iter().map(|group| format!(" of {}", visible(group)));
            let mut what = format!("no test{} gives it {wanted}", scope.collect::<String>());
            if results().any(|result| expected.required.contains(&result.verdict)) {
                what += ", except where the reference gets the same";
            }
            return Some(self.finding(what, self.how_to_catch(*wanted)));
        }
        if let Some(text) = expected.message.as_ref().map(visible)
            && !results().any(|result| result.message.contains(&text))
        {
            let fix = "mend the checker, or the message that is expected";
            return Some(self.finding(format!("the checker never says `{text}`"), fix));
        }
        let mark = &self.run.result.score;
        if let Some(finding) = expected.passed_groups.as_ref().and_then(|it| self.other_groups(it))
        {
            return Some(finding);
        }
        let (least, most) = expected.score.as_ref()?;
        let score = match &expected.group {
            Some(name) => {
                let is_meant = |own: &str| own == name || name.ends_with(&format!("/{own}"));
                mark.groups.iter().find(|group| is_meant(&group.name))?.points.as_ref()?
            }
            None => mark.points.as_ref()?,
        };
        let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
        let is_within = (least.rounded()..=most.rounded()).contains(&score.rounded());
        let fix = "mend the tests, or the score that is expected";
        (!is_within).then(|| self.finding(format!("scores {score}, and not {range}"), fix))
    }

    /// The first group that it passes or fails against what is expected.
    fn other_groups(&self, passed: &[String]) -> Option<Finding> {
        self.run.result.score.groups.iter().find_map(|group| {
            let is_free = group.max_points.as_ref().is_some_and(Points::is_zero);
            let what = match (passed.contains(&group.name), group.verdict == Verdict::Accepted) {
                (true, false) => "does not pass",
                (false, true) if !is_free => "passes",
                _ => return None,
            };
            let fix = "mend the tests, or the groups that it is expected to pass";
            Some(self.finding(format!("{what} the group {}", visible(&group.name)), fix))
        })
    }

    /// A stale answer fails right and wrong solutions alike, and so catches nothing.
    fn echoes_reference(&self, test: usize, own: &TestResult) -> bool {
        let other = self.reference.and_then(|run| run.result.tests.get(test));
        own.verdict == Verdict::WrongAnswer
            && other.is_some_and(|it| it.verdict == own.verdict && it.message == own.message)
    }

    fn is_partial(&self) -> bool {
        self.solution.label.as_deref() == Some("partially_accepted")
    }

    /// No list of verdicts can say this, since a checker's scores alone may cost it points.
    fn not_partial(&self) -> Option<Finding> {
        let mark = &self.run.result.score;
        let is_asked = self.is_partial() && self.subject.scope.tests.takes_all();
        let points = mark.points.as_ref().filter(|_| is_asked)?;
        if mark.points == mark.max_points {
            let fix = self.how_to_catch(Verdict::WrongAnswer);
            return Some(self.finding("it gets all the points".into(), fix));
        }
        let states_score = |it: &Expectation| it.score.is_some() || it.passed_groups.is_some();
        (points.is_zero() && !self.solution.expectations.iter().any(states_score)).then(|| {
            let fix = "mend it or the tests of its subtask, or give it another label";
            self.finding("it gets no points".into(), fix)
        })
    }

    fn forbidden(&self, index: usize, test: &Test, result: &TestResult, more: usize) -> Finding {
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        let reason =
            if result.message.is_empty() { String::new() } else { format!(": {}", result.message) };
        let what = format!("gets {} on {}{more}{reason}", result.verdict, visible(&test.name));
        let of_reference = self.reference.and_then(|run| run.result.tests.get(index));
        if of_reference.is_some_and(|it| it.verdict.is_failure()) {
            return self.finding(what, "see to the check of the answers first, which fails there");
        }
        let mut fix = String::from("mend the solution or the test, or give it another label");
        if result.verdict == Verdict::TimeLimit && self.is_run_by_cpython() {
            fix += "; if it is meant for PyPy, as under ICPC's tools, set `tools = [\"pypy3\"]` for \
                    `[python]` in a languages file";
        }
        let finding = self.finding(what, fix);
        Finding { detail: result.detail.clone(), ..finding }
    }

    fn is_run_by_cpython(&self) -> bool {
        let builder = &self.subject.workspace.engine.builder;
        let bundle = builder.resolve(&self.solution.submission, &self.subject.ready.task).ok();
        let python = bundle.as_ref().and_then(|it| it.language()).filter(|it| it.id == "python");
        python
            .and_then(|it| builder.toolchain(it).ok())
            .is_some_and(|it| !it.tool.to_string_lossy().contains("pypy"))
    }

    fn how_to_catch(&self, wanted: Verdict) -> String {
        let subject = self.subject;
        if wanted == Verdict::TimeLimit {
            "add a harder test, lower the time limit, or give it another label".into()
        } else if subject.ready.authoring.generator.is_some() {
            let file = subject.shown(&subject.file_of(self.solution));
            let stress = subject.command("stress", &[&file, "--save", "NAME"]);
            format!("add a test that catches it; {stress} looks for one")
        } else {
            "add a test that catches it, or give it another label".into()
        }
    }

    fn finding(&self, what: String, fix: impl Into<String>) -> Finding {
        let label = self.solution.label.as_deref().unwrap_or_default();
        let message = format!("is labelled {label}, but {what}");
        self.subject.finding(Level::Error, &self.subject.file_of(self.solution), message, fix)
    }
}
