//! The time limit of a package that stores none, from its accepted solutions.

use std::time::Duration;
use std::{fs, slice};

use super::{Contents, Entry, Options, Reuse, judge_with};
use crate::build::Builder;
use crate::model::text::visible;
use crate::model::units::show_time;
use crate::model::{Error, Package, Result, Solution, Submission, SubmissionResult, Verdict};
use crate::os;
use crate::store::{Key, Store};

const LIMIT_FILE: &str = "time-limit";

/// A limit that was just derived.
struct Derived {
    limit: Duration,
    /// How it came about.
    origin: String,
    /// The names of the solutions that did not count.
    left_out: Vec<String>,
}

/// Times the solutions that set the limit, and gives it to every test. Returns how it came about.
pub fn derive_time_limit(
    builder: &Builder,
    problem: &mut Package,
    jobs: usize,
) -> Result<Option<String>> {
    if problem.derived_time_limit.is_none() {
        return Ok(None);
    }
    let contents = Contents::read(builder, slice::from_ref(problem))?;
    let key = Key::of(&(LIMIT_FILE, key_of(&contents, problem, &[]), os::processor()));
    let kept =
        builder.cache.get(key).and_then(|folder| fs::read_to_string(folder.join(LIMIT_FILE)).ok());
    if let Some(limit) = kept.and_then(|nanos| nanos.parse().ok()).map(Duration::from_nanos) {
        set(problem, limit);
        return Ok(Some(
            "time limit derived in an earlier run (--no-cache derives it again)".into(),
        ));
    }
    let Some(derived) = derive(builder, problem, jobs, None)? else { return Ok(None) };
    // A solution that was left out may count once its language or library is installed.
    if derived.left_out.is_empty() {
        let nanos = derived.limit.as_nanos().to_string();
        builder.cache.put(key, |folder| fs::write(folder.join(LIMIT_FILE), nanos))?;
    }
    set(problem, derived.limit);
    Ok(Some(derived.origin))
}

/// Like [`derive_time_limit`], from stored times where there are any, so that a regrade and all
/// shards that share `store` get the same limit.
pub fn derive_stored_time_limit(
    builder: &Builder,
    problem: &mut Package,
    jobs: usize,
    reuse: Reuse,
    store: &Store,
) -> Result<Option<String>> {
    let Some(derived) = derive(builder, problem, jobs, Some(reuse))? else { return Ok(None) };
    let key = key_of(reuse.contents, problem, &derived.left_out);
    let agreed = store.agree_on_time_limit(key, derived.limit)?;
    set(problem, agreed);
    Ok(Some(if agreed == derived.limit {
        derived.origin
    } else {
        "time limit derived in an earlier run".into()
    }))
}

/// A kept limit holds only while the same solutions count towards it.
fn key_of(contents: &Contents, problem: &Package, left_out: &[String]) -> Key {
    Key::of(&(contents.of_timing(&problem.task), left_out))
}

fn set(problem: &mut Package, limit: Duration) {
    problem.task.tests.iter_mut().for_each(|test| test.limits.time = limit);
    problem.derived_time_limit = None;
}

/// Each solution that does not count becomes a doubt, since the limit may be too low without it.
fn derive(
    builder: &Builder,
    problem: &mut Package,
    jobs: usize,
    reuse: Option<Reuse>,
) -> Result<Option<Derived>> {
    let Some(rule) = problem.derived_time_limit else { return Ok(None) };
    let solutions: Vec<_> =
        problem.authoring.solutions.iter().filter(|it| it.sets_time_limit).collect();
    let mut times = slowest_times(builder, problem, &solutions, jobs, reuse)?;
    if reuse.is_some() {
        // A stored failure may be the machine's, and mended by now.
        for (time, solution) in times.iter_mut().zip(&solutions).filter(|(time, _)| time.is_err()) {
            *time = slowest_times(builder, problem, &[solution], jobs, None)?.remove(0);
        }
    }
    let (mut timed, mut left_out, mut reasons) = (Vec::new(), Vec::new(), Vec::new());
    for (solution, time) in solutions.iter().zip(times) {
        let name = visible(&solution.name);
        match time {
            Ok(time) => timed.push((time, name, solution.is_right())),
            Err(why) => {
                reasons.push(format!("{name} does not count towards the time limit: {why}"));
                left_out.push(name);
            }
        }
    }
    // A wrong solution may be fast only because it is wrong.
    let lacks_right_one =
        solutions.iter().any(|it| it.is_right()) && !timed.iter().any(|(.., is_right)| *is_right);
    let Some((slowest, name, _)) = timed.into_iter().max().filter(|_| !lacks_right_one) else {
        return Err(Error::judge(format!(
            "{} stores no time limit and no accepted solution could be timed; mend one, or pass \
             --time-limit\n{}",
            visible(&problem.task.name),
            reasons.join("\n")
        )));
    };
    reasons.into_iter().for_each(|text| problem.doubt(text));
    let origin = format!("time limit derived from {name}, which takes {}", show_time(slowest));
    Ok(Some(Derived { limit: rule.limit(slowest), origin, left_out }))
}

/// For each solution, the most time that it takes on a test, or why its times say nothing.
fn slowest_times(
    builder: &Builder,
    problem: &Package,
    solutions: &[&Solution],
    jobs: usize,
    reuse: Option<Reuse>,
) -> Result<Vec<Result<Duration, String>>> {
    let submission = |solution: &Solution| Submission::Source(solution.source.clone());
    let checked: Vec<_> =
        solutions.iter().map(|it| (*it, builder.resolve(&submission(it), &problem.task))).collect();
    let bundles = checked.iter().filter_map(|(_, bundle)| bundle.clone().ok());
    let entries = bundles.map(|bundle| Entry { problem: &problem.task, bundle });
    let options = Options { jobs, runs_all: true, ..Options::default() };
    let entries: Vec<_> = entries.collect();
    let mut results = judge_with(builder, &entries, &options, reuse, &mut |_, _| {})?.into_iter();
    let times = checked.into_iter().map(|(solution, usable)| {
        usable.map_err(|error| first_line(&error.to_string()))?;
        slowest_time(problem, solution, &results.next().expect("one for each entry"))
    });
    Ok(times.collect())
}

fn slowest_time(
    problem: &Package,
    solution: &Solution,
    result: &SubmissionResult,
) -> Result<Duration, String> {
    for (test, run) in problem.task.tests.iter().zip(&result.tests) {
        let mut expected = solution.expectations.iter().filter(|it| it.concerns(&test.name));
        let is_unfinished = matches!(run.verdict, Verdict::TimeLimit | Verdict::JudgeError);
        if is_unfinished || !expected.all(|it| it.permits(run.verdict)) {
            let (name, said) = (visible(&test.name), first_line(&run.message));
            return Err(format!("it gets {} on {name} ({said})", run.verdict));
        }
    }
    result.tests.iter().map(|run| run.usage.cpu).max().ok_or_else(|| first_line(&result.message))
}

fn first_line(text: &str) -> String {
    visible(text.lines().next().unwrap_or_default())
}
