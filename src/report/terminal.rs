//! The report of `juror run`: a header, a line for each test, and a summary.

use std::fmt::Write;
use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::detail;
use super::progress::Screen;
use super::style::{BOLD, CAUTION, DIM, of_verdict, padded, paint};
use crate::build::Program;
use crate::engine::Event;
use crate::judge::multipliers;
use crate::model::text::visible;
use crate::model::units::{count, show_size, show_time};
use crate::model::{
    Credit, Kind, Package, Points, Source, SubmissionResult, Task, TestResult, Verdict,
};
use crate::submission::Bundle;

/// Later failures get their line only, unless all details are asked for.
const FAILURES_IN_DETAIL: usize = 3;
/// Longer names push their own line out, and not all the others.
const WIDEST_NAME: usize = 40;
const INDENT: &str = "       ";

/// What the header says of one submission to one problem.
pub struct Heading<'a> {
    pub problem: &'a Package,
    pub submission: String,
    pub bundle: &'a Bundle,
    pub notes: Vec<String>,
}

/// Shows entries one after another, whatever the order in which they are judged.
pub struct Terminal<'a> {
    screen: &'a mut Screen,
    sections: Vec<Section<'a>>,
    current: usize,
    is_verbose: bool,
}

struct Section<'a> {
    task: &'a Task,
    bundle: &'a Bundle,
    name_width: usize,
    unprinted: String,
    failures: usize,
    /// The first of a row of skipped tests, which make one line.
    skipped_from: Option<(usize, String)>,
    is_finished: bool,
}

impl<'a> Terminal<'a> {
    pub fn new(screen: &'a mut Screen, headings: &[Heading<'a>], is_verbose: bool) -> Self {
        let tests = headings.iter().map(|heading| heading.problem.task.tests.len()).sum();
        screen.start_bar(tests, "building");
        let sections = headings.iter().map(Section::new).collect();
        let mut terminal = Self { screen, sections, current: 0, is_verbose };
        terminal.print_ready();
        terminal
    }

    pub fn observe(&mut self, entry: usize, event: Event) {
        let section = &mut self.sections[entry];
        match event {
            Event::Built(program) => {
                self.screen.set_activity("judging");
                section.note_multipliers(program);
            }
            Event::Tested(index, result) => {
                self.screen.advance(1);
                section.add_test(index, result, self.is_verbose);
            }
            Event::Finished(result) => {
                self.screen.advance(section.task.tests.len() - result.tests.len());
                section.add_summary(result, self.is_verbose);
            }
        }
        self.print_ready();
    }

    /// Ends the bar, and sums up if there were several problems.
    pub fn finish(self, results: &[SubmissionResult]) {
        self.screen.end_bar();
        if results.len() > 1 {
            let passed =
                results.iter().filter(|result| result.score.verdict == Verdict::Accepted).count();
            let line = format!("{passed} of {} passed", count(results.len(), "problem"));
            self.screen.print(&format!("\n{}\n", paint(BOLD, line)));
        }
    }

    fn print_ready(&mut self) {
        while let Some(section) = self.sections.get_mut(self.current) {
            if !section.unprinted.is_empty() {
                self.screen.print(&section.unprinted);
                section.unprinted.clear();
            }
            if !section.is_finished {
                return;
            }
            self.current += 1;
            if self.current < self.sections.len() {
                self.screen.print("\n");
            }
        }
    }
}

impl<'a> Section<'a> {
    fn new(heading: &Heading<'a>) -> Self {
        let problem = heading.problem;
        let is_suite = problem.task.kind.suite().is_some();
        let widest = problem.task.tests.iter().map(|test| test.name.width()).max().unwrap_or(0);
        let mut unprinted = describe(problem);
        let facts = [format!("judging {}", visible(&heading.submission))]
            .into_iter()
            .chain(heading.notes.clone());
        let _ = writeln!(unprinted, "  {}", facts.collect::<Vec<_>>().join(" · "));
        unprinted.extend(problem.flaws.warnings.iter().map(|it| format!("  {}", warning(it))));
        unprinted.push('\n');
        Self {
            task: &problem.task,
            bundle: heading.bundle,
            name_width: widest.min(if is_suite { 2 * WIDEST_NAME } else { WIDEST_NAME }),
            unprinted,
            failures: 0,
            skipped_from: None,
            is_finished: false,
        }
    }

    fn add(&mut self, indent: &str, line: impl AsRef<str>) {
        let _ = writeln!(self.unprinted, "{indent}{}", line.as_ref().trim_end());
    }

