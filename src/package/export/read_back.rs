//! Reads an export as any other problem, and compares it with what it was made from.

use super::draft::{Draft, file_name};
use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{Credit, Error, Points, Result, Task, Test, TestResult, Verdict};
use crate::package::load::load;
use crate::package::options::Options;
use crate::score;

/// Scoring takes time in proportion to the tests, so only some of very many are tried.
const MOST_TRIED: usize = 40;

pub fn check(draft: &Draft, is_public: bool) -> Result<()> {
    let found = load(&draft.folder, &Options::default()).map_err(|error| {
        let lead = format!("the export to {} would not be usable", draft.target);
        error.changed(|it| it.help = Some(lead))
    })?;
    let (own, copy) = (&draft.problem.task, &found.problems[0].task);
    let origin = |test: &Test| match is_public {
        true => own.tests.iter().position(|it| it.name == test.name && it.visible),
        false => draft.inputs.get(&test.input).copied(),
    };
    let differs = |what: &str, test: &Test| {
        draft.refusal(format!("{what} that would not stay the same ({})", visible(&test.name)))
    };
    let origins = copy.tests.iter().map(|it| origin(it).ok_or_else(|| differs("a test", it)));
    let origins = origins.collect::<Result<Vec<_>>>()?;
    for (after, before) in copy.tests.iter().zip(origins.iter().map(|at| &own.tests[*at])) {
        let start = |it: &Test| {
            let limits = (it.limits.time.as_millis(), it.limits.memory.div_ceil(MIB));
            let files: Vec<_> = it.files.iter().map(|file| file.name.clone()).collect();
            let shell = it.shell().map(|it| (it.run.clone(), it.program.clone()));
            (limits, it.checks_memory, it.args.clone(), shell, files, it.expected_status())
        };
        if start(before) != start(after) {
            return Err(differs("limits, files or a command", before));
        }
    }
    if own.judges().next().is_some() {
        let before = &own.tests[origins[0]];
        let verdicts = draft.host.try_judge(own, before)?;
        let name = own.judges().map(|it| visible(file_name(&it.source.path))).collect::<String>();
        let refusal = draft.refusal(format!("{name}, which would not work there as it does here"));
        match draft.host.try_judge(copy, &copy.tests[0]) {
            Ok(after) if agree(&verdicts, &after) => {}
            Ok(_) => return Err(refusal.help("see whether it opens files by their names")),
            Err(error) => return Err(refusal.help(error.diagnostic()?.message)),
        }
    }
    if is_public {
        let mut shown = own.tests.iter().enumerate().filter(|(_, it)| it.visible);
        let lost = shown.find(|(at, _)| !origins.contains(at));
        return lost.map_or(Ok(()), |(_, test)| Err(differs("a test", test)));
    }
    let all = Vec::from_iter(0..own.tests.len());
    for &tried in all.iter().step_by(all.len().div_ceil(MOST_TRIED)) {
        let outcomes: [&dyn Fn(usize) -> bool; 4] =
            [&|_| true, &|at| at != tried, &|at| at == tried, &|at| at < tried];
        for passes in outcomes {
            if (points(own, &all, passes)? - points(copy, &origins, passes)?).abs() > 1e-6 {
                return Err(differs("scores", &own.tests[tried]));
            }
        }
    }
    Ok(())
}

/// Judges differ in what they call an output that earns a part of its points.
fn agree(before: &[Verdict], after: &[Verdict]) -> bool {
    before.iter().zip(after).all(|(before, after)| {
        before == after
            || *before == Verdict::PartlyCorrect && *after != Verdict::JudgeError
            || *after == Verdict::PartlyCorrect && *before == Verdict::Accepted
    })
}

/// The score of a program that passes those of the original's tests.
fn points(task: &Task, origins: &[usize], passes: &dyn Fn(usize) -> bool) -> Result<f64> {
    let result = |(test, at): (&Test, &usize)| {
        let mut result =
            TestResult::new(if passes(*at) { Verdict::Accepted } else { Verdict::WrongAnswer }, "");
        // A legacy ICPC validator that scores is told the test's points, and gives them.
        let told = test.checker_args.first().filter(|_| test.points.is_none());
        result.credit = told.and_then(|it| Points::parse(it)).map(Credit::Absolute);
        result
    };
    let results: Vec<_> = task.tests.iter().zip(origins).map(result).collect();
    let score =
        score::of_tests(task, &results, &mut |_, _| Err(Error::judge("no target has a grader")))?;
    Ok(score.points.unwrap_or_default().nearest_float())
}
