//! Runs a program on inputs that have no answer, to show what it prints.

use std::io::{Read, Seek};

use crate::engine::{Engine, WorkerPool};
use crate::judge::Case;
use crate::model::units::KIB;
use crate::model::{Error, NameFilter, Result, Task, Test, Verdict};
use crate::report::progress::Screen;
use crate::report::unanswered;
use crate::submission::Bundle;

const MOST_SHOWN: u64 = 64 * KIB;

/// Takes the tests without an answer out of the task. Those that the filter asks for, if any, are returned.
pub fn split_off(task: &mut Task, filter: &NameFilter) -> Option<Task> {
    if task.has_judge() || task.tests.iter().all(Test::has_expectation) {
        return None;
    }
    let mut rest = task.clone();
    task.retain_tests(Test::has_expectation);
    rest.retain_tests(|test| !test.has_expectation() && filter.takes(&test.name));
    Some(rest).filter(|rest| !rest.tests.is_empty())
}

/// A run without fault counts as accepted.
pub fn show_outputs(
    engine: &Engine,
    task: &Task,
    bundle: &Bundle,
    screen: &mut Screen,
) -> Result<Vec<Verdict>> {
    let program = match engine.build(bundle, task)? {
        Ok(program) => program,
        Err(said) => {
            screen.print(&unanswered::compile_error(&said));
            return Ok(vec![Verdict::CompileError]);
        }
    };
    let tools = engine.tools(task)?;
    let shown = WorkerPool::new(engine).map(&task.tests, |worker, test| {
        let outcome = worker.judge(&Case::new(task, test, &program, &tools))?;
        let mut start = Vec::new();
        if let Some(mut output) = outcome.output {
            let read =
                output.rewind().and_then(|()| output.take(MOST_SHOWN).read_to_end(&mut start));
            read.map_err(|cause| Error::cannot("read the output", cause))?;
        }
        let is_cut = start.len() as u64 == MOST_SHOWN;
        Ok((outcome.result.verdict, unanswered::output(test, &outcome.result, &start, is_cut)))
    })?;
    shown.iter().for_each(|(_, text)| screen.print(text));
    Ok(shown.into_iter().map(|(verdict, _)| verdict).collect())
}