    fn add_verdict(&mut self, verdict: Verdict, text: String) {
        self.add("  ", format!("{} {text}", badge(verdict)));
    }

    fn note_multipliers(&mut self, program: &Program) {
        if let (Some(language), (time, memory)) =
            (&program.language, multipliers(self.task, program.language.as_deref()))
            && (time, memory) != (1.0, 1.0)
        {
            let name = &language.name;
            self.add("  ", format!("{name} gets {time} × the time and {memory} × the memory\n "));
        }
    }

    fn add_test(&mut self, index: usize, result: &TestResult, is_verbose: bool) {
        let is_skipped = result.verdict == Verdict::Skipped;
        if !is_skipped
            || self.skipped_from.as_ref().is_some_and(|(_, reason)| *reason != result.message)
        {
            self.add_skipped(index);
        }
        if is_skipped {
            self.skipped_from.get_or_insert_with(|| (index, result.message.clone()));
            return;
        }
        let name = padded(&visible(&self.task.tests[index].name), self.name_width);
        let usage =
            format!("{:>8} {:>10}", show_time(result.usage.cpu), show_size(result.usage.memory));
        let credit = match &result.credit {
            Some(Credit::Fraction(share)) => format!("{}%  ", share * &Points::from(100)),
            Some(Credit::Absolute(score)) => format!("score {score}  "),
            None => String::new(),
        };
        let mut message =
            result.message.lines().filter(|_| is_verbose || result.verdict.is_failure());
        let first = message.next().unwrap_or("");
        self.add_verdict(result.verdict, format!("{name} {}  {credit}{first}", paint(DIM, usage)));
        message.flat_map(detail::quoted).for_each(|line| self.add(INDENT, line));
        if let Some(reason) = &result.retried {
            self.add(INDENT, paint(DIM, format!("retried alone, since {reason}")));
        }
        self.failures += usize::from(result.verdict.is_failure());
        let test = &self.task.tests[index];
        if result.verdict.is_failure() && (is_verbose || self.failures <= FAILURES_IN_DETAIL) {
            let details = result.detail.iter().flat_map(|details| detail::lines(details));
            let given =
                detail::command(test).into_iter().chain(detail::short_input(self.task, test));
            given.chain(details).for_each(|it| self.add(INDENT, it));
        }
        detail::teachers_hint(test, result.verdict).iter().for_each(|line| self.add(INDENT, line));
    }

    /// Writes the line for the skipped tests before `end`.
    fn add_skipped(&mut self, end: usize) {
        let Some((first, reason)) = self.skipped_from.take() else { return };
        let name = visible(&self.task.tests[first].name);
        let more =
            if end - first > 1 { format!(" and {} more", end - first - 1) } else { String::new() };
        self.add_verdict(Verdict::Skipped, paint(DIM, format!("{name}{more}: {reason}")));
    }

    fn add_summary(&mut self, result: &SubmissionResult, is_verbose: bool) {
        self.add_skipped(result.tests.len());
        detail::quoted(&result.message).for_each(|line| self.add("  ", line));
        for warning in &result.warnings {
            self.add("  ", format!("{} {warning}", paint(CAUTION, "compiler warning:")));
        }
        if let Some(doubt) = &result.doubt {
            let text = format!("the program may not be at fault: {}", doubt.reason);
            self.add("  ", paint(CAUTION, text));
        }
        detail::advice(self.task, self.bundle, result).iter().for_each(|line| self.add("  ", line));
        if self.failures > FAILURES_IN_DETAIL && !is_verbose {
            self.add("  ", paint(DIM, "--verbose explains every failure"));
        }
        let score = &result.score;
        if !result.tests.is_empty() && !score.groups.is_empty() {
            self.add("", "");
            let width = score.groups.iter().map(|group| group.name.width()).max().unwrap_or(0);
            for group in &score.groups {
                let name = padded(&visible(&group.name), width);
                let points = out_of(&group.points, &group.max_points);
                self.add_verdict(group.verdict, format!("group {name}  {points}"));
            }
        }
        let mut parts = vec![paint(BOLD, out_of(&score.points, &score.max_points))];
        parts.extend(statistics(self.task, result));
        let verdict = paint(of_verdict(score.verdict), score.verdict);
        self.add("\n", format!("{verdict} {}", parts.join(" · ")));
        self.is_finished = true;
    }
}

/// The verdict in colour, padded to a column.
pub fn badge(verdict: Verdict) -> String {
    paint(of_verdict(verdict), format!("{verdict:<4}"))
}

