//! What verifying finds. All text here is safe to print, but for the names of problem and tests.

use std::fmt;

use crate::model::text::visible;
use crate::model::{Detail, Diagnostic, SubmissionResult, visible_path};

/// All that is known of one problem.
pub struct Report {
    pub problem: String,
    /// The names of the tests that were judged.
    pub tests: Vec<String>,
    pub checks: Vec<Check>,
    pub runs: Vec<SolutionRun>,
}

/// One row of the matrix of solutions against tests.
pub struct SolutionRun {
    pub name: String,
    /// `None` for a reference that is not among the labelled solutions.
    pub label: Option<String>,
    /// SKIP, with the reason, where juror does not know its language.
    pub result: SubmissionResult,
    pub peak: Option<Peak>,
}

/// The test on which a solution comes nearest to its time limit, or goes furthest past it.
#[derive(Clone, Copy)]
pub struct Peak {
    pub test: usize,
    /// Its time as a multiple of its limit.
    pub share: f64,
    /// Whether it had still not ended by then.
    pub is_cut_short: bool,
}

/// One line of the checklist.
pub struct Check {
    pub topic: Topic,
    /// What was checked, or why nothing was.
    pub summary: String,
    pub is_skipped: bool,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// In the order of the checklist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Files,
    Inputs,
    Validator,
    AnswerForm,
    Generator,
    Checker,
    ToolTests,
    Answers,
    Solutions,
    TimeLimit,
    Strength,
    Mutants,
}

#[derive(Clone)]
pub struct Finding {
    pub level: Level,
    /// As messages name it.
    pub file: String,
    pub line: Option<usize>,
    /// Lines after the first quote a program.
    pub message: String,
    pub fix: String,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It never fails a run.
    Advice,
    Warning,
    Error,
    /// Something could not be checked, since the judge failed.
    JudgeError,
}

impl Report {
    /// Stands for a problem that could not be read.
    pub fn of_unusable(name: &str, why: &Diagnostic) -> Self {
        let findings = why.clone().separated().map(|mut why| Finding {
            level: Level::Error,
            file: why.file.take().map_or(visible(name), |file| visible_path(&file)),
            line: why.span.take().map(|span| span.line()),
            fix: visible(why.help.take().unwrap_or("mend it, and verify again".into())),
            message: why.to_string(),
            detail: None,
        });
        let checks = vec![Check::new(Topic::Files, "could not be read", findings.collect())];
        Self { problem: name.into(), tests: Vec::new(), checks, runs: Vec::new() }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }

    pub fn level(&self) -> Option<Level> {
        self.findings().map(|finding| finding.level).max()
    }

    pub fn passes(&self, is_strict: bool) -> bool {
        !self.level().is_some_and(|level| level.fails(is_strict))
    }
}

impl Check {
    pub(super) fn new(
        topic: Topic,
        summary: impl Into<String>,
        mut findings: Vec<Finding>,
    ) -> Self {
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.level));
        Self { topic, summary: summary.into(), is_skipped: false, findings }
    }

    pub(super) fn skipped(topic: Topic, reason: impl Into<String>) -> Self {
        Self { is_skipped: true, ..Self::new(topic, reason, Vec::new()) }
    }

    pub fn level(&self) -> Option<Level> {
        self.findings.first().map(|finding| finding.level)
    }

    /// Its gravest level, `ok` or `skipped`.
    pub fn status(&self) -> &'static str {
        self.level().map_or(if self.is_skipped { "skipped" } else { "ok" }, Level::name)
    }
}

impl Finding {
    /// The file, and the line if there is one.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Advice => "advice",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::JudgeError => "judge error",
        }
    }

    pub fn fails(self, is_strict: bool) -> bool {
        self >= if is_strict { Self::Warning } else { Self::Error }
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Files => "files",
            Self::Inputs => "inputs",
            Self::Validator => "validator",
            Self::AnswerForm => "answer form",
            Self::Generator => "generator",
            Self::Checker => "checker",
            Self::ToolTests => "tool tests",
            Self::Answers => "answers",
            Self::Solutions => "solutions",
            Self::TimeLimit => "time limit",
            Self::Strength => "strength",
            Self::Mutants => "mutants",
        })
    }
}
