//! Finds the least lenient setting under which a failing program passes every test.
//!
//! Nothing is guessed from an output: the program is judged under the setting. Those results are
//! stored like any others, so a regrade repeats none, nor does a run that takes the advice.

use std::collections::HashMap;
use std::sync::Arc;

use super::pool::WorkerPool;
use super::scheduler::Entry;
use super::stored::ResultStore;
use super::worker::{Engine, Worker};
use crate::build::Program;
use crate::judge::{Case, Tools};
use crate::model::units::KIB;
use crate::model::{
    Comparison, Error, Leniency, LineEnds, OncePerKey, Result, SubmissionResult, Task, TestResult,
    Verdict,
};
use crate::store::Key;

/// The last covers a number that is rounded to one decimal.
const TOLERANCES: [f64; 5] = [1e-6, 1e-4, 1e-3, 1e-2, 5e-2];
/// Typing a longer input is slow, and no person does it. A failure there is not put down to prompts.
const LONGEST_TYPED: u64 = 8 * KIB;

/// What is changed in a task. The default changes nothing.
#[derive(Clone, Copy, Default, PartialEq)]
struct Setting {
    ignores_prompts: bool,
    ignores_case: bool,
    comparison: Option<Comparison>,
}

/// The search for one program.
struct Search<'a, 'w> {
    worker: &'a mut Worker<'w>,
    entry: &'a Entry<'a>,
    results: &'a [TestResult],
    store: ResultStore<'a>,
    tools: Arc<Tools>,
    /// The key of its build. It is built only if a result is not stored.
    key: Option<Key>,
    program: Option<Arc<Program>>,
}

/// For each entry, the settings that together pass it; none if it passes or is plainly wrong.
pub fn near_misses(
    engine: &Engine,
    entries: &[Entry],
    results: &[SubmissionResult],
    store: ResultStore,
) -> Result<Vec<Vec<Leniency>>> {
    let pairs = entries.iter().zip(results).enumerate();
    let suspects: Vec<_> = pairs.filter(|(_, (_, result))| may_be_near(result)).collect();
    let tools = OncePerKey::default();
    let found = WorkerPool::of(engine, suspects.len()).map(suspects, |worker, (at, pair)| {
        let (entry @ Entry { task, bundle, .. }, SubmissionResult { tests: results, .. }) = pair;
        let mut search = || {
            let tools = tools.get_or(task.name.clone(), || engine.tools(task))?;
            let key = engine.builder.identify(bundle, task)?.build;
            Search { worker, entry, results, store, tools, key, program: None }.run()
        };
        match search() {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            // No mark depends on the advice, so a failure of the judge only leaves it out.
            found => Ok((at, found.unwrap_or_default())),
        }
    })?;
    let mut found: HashMap<_, _> = found.into_iter().collect();
    Ok((0..entries.len()).map(|at| found.remove(&at).unwrap_or_default()).collect())
}