/// A warning as a whole line.
pub fn warning(text: &(impl std::fmt::Display + ?Sized)) -> String {
    format!("{} {text}\n", paint(CAUTION.bold(), "warning:"))
}

pub fn out_of(score: &Option<Points>, most: &Option<Points>) -> String {
    match (score, most) {
        (None, _) => "no score, since the judge failed".into(),
        (Some(score), Some(most)) => format!("{score}/{most}"),
        (Some(score), None) => format!("score {score}"),
    }
}

fn statistics(task: &Task, result: &SubmissionResult) -> Vec<String> {
    let all = || task.tests.iter().zip(&result.tests);
    let passed = all().filter(|(_, result)| result.verdict == Verdict::Accepted).count();
    let Some((slowest, longest)) = all().max_by_key(|(_, result)| result.usage.cpu) else {
        return vec!["no test was run".into()];
    };
    let mut parts = vec![format!("{passed} of {} passed", count(result.tests.len(), "test"))];
    if let Some((test, _)) = all().find(|(_, result)| result.verdict.is_failure()) {
        parts.push(format!("first failure: {}", visible(&test.name)));
    }
    if let Some(memory @ 1..) = all().map(|(_, result)| result.usage.memory).max() {
        let (name, time) = (visible(&slowest.name), show_time(longest.usage.cpu));
        parts.push(format!("slowest: {name} ({time})"));
        parts.push(format!("peak memory: {}", show_size(memory)));
    }
    parts
}

/// Two lines: the problem's name and format, and how it is judged.
pub fn describe(Package { task, format, .. }: &Package) -> String {
    let title = task.title.iter().filter(|title| **title != task.name);
    let title: String = title.map(|title| format!(": {}", visible(title))).collect();
    let mut facts = extent(task.tests.iter().map(|test| (test.limits.time, test.limits.memory)));
    let tool = |role: &str, source: &Source| {
        let name = source.path.file_name().unwrap_or_default();
        format!("{role} {}", visible(name.as_encoded_bytes()))
    };
    match &task.kind {
        // Nothing is run, so the limits of time and memory do not matter.
        Kind::OutputOnly(..) => drop(facts.splice(1.., [task.kind.name().into()])),
        Kind::TwoStep => facts.push(task.kind.name().into()),
        Kind::Communication(_, it) if it.count > 1 => facts.push(format!("{} processes", it.count)),
        _ => {}
    }
    let role = task.kind.interactor_role();
    facts.extend(task.kind.interactor().iter().map(|it| tool(role, &it.source)));
    facts.extend(task.checking.checkers.iter().map(|it| tool("checker", &it.source)));
    facts
        .extend(task.kind.suite().iter().flat_map(|it| it.frameworks()).map(|it| it.name().into()));
    if !task.has_judge() {
        let mut rules: Vec<_> = task.tests.iter().map(|test| test.comparison).collect();
        rules.dedup();
        facts.push(match rules[..] {
            [rule] => format!("compare {rule}"),
            _ => "several comparisons".into(),
        });
        facts.extend(task.tests.iter().any(|test| test.ignore_case).then(|| "case ignored".into()));
    }
    facts.extend(task.ignores_prompts.then(|| "prompts ignored".into()));
    facts.extend(task.checking.grader.iter().map(|source| tool("grader", source)));
    let files =
        if task.kind.is_output_only() { &Default::default() } else { task.kind.named_files() };
    facts.extend(files.input.iter().map(|file| format!("reads {}", visible(file))));
    facts.extend(files.output.iter().map(|file| format!("writes {}", visible(file))));
    if task.tests.is_empty() {
        facts.truncate(1);
    }
    let (name, format) = (paint(BOLD, visible(&task.name)), paint(DIM, format!("({format})")));
    format!("{name}{title} {format}\n  {}\n", facts.join(" · "))
}

/// From each test's limits, gives the number of tests and the ranges of time and memory.
pub fn extent(limits: impl Iterator<Item = (Duration, u64)>) -> Vec<String> {
    let (times, sizes): (Vec<_>, Vec<_>) = limits.unzip();
    vec![count(times.len(), "test"), range(&times, show_time), range(&sizes, show_size)]
}

fn range<T: Ord + Copy>(values: &[T], show: fn(T) -> String) -> String {
    let ends = values.iter().min().into_iter().chain(values.iter().max());
    let mut ends: Vec<_> = ends.copied().map(show).collect();
    ends.dedup();
    ends.join(" to ")
}
