//! The time limit of a package that stores none, from its accepted solutions.

use std::time::Duration;
use std::{fs, slice};

use super::{Contents, Entry, Options, Reuse, judge_with};
use crate::build::{Builder, Purpose};
use crate::model::text::visible;
use crate::model::units::show_time;
use crate::model::{Error, Problem, Result, Submission, SubmissionResult, Verdict};
use crate::sandbox;
use crate::store::{Key, Store};

const LIMIT_FILE: &str = "time-limit";

/// Times the solutions that set the limit, and gives it to every test. Returns how it came about.
pub fn derive_time_limit(
    builder: &Builder,
    problem: &mut Problem,
    jobs: usize,
) -> Result<Option<String>> {
    if problem.derived_time_limit.is_none() {
        return Ok(None);
    }
    let timing = Contents::read(builder, slice::from_ref(problem))?.of_timing(problem);
    let key = Key::of(&(LIMIT_FILE, timing, sandbox::processor()));
    let kept =
        builder.cache.get(key).and_then(|folder| fs::read_to_string(folder.join(LIMIT_FILE)).ok());
    if let Some(limit) = kept.and_then(|nanos| nanos.parse().ok()).map(Duration::from_nanos) {
        problem.tests.iter_mut().for_each(|test| test.limits.time = limit);
        problem.derived_time_limit = None;
        return Ok(Some(
            "time limit derived in an earlier run (--no-cache derives it again)".into(),
        ));
    }
    let warnings = problem.warnings.len();
    let origin = derive(builder, problem, jobs, None)?;
    // A solution that was left out may count once its language is installed.
    if problem.warnings.len() == warnings {
        let nanos = problem.tests[0].limits.time.as_nanos().to_string();
        builder.cache.put(key, |folder| fs::write(folder.join(LIMIT_FILE), nanos))?;
    }
    Ok(origin)
}

/// Like [`derive_time_limit`], from stored times where there are any, so that a regrade and all
/// shards that share `store` get the same limit.
pub fn derive_stored_time_limit(
    builder: &Builder,
    problem: &mut Problem,
    jobs: usize,
    reuse: Reuse,
    store: &Store,
) -> Result<Option<String>> {
    let Some(origin) = derive(builder, problem, jobs, Some(reuse))? else { return Ok(None) };
    let proposed = problem.tests[0].limits.time;
    let agreed = store.agree_on_time_limit(reuse.contents.of_timing(problem), proposed)?;
    problem.tests.iter_mut().for_each(|test| test.limits.time = agreed);
    Ok(Some(if agreed == proposed {
        origin
    } else {
        "time limit derived in an earlier run".into()
    }))
}

fn derive(
    builder: &Builder,
    problem: &mut Problem,
    jobs: usize,
    reuse: Option<Reuse>,
) -> Result<Option<String>> {
    let Some(rule) = problem.derived_time_limit else { return Ok(None) };
    let mut unusable = Vec::new();
    let mut solutions: Vec<_> =
        problem.solutions.iter().filter(|solution| solution.sets_time_limit).collect();
    solutions.retain(|solution| {
        let usable = builder.check_usable(&Submission::Source(solution.source.clone()), problem);
        usable.map_err(|error| unusable.push((*solution, error.to_string()))).is_ok()
    });
    let entries = solutions.iter().map(|solution| Entry {
        problem,
        submission: Submission::Source(solution.source.clone()),
        purpose: Purpose::Solution,
    });
    let options = Options { jobs, runs_all: true, ..Options::default() };
    let results =
        judge_with(builder, &entries.collect::<Vec<_>>(), &options, reuse, &mut |_, _| {})?;

    let (timed, untimed): (Vec<_>, Vec<_>) =
        solutions.iter().zip(&results).partition(|(_, result)| obstacle(result).is_none());
    let untimed =
        untimed.iter().map(|(solution, result)| (**solution, obstacle(result).unwrap_or_default()));
    let untimed = untimed.chain(unusable).map(|(solution, reason)| {
        format!("{} does not count towards the time limit: {reason}", visible(&solution.name))
    });
    let warnings: Vec<_> = untimed.collect();
    let times = timed.iter().flat_map(|(solution, result)| {
        result.tests.iter().map(|test| (test.usage.cpu, &solution.name))
    });
    let Some((slowest, name)) = times.max() else {
        let (name, reasons) = (visible(&problem.name), warnings.join("\n"));
        return Err(Error::Judge(format!(
            "{name} stores no time limit and no solution could be timed; pass --time-limit\n{reasons}"
        )));
    };
    let origin =
        format!("time limit derived from {}, which takes {}", visible(name), show_time(slowest));
    problem.tests.iter_mut().for_each(|test| test.limits.time = rule.limit(slowest));
    problem.warnings.extend(warnings);
    problem.derived_time_limit = None;
    Ok(Some(origin))
}

/// Why its times say nothing.
fn obstacle(result: &SubmissionResult) -> Option<String> {
    let unfinished = result
        .tests
        .iter()
        .find(|test| matches!(test.verdict, Verdict::TimeLimit | Verdict::JudgeError));
    let message = if result.tests.is_empty() { &result.message } else { &unfinished?.message };
    Some(message.lines().next().unwrap_or_default().into())
}
