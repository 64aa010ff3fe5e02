//! The time limit of a package that stores none, from its accepted solutions.

use std::time::Duration;
use std::{fs, slice};

use super::batch::{BatchOptions, judge_each};
use super::contents::Contents;
use super::sequence::Skipping;
use super::stored::ResultStore;
use super::worker::Engine;
use crate::judge::multipliers;
use crate::model::text::visible;
use crate::model::units::show_time;
use crate::model::{
    DerivedTimeLimit, Error, Package, Result, Solution, Submission, SubmissionResult, Task,
    TestResult, Verdict,
};
use crate::os;
use crate::store::{Key, Store};

const LIMIT_FILE: &str = "time-limit";

/// A package whose task is final.
pub struct Settled {
    pub package: Package,
    /// How its time limit came about, if it was derived.
    pub origin: Option<String>,
}

/// A limit that was derived.
struct Derived {
    limit: Duration,
    origin: String,
    /// Each solution that did not count, and why. The limit may be too low without them.
    left_out: Vec<(String, String)>,
}

/// Gives every test its time limit. With `store`, the limit is kept there, so that a regrade and all
/// shards that share it get the same one; otherwise in the cache. `results` keeps the solutions' runs.
pub fn settle(
    engine: &Engine,
    mut package: Package,
    results: Option<ResultStore>,
    store: Option<&Store>,
) -> Result<Settled> {
    let Some(rule) = package.derived_time_limit else {
        return Ok(Settled { package, origin: None });
    };
    let Derived { limit, origin, left_out } = match results.zip(store) {
        Some((results, store)) => agree_in_store(engine, &package, rule, results, store)?,
        None => keep_in_cache(engine, &package, rule, results)?,
    };
    left_out.into_iter().for_each(|(_, reason)| package.doubt(reason));
    let generous = package.task.clone();
    package.task.tests.iter_mut().for_each(|test| test.limits.time = limit);
    if let Some(results) = results {
        // What cannot be carried over is only run again.
        for solution in package.authoring.solutions.iter().filter(|it| it.sets_time_limit) {
            _ = carry_over(engine, results, solution, (&generous, &package.task));
        }
    }
    Ok(Settled { package: Package { derived_time_limit: None, ..package }, origin: Some(origin) })
}

/// A run that passed well within the derived limit need not be repeated under it.
fn carry_over(
    engine: &Engine,
    results: ResultStore,
    solution: &Solution,
    (generous, settled): (&Task, &Task),
) -> Result<()> {
    let bundle = engine.builder.resolve(&Submission::Source(solution.source.clone()), settled)?;
    let (build, tools) = (engine.builder.identify(&bundle, settled)?.build, engine.tools(settled)?);
    let under = |task| results.of_program(task, &bundle, build, &tools);
    let Some((before, after)) = under(generous).zip(under(settled)) else { return Ok(()) };
    let factor = multipliers(settled, bundle.language().map(|it| &**it)).0;
    for (index, test) in settled.tests.iter().enumerate() {
        let limit = test.limits.time.mul_f64(factor);
        let fits = |it: &TestResult| {
            it.verdict == Verdict::Accepted && it.usage.cpu <= limit && it.usage.wall <= limit * 2
        };
        before.copy_to(&after, index, fits)?;
    }
    Ok(())
}

fn keep_in_cache(
    engine: &Engine,
    package: &Package,
    rule: DerivedTimeLimit,
    results: Option<ResultStore>,
) -> Result<Derived> {
    let (cache, contents) =
        (&engine.builder.cache, Contents::read(&engine.builder, slice::from_ref(package))?);
    let key = Key::of(&(LIMIT_FILE, contents.of_timing(&package.task), os::processor()));
    let kept = cache.get(key).and_then(|folder| fs::read_to_string(folder.join(LIMIT_FILE)).ok());
    let kept = kept.and_then(|nanos| nanos.parse().ok()).map(Duration::from_nanos).map(|limit| {
        let origin = "time limit derived in an earlier run (--no-cache derives it again)".into();
        Derived { limit, origin, left_out: Vec::new() }
    });
    let derived = match (kept, results) {
        (Some(kept), None) => return Ok(kept),
        // Stored runs that are not asked for are dropped, and the next change would repeat them all.
        (Some(kept), _) => return derive(engine, package, rule, results).map(|_| kept),
        (None, _) => derive(engine, package, rule, results)?,
    };
    // A solution that was left out may count once its language or library is installed.
    if derived.left_out.is_empty() {
        let nanos = derived.limit.as_nanos().to_string();
        cache.put(key, |folder| fs::write(folder.join(LIMIT_FILE), nanos))?;
    }
    Ok(derived)
}