/// A crash may come of a wait after the input's end. To try a slow program again costs too much.
fn may_be_near(result: &SubmissionResult) -> bool {
    let mut failures = result.tests.iter().map(|it| it.verdict).filter(|it| it.is_failure());
    failures.clone().next().is_some()
        && failures.all(|it| matches!(it, Verdict::WrongAnswer | Verdict::RuntimeError))
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<Vec<Leniency>> {
        let mut tests: Vec<_> = (0..self.results.len()).collect();
        tests.sort_by_key(|&test| !self.results[test].verdict.is_failure());
        let mut setting = Setting::default();
        while let Some(test) = self.first_failure(setting, &tests)? {
            match self.loosen(setting, test)? {
                Some(looser) => setting = looser,
                None => return Ok(Vec::new()),
            }
        }
        Ok(setting.leniencies())
    }

    /// The least that has to be added to `setting` for this test, if anything helps.
    fn loosen(&mut self, setting: Setting, test: usize) -> Result<Option<Setting>> {
        let task = self.entry.task;
        let is_short = task.tests[test].input.metadata().is_ok_and(|it| it.len() <= LONGEST_TYPED);
        let may_type = is_short && !task.ignores_prompts && task.why_not_typed().is_none();
        let mut comparisons = looser_comparisons(task);
        comparisons
            .drain(..comparisons.iter().position(|it| *it == setting.comparison).unwrap_or(0));
        let mut least = Setting {
            ignores_prompts: setting.ignores_prompts || may_type,
            ignores_case: !task.has_judge() && !task.tests[test].ignore_case
                || setting.ignores_case,
            comparison: comparisons.last().copied().flatten(),
        };
        // For most wrong programs, this one run is all.
        if least == setting || self.first_failure(least, &[test])?.is_some() {
            return Ok(None);
        }
        let without_prompts = Setting { ignores_prompts: setting.ignores_prompts, ..least };
        least = self.first_to_pass([without_prompts], test)?.unwrap_or(least);
        let with_case = Setting { ignores_case: setting.ignores_case, ..least };
        least = self.first_to_pass([with_case], test)?.unwrap_or(least);
        let stricter = comparisons.into_iter().map(|comparison| Setting { comparison, ..least });
        Ok(self.first_to_pass(stricter, test)?.filter(|least| *least != setting))
    }

    fn first_to_pass(
        &mut self,
        settings: impl IntoIterator<Item = Setting>,
        test: usize,
    ) -> Result<Option<Setting>> {
        for setting in settings {
            if self.first_failure(setting, &[test])?.is_none() {
                return Ok(Some(setting));
            }
        }
        Ok(None)
    }

    fn first_failure(&mut self, setting: Setting, tests: &[usize]) -> Result<Option<usize>> {
        // A wide tolerance also passes numbers that are wrong, which is no near miss.
        let is_wide =
            matches!(setting.comparison, Some(Comparison::Float(it)) if it > TOLERANCES[0]);
        let rounded =
            is_wide.then_some(Setting { comparison: Some(Comparison::Rounded), ..setting });
        let tasks = rounded.into_iter().chain([setting]).map(|it| it.applied_to(self.entry.task));
        let tasks: Vec<_> = tasks.collect();
        for &test in tests {
            if setting == Setting::default() && self.results[test].verdict.is_failure() {
                return Ok(Some(test));
            }
            for task in &tasks {
                if self.verdict(task, test)? != Verdict::Accepted {
                    return Ok(Some(test));
                }
            }
        }
        Ok(None)
    }

    fn verdict(&mut self, task: &Task, test: usize) -> Result<Verdict> {
        let stored = self.store.of_program(task, &self.entry.bundle, self.key, &self.tools);
        if let Some(result) = stored.as_ref().and_then(|stored| stored.get(test)) {
            return Ok(result.verdict);
        }
        if self.program.is_none() {
            self.program = self.worker.engine.build(&self.entry.bundle, self.entry.task)?.ok();
        }
        let Some(program) = &self.program else { return Ok(Verdict::CompileError) };
        let result =
            self.worker.judge(&Case::new(task, &task.tests[test], program, &self.tools))?.result;
        if let Some(stored) = stored.filter(|_| program.key == self.key) {
            stored.check_unchanged(test)?;
            stored.put(test, &result)?;
        }
        Ok(result.verdict)
    }
}

/// The task's own, as `None`, and then ever looser ones.
fn looser_comparisons(task: &Task) -> Vec<Option<Comparison>> {
    let floats = |own| TOLERANCES.into_iter().filter(move |&it| it > own).map(Comparison::Float);
    let looser: Vec<_> = match task.tests[0].comparison {
        _ if task.has_judge() || !task.has_plain_answers() => Vec::new(),
        Comparison::Numbers(_) => Vec::new(),
        Comparison::Float(own) => floats(own).collect(),
        Comparison::Lines => [Comparison::Tokens].into_iter().chain(floats(0.0)).collect(),
        _ => [Comparison::Lines, Comparison::Tokens].into_iter().chain(floats(0.0)).collect(),
    };
    [None].into_iter().chain(looser.into_iter().map(Some)).collect()
}

impl Setting {
    /// The task as the flags for this setting would make it.
    fn applied_to(self, task: &Task) -> Task {
        let mut task = task.clone();
        task.ignores_prompts |= self.ignores_prompts;
        task.line_ends = self.comparison.map_or(task.line_ends, |_| LineEnds::Normalised);
        for test in &mut task.tests {
            test.ignore_case |= self.ignores_case;
            test.comparison = self.comparison.unwrap_or(test.comparison);
        }
        task
    }

    fn leniencies(self) -> Vec<Leniency> {
        let comparison = self.comparison.map(|rule| match rule {
            Comparison::Float(_) => Leniency::Rounding(rule.to_string()),
            _ => Leniency::Spacing(rule.to_string()),
        });
        let prompts = self.ignores_prompts.then_some(Leniency::Prompts);
        let case = self.ignores_case.then_some(Leniency::Case);
        [prompts, case, comparison].into_iter().flatten().collect()
    }
}
