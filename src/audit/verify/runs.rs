//! Judges the reference and the labelled solutions on the tests.

use super::Subject;
use super::author_solution::AuthorSolution;
use super::findings::{Peak, SolutionRun};
use super::timing::{ABOVE_RIGHT, BELOW_SLOW};
use crate::engine::{BatchOptions, Skipping, Worker, WorkerPool, judge_each};
use crate::judge::{Case, NEAR_MISS, Tools, multipliers};
use crate::model::{Diagnostic, Error, Result, SubmissionResult, TestResult, Verdict};
use crate::score;
use crate::store::Key;

/// To advise a higher limit, a solution that gets TLE is timed up to this many times the limit.
const STRETCH: f64 = 3.0;

/// A run for each solution.
pub fn judge(subject: &Subject) -> Result<Vec<SolutionRun>> {
    let (engine, task) = (subject.workspace.engine, &subject.ready.task);
    if task.tests.is_empty() {
        return Ok(Vec::new());
    }
    let stops_early =
        |it: &AuthorSolution| !subject.scope.runs_all && it.is_settled_by_time_limit();
    let timed_up_to = |it: &AuthorSolution| if it.is_slow() { BELOW_SLOW } else { 1.0 + NEAR_MISS };
    // The slow ones start first, so that no worker is left idle at the end.
    let mut order: Vec<_> = subject.solutions.iter().enumerate().collect();
    order.sort_by_key(|(_, it)| !it.is_slow());
    let submissions = order
        .iter()
        .map(|(_, it)| (it.submission.clone(), stops_early(it).then(|| timed_up_to(it))));
    let options =
        BatchOptions { skipping: Skipping::Nothing, store: subject.store(), ..Default::default() };
    let results = judge_each(engine, task, submissions, options)?;
    let mut judged: Vec<_> = order.into_iter().zip(results).collect();
    judged.sort_by_key(|((at, _), _)| *at);
    let runs = judged.into_iter().map(|((_, solution), result)| {
        let mut result = result.or_else(|error| {
            // The finding names the file, and the advice is for `juror run`.
            let mut why = Diagnostic { help: None, details: Vec::new(), ..error.diagnostic()? };
            let own = subject.file_of(solution);
            why.map_paths(&|path| if path == own { "this file".into() } else { path.into() });
            let message = why.to_string();
            let score = score::unjudged(task, Verdict::Skipped);
            Ok(SubmissionResult {
                score,
                message,
                doubt: None,
                tests: Vec::new(),
                warnings: Vec::new(),
            })
        })?;
        if stops_early(solution) && result.tests.iter().any(|it| it.verdict == Verdict::Skipped) {
            // The tests that were left out might have added to it.
            result.score.points = None;
        }
        let (name, label) = (solution.name.clone(), solution.label.clone());
        Ok(SolutionRun { name, label, result, peak: None })
    });
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
    find_peaks(subject, &mut runs, AuthorSolution::is_right, STRETCH)?;
    let is_tight = runs.iter().flat_map(|run| run.peak).any(|it| it.share * ABOVE_RIGHT > 1.0);
    let needs_advice = is_tight && subject.derivation.is_none();
    let up_to = if needs_advice { STRETCH } else { BELOW_SLOW };
    find_peaks(subject, &mut runs, AuthorSolution::is_slow, up_to)?;
    Ok(runs)
}

/// Times the solutions that `is_wanted` picks, up to this many times the limit.
fn find_peaks(
    subject: &Subject,
    runs: &mut [SolutionRun],
    is_wanted: fn(&AuthorSolution) -> bool,
    up_to: f64,
) -> Result<()> {
    let pairs = subject.solutions.iter().zip(runs);
    let wanted = pairs.filter(|(it, run)| is_wanted(it) && !run.result.tests.is_empty());
    let timed = WorkerPool::new(subject.workspace.engine).map(wanted, |worker, (solution, run)| {
        run.peak = match peak(subject, worker, solution, &run.result, up_to) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // The result already tells of a judge that fails.
            peak => peak.unwrap_or_default(),
        };
        Ok(())
    });
    timed.map(drop)
}

fn peak(
    subject: &Subject,
    worker: &mut Worker,
    solution: &AuthorSolution,
    result: &SubmissionResult,
    up_to: f64,
) -> Result<Option<Peak>> {
    let (builder, task) = (&subject.workspace.engine.builder, &subject.ready.task);
    let built = builder.submission(&solution.submission, task)?;
    let (program, tools) = (&*built.map_err(Error::judge)?, &Tools::build(builder, task)?);
    let factors = multipliers(task, program.language.as_deref());
    let share = |test: usize, result: &TestResult| {
        result.usage.cpu.div_duration_f64(task.tests[test].limits.time.mul_f64(factors.0))
    };
    let cut_short = |test| Ok(Some(Peak { test, share: up_to, is_cut_short: true }));
    let results = || result.tests.iter().enumerate();
    if let Some((test, _)) = results().find(|(test, it)| share(*test, it) >= up_to) {
        return cut_short(test);
    }
    let mut highest: Option<Peak> = None;
    // The last tests tend to be the hardest, and the first that is cut short settles it.
    for (index, first) in results().rev() {
        let mut taken = share(index, first);
        if matches!(first.verdict, Verdict::TimeLimit | Verdict::Skipped) {
            let mut test = task.tests[index].clone();
            test.limits.time = test.limits.time.mul_f64(up_to);
            let case = Case { is_retry: true, ..Case::new(task, &test, program, tools) };
            let mut run = || Ok(worker.judge(&case)?.result);
            let key = program.key.zip(tools.key()).map(|it| Key::of(&(it, factors, up_to)));
            let second = match subject.store() {
                Some(store) => store.get_or((task, index), key, run)?,
                None => run()?,
            };
            if second.verdict == Verdict::TimeLimit {
                return cut_short(index);
            }
            taken = share(index, &second);
        }
        if highest.is_none_or(|highest| taken > highest.share) {
            highest = Some(Peak { test: index, share: taken, is_cut_short: false });
        }
    }
    Ok(highest)
}