fn agree_in_store(
    engine: &Engine,
    package: &Package,
    rule: DerivedTimeLimit,
    results: ResultStore,
    store: &Store,
) -> Result<Derived> {
    let derived = derive(engine, package, rule, Some(results))?;
    // A kept limit holds only while the same solutions count towards it.
    let left_out: Vec<_> = derived.left_out.iter().map(|(name, _)| name).collect();
    let key = Key::of(&(results.contents.of_timing(&package.task), left_out));
    Ok(match store.agree_on_time_limit(key, derived.limit)? {
        limit if limit == derived.limit => derived,
        limit => {
            Derived { limit, origin: "time limit derived in an earlier run".into(), ..derived }
        }
    })
}

fn derive(
    engine: &Engine,
    package: &Package,
    rule: DerivedTimeLimit,
    store: Option<ResultStore>,
) -> Result<Derived> {
    let task = &package.task;
    let solutions: Vec<_> =
        package.authoring.solutions.iter().filter(|it| it.sets_time_limit).collect();
    let times_of = |task, solutions: &[&Solution], store| {
        let options = BatchOptions { skipping: Skipping::Nothing, store, ..Default::default() };
        let submissions = solutions.iter().map(|it| (Submission::Source(it.source.clone()), None));
        let results = solutions.iter().zip(judge_each(engine, task, submissions, options)?);
        Ok::<Vec<_>, Error>(results.map(|(it, result)| slowest_time(task, it, result)).collect())
    };
    let (whole, partial): (Vec<&Solution>, Vec<_>) =
        solutions.iter().partition(|it| task.tests.iter().all(|test| it.is_timed_on(&test.name)));
    let parts = partial.iter().map(|solution| {
        let mut part = task.clone();
        part.retain_tests(|test| solution.is_timed_on(&test.name));
        part
    });
    let parts: Vec<_> = parts.collect();
    let mut times = times_of(task, &whole, store)?;
    for (&solution, time) in whole.iter().zip(&mut times) {
        // A stored failure may be the machine's, and mended by now.
        if time.is_err() && store.is_some() {
            *time = times_of(task, &[solution], None)?.remove(0);
        }
    }
    for (&solution, part) in partial.iter().zip(&parts) {
        times.extend(times_of(part, &[solution], None)?);
    }
    let (mut timed, mut left_out) = (Vec::new(), Vec::new());
    for (solution, time) in whole.iter().chain(&partial).zip(times) {
        let name = visible(&solution.name);
        match time {
            Ok(time) => timed.push((time, name, solution.is_right())),
            Err(why) => {
                let reason = format!("{name} does not count towards the time limit: {why}");
                left_out.push((name, reason));
            }
        }
    }
    // A wrong solution may be fast only because it is wrong.
    let lacks_right_one =
        solutions.iter().any(|it| it.is_right()) && !timed.iter().any(|(.., is_right)| *is_right);
    let Some((slowest, name, _)) = timed.into_iter().max().filter(|_| !lacks_right_one) else {
        let reasons: String = left_out.iter().map(|(_, reason)| format!("\n{reason}")).collect();
        let name = visible(&task.name);
        let message =
            format!("{name} stores no time limit and no accepted solution could be timed{reasons}");
        return Err(Error::judge(message).help("mend one, or pass --time-limit"));
    };
    let origin = format!("time limit derived from {name}, which takes {}", show_time(slowest));
    Ok(Derived { limit: rule.limit(slowest), origin, left_out })
}

/// The most time that the solution takes on a test, or why its times say nothing.
fn slowest_time(
    task: &Task,
    solution: &Solution,
    result: Result<SubmissionResult>,
) -> Result<Duration, String> {
    let first_line = |text: &str| visible(text.lines().next().unwrap_or_default());
    let result = result.map_err(|error| first_line(&error.to_string()))?;
    for (test, run) in task.tests.iter().zip(&result.tests) {
        let mut expected = solution.expectations.iter().filter(|it| it.concerns(&test.name));
        let is_unfinished = matches!(run.verdict, Verdict::TimeLimit | Verdict::JudgeError);
        if is_unfinished || !expected.all(|it| it.permits(run.verdict)) {
            let (name, said) = (visible(&test.name), first_line(&run.message));
            return Err(format!("it gets {} on {name} ({said})", run.verdict));
        }
    }
    result.tests.iter().map(|run| run.usage.cpu).max().ok_or_else(|| first_line(&result.message))
}
