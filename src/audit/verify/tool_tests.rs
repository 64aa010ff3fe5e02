//! The tests that a package brings for its own validators and checkers.

use super::{Check, Level, Subject, Topic};
use crate::audit::programs::{Validators, read_test_file};
use crate::engine::WorkerPool;
use crate::judge::Tools;
use crate::model::{Claim, Fault, Result, ToolTest, Verdict};
use crate::sandbox;

pub fn check(subject: &Subject) -> Result<Vec<Check>> {
    let (builder, problem) = (&subject.workspace.engine.builder, subject.whole);
    if problem.authoring.tool_tests.is_empty() {
        return Ok(Vec::new());
    }
    let (validators, tools) =
        (Validators::build(builder, problem)?, Tools::build(builder, &problem.task)?);
    let of_answers = Validators::of_answers(builder, problem)?;
    // A validator that juror cannot run might be the one to reject an input.
    let can_be_run = |it: &&ToolTest| match it.claim {
        Claim::IllegalInput => !validators.is_empty() && validators.unusable.is_empty(),
        Claim::IllegalAnswer => !of_answers.is_empty() && of_answers.unusable.is_empty(),
        Claim::WrongOutput(_) | Claim::RightOutput(_) => problem.task.has_plain_answers(),
    };
    let outcomes = WorkerPool::new(subject.workspace.engine).map(
        problem.authoring.tool_tests.iter().filter(can_be_run),
        |worker, it| {
            let read = |path| read_test_file(path, problem.task.line_ends);
            let (judges, judged) = match (&it.claim, &it.test.answer) {
                (Claim::IllegalAnswer, Some(answer)) => (&of_answers, answer),
                _ => (&validators, &it.test.input),
            };
            let is_right = matches!(it.claim, Claim::RightOutput(_));
            let (Claim::WrongOutput(output) | Claim::RightOutput(output)) = &it.claim else {
                let (input, text) = (read(&it.test.input)?, read(judged)?);
                let is_legal = judges.objection_to(worker, &it.test, &input, &text)?.is_none();
                let (message, fix) =
                    ("is meant to be illegal, but passes", "make a validator reject it");
                return Ok(is_legal.then(|| subject.finding(Level::Error, judged, message, fix)));
            };
            let what = match worker.check_output(
                (&problem.task, &tools),
                &it.test,
                &sandbox::file_of(&read(output)?)?,
            ) {
                Ok(result) if (result.verdict != Verdict::WrongAnswer) == is_right => {
                    return Ok(None);
                }
                Ok(result) if is_right => format!("is rejected: {}", result.message),
                Ok(_) => "is accepted".into(),
                Err(error) if error.is(Fault::Judge) => error.to_string(),
                Err(error) => return Err(error),
            };
            let message =
                format!("is meant to be {}, but {what}", if is_right { "right" } else { "wrong" });
            Ok(Some(subject.finding(
                Level::Error,
                output,
                message,
                "mend the checker, or this file",
            )))
        },
    )?;
    let (passed, tried) = (outcomes.iter().filter(|it| it.is_none()).count(), outcomes.len());
    let mut summary = format!("the validators and the checker pass {passed} of {tried}");
    if tried < problem.authoring.tool_tests.len() {
        summary +=
            &format!("; juror cannot run {} more", problem.authoring.tool_tests.len() - tried);
    }
    let check = Check::new(Topic::ToolTests, summary, outcomes.into_iter().flatten().collect());
    Ok(vec![Check { is_skipped: tried == 0, ..check }])
}
