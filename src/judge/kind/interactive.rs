//! One pass of a program that talks to an interactor on standard input and output.

use super::communication;
use super::dialogue::{Dialogue, run_limits};
use super::link::{Link, broken};
use crate::judge::case::Case;
use crate::judge::checker::Pass;
use crate::judge::conventions::OUTPUT;
use crate::judge::limits::{TestLimits, tool_limits};
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::model::{CheckerStyle, Processes, Result};
use crate::sandbox;

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let tool = case.tools.interactor.as_ref().expect("an interactive task has one");
    if tool.style == CheckerStyle::Cms {
        return communication::run_pass(runners, case, Processes::default(), pass, allowed);
    }
    let tools = tool_limits(case.task.checking.limits);
    let [own, limits] = run_limits(allowed, tools);
    let result = runners.with(case.program, |runners, submission| {
        runners.with(&tool.program, |runners, interactor| {
            case.stage_files(&mut submission.scratch)?;
            let start = case.program.run(submission.scratch.path_inside(), &case.test.args, own);
            let mut link = Link::new(submission, None)?;

            let run = tool.stage(&mut interactor.scratch, pass, limits)?;
            let streams = [link.up.listeners_end()].into_iter().chain(link.down.speakers_end());
            interactor.start(run, &streams.collect::<Vec<_>>())?;
            // Some interactors close their output to tell the submission that there is no more.
            link.down.hand_over();
            link.start_on_standard_streams(start)?;

            let mut dialogue = Dialogue::new(vec![link], interactor, allowed, tools.wall);
            let facts = dialogue.until_interactor_ends(runners)?;
            let opinion = tool.opinion(&dialogue.interactor.runner.scratch, pass, &facts, None);
            let mut result = dialogue.conclude(runners, case, &facts, opinion)?;
            if !case.tools.checkers.is_empty() {
                let output = dialogue.interactor.runner.scratch.open(OUTPUT).transpose();
                result.output = Some(output.unwrap_or_else(sandbox::memory_file).map_err(broken)?);
            }
            Ok(result)
        })
    })?;
    Ok(PassResult { output: None, ..result.checked(runners, case, pass)? })
}
