//! Judges the reference and the labelled solutions on the tests.

use super::Subject;
use super::author_solution::AuthorSolution;
use super::findings::{Peak, SolutionRun};
use crate::engine::{BatchOptions, Skipping, Worker, WorkerPool, judge_each};
use crate::judge::{Case, Tools, multipliers};
use crate::model::{Diagnostic, Error, Result, SubmissionResult, Test, Verdict};
use crate::score;
use crate::store::Key;

/// A solution that gets TLE is run again with this many times the limit, to see by how much.
pub const STRETCH: f64 = 3.0;

/// A run for each solution.
pub fn judge(subject: &Subject) -> Result<Vec<SolutionRun>> {
    let (engine, task) = (subject.workspace.engine, &subject.ready.task);
    let may_skip = |it: &AuthorSolution| !subject.scope.runs_all && it.is_only_slow();
    let judge_those = |skips: bool| {
        let those = subject.solutions.iter().filter(|it| may_skip(it) == skips);
        let skipping = if skips { Skipping::Needless } else { Skipping::Nothing };
        let options = BatchOptions { skipping, store: subject.store(), ..Default::default() };
        judge_each(engine, task, those.map(|it| it.submission.clone()), options).map(Vec::into_iter)
    };
    let (mut others, mut slow) = (judge_those(false)?, judge_those(true)?);
    let judged = subject.solutions.iter().filter_map(|solution| {
        Some((solution, if may_skip(solution) { slow.next()? } else { others.next()? }))
    });
    WorkerPool::new(subject.workspace.engine).map(judged, |worker, (solution, result)| {
        let result = result.or_else(|error| {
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
        let peak = match peak(subject, worker, solution, &result) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // The result already tells of a judge that fails.
            peak => peak.unwrap_or_default(),
        };
        Ok(SolutionRun { name: solution.name.clone(), label: solution.label.clone(), result, peak })
    })
}

fn peak(
    subject: &Subject,
    worker: &mut Worker,
    solution: &AuthorSolution,
    result: &SubmissionResult,
) -> Result<Option<Peak>> {
    if result.tests.is_empty() || !(solution.is_right() || solution.is_slow()) {
        return Ok(None);
    }
    let (builder, problem) = (&subject.workspace.engine.builder, &subject.ready);
    let built = builder.submission(&solution.submission, &problem.task)?;
    let (program, tools) = (&*built.map_err(Error::judge)?, &Tools::build(builder, &problem.task)?);
    let mut highest: Option<Peak> = None;
    // The last tests tend to be the hardest, and the first that is cut short settles it.
    for (index, (test, first)) in problem.task.tests.iter().zip(&result.tests).enumerate().rev() {
        let factors = multipliers(&problem.task, program.language.as_deref());
        let (limit, mut cpu) = (test.limits.time.mul_f64(factors.0), first.usage.cpu);
        if matches!(first.verdict, Verdict::TimeLimit | Verdict::Skipped) {
            let mut test = Test::clone(test);
            test.limits.time = test.limits.time.mul_f64(STRETCH);
            let case = Case { is_retry: true, ..Case::new(&problem.task, &test, program, tools) };
            let mut run = || Ok(worker.judge(&case)?.result);
            let key = program.key.zip(tools.key()).map(|it| Key::of(&(it, factors, STRETCH)));
            let second = match subject.store() {
                Some(store) => store.get_or((&problem.task, index), key, run)?,
                None => run()?,
            };
            if second.verdict == Verdict::TimeLimit {
                return Ok(Some(Peak { test: index, share: STRETCH, is_cut_short: true }));
            }
            cpu = second.usage.cpu;
        }
        let share = cpu.div_duration_f64(limit);
        if highest.is_none_or(|highest| share > highest.share) {
            highest = Some(Peak { test: index, share, is_cut_short: false });
        }
    }
    Ok(highest)
}
